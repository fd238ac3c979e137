"""Late deals, like parents and safe home. The relaxation has a file of its own."""

from winnable.engines.general.core.cards import first, has, next_up
from winnable.engines.general.core.position import HOME, TALON, moves_with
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
def make_canonical(game: Record, position: Record, view: Record, card: int, after: Record) -> None:
    """Of the positions that are as good as the one after this card's move, choose a fixed one."""
    if game.endless and deals_late(game, after):
        row_size = view.row_size - (after.under[card] != TALON and position.under[card] == TALON)
        if after.dealt % game.deal_size == 0 or after.dealt == row_size:
            after.dealt = 0
    if has_like_parents(game, view):
        _regroup(game, position, view, card, after)


@inlined
def _regroup(game: Record, position: Record, view: Record, card: int, after: Record) -> None:
    """Put each card that is packed in a last run on the first parent in one that is still free."""
    moved, under = 1 << card, int64(position.under[card])
    loose, packed = view.loose & ~moved, view.loose & ~view.heads & ~moved
    if after.under[card] != HOME:
        loose |= moved
    if after.under[card] < DECK_SIZE:
        packed |= moved
    if has(view.heads, card) and under < DECK_SIZE:
        while moves_with(game, after, under):
            packed |= 1 << under
            under = int64(after.under[under])
        loose |= packed | 1 << under
    while packed:
        parent = first(game.parents[first(packed)] & loose)
        after.under[first(packed)] = parent
        loose &= ~(1 << parent)
        packed &= packed - 1


@inlined
def safe_cards(game: Record, start: Record, position: Record, view: Record) -> int:
    """The cards whose step home, if they have one, is the only step that need be tried."""
    if not game.safe_home or not (game.split_runs or view.settled):
        return 0
    home = int64(view.on[HOME])
    spare, needed = next_up(home), -1
    while needed:
        needed, rest = 0, spare
        while rest:
            if game.dependents[first(rest)] & ~(home | spare):
                needed |= 1 << first(rest)
            rest &= rest - 1
        spare &= ~needed
    if not spare & view.on[TALON] or (game.endless and game.deal_size == 1):
        return spare
    if position.redeals and game.deal_size > 1:
        return int64(spare & (view.loose | start.reserves & talon_tops(game, start, view, 0)))
    return int64(spare & (view.loose | talon_tops(game, start, view, int64(position.dealt))))
