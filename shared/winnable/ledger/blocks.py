"""Reads the bulk data of a job: its outcome bytes and its own decks."""

from collections.abc import Iterator

from winnable.jobs.deals import DECK_BYTES
from winnable.ledger.store import Store, key, refusal

# BLOCK in commit.lua.
BLOCK = 8000

# About a quarter of a megabyte: few round trips, and none that holds Redis up.
BLOCKS_A_READ = 32


def read_outcomes(store: Store, job_id: str, start: int, stop: int) -> Iterator[bytes]:
    """The outcome bytes from offset `start` up to `stop`, in pieces. Unfinished deals are zero."""
    while start < stop:
        first = start // BLOCK
        end = min(stop, (first + BLOCKS_A_READ) * BLOCK)
        with store.explained():
            pipeline = store.redis.pipeline(transaction=False)
            pipeline.hmget(key("job", job_id, "outcomes"), list(range(first, -(-end // BLOCK))))
            # Asked afterwards: a job deleted in mid-read must not pass for one that is unfinished.
            blocks, exists = pipeline.exists(key("job", job_id)).execute()
        if not exists:
            raise refusal("no_job")
        joined = b"".join((block or b"").ljust(BLOCK, b"\0") for block in blocks)
        yield joined[start - first * BLOCK : end - first * BLOCK]
        start = end


def read_decks(store: Store, job_id: str, start: int, stop: int) -> bytes:
    """The own decks from offset `start` up to `stop`, at 52 bytes each."""
    with store.explained():
        decks: bytes = store.redis.getrange(
            key("job", job_id, "decks"), start * DECK_BYTES, stop * DECK_BYTES - 1
        )
    if len(decks) != (stop - start) * DECK_BYTES:
        raise refusal("no_job")
    return decks
