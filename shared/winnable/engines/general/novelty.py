"""Counts of the positions that look alike. They steer the search away from where it has failed.

They only order it, so a count may be shared or forgotten.
"""

import numpy as np

from winnable.engines.general.core.table import mixed
from winnable.engines.kernel.compiler import Array, Record, highest, inlined, int64
from winnable.game.tables import ALL

_COUNTERS, _SKETCH_BITS, _COUNT_BITS = 2048, 17, 12
_MOST = (1 << _COUNT_BITS) - 1

NOVELTY = np.dtype(
    [
        ("tableaus", "u4", _COUNTERS),
        ("talons", "u4", _COUNTERS),
        ("search", "i8"),  # changes with each search, so that older sketches match nothing
        ("sketches", "i8", 1 << _SKETCH_BITS),  # a hash, over a count
    ]
)


@inlined
def forget(novelty: Record) -> None:
    novelty.search += 1 << _COUNT_BITS
    for counter in range(_COUNTERS):
        novelty.tableaus[counter] = novelty.talons[counter] = 0


@inlined
def staleness(novelty: Record, weights: Record, summary: Record, placed: int) -> int:
    """Count a position among those with the same unplaced cards, and with the same talon too."""
    tableau = mixed(0, ALL & ~placed & ~summary.talon)
    cost = weights.same_tableau * _count(novelty.tableaus, tableau)
    return int64(cost + weights.same_talon * _count(novelty.talons, mixed(tableau, summary.talon)))


@inlined
def repeats(novelty: Record, summary: Record, position: Record, bared: int) -> int:
    """How often the search has met this position but for which parent each card lies on.

    A hop between parents is new once for each card that it has `bared`.
    """
    counts = position.dealt | int64(position.redeals) << 8 | int64(position.duty) << 16
    key = mixed(mixed(mixed(0, counts | bared << 24), summary.home), summary.talon)
    key = mixed(mixed(mixed(key, summary.packed), summary.cells), summary.floored)
    place, stamp = key & (1 << _SKETCH_BITS) - 1, key + novelty.search & ~_MOST
    entry = int64(novelty.sketches[place])
    count = entry & _MOST if entry & ~_MOST == stamp else 0
    novelty.sketches[place] = stamp | min(count + 1, _MOST)
    return count


@inlined
def _count(counters: Array, kind: int) -> int:
    counter = kind >> 8 & _COUNTERS - 1
    counters[counter] += 1
    return highest(int64(counters[counter]) * int64(counters[counter]))
