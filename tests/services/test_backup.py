"""The manual's backup and restore for a Redis outside a container."""

import shutil

import pytest
from programs import need, output, run

from winnable.ledger.server import START_SCRIPT

RESTORE = ["sh", START_SCRIPT.with_name("restore-redis.sh")]


@pytest.fixture
def backup(fleet, tmp_path):
    """A snapshot with one job, of a Redis that has two and is stopped."""
    need("redis-cli")
    fleet.submit(deals=10, name="earlier")
    # Redis would wait five seconds for more replicas.
    fleet.redis.config_set("repl-diskless-sync-delay", 0)
    output("redis-cli", "-p", fleet.redis_port, "--rdb", "backup.rdb", cwd=tmp_path)
    fleet.submit(deals=10, name="later")
    fleet.redis_server.stop()
    return tmp_path / "backup.rdb"


def restore(fleet, path):
    with path.open("rb") as snapshot:
        return run(*RESTORE, fleet.folder, stdin=snapshot)


def names(fleet):
    fleet.start_redis()
    return [job.name for job in fleet.ledger.list_jobs().jobs]


def test_a_snapshot_takes_the_place_of_the_ledger_which_is_kept(fleet, backup):
    assert restore(fleet, backup).returncode == 0
    assert names(fleet) == ["earlier"]
    fleet.redis_server.stop()
    (kept,) = fleet.folder.glob("replaced.*/appendonlydir")
    shutil.rmtree(fleet.folder / "appendonlydir")
    kept.rename(fleet.folder / "appendonlydir")
    assert names(fleet) == ["later", "earlier"]


def test_a_damaged_snapshot_changes_nothing(fleet, backup):
    whole, files = backup.read_bytes(), sorted(fleet.folder.rglob("*"))
    for damaged in (b"", whole[:-20], whole.replace(b"winnable", b"WINNABLE"), b"deal,verdict\n"):
        backup.write_bytes(damaged)
        result = restore(fleet, backup)
        assert result.returncode == 1
        assert "not a whole snapshot" in result.stderr
    assert sorted(fleet.folder.rglob("*")) == files
    assert names(fleet) == ["later", "earlier"]
