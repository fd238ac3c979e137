"""A narrow search, which may miss wins. Only its wins count, so it needs no proof.

It takes positions for the same if they differ only in which parent a card lies on. So a card hops
to another parent only if the one that it leaves moves next.
"""

import numpy as np

from winnable.engines.general.core.cards import has
from winnable.engines.general.core.position import HOME
from winnable.engines.general.duties import COVER, MOVE
from winnable.engines.kernel.compiler import Record, inlined, int64
from winnable.game.cards import DECK_SIZE

_BITS = 17
# `search` changes with each search, so that the entries of earlier ones match nothing.
SKETCHES = np.dtype([("search", "u8"), ("seen", "u8", 1 << _BITS)])


@inlined
def mixed(key: int, more: int) -> int:
    product = (np.uint64(key) ^ np.uint64(more)) * np.uint64(0x9E3779B97F4A7C15)
    return int64(product ^ product >> np.uint64(29))


@inlined
def is_new(sketches: Record, summary: Record, position: Record) -> bool:
    """Note a hash of all but the parents. It is forgotten when another takes its place."""
    counts = position.dealt | int64(position.redeals) << 8 | int64(position.duty) << 16
    key = mixed(mixed(mixed(0, counts), summary.home), summary.talon)
    sketch = np.uint64(mixed(mixed(mixed(key, summary.packed), summary.cells), summary.floored))
    place, entry = sketch >> np.uint64(64 - _BITS), sketch + sketches.search
    was_new = sketches.seen[place] != entry
    sketches.seen[place] = entry
    return bool(was_new)


@inlined
def narrow_duty(position: Record, packed: int, card: int, target: int) -> int:
    """After a hop, move the card that was left. After a take-back, cover the card."""
    if position.under[card] == HOME:
        return COVER + card
    return MOVE + int64(position.under[card]) if has(packed, card) and target < DECK_SIZE else 0
