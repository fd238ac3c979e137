"""The hidden cards, and how a move brings them into a view.

The host keeps the real ones. The expert makes up its own, to see what might happen.
"""

import numpy as np

from winnable.engines.blind.game import is_card
from winnable.engines.blind.moves import DEAL, play, put
from winnable.engines.blind.view import (
    IN_TALON,
    floor_of,
    next_deal_size,
    stock_size,
)
from winnable.engines.kernel.compiler import Record, inlined, int64, kernel
from winnable.game.cards import DECK_SIZE
from winnable.game.rules import MAX_COLUMNS

PEEK_SIZE = 2

# Real cards lie in rows: each column's from its bottom, and then the stock from its end.
# Imagined cards have no places, and turn up in the order in which they lie here.
STOCK_ROW = MAX_COLUMNS
HIDDEN = np.dtype(
    [("is_imagined", "?"), ("shown", "i8"), ("cards", "u1", (STOCK_ROW + 1) * DECK_SIZE)],
    align=True,
)


@inlined
def slot(row: int, depth: int) -> int:
    return row * DECK_SIZE + depth


@inlined
def _show(view: Record, hidden: Record, real_slot: int) -> int:
    card = int64(hidden.cards[hidden.shown if hidden.is_imagined else real_slot])
    hidden.shown += 1
    view.unseen ^= 1 << card
    return card


@kernel
def _show_stock(view: Record, hidden: Record, cards: int) -> None:
    for place in range(view.turned, view.turned + cards):
        if not is_card(view.talon[place]):
            card = _show(view, hidden, slot(STOCK_ROW, view.talon_size - 1 - place))
            view.talon[place], view.under[card] = card, IN_TALON
            view.talon_unseen -= 1


@inlined
def peek(view: Record, hidden: Record) -> None:
    if view.peeks and stock_size(view) <= PEEK_SIZE:
        _show_stock(view, hidden, stock_size(view))


@kernel
def turn_up(game: Record, view: Record, hidden: Record) -> None:
    """Show the face-down card that a move has uncovered."""
    for column in range(game.columns):
        if view.face_down[column] and not is_card(view.top[column]):
            view.face_down[column] -= 1
            if not view.face_down[column]:
                view.top[column] = floor_of(game, view, column)
            put(view, _show(view, hidden, slot(column, int64(view.face_down[column]))), column)
    view.uncovered = False


@kernel
def play_and_show(game: Record, view: Record, hidden: Record, move: int) -> None:
    if move == DEAL:
        _show_stock(view, hidden, next_deal_size(game, view))
    play(game, view, move)
    if view.uncovered:
        turn_up(game, view, hidden)
    peek(view, hidden)


@kernel
def end_turn(game: Record, view: Record, hidden: Record) -> None:
    """Go on from a view where a search stopped: a card turns up, or else the player deals."""
    if view.uncovered:
        turn_up(game, view, hidden)
    else:
        play_and_show(game, view, hidden, DEAL)
