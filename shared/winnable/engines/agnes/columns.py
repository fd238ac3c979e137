"""Which column each card is in.

A position keeps the column numbers digit by digit: for each binary digit, the set of the cards and
floors whose column has a 1 there. So a whole run changes columns at once.
"""

from winnable.engines.agnes.cards import CARDS, floor_of, only
from winnable.engines.kernel.compiler import Record, inlined
from winnable.game.rules import MAX_COLUMNS

DIGITS = (MAX_COLUMNS - 1).bit_length()


@inlined
def put_in_column(position: Record, cards: int, column: int) -> None:
    for digit in range(DIGITS):
        position.digits[digit] = position.digits[digit] & ~cards | cards & -(column >> digit & 1)


@inlined
def column_number(position: Record, card: int) -> int:
    column = 0
    for digit in range(DIGITS):
        column |= (position.digits[digit] >> card & 1) << digit
    return column


@inlined
def column_cards(position: Record, column: int) -> int:
    """A column's cards and floor. This holds only while a deal is yet to reach the columns."""
    cards = CARDS & ~(position.home | position.talon)
    for digit in range(DIGITS):
        cards &= position.digits[digit] ^ (column >> digit & 1) - 1
    return int(cards | only(floor_of(column)))


@inlined
def column_under(position: Record, card: int) -> int:
    """A card of the tableau with all that is under it, the floor too. This always holds."""
    column = only(card)
    while only(card) & CARDS:
        card = position.under[card]
        column |= only(card)
    return column
