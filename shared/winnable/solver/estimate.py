"""How far a position looks from a win. It orders the search, and never changes a verdict."""

import numpy as np

from winnable.solver.cards import BASES, CARDS, FLOORS, TOPS, next_home, twins
from winnable.solver.compiler import Record, count, highest, inlined
from winnable.solver.frontier import ESTIMATES
from winnable.solver.moves import liftable
from winnable.solver.position import links

LOW = BASES * 0xF
MID = BASES * 0xFF
_RED = CARDS >> 32 << 32

_COUNTER_BITS = 12
FAMILIARITY = np.dtype([("counts", "u2", 1 << _COUNTER_BITS)])


@inlined
def forget(familiarity: Record) -> None:
    for place in range(1 << _COUNTER_BITS):
        familiarity.counts[place] = 0


@inlined
def _seen(familiarity: Record, cards: int) -> int:
    place = (np.uint64(cards) * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(64 - _COUNTER_BITS)
    familiarity.counts[place] += 1
    return highest(np.int64(familiarity.counts[place]) | 1)


@inlined
def estimate(game: Record, position: Record, counts: Record) -> int:
    k = game.knobs
    out = CARDS & ~position.home & ~game.undealt[position.stage]
    packed = position.on_first | position.on_second
    resting = out & ~packed & ~position.talon & ~position.on_floor
    movers = liftable(game, position.bare, position.on_first, position.on_second)
    total = 100 + k[0] * count(out)
    total += k[1] * count(resting)
    total += k[2] * count(packed & ~links(game, position))
    total += k[3] * count(position.blocking & ~packed)
    total -= k[4] * count(position.bare & FLOORS)
    total += k[5] * count(out & position.talon)
    total += k[6] * count(position.on_floor & ~TOPS)
    hidden = out & ~movers & ~position.loose
    total += k[7] * count(hidden)
    total += k[8] * count(hidden & LOW)
    total += k[9] * count(hidden & next_home(position.home))
    total += k[16] * count(resting & TOPS)
    total += k[17] * count(out & position.talon & ~MID)
    total += k[18] * count(resting & ~MID)
    total += k[19] * count(out & LOW)
    total += k[23] * count(position.on_second & twins(position.on_second))
    stuck = resting | position.talon
    salt = position.stage << 13
    total += k[20] * _seen(counts, stuck + salt)
    total += k[21] * min(
        _seen(counts, (stuck & ~_RED) + salt + 1), _seen(counts, (stuck & _RED) + salt + 2)
    )
    if k[22]:
        total += k[22] * _seen(counts, position.home + salt + 3)
    return int(min(max(total, 1), ESTIMATES - 1))
