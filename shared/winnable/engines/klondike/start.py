"""Where the cards lay when the search began. A position says only which of them have left.

A column is a stack of runs, and a face-down card is a run by itself. The first card of the last run
is the column's *head*, unless it lies on the floor and could fill a space. Cards under a head are
*buried*. A card that is no head, not buried and not in the stock or waste is *loose*: it is packed,
fills a space, or is home.
"""

import numpy as np

from winnable.engines.kernel.compiler import Record, inlined, int64, kernel, lowest
from winnable.engines.klondike.cards import ALL, bit_of, foundation
from winnable.engines.widths import NARROW_COLUMNS
from winnable.game.cards import DECK_SIZE, SUIT_SIZE, SUITS

_SUIT_COUNT = len(SUITS)

START = np.dtype(
    [
        ("bits", "u1", DECK_SIZE),  # by the referee's card
        ("names", "u1", DECK_SIZE),  # the referee's card, by bit
        ("home", "i8"),
        ("heads", "i8"),
        ("loose", "i8"),
        # The waste from its bottom, and then the stock from its front.
        ("stock", "i8"),
        ("stock_size", "i8"),
        ("stock_order", "i8", DECK_SIZE),
        ("before", "i8", DECK_SIZE),  # by bit, the cards that come earlier
        ("waste", "i8"),  # its size
        ("passes", "i8"),  # those that are over
        # The columns.
        ("column_cards", "i8", NARROW_COLUMNS),
        ("head_of", "i8", (NARROW_COLUMNS, DECK_SIZE + 1)),  # by the cards that are not loose yet
        ("buried", "i8", DECK_SIZE),  # by a head's bit, the cards under it
        ("next_head", "i8", DECK_SIZE),  # the head that it uncovers, if any
        ("loosened", "i8", DECK_SIZE),  # and the cards that are loose once it has left
    ],
    align=True,
)


@inlined
def _read_cards(start: Record, piles: Record) -> None:
    start.home = 0
    for suit in range(_SUIT_COUNT):
        start.home |= foundation(suit, int64(piles.home[suit]))
        for level in range(SUIT_SIZE):
            name = SUIT_SIZE * suit + (level + piles.base_rank) % SUIT_SIZE
            bit = bit_of(level, suit)
            start.bits[name], start.names[bit] = bit, name


@inlined
def _add_to_stock(start: Record, name: int) -> None:
    bit = int64(start.bits[name])
    start.stock_order[start.stock_size], start.before[bit] = 1 << bit, start.stock
    start.stock |= 1 << bit
    start.stock_size += 1


@inlined
def _read_stock(game: Record, start: Record, piles: Record) -> None:
    start.stock = start.stock_size = 0
    start.waste, start.passes = piles.waste_size, piles.redeals * game.pass_step
    for place in range(piles.waste_size):
        _add_to_stock(start, piles.waste[place])
    for place in range(piles.stock_size):
        _add_to_stock(start, piles.stock[place])
    for reserve in range(game.reserves):
        if piles.reserve_sizes[reserve]:
            _add_to_stock(start, piles.reserves[reserve, 0])


@inlined
def _read_column(game: Record, start: Record, piles: Record, column: int) -> None:
    head, run, lower, under = 0, 0, 0, 0
    start.head_of[column, 0] = 0
    for place in range(int64(piles.column_sizes[column])):
        bit = int64(start.bits[piles.columns[column, place]])
        card = 1 << bit
        joins_a_run = place > int64(piles.hidden[column]) and game.parents[bit] & under != 0
        if joins_a_run or (place == 0 and card & game.space_fillers != 0):
            run |= card
        else:
            start.buried[bit], start.next_head[bit], start.loosened[bit] = lower, head, card | run
            start.head_of[column, place + 1] = card
            head, run = card, 0
        lower, under = lower | card, card
    start.column_cards[column] = lower
    if head:
        start.heads |= head
        start.loose &= ~(head | start.buried[lowest(head)])


@kernel
def read_start(game: Record, start: Record, piles: Record) -> None:
    _read_cards(start, piles)
    _read_stock(game, start, piles)
    start.heads, start.loose = 0, ALL & ~start.stock
    for column in range(game.columns):
        _read_column(game, start, piles, column)
