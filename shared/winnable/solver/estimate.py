"""How far a position looks from a win. It orders the search, and never changes a verdict."""

from winnable.solver.cards import CARDS, FLOORS, TOPS
from winnable.solver.compiler import Record, count, inlined
from winnable.solver.frontier import ESTIMATES
from winnable.solver.position import links


@inlined
def estimate(game: Record, position: Record) -> int:
    k = game.knobs
    out = CARDS & ~position.home & ~game.undealt[position.stage]
    packed = position.on_first | position.on_second
    total = 100 + k[0] * count(out)
    total += k[1] * count(out & ~packed & ~position.talon)
    total += k[2] * count(packed & ~links(game, position))
    total += k[3] * count(position.blocking & ~packed)
    total -= k[4] * count(position.bare & FLOORS)
    total += k[5] * count(out & position.talon)
    return int(min(max(total, 0), ESTIMATES - 1))
