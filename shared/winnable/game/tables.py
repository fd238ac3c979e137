"""The rules as tables, for engines that play any game. The referee does not use them.

A card here is `13 * suit + level`, so the tables hold for every base rank. A set of cards is a
number with a bit for each.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from winnable.game.cards import DECK_SIZE, SUIT_SIZE, Card, is_red, rank_of, suit_of
from winnable.game.rules import Rules

CARDS = range(DECK_SIZE)
ALL = (1 << DECK_SIZE) - 1
TOP_LEVEL = SUIT_SIZE - 1

_Relation = Callable[[Card, Card], bool]

_SUITS_THAT_PACK: dict[str, _Relation] = {
    "color": lambda card, other: is_red(card) == is_red(other),
    "alternate": lambda card, other: is_red(card) != is_red(other),
    "suit": lambda card, other: suit_of(card) == suit_of(other),
    "other-suit": lambda card, other: suit_of(card) != suit_of(other),
    "any": lambda card, other: True,
}
_FILLING_LEVELS = {
    "any": range(SUIT_SIZE),
    "top-rank": (TOP_LEVEL,),
    "none": (),
    "reserve": range(SUIT_SIZE),
}


@dataclass(frozen=True)
class Tables:
    """Each tuple has a set of cards for each card."""

    parents: tuple[int, ...]
    """The cards that it packs on."""
    children: tuple[int, ...]
    """The cards that pack on it."""
    carriers: tuple[int, ...]
    """The cards that take it along when they move, if it lies on them."""
    fillers: int
    """The cards that may fill a space."""


@lru_cache(maxsize=256)
def tables_of(rules: Rules) -> Tables:
    def packs(card: Card, on: Card) -> bool:
        rise = rank_of(on) - rank_of(card)
        wraps = rules.top_on_base and rise == -TOP_LEVEL
        goes_up = rules.pack_up and rise == -1
        return (rise == 1 or wraps or goes_up) and _SUITS_THAT_PACK[rules.pack](card, on)

    carried: dict[str, _Relation] = {
        "suit": lambda card, on: packs(card, on) and suit_of(card) == suit_of(on),
        "packed": packs,
        "single": lambda card, on: False,
        "any": lambda card, on: True,
    }
    return Tables(
        parents=_table(packs),
        children=_table(lambda card, child: packs(child, card)),
        carriers=_table(carried[rules.runs]),
        fillers=sum(1 << card for card in CARDS if rank_of(card) in _FILLING_LEVELS[rules.spaces]),
    )


def by_level(card: Card, base_rank: int) -> Card:
    """A card of the deck as the tables number it. With the base rank negated, the way back."""
    return card - rank_of(card) + (rank_of(card) - base_rank) % SUIT_SIZE


def cards_in(cards: int) -> list[Card]:
    return [card for card in CARDS if cards >> card & 1]


def _table(holds: _Relation) -> tuple[int, ...]:
    return tuple(sum(1 << other for other in CARDS if holds(card, other)) for card in CARDS)
