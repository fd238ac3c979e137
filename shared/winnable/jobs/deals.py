"""A run of deals: numbered ones, or a user's own decks."""

from dataclasses import dataclass, field
from typing import Self

from winnable.game.cards import DECK_SIZE, Deck
from winnable.game.numbering import Numbering, numbered_deck
from winnable.game.rules import Rules

# Own decks lie end to end, at a byte for each card.
DECK_BYTES = DECK_SIZE


@dataclass(frozen=True)
class Deals:
    """`count` deals from the number `first`. With `decks`, those are their cards."""

    first: int
    count: int
    numbering: Numbering = "winnable"
    decks: bytes | None = field(default=None, repr=False)

    def part(self, offset: int, count: int) -> Self:
        decks = self.decks and self.decks[offset * DECK_BYTES : (offset + count) * DECK_BYTES]
        return type(self)(self.first + offset, count, self.numbering, decks)

    def deck(self, offset: int, rules: Rules) -> Deck:
        if self.decks is None:
            return numbered_deck(self.first + offset, rules, self.numbering)
        return tuple(self.part(offset, 1).decks or b"")
