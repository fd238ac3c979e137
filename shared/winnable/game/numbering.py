"""Numbered deals. What a number means never changes.

The solver deals the same decks in compiled code; a test holds the two together.
"""

import random
from collections.abc import Callable
from typing import Literal

from winnable.errors import InputError
from winnable.game.cards import DECK_SIZE, SUIT_SIZE, SUITS, Card, Deck
from winnable.game.rules import Rules, tableau_order

Numbering = Literal["winnable", "pysolfc"]

# Our own numbers stop where JSON readers that use doubles would begin to round them.
LAST_DEAL: dict[Numbering, int] = {"winnable": 2**53 - 1, "pysolfc": 10**20}

# PySolFC changes its deck and its generator at this number.
PYSOLFC_FIRST_LONG_DEAL = 32000
PYSOLFC_COLUMNS = (1, 2, 3, 4, 5, 6, 7)
PYSOLFC_SHORT_PACK = tuple(
    SUIT_SIZE * suit + rank for rank in range(SUIT_SIZE) for suit in range(len(SUITS))
)
PYSOLFC_LONG_PACK = tuple(
    SUIT_SIZE * SUITS.index(suit) + rank for suit in "CSHD" for rank in range(SUIT_SIZE)
)

_UINT64 = 2**64 - 1


def check_deal_range(first: int, count: int, numbering: Numbering, rules: Rules) -> None:
    """Refuse deal numbers that the numbering does not have, or rules that it cannot lay out."""
    if numbering not in LAST_DEAL:
        raise InputError(f"unknown numbering {numbering!r}: use winnable or pysolfc", "numbering")
    last = LAST_DEAL[numbering]
    if not 1 <= first <= last:
        raise InputError(f"deal numbers go from 1 to {last:,}", "first_deal")
    if count < 1:
        raise InputError("the number of deals must be at least 1", "deals")
    if first + count - 1 > last:
        raise InputError(f"these deals run past the last deal number, {last:,}", "deals")
    if numbering == "pysolfc" and rules.columns != PYSOLFC_COLUMNS:
        raise InputError("PySolFC numbers its deals only for columns=1,2,3,4,5,6,7", "numbering")


def numbered_deck(number: int, rules: Rules, numbering: Numbering = "winnable") -> Deck:
    """The deck of a numbered deal. Only PySolFC's numbering depends on the rules."""
    check_deal_range(number, 1, numbering, rules)
    if numbering == "winnable":
        return _shuffled(tuple(range(DECK_SIZE)), _splitmix(number))
    if number < PYSOLFC_FIRST_LONG_DEAL:
        pack = _shuffled(PYSOLFC_SHORT_PACK, _microsoft_rand(number))
    else:
        generator = random.Random(number)
        pack = _shuffled(PYSOLFC_LONG_PACK, lambda bound: int(generator.random() * bound))
    return tuple(pack[place] for place in pysolfc_places(rules))


def pysolfc_places(rules: Rules) -> list[int]:
    """For each card of a deck in our order, its place in PySolFC's shuffled pack."""
    places = list(range(DECK_SIZE))
    columns: list[list[int]] = [[] for _ in PYSOLFC_COLUMNS]
    for leftmost in (*range(1, len(columns)), 0):
        for column in reversed(columns[leftmost:]):
            column.append(places.pop())
    stock = places[::-1]
    base = []
    if rules.base == "dealt":
        base.append(stock.pop(len(columns) if rules.stock == "reserve" else 0))
    return base + [columns[column].pop(0) for column in tableau_order(rules)] + stock


def _shuffled(pack: tuple[Card, ...], below: Callable[[int], int]) -> Deck:
    cards = list(pack)
    for place in range(DECK_SIZE - 1, 0, -1):
        other = below(place + 1)
        cards[place], cards[other] = cards[other], cards[place]
    return tuple(cards)


def _splitmix(state: int) -> Callable[[int], int]:
    def below(bound: int) -> int:
        nonlocal state
        state = (state + 0x9E3779B97F4A7C15) & _UINT64
        mixed = ((state ^ state >> 30) * 0xBF58476D1CE4E5B9) & _UINT64
        mixed = ((mixed ^ mixed >> 27) * 0x94D049BB133111EB) & _UINT64
        return (mixed ^ mixed >> 31) % bound

    return below


def _microsoft_rand(state: int) -> Callable[[int], int]:
    def below(bound: int) -> int:
        nonlocal state
        state = (state * 214013 + 2531011) % 2**31
        return (state >> 16) % bound

    return below
