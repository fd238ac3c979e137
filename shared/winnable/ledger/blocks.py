"""The bulk data of a job: its bytes for each deal, and its own decks with their names."""

import json
from collections.abc import Iterator, Sequence
from typing import Literal

from winnable.jobs.deals import DECK_BYTES
from winnable.ledger.store import Store, key, refusal

# BLOCK in commit.lua.
BLOCK = 8000

# About a quarter of a megabyte: few round trips, and none that holds Redis up.
BLOCKS_A_READ = 32

# Stored jobs depend on this.
NAMES_A_BLOCK = 500

Part = Literal["outcomes", "tries"]


def read_bytes(store: Store, job_id: str, part: Part, start: int, stop: int) -> Iterator[bytes]:
    """A byte for each offset from `start` up to `stop`, in pieces. Unfinished deals are zero."""
    while start < stop:
        first = start // BLOCK
        end = min(stop, (first + BLOCKS_A_READ) * BLOCK)
        numbers = list(range(first, -(-end // BLOCK)))
        blocks = _read(store, job_id, "HMGET", part, *numbers)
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


def pack_names(names: Sequence[str]) -> bytes:
    """A line of JSON for each block, as the Lua's `add_job` takes them."""
    starts = range(0, len(names), NAMES_A_BLOCK)
    return "\n".join(json.dumps(names[at : at + NAMES_A_BLOCK]) for at in starts).encode()


def read_names(store: Store, job_id: str, start: int, stop: int) -> list[str]:
    """The names of the own decks from offset `start` up to `stop`. Empty if no deck has one."""
    first, skip = divmod(start, NAMES_A_BLOCK)
    blocks = _read(store, job_id, "LRANGE", "names", first, stop // NAMES_A_BLOCK)
    return [name for block in blocks for name in json.loads(block)][skip : skip + stop - start]


def _read(store: Store, job_id: str, command: str, part: str, *arguments: int) -> list[bytes]:
    with store.explained():
        pipeline = store.redis.pipeline(transaction=False)
        pipeline.execute_command(command, key("job", job_id, part), *arguments)
        # Asked afterwards: a job deleted in mid-read must not pass for one that is unfinished.
        blocks, exists = pipeline.exists(key("job", job_id)).execute()
    if not exists:
        raise refusal("no_job")
    return list(blocks)
