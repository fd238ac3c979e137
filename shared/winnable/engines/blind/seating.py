"""Splits a position into what a player may see and what it may not."""

import numpy as np

from winnable.engines.blind.game import LEVEL_MASK, NUMBERS, SUIT_ORDER, SUIT_STEP, UNLIMITED
from winnable.engines.blind.hidden import PEEK_SIZE, STOCK_ROW, peek, slot
from winnable.engines.blind.moves import DEAL, FOUNDATION, REDEAL, card_of, put, target_of
from winnable.engines.blind.view import (
    BOTTOM,
    HOME,
    IN_CELL,
    IN_TALON,
    UNSEEN,
    floor_of,
)
from winnable.engines.kernel.compiler import Record, inlined, int64, kernel
from winnable.engines.kernel.tally import DEAL_MOVE, MOVE_STEP, REDEAL_MOVE
from winnable.game.cards import SUIT_SIZE, SUITS

# In a line, the column of a move to a cell.
TO_CELL = MOVE_STEP - 1

_OUR_SUITS = np.array([SUIT_ORDER.index(suit) for suit in SUITS])
_THEIR_SUITS = np.argsort(_OUR_SUITS)


@kernel
def our_card(piles: Record, card: int) -> int:
    """From the numbering of `winnable.game`."""
    level = (int64(card) + SUIT_SIZE - piles.base_rank) % SUIT_SIZE
    return int(_OUR_SUITS[card // SUIT_SIZE] * SUIT_STEP + level)


@inlined
def their_move(game: Record, piles: Record, move: int) -> int:
    """As a line holds it."""
    if move >= REDEAL and move <= DEAL:
        return DEAL_MOVE if move == DEAL else REDEAL_MOVE
    card, target = card_of(move), target_of(move)
    rank = ((card & LEVEL_MASK) + piles.base_rank) % SUIT_SIZE
    column = 0 if target == FOUNDATION else target + 1 if target < game.columns else TO_CELL
    return int((_THEIR_SUITS[card // SUIT_STEP] * SUIT_SIZE + rank) * MOVE_STEP + column)


@inlined
def _hide(view: Record, hidden: Record, card: int, place: int) -> None:
    hidden.cards[place], view.under[card] = card, UNSEEN
    view.unseen |= 1 << card


@kernel
def _lay_talon(game: Record, piles: Record, view: Record, hidden: Record) -> None:
    """After a redeal the player has seen the stock, but for the cards that it cannot name."""
    view.turned, view.talon_size = piles.waste_size, piles.waste_size + piles.stock_size
    view.talon_unseen, view.peeks = 0, game.peek
    for place in range(view.talon_size):
        in_stock = place >= view.turned
        theirs = piles.stock[place - view.turned] if in_stock else piles.waste[place]
        card, is_stand_in = our_card(piles, theirs), piles.unknown >> theirs & 1
        if in_stock and (is_stand_in or not piles.redeals):
            _hide(view, hidden, card, slot(STOCK_ROW, view.talon_size - 1 - place))
            view.talon[place] = UNSEEN
            view.talon_unseen += 1
        else:
            view.talon[place], view.under[card] = card, IN_TALON
        if is_stand_in and piles.stock_size <= PEEK_SIZE:
            view.peeks = False


@kernel
def _lay_piles(game: Record, piles: Record, view: Record, hidden: Record) -> None:
    for pile in range(game.piles):
        view.top[pile] = BOTTOM + pile if pile < game.first_cell else IN_CELL
    for column in range(game.columns):
        view.face_down[column] = piles.hidden[column]
        if not piles.hidden[column]:
            view.top[column] = floor_of(game, view, column)
        for depth in range(int64(piles.column_sizes[column])):
            card = our_card(piles, piles.columns[column, depth])
            if depth < piles.hidden[column]:
                _hide(view, hidden, card, slot(column, depth))
            else:
                put(view, card, column)
    for reserve in range(game.first_cell - game.columns):
        for depth in range(int64(piles.reserve_sizes[reserve])):
            put(view, our_card(piles, piles.reserves[reserve, depth]), game.columns + reserve)
    for cell in range(game.piles - game.first_cell):
        if piles.cell_sizes[cell]:
            put(view, our_card(piles, piles.cells[cell, 0]), game.first_cell + cell)


@kernel
def seat(game: Record, piles: Record, view: Record, hidden: Record) -> None:
    """Fill the view and the hidden cards for the start of a game."""
    view.home, view.unseen = 0, 0
    for card in range(NUMBERS):
        view.under[card] = HOME
    for suit in range(len(_OUR_SUITS)):
        view.home |= ((1 << int64(piles.home[suit])) - 1) << _OUR_SUITS[suit] * SUIT_STEP
    view.redeals_left = UNLIMITED if game.redeals == UNLIMITED else game.redeals - piles.redeals
    view.has_dealt, view.has_played, view.uncovered = piles.has_dealt, True, False
    _lay_talon(game, piles, view, hidden)
    _lay_piles(game, piles, view, hidden)
    peek(view, hidden)
