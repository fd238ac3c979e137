"""Lodgers: when packing by color with no spaces, a top card on a base holds a whole suit back.

It can leave only for the other base, or for home. So the base that goes home last waits for it,
and it is of the other suit. The check tries each choice of lodgers, at most one for a color.
"""

from winnable.engines.agnes.cards import BASES, TOP_LEVEL, TOPS, twins
from winnable.engines.agnes.relaxation.dead_ends import Check, loses_relaxation
from winnable.engines.agnes.relaxation.state import Lodging
from winnable.engines.kernel.compiler import Record, kernel


@kernel
def is_dead_end(game: Record, position: Record, checker: Record, check: Check) -> bool:
    """True only if the position is lost."""
    if not game.lodgers:
        return loses_relaxation(game, position, checker, Lodging(0, 0), check)
    lodged = TOPS & (position.on_first | position.on_second)
    may_lodge = twins(BASES & ~position.home) << TOP_LEVEL & ~(position.home | twins(lodged))
    if lodged & ~may_lodge:
        return True
    # Most positions are lost even if the undecided top cards could lodge at no cost.
    lodging = Lodging(lodged, TOPS & ~may_lodge)
    if loses_relaxation(game, position, checker, lodging, check):
        return True
    undecided, chosen = may_lodge & ~lodged, 0
    while undecided:
        if not chosen & twins(chosen):
            lodging = Lodging(lodged | chosen, TOPS & ~(lodged | chosen))
            if not loses_relaxation(game, position, checker, lodging, check):
                return False
        if chosen == undecided:
            return True
        chosen = (chosen - undecided) & undecided  # the next subset
    return False
