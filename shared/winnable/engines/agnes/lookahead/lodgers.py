"""Lodgers: when packing by color with no spaces, a top card on a base holds a whole suit back.

It can leave only for the other base, or for home. So the base that goes home last waits for it,
and it is of the other suit. The look ahead tries each choice of lodgers, at most one for a color.
"""

from winnable.engines.agnes.cards import BASES, TOP_LEVEL, TOPS, twins
from winnable.engines.agnes.lookahead.dead_ends import Look, loses_kinder_game
from winnable.engines.agnes.lookahead.outlook import Lodging
from winnable.engines.kernel.compiler import Record, kernel


@kernel
def is_dead_end(game: Record, position: Record, lookahead: Record, look: Look) -> bool:
    """True only if the position is lost."""
    if not game.lodgers:
        return loses_kinder_game(game, position, lookahead, Lodging(0, 0), look)
    lodged = TOPS & (position.on_first | position.on_second)
    may_lodge = twins(BASES & ~position.home) << TOP_LEVEL & ~(position.home | twins(lodged))
    if lodged & ~may_lodge:
        return True
    # Most positions are lost even if the undecided top cards could lodge at no cost.
    lodging = Lodging(lodged, TOPS & ~may_lodge)
    if loses_kinder_game(game, position, lookahead, lodging, look):
        return True
    undecided, chosen = may_lodge & ~lodged, 0
    while undecided:
        if not chosen & twins(chosen):
            lodging = Lodging(lodged | chosen, TOPS & ~(lodged | chosen))
            if not loses_kinder_game(game, position, lookahead, lodging, look):
                return False
        if chosen == undecided:
            return True
        chosen = (chosen - undecided) & undecided  # the next subset
    return False
