"""Late deals, like parents and safe home. The relaxation has a file of its own."""

from winnable.engines.general.core.cards import first, has, next_up
from winnable.engines.general.core.game import TO_WASTE
from winnable.engines.general.core.position import CELL, HOME, TALON, moves_with
from winnable.engines.general.core.view import talon_tops
from winnable.engines.kernel.compiler import Record, inlined, int64
from winnable.game.cards import DECK_SIZE


@inlined
def deals_late(game: Record, position: Record) -> bool:
    """Whether the stock is dealt only to play a card at once."""
    return bool(game.late_deals and not position.closed)


@inlined
def has_like_parents(game: Record, view: Record) -> bool:
    return bool(game.like_parents and view.settled)


@inlined
def rewind(game: Record, row_size: int, after: Record) -> None:
    """With endless passes, a waste that every pass comes by is as good as an empty one."""
    is_on_the_round = after.dealt == row_size or after.dealt % game.deal_size == 0
    if game.endless and deals_late(game, after) and is_on_the_round:
        after.dealt = 0


@inlined
def regroup(game: Record, view: Record, card: int, uncovered: int, after: Record) -> None:
    """Put each card that is packed in a last run on the first free parent in such a run.

    `card` has just moved, and `uncovered` has come to end a column, if it is a card.
    """
    moved, target = 1 << card, after.under[card]
    loose, packed = view.loose & ~moved, view.loose & ~view.heads & ~moved
    loose |= moved if target != HOME and target != CELL else 0
    packed |= moved if target < DECK_SIZE else 0
    if uncovered < DECK_SIZE and not has(view.loose, uncovered):
        while moves_with(game, after, uncovered):
            packed |= 1 << uncovered
            uncovered = int64(after.under[uncovered])
        loose |= packed | 1 << uncovered
    while packed:
        parent = first(game.parents[first(packed)] & loose)
        after.under[first(packed)] = parent
        loose &= ~(1 << parent)
        packed &= packed - 1


@inlined
def safe_cards(game: Record, start: Record, position: Record, view: Record) -> int:
    """The cards whose step home, if they have one, is the only step that need be tried."""
    minds_deals = not game.split_runs or game.refills or game.carries_all
    if not game.safe_home or (minds_deals and not view.settled):
        return 0
    home = int64(view.on[HOME])
    spare, needed = next_up(home), -1
    while needed:
        needed, rest = 0, spare
        while rest:
            if game.dependents[first(rest)] & ~(home if game.carries_all else home | spare):
                needed |= 1 << first(rest)
            rest &= rest - 1
        spare &= ~needed
    if game.endless and game.deal_size == 1:
        return spare
    # Taking a card from the waste changes what a later pass turns up, unless each card is.
    shifts = game.stock == TO_WASTE and position.redeals and game.deal_size > 1
    tops = talon_tops(game, start, view, 0 if shifts else int64(position.dealt))
    return int64(spare & (~view.on[TALON] | tops))
