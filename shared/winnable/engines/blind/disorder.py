"""A plain count of the work that is left. It steers endings, and is where learning starts from."""

from winnable.engines.blind.game import CARDS, LEVEL_MASK, TO_WASTE, is_card, is_run, packs
from winnable.engines.blind.view import is_floor
from winnable.engines.kernel.compiler import Record, count, inlined, int64, kernel

_NOT_HOME, _RUN, _ON_A_STRANGER, _BURIED, _FACE_DOWN, _OUTSIDE = 1, 1, 2, 2, 4, 3


@inlined
def _is_buried(card: int, above: int) -> bool:
    """Whether a card of its suit that goes home later lies on it."""
    return above >> card & ((1 << (LEVEL_MASK - (card & LEVEL_MASK))) - 1) != 0


@kernel
def disorder(game: Record, view: Record) -> int:
    total = _NOT_HOME * count(CARDS & ~view.home)
    for pile in range(game.piles):
        card, above = int64(view.top[pile]), 0
        total += _FACE_DOWN * int64(view.face_down[pile]) if pile < game.columns else 0
        while is_card(card):
            under = int64(view.under[card])
            if pile >= game.columns:
                total += _OUTSIDE
            elif not is_run(game, card, under):
                total += _RUN + _ON_A_STRANGER * (not (is_floor(under) or packs(game, card, under)))
            total += _BURIED * _is_buried(card, above)
            card, above = under, above | 1 << card
    return total + _OUTSIDE * int64(view.talon_size) if game.stock == TO_WASTE else total
