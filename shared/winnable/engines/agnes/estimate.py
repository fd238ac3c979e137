"""How far a position looks from a win. It orders the search, and never changes a verdict."""

import numpy as np

from winnable.engines.agnes.cards import BLACK, CARDS, FLOORS, RED, TOP_LEVEL, TOPS
from winnable.engines.agnes.frontier import ESTIMATES
from winnable.engines.agnes.moves import in_runs
from winnable.engines.agnes.position import links
from winnable.engines.kernel.compiler import Record, count, highest, inlined, int64
from winnable.engines.kernel.table import place_of

# What each card of a kind adds. The weights were fitted on deals from 1,000,000,000 up, and the
# search is not sensitive to them.
_NOT_HOME = 3
_UNPACKED = 13
_UNPACKED_TOP = 11
_COVERED = 22
_BLOCKING = 9
_OUT_OF_RUN = 23
_IN_TALON = 42
_FILLING_A_COLUMN = 10
_FILLED_SPACE = 17

# What it adds to have no space, and to be in the middle of a split, which few wins need.
_NO_SPACE = 12
_SPLIT = 190

# What it adds each time that the positions with the same packed cards double in number: those
# alike in both colors, and those alike in the less familiar one.
_FAMILIAR = 8
_FAMILIAR_COLOR = 11

# What the square of each number of doublings adds, which makes a long search move on.
_WORN = 3

_COUNTER_BITS = 12

FAMILIARITY = np.dtype([("counts", "u4", 1 << _COUNTER_BITS)])


@inlined
def forget(familiarity: Record) -> None:
    for place in range(1 << _COUNTER_BITS):
        familiarity.counts[place] = 0


@inlined
def _doublings(familiarity: Record, kind: int) -> int:
    """Count one more position of a kind, and return the logarithm of their number."""
    place = place_of(kind, _COUNTER_BITS)
    familiarity.counts[place] += 1
    return highest(int64(familiarity.counts[place]) | 1)


@inlined
def estimate(game: Record, position: Record, familiarity: Record) -> int:
    """Disorder, plus a penalty that steers the search away from shuffling the same cards about."""
    in_play = CARDS & ~position.home & ~game.undealt[position.stage]
    packed = position.on_first | position.on_second
    unpacked = in_play & ~(packed | position.talon | position.on_floor)
    total = _NOT_HOME * count(in_play)
    total += _UNPACKED * count(unpacked) + _UNPACKED_TOP * count(unpacked & TOPS)
    total += _COVERED * count(unpacked & ~in_runs(game, position))
    total += _BLOCKING * count(position.blocking & ~packed)
    total += _OUT_OF_RUN * count(packed & ~links(game, position))
    total += _IN_TALON * count(in_play & position.talon)
    total += _FILLING_A_COLUMN * count(position.on_floor & ~TOPS)
    total += _FILLED_SPACE * (game.columns - count(position.bare & FLOORS))
    total += 0 if position.bare & FLOORS else _NO_SPACE
    total += _SPLIT if position.splits else 0

    stuck = unpacked | position.talon | position.home
    stage = int64(position.stage) << TOP_LEVEL + 1
    black = _doublings(familiarity, (stuck & BLACK) + stage + 1)
    red = _doublings(familiarity, (stuck & RED) + stage + 2)
    both, least = _doublings(familiarity, stuck + stage), min(black, red)
    total += _FAMILIAR * both + _FAMILIAR_COLOR * least + _WORN * (both * both + least * least)
    return int(min(total, ESTIMATES - 1))
