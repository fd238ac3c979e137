"""The bytes that a job has for each deal."""

from collections.abc import Iterator
from typing import Literal

from winnable.ledger.refusals import refusal
from winnable.ledger.store import Store, key

# BLOCK in commit.lua.
BLOCK = 8000

# About a quarter of a megabyte: few round trips, and none that holds Redis up.
BLOCKS_A_READ = 32

Part = Literal["outcomes", "tries"]


def read_bytes(store: Store, job_id: str, part: Part, start: int, stop: int) -> Iterator[bytes]:
    """A byte for each offset from `start` up to `stop`, in pieces. Unfinished deals are zero."""
    while start < stop:
        first = start // BLOCK
        end = min(stop, (first + BLOCKS_A_READ) * BLOCK)
        numbers = list(range(first, -(-end // BLOCK)))
        blocks = _read(store, job_id, part, numbers)
        joined = b"".join((block or b"").ljust(BLOCK, b"\0") for block in blocks)
        yield joined[start - first * BLOCK : end - first * BLOCK]
        start = end


def _read(store: Store, job_id: str, part: Part, numbers: list[int]) -> list[bytes]:
    with store.explained():
        pipeline = store.redis.pipeline(transaction=False)
        pipeline.hmget(key("job", job_id, part), numbers)
        # Asked afterwards: a job deleted in mid-read must not pass for one that is unfinished.
        blocks, exists = pipeline.exists(key("job", job_id)).execute()
    if not exists:
        raise refusal("no_job")
    return list(blocks)
