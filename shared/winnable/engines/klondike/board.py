"""A position in full, with the parent of every card. A win is played out on it as real moves.

Here a card is the number of its bit. A *place* is a card, a column's floor, the stock or home.
"""

import numpy as np

from winnable.engines.kernel.compiler import Record, count, inlined, int64, kernel
from winnable.engines.klondike.cards import foundation_tops, next_up
from winnable.engines.klondike.stock import place_of, places_in_reach, turn
from winnable.engines.widths import NARROW_COLUMNS
from winnable.game.cards import DECK_SIZE

FIRST_FLOOR = DECK_SIZE
HOME = FIRST_FLOOR + NARROW_COLUMNS
STOCK = HOME + 1
PLACES = STOCK + 1
FLOORS = (1 << HOME) - (1 << FIRST_FLOOR)

BOARD = np.dtype(
    [
        ("home", "i8"),
        ("stock", "i8"),  # with the waste
        ("hidden", "i8"),
        ("bare", "i8"),  # the last card of each column, or its floor
        ("waste", "i8"),
        ("passes", "i8"),
        ("under", "u1", DECK_SIZE),  # each card's place
        ("over", "u1", PLACES),  # the card on each place of the tableau that is not bare
    ],
    align=True,
)


@inlined
def move_of(card: int, target: int) -> int:
    return PLACES * card + target


@inlined
def card_of(move: int) -> int:
    return move // PLACES


@inlined
def target_of(move: int) -> int:
    return move % PLACES


@kernel
def lay_out(game: Record, start: Record, piles: Record, board: Record) -> None:
    board.home, board.stock, board.hidden, board.bare = start.home, start.stock, 0, 0
    board.waste, board.passes = start.waste, start.passes
    for card in range(DECK_SIZE):
        board.under[card] = HOME if board.home >> card & 1 else STOCK
    for column in range(game.columns):
        last = FIRST_FLOOR + column
        for place in range(int64(piles.column_sizes[column])):
            card = int64(start.bits[piles.columns[column, place]])
            board.under[card], board.over[last], last = last, card, card
            if place < piles.hidden[column]:
                board.hidden |= 1 << card
        board.bare |= 1 << last


@inlined
def column_of(board: Record, place: int) -> int:
    while place < FIRST_FLOOR:
        place = int64(board.under[place])
    return place - FIRST_FLOOR


@inlined
def _continues_a_run(game: Record, board: Record, card: int) -> bool:
    return bool((game.parents[card] & ~board.hidden) >> int64(board.under[card]) & 1)


@inlined
def _last_moved(game: Record, start: Record, board: Record, card: int) -> int:
    """The last of the cards that would move with this one, or -1 if it cannot move."""
    if board.stock >> card & 1:
        return card if place_of(start, board.stock, 1 << card) == board.waste else -1
    if board.home >> card & 1:
        return card if game.take_back and foundation_tops(board.home) >> card & 1 else -1
    while not board.bare >> card & 1:
        card = int64(board.over[card])
        if not _continues_a_run(game, board, card):
            return -1
    return card


@kernel
def is_legal(game: Record, start: Record, board: Record, card: int, target: int) -> bool:
    last = _last_moved(game, start, board, card)
    if last < 0:
        return False
    if target == HOME:
        return bool(last == card and next_up(board.home) >> card & 1)
    if target == last or not board.bare >> target & 1:
        return False
    if target < FIRST_FLOOR:
        return bool(game.parents[card] >> target & 1)
    return bool(game.space_fillers >> card & 1)


@kernel
def play(board: Record, card: int, target: int) -> None:
    source, is_single = int64(board.under[card]), True
    if source == STOCK:
        board.stock ^= 1 << card
        board.waste -= 1
    elif source == HOME:
        board.home ^= 1 << card
    else:
        board.bare |= 1 << source
        board.hidden &= ~(1 << source)
        is_single = board.bare >> card & 1 != 0
    board.under[card] = target
    if target == HOME:
        board.home |= 1 << card
        board.bare &= ~(1 << card)
    else:
        board.over[target] = card
        board.bare = board.bare & ~(1 << target) | int64(is_single) << card


@inlined
def is_stock_empty(board: Record) -> bool:
    return bool(board.waste == count(board.stock))


@kernel
def needs_a_turn(game: Record, start: Record, board: Record, card: int) -> bool:
    """Whether a deal or a redeal brings this card nearer."""
    if not board.stock >> card & 1:
        return False
    place = place_of(start, board.stock, 1 << card)
    in_reach = places_in_reach(game, board.stock, board.waste, board.passes) >> place & 1
    return bool(in_reach and place != board.waste)


@kernel
def deal_and_play(game: Record, start: Record, board: Record, card: int, target: int) -> bool:
    """Make a move after the fewest deals that it needs, and say whether it was legal."""
    while needs_a_turn(game, start, board, card):
        turn(game, board.stock, board)
    if not is_legal(game, start, board, card, target):
        return False
    play(board, card, target)
    return True
