"""A pattern database over the columns' heights: the fewest moves aside that clear the columns.

A *head* is a card that the card under it does not carry, so it must leave by a move of its own. A
column's *height* is the number of its heads that have not moved since the search began. In the
easier game of this table, a head leaves for nothing once no lower card of its suit is left in
place, or for one move once a parent or a space may be free.
"""

import numpy as np

from winnable.engines.general.core.cards import first, has
from winnable.engines.general.core.position import FLOOR, NAMED_FLOOR, moves_with
from winnable.engines.kernel.compiler import Record, inlined, int64, kernel
from winnable.engines.kernel.splicing import spliced
from winnable.game.cards import DECK_SIZE, SUIT_SIZE
from winnable.game.rules import MAX_COLUMNS

# Columns too many for one table are split into groups, whose costs add up. 52 cards never need more
# than four, and one number holds the index of each in a field of its own.
GROUPS, FIELD_BITS = 4, 16
FIELD = (1 << FIELD_BITS) - 1

HOPELESS = 250

LOWER_IN_SUIT = np.array(
    [(1 << card) - (1 << card - card % SUIT_SIZE) for card in range(DECK_SIZE)]
)

_COLUMN = np.dtype(
    [
        ("radix", "i8"),  # its first height, plus one
        ("stride", "i8"),
        ("height", "i8"),  # while the table is filled
        ("head", "i8", DECK_SIZE + 1),  # the last one, at each height
        ("buried", "i8", DECK_SIZE + 1),  # the cards under that head
    ]
)
COLUMN_TABLE = np.dtype(
    [
        ("under", "i8", DECK_SIZE),  # what each card of the tableau first lay on, or else -1
        ("stride", "i8", DECK_SIZE),  # what a head adds to the heights; 0 for any other card
        ("groups", "i8"),
        ("columns", _COLUMN, MAX_COLUMNS),
        ("moves", "u1", (GROUPS, FIELD + 1)),
    ]
)


@inlined
def floor_cards(game: Record, view: Record) -> int:
    floors = int64(view.on[FLOOR])
    for column in range(0 if view.settled else game.columns):
        floors |= view.on[NAMED_FLOOR + column]
    return floors


@inlined
def moves_aside(table: Record, heights: int) -> int:
    moves = 0
    for group in range(table.groups):
        moves += int64(table.moves[group, heights >> FIELD_BITS * group & FIELD])
    return moves


@spliced
def build_column_table(game: Record, position: Record, view: Record, table: Record) -> None:
    for card in range(DECK_SIZE):
        table.under[card], table.stride[card] = -1, 0
    table.groups, floors = 0, floor_cards(game, view)
    begin, end, size = int64(0), int64(0), int64(1)
    while floors:
        column = table.columns[end]
        _read_column(game, position, view, table, column, first(floors))
        floors &= floors - 1
        if size * column.radix > FIELD + 1:
            _fill_group(game, table, begin, end, size)
            begin, size = end, 1
        column.stride, column.height = size, 0
        for height in range(1, column.radix):
            table.stride[column.head[height]] = size << FIELD_BITS * table.groups
        end, size = end + 1, size * column.radix
    _fill_group(game, table, begin, end, size)


@inlined
def _read_column(
    game: Record, position: Record, view: Record, table: Record, column: Record, card: int
) -> None:
    column.radix, buried, under = 1, 0, FLOOR
    while True:
        table.under[card] = under
        if not moves_with(game, position, card):
            column.head[column.radix], column.buried[column.radix] = card, buried
            column.radix += 1
        if not view.on[card]:
            return
        buried |= 1 << card
        under, card = card, first(view.on[card])


@kernel
def _fill_group(game: Record, table: Record, begin: int, end: int, size: int) -> None:
    """Each entry needs only earlier ones, as a move lowers a column."""
    group = table.groups
    table.groups += 1
    table.moves[group, 0] = 0
    for index in range(1, size):
        carry, buried, heads, has_space = 1, 0, 0, end - begin < game.columns
        for number in range(begin, end):
            column = table.columns[number]
            column.height += carry
            carry = int64(column.height == column.radix)
            if carry or not column.height:
                column.height, has_space = 0, True
            else:
                buried |= column.buried[column.height]
                heads |= 1 << column.head[column.height]
        fewest = HOPELESS
        for number in range(begin, end):
            column = table.columns[number]
            if column.height:
                head = column.head[column.height]
                rest = int64(table.moves[group, index - column.stride])
                if not LOWER_IN_SUIT[head] & (buried | heads):
                    fewest = min(fewest, rest)
                elif (
                    game.parents[head] & ~buried
                    or game.cells
                    or has_space & has(game.fillers, head)
                ):
                    fewest = min(fewest, rest + 1)
        table.moves[group, index] = fewest
