"""What the stock costs: the deals between two of its states, and a pattern database of its order.

The table takes the cards of one or two suits from the waste and the stock, and nothing else. In its
easier game they are turned singly, at a deal's share each. The top one leaves for nothing once no
lower card of its suit is left, or else for one move. The costs of all the suits add up.
"""

import numpy as np

from winnable.engines.general.core.cards import first, has, size_of
from winnable.engines.general.core.game import TO_WASTE
from winnable.engines.kernel.compiler import Record, highest, inlined, int64
from winnable.engines.kernel.splicing import spliced
from winnable.engines.lines.columns import FIELD, FIELD_BITS, GROUPS, LOWER_IN_SUIT
from winnable.game.cards import DECK_SIZE, SUIT_SIZE, SUITS

NEVER = 1 << 20

_SUITS = len(SUITS)
_SUIT = (1 << SUIT_SIZE) - 1
_GROUP_CARDS = 14
_MOST_SHARES = 255

STOCK_TABLE = np.dtype(
    [
        # So many cards, or shares of a deal, make this many deals, rounded up.
        ("deals_for", "i8", GROUPS * _MOST_SHARES + 1),
        ("groups", "i8"),
        # These have a field for each group.
        ("bit", "i8", DECK_SIZE),  # the card among those of its group
        ("turned", "i8", DECK_SIZE),  # how many come no later than the card
        (
            "lower",
            "i8",
            _GROUP_CARDS,
        ),  # while a group is filled: the lower cards of each one's suit
        (
            "shares",
            "u1",
            (GROUPS, 1 << _GROUP_CARDS, _GROUP_CARDS + 2),
        ),  # by cards left, and turned
    ]
)


@inlined
def deals_between(game: Record, table: Record, row_size: int, start: Record, end: Record) -> int:
    """The fewest deals from one `dealt` to another with no fewer `redeals` left, or NEVER."""
    dealt, wanted = int64(start.dealt), int64(end.dealt)
    if wanted >= dealt and start.redeals >= end.redeals:
        deals = int64(table.deals_for[wanted - dealt])
        if wanted == row_size or deals * game.deal_size == wanted - dealt:
            return deals
    if game.endless or start.redeals > end.redeals:
        deals = int64(table.deals_for[wanted])
        if wanted == row_size or deals * game.deal_size == wanted:
            return int64(deals + table.deals_for[row_size - dealt])
    return NEVER


@inlined
def moves_for_the_waste(table: Record, left: int, turned: int) -> int:
    """A lower bound on the deals to come, and the moves aside from the waste."""
    shares = 0
    for group in range(table.groups):
        shift = FIELD_BITS * group
        shares += int64(table.shares[group, left >> shift & FIELD, turned >> shift & FIELD])
    return int64(table.deals_for[shares])


@spliced
def count_deals(game: Record, table: Record) -> None:
    for cards in range(len(table.deals_for)):
        table.deals_for[cards] = (cards + game.deal_size - 1) // game.deal_size


@spliced
def build_stock_table(game: Record, start: Record, position: Record, table: Record) -> None:
    table.groups = 0
    for card in range(DECK_SIZE):
        table.bit[card] = table.turned[card] = 0
    rest = int64(start.undealt[0]) if game.stock == TO_WASTE else 0
    while rest:
        cards = _next_group(rest)
        rest &= ~cards
        _number_cards(start, table, cards)
        _fill_group(game, table, size_of(cards), position.redeals > 0)
        table.groups += 1


@inlined
def _next_group(cards: int) -> int:
    """The longest suit, and the shortest other one if there is room."""
    longest, shortest = 0, cards
    for suit in range(_SUITS):
        each = cards & _SUIT << SUIT_SIZE * suit
        if size_of(each) > size_of(longest):
            longest = each
    for suit in range(_SUITS):
        each = cards & ~longest & _SUIT << SUIT_SIZE * suit
        if each and size_of(each) < size_of(shortest):
            shortest = each
    return longest | shortest if size_of(longest | shortest) <= _GROUP_CARDS else longest


@inlined
def _number_cards(start: Record, table: Record, cards: int) -> None:
    shift, number = FIELD_BITS * table.groups, 0
    for place in range(start.row_size):
        card = start.row[place]
        if has(cards, card):
            table.bit[card] = 1 << number + shift
            number += 1
        table.turned[card] += number << shift
    rest = cards
    while rest:
        lower, bits = LOWER_IN_SUIT[first(rest)] & cards, 0
        while lower:
            bits |= table.bit[first(lower)]
            lower &= lower - 1
        table.lower[first(table.bit[first(rest)]) - shift] = bits >> shift
        rest &= rest - 1


@inlined
def _fill_group(game: Record, table: Record, size: int, may_redeal: bool) -> None:
    shares, group = table.shares, table.groups
    for turned in range(size + 1):
        shares[group, 0, turned] = 0
    for left in range(1, 1 << size):
        onward = _MOST_SHARES
        for turned in range(size, -1, -1):
            onward = min(onward + (left >> turned & 1), _MOST_SHARES)
            waste = left & (1 << turned) - 1
            if waste:
                top = highest(waste)
                aside = game.deal_size if table.lower[top] & left else 0
                onward = min(onward, int64(shares[group, left ^ 1 << top, turned]) + aside)
            shares[group, left, turned] = onward
        # Or else turn all that are left, and begin again.
        for turned in range(size, 0 if may_redeal else size, -1):
            onward += left >> turned & 1
            shares[group, left, turned] = min(int64(shares[group, left, turned]), onward)
