"""Numbered deals. What a number means never changes.

The solver deals the same decks in compiled code; a test holds the two together.
"""

import random
import re
from collections.abc import Callable
from typing import Literal

from winnable.errors import InputError
from winnable.game.cards import DECK_SIZE, SUIT_SIZE, SUITS, Card, Deck
from winnable.game.rules import Rules, tableau_order

Numbering = Literal["winnable", "pysolfc", "pysolfc-ms", "greenfelt"]

# Our own numbers stop where JSON readers that use doubles would begin to round them.
LAST_DEAL: dict[Numbering, int] = {
    "winnable": 2**53 - 1,
    "pysolfc": 10**20,
    "pysolfc-ms": 2**33 - 1,
    "greenfelt": 2**31 - 2,
}
PYSOLFC_NUMBERINGS = ("pysolfc", "pysolfc-ms")

# PySolFC changes its deck and its generator at this number.
PYSOLFC_FIRST_LONG_DEAL = 32000
PYSOLFC_COLUMNS = (1, 2, 3, 4, 5, 6, 7)
PYSOLFC_SHORT_PACK = tuple(
    SUIT_SIZE * suit + rank for rank in range(SUIT_SIZE) for suit in range(len(SUITS))
)
PYSOLFC_LONG_PACK = tuple(
    SUIT_SIZE * SUITS.index(suit) + rank for suit in "CSHD" for rank in range(SUIT_SIZE)
)

GREENFELT_ROUNDS, GREENFELT_FACTOR, GREENFELT_MODULUS = 7, 16807, 2**31 - 1

_SHOWN_BY_PYSOLFC = re.compile(r"(#|#?\s*ms)\s*([0-9][0-9 ,._-]{0,40})", re.IGNORECASE)
_UINT64 = 2**64 - 1


def check_deal_range(first: int, count: int, numbering: Numbering, rules: Rules) -> None:
    """Refuse deal numbers that the numbering does not have, or rules that it cannot lay out."""
    if numbering not in LAST_DEAL:
        known = ", ".join(LAST_DEAL)
        raise InputError(f"unknown numbering {numbering!r}: use one of {known}", "numbering")
    last = LAST_DEAL[numbering]
    if not 1 <= first <= last:
        raise InputError(f"deal numbers go from 1 to {last:,}", "first_deal")
    if count < 1:
        raise InputError("the number of deals must be at least 1", "deals")
    if first + count - 1 > last:
        raise InputError(f"these deals run past the last deal number, {last:,}", "deals")
    if numbering in PYSOLFC_NUMBERINGS and rules.columns != PYSOLFC_COLUMNS:
        raise InputError("PySolFC numbers its deals only for columns=1,2,3,4,5,6,7", "numbering")


def read_shown_number(text: str) -> tuple[int, Numbering] | None:
    """A deal as PySolFC shows it, `#123` or `ms24`, with its numbering. None for other text."""
    shown = _SHOWN_BY_PYSOLFC.fullmatch(text.strip())
    if not shown:
        return None
    number = int(re.sub(r"\D", "", shown[2]))
    return number, "pysolfc" if shown[
        1
    ] == "#" or number < PYSOLFC_FIRST_LONG_DEAL else "pysolfc-ms"


def deal_title(numbering: Numbering) -> str:
    """What goes before "deal 5" to say whose number that is."""
    owners = {"pysolfc": "PySolFC ", "pysolfc-ms": "PySolFC ms ", "greenfelt": "Green Felt "}
    return owners.get(numbering, "")


def numbered_deck(number: int, rules: Rules, numbering: Numbering = "winnable") -> Deck:
    """The deck of a numbered deal. Only PySolFC's numbering depends on the rules."""
    check_deal_range(number, 1, numbering, rules)
    if numbering == "winnable":
        return _shuffled(tuple(range(DECK_SIZE)), _splitmix(number))
    if numbering == "greenfelt":
        return _greenfelt_deck(number)
    if numbering == "pysolfc-ms" or number < PYSOLFC_FIRST_LONG_DEAL:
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


def _greenfelt_deck(state: int) -> Deck:
    cards = list(range(DECK_SIZE))
    for place in [*range(DECK_SIZE)] * GREENFELT_ROUNDS:
        state = state * GREENFELT_FACTOR % GREENFELT_MODULUS
        cards[place], cards[state % DECK_SIZE] = cards[state % DECK_SIZE], cards[place]
    return tuple(reversed(cards))


def _splitmix(state: int) -> Callable[[int], int]:
    def below(bound: int) -> int:
        nonlocal state
        state = (state + 0x9E3779B97F4A7C15) & _UINT64
        mixed = ((state ^ state >> 30) * 0xBF58476D1CE4E5B9) & _UINT64
        mixed = ((mixed ^ mixed >> 27) * 0x94D049BB133111EB) & _UINT64
        return (mixed ^ mixed >> 31) % bound

    return below


def _microsoft_rand(state: int) -> Callable[[int], int]:
    """Seeds from 2^31 and from 2^32 bend the output, so that they give decks of their own."""
    span = state >> 31

    def below(bound: int) -> int:
        nonlocal state
        state = (state * 214013 + 2531011) % 2**32
        low_bits = state >> 16 & 0x7FFF
        return (low_bits, low_bits + 0x8000, (state >> 16) + 1)[min(span, 2)] % bound

    return below
