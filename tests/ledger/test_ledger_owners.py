"""Owners' lists and caps, studies made in one step, shared decks, audits and damaged records."""

import pytest

from support.clerk import Clerk
from winnable.errors import BusyError, NotFoundError, UnavailableError
from winnable.game.cards import deck_names
from winnable.game.numbering import numbered_deck
from winnable.game.rules import Rules
from winnable.jobs.audits import Audit
from winnable.jobs.models import JobRequest
from winnable.jobs.owners import Caps
from winnable.jobs.solves import SolveRequest
from winnable.ledger.listing import JobFilter
from winnable.ledger.store import Store
from winnable.studies.requests import StudyRequest

SMALL = JobRequest(variant="agnes", deals=10, name="small")
DECKS = [numbered_deck(deal, Rules()) for deal in (1, 2, 3)]
NAMED_DECKS = "\n".join(",".join([f"deck {at}", *deck_names(d)]) for at, d in enumerate(DECKS))
STUDY = StudyRequest(rule_sets=["agnes", "whitehead", "agnes-sorel"], deal_file=NAMED_DECKS)


def test_jobs_and_studies_are_listed_by_owner_and_keys_are_each_owners_own(ledger):
    ada, bob, nobody = (ledger.create(SMALL, "key", owner) for owner in ("ada", "bob", None))
    assert [ada.owner, ledger.owner_of(bob.id), nobody.owner] == ["ada", "bob", None]
    assert ledger.create(SMALL, "key", "ada").id == ada.id
    for keep in ({}, {"name": "small"}, {"states": ["queued"]}):
        page = ledger.list_jobs(keep=JobFilter(owner="ada", **keep))
        assert ([job.id for job in page.jobs], page.total) == ([ada.id], 1)

    hers, his = (ledger.studies.create(STUDY, "key", owner) for owner in ("ada", "bob"))
    assert {(job.owner, job.study) for job in hers.jobs} == {("ada", hers.id)}
    assert [study.id for study in ledger.studies.page(10, owner="bob").studies] == [his.id]
    assert (his.owner, ledger.studies.owner_of(his.id)) == ("bob", "bob")
    ledger.studies.delete(his.id, with_jobs=True), ledger.delete(bob.id)
    assert ledger.studies.page(10, owner="bob").total == 0
    assert ledger.list_jobs(keep=JobFilter(owner="bob")).total == 0


def test_a_cap_on_open_jobs_holds_for_jobs_studies_and_resuming(ledger, clerk):
    ended = ledger.cancel(ledger.create(SMALL, owner="ada").id)
    ledger.set_caps("ada", Caps(max_open_jobs=2))
    with pytest.raises(BusyError, match="ada has a cap of 2"):
        ledger.studies.create(STUDY, owner="ada")
    running, _ = (ledger.create(SMALL, owner="ada") for _ in range(2))
    for refused in (lambda: ledger.create(SMALL, owner="ada"), lambda: ledger.extend(ended.id, 10)):
        with pytest.raises(BusyError, match="cap of 2"):
            refused()
    assert ledger.extend(running.id, 20).deals == 20
    assert ledger.create(SMALL, owner="bob").state == "queued"
    assert (ledger.usage("ada").open_jobs, ledger.usage("ada").max_open_jobs) == (2, 2)
    clerk.drain()
    assert ledger.extend(ended.id, 10).state == "queued"


def test_work_stops_at_a_cap_on_cpu_hours_and_goes_on_when_it_is_raised(empty, ledger):
    clerk = Clerk(empty.settings, speed=10)
    clerk.sign_on()
    ledger.set_caps("ada", Caps(max_cpu_hours=0.01))
    job = ledger.create(JobRequest(variant="agnes", deals=1000), owner="ada")
    other = ledger.create(JobRequest(variant="agnes", deals=1000), owner="bob")
    clerk.drain()
    job = ledger.get(job.id)
    assert (job.state, ledger.get(other.id).state) == ("running", "done")
    assert 36 <= job.cpu_seconds < 39 and "CPU-hours" in job.notice
    assert ledger.usage("ada").cpu_hours == pytest.approx(job.cpu_seconds / 3600)
    with pytest.raises(BusyError, match="CPU-hours"):
        ledger.create(SMALL, owner="ada")
    with pytest.raises(BusyError, match="CPU-hours"):
        ledger.submit_solve(SolveRequest(variant="agnes", deal=1), owner="ada")

    assert ledger.set_caps("ada", Caps()).max_cpu_hours is None
    clerk.drain()
    assert ledger.get(job.id).state == "done"


def test_a_studys_decks_are_stored_once_and_go_with_the_last_job_that_uses_them(empty, ledger):
    jobs = ledger.studies.create(STUDY).jobs
    assert len(empty.redis.keys("winnable:decks:*:cards")) == 1
    for job in jobs:
        assert ledger.decks(job) == b"".join(map(bytes, DECKS))
        assert ledger.names(job) == ["deck 0", "deck 1", "deck 2"]
        assert {empty.redis.ttl(key) for key in empty.keys("decks")} == {-1}
        ledger.delete(job.id)
    assert empty.keys("decks") == []


@pytest.mark.parametrize("calls", range(5))
def test_a_study_that_is_cut_short_at_any_call_is_whole_or_absent(
    empty, ledger, monkeypatch, calls
):
    run, left = Store.run, iter(range(calls))

    def die_after_some(*arguments, **named):
        if next(left, None) is None:
            raise UnavailableError
        return run(*arguments, **named)

    with monkeypatch.context() as patch, pytest.raises(UnavailableError):
        patch.setattr(Store, "run", die_after_some)
        ledger.studies.create(STUDY, "key")
    made = ledger.studies.page(10).total, ledger.list_jobs().total
    assert made == ((1, 3) if calls == 4 else (0, 0))
    assert made[0] or all(empty.redis.ttl(key) > 0 for key in empty.keys("decks"))
    assert len(ledger.studies.create(STUDY, "key").jobs) == ledger.list_jobs().total == 3


def test_an_audit_stays_with_its_job_until_the_next(empty, ledger, clerk):
    job = ledger.create(SMALL)
    for confirmed in (1, 2):
        audit = Audit(confirmed=confirmed, solver_version="any")
        ledger.set_audit(job.id, audit.model_dump_json())
    clerk.drain()
    assert ledger.extend(job.id, 20).audit == audit
    ledger.delete(job.id)
    with pytest.raises(NotFoundError):
        ledger.set_audit(job.id, "{}")
    assert empty.keys("job") == []


def test_a_damaged_job_breaks_no_list_and_no_worker_and_can_be_deleted(empty, ledger, clerk):
    sound, late, damaged = (ledger.create(SMALL, owner="ada") for _ in range(3))
    empty.redis.hset(f"winnable:job:{late.id}", "finished_ms", 253402300800000)
    empty.redis.hset(f"winnable:job:{damaged.id}", "spec", "{")
    clerk.drain()
    page = ledger.list_jobs()
    assert [(job.id, job.state) for job in page.jobs] == [(late.id, "done"), (sound.id, "done")]
    assert page.unreadable == [damaged.id]
    assert ledger.list_jobs(keep=JobFilter(name="small")).total == 2
    assert ledger.owner_of(damaged.id) == "ada"
    ledger.delete(damaged.id)
    assert ledger.list_jobs().unreadable == []
