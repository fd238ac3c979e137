"""The ledger's migration to format 2 ends the same, wherever it was cut short."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.releases import RELEASES, lasting_keys, restore
from winnable.errors import UnavailableError
from winnable.ledger import migration
from winnable.ledger.ledger import Ledger
from winnable.ledger.store import Store


@pytest.fixture(autouse=True)
def short_steps(monkeypatch):
    monkeypatch.setattr(migration, "JOBS_A_STEP", 4)
    monkeypatch.setattr(migration, "KEYS_A_STEP", 30)


def migrated(fleet, release):
    restore(fleet.redis, release)
    fleet.ledger.ping()
    return lasting_keys(fleet.redis)


def kill_after(steps):
    """Stands for `Store._call`. Each step is atomic, so a kill falls between two of them."""
    call, left = Store._call, iter(range(steps))

    def dying_call(store, operation, *arguments, **named):
        if operation.startswith("migration_") and next(left, None) is None:
            raise UnavailableError
        return call(store, operation, *arguments, **named)

    return dying_call


@pytest.mark.parametrize("release", RELEASES[1:])
def test_a_kill_after_any_step_changes_nothing_in_the_end(fleet, monkeypatch, release):
    expected = migrated(fleet, release)
    for steps in itertools.count(1):
        restore(fleet.redis, release)
        with monkeypatch.context() as patch:
            patch.setattr(Store, "_call", kill_after(steps))
            try:
                fleet.ledger.ping()
                break
            except UnavailableError:
                pass
        # From the first step on, this is what programs that know only format 1 refuse.
        assert fleet.redis.get("winnable:format") == b"2"
        if steps % 4 == 0:
            assert fleet.redis_server.stop() == 0
            fleet.start_redis()
        fleet.ledger.ping()
        assert lasting_keys(fleet.redis) == expected
    assert steps > 8


def test_several_processes_may_migrate_at_once_and_none_sees_it_half_done(fleet):
    expected = migrated(fleet, RELEASES[-1])
    status = fleet.ledger.status()
    assert status.open_jobs == 5 and status.backlog_deals > 2000
    restore(fleet.redis, RELEASES[-1])
    ledgers = [Ledger(fleet.settings) for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(Ledger.status, ledgers)) == [status] * 4
    assert lasting_keys(fleet.redis) == expected


def test_a_job_that_was_uploaded_says_so_and_a_damaged_one_stops_nothing(fleet):
    answers = restore(fleet.redis, RELEASES[-1])["answers"]
    uploaded, damaged = (answers[name]["job"]["id"] for name in ("settled", "open"))
    fleet.redis.hdel(f"winnable:job:{uploaded}", "labels")
    fleet.redis.hset(f"winnable:job:{damaged}", "spec", "{")
    page = fleet.ledger.list_jobs()
    assert [job.id for job in page.jobs if job.uploaded] == [uploaded]
    assert page.unreadable == [damaged]
