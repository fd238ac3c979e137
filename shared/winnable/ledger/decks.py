"""A job's own decks and their names. Jobs over the same file share one copy."""

import hashlib
import json
from collections.abc import Sequence

from winnable.jobs.deals import DECK_BYTES
from winnable.ledger.refusals import refusal
from winnable.ledger.store import Reply, Store, key

# Stored jobs depend on this.
NAMES_A_BLOCK = 500


def stage_decks(store: Store, cards: bytes | None, names: Sequence[str]) -> Reply | None:
    """Sends them ahead of their job, and gives what the Lua's `add_job` knows them by."""
    if not cards:
        return None
    starts = range(0, len(names), NAMES_A_BLOCK)
    blocks = [json.dumps(list(names[at : at + NAMES_A_BLOCK])).encode() for at in starts]
    whole = b"".join([len(cards).to_bytes(8), cards, *blocks])
    digest, deals = hashlib.sha256(whole).hexdigest(), len(cards) // DECK_BYTES
    held = store.run("stage_cards", cards, digest=digest, deals=deals, bytes=len(whole))["blocks"]
    for index in range(held, len(blocks)):
        store.run("stage_names", blocks[index], digest=digest, index=index)
    return {"digest": digest, "blocks": len(blocks)}


def read_decks(store: Store, job_id: str, start: int, stop: int) -> bytes:
    """The decks from offset `start` up to `stop`, at 52 bytes each."""
    with store.explained():
        name = _key_of(store, job_id, "cards")
        decks: bytes = store.redis.getrange(name, start * DECK_BYTES, stop * DECK_BYTES - 1)
    if len(decks) != (stop - start) * DECK_BYTES:
        raise refusal("no_job")
    return decks


def read_names(store: Store, job_id: str, start: int, stop: int) -> list[str]:
    """The names of the decks from offset `start` up to `stop`. Empty if no deck has one."""
    first, skip = divmod(start, NAMES_A_BLOCK)
    with store.explained():
        name = _key_of(store, job_id, "names")
        blocks = [
            store.redis.lindex(name, index) for index in range(first, -(-stop // NAMES_A_BLOCK))
        ]
        # A job deleted in mid-read must not pass for one without names.
        _key_of(store, job_id, "names")
    return [name for block in blocks for name in json.loads(block or "[]")][skip:][: stop - start]


def _key_of(store: Store, job_id: str, part: str) -> str:
    digest = store.redis.hget(key("job", job_id), "decks")
    if digest is None:
        raise refusal("no_job")
    return key("decks", digest.decode(), part)
