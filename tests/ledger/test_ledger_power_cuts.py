"""A commit that a power cut tears is counted wholly or not at all, however often Redis restarts."""

import os

import pytest

from support.clerk import Clerk, made_up_outcomes
from support.fleet import Fleet
from support.waiting import wait_until

DEALS = 500

# Where the file ends, given the bytes of its last transaction.
TEARS = {
    "in_its_first_word": lambda commit: commit.index(b"MULTI") + 2,
    "before_the_outcomes": lambda commit: commit.index(b":outcomes"),
    "between_two_commands": lambda commit: commit.index(b"\r\n*", commit.index(b":tally")) + 2,
    "in_the_charts": lambda commit: commit.rindex(b":tally"),
    "in_its_last_word": lambda commit: commit.rindex(b"EXEC") + 2,
}


@pytest.mark.parametrize("tear", TEARS)
def test_a_torn_commit_does_not_come_back_at_a_later_restart(tmp_path, tear):
    with Fleet(tmp_path, ["--appendfsync", "always"]) as fleet:
        clerk, job = Clerk(fleet.settings), fleet.submit(deals=DEALS)
        (log,) = tmp_path.glob("appendonlydir/*.incr.aof")
        chunk = clerk.take()
        safe = log.stat().st_size
        assert clerk.hand_in(chunk)
        fleet.redis_server.kill()
        os.truncate(log, safe + TEARS[tear](log.read_bytes()[safe:]))
        torn = log.read_bytes()

        fleet.start_redis()
        assert fleet.ledger.get(job.id).done == 0
        assert clerk.hand_in(chunk)
        clerk.drain()
        finished, charts = fleet.ledger.get(job.id), f"winnable:job:{job.id}:tally"
        tally = fleet.redis.hgetall(charts)
        assert (finished.state, finished.done) == ("done", DEALS)

        fleet.redis_server.kill()
        fleet.start_redis()
        assert fleet.ledger.get(job.id) == finished
        assert fleet.outcomes(finished) == made_up_outcomes(DEALS)
        assert fleet.redis.hgetall(charts) == tally
        assert [copy.read_bytes() for copy in tmp_path.glob("torn.*/*")] == [torn]


def test_a_rewritten_file_is_mended_too_and_a_sound_one_is_left_alone(fleet):
    job = fleet.submit(deals=DEALS)
    fleet.redis.bgrewriteaof()
    wait_until(lambda: not list(fleet.folder.glob("appendonlydir/*.1.incr.aof")))
    assert fleet.redis_server.stop() == 0
    fleet.start_redis()
    assert not list(fleet.folder.glob("torn.*"))

    Clerk(fleet.settings).drain()
    assert fleet.redis_server.stop() == 0
    (log,) = fleet.folder.glob("appendonlydir/*.incr.aof")
    sound = log.read_bytes()
    # A file system may have recorded the file's new length, but not its contents.
    log.write_bytes(sound + b"*1\r\n$5\r\nMULTI\r\n" + bytes(4096))
    fleet.start_redis()
    assert log.read_bytes() == sound
    assert fleet.ledger.get(job.id).done == DEALS
