"""The referee: the rules written as plainly as they can be, with no code from the solver.

A deal counts as won only because `replay` accepts a line of moves for it.
"""

import copy
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

from winnable.errors import InputError
from winnable.game.cards import (
    DECK_SIZE,
    SUIT_SIZE,
    SUITS,
    Card,
    Deck,
    card_name,
    check_deck,
    is_red,
    parse_card,
    rank_of,
    suit_of,
)
from winnable.game.rules import Rules, tableau_order

TOP_LEVEL = SUIT_SIZE - 1

Pile = list[Card]


class IllegalMoveError(InputError):
    """A move that the rules do not allow here."""


@dataclass(frozen=True)
class Move:
    """`deal` has no card, `3S>F` has no column, and `8H>2` has both. Columns count from 1."""

    card: Card | None = None
    column: int | None = None

    @classmethod
    def parse(cls, text: str) -> Self:
        if text.strip().lower() == "deal":
            return cls()
        parts = re.fullmatch(r"(.{2,3})>(F|[0-9]{1,2})", text.strip().upper())
        if not parts:
            raise InputError(f"{text[:20]!r} is not a move: write deal, 3S>F or 8H>2", "moves")
        return cls(parse_card(parts[1]), None if parts[2] == "F" else int(parts[2]))

    def __str__(self) -> str:
        if self.card is None:
            return "deal"
        return f"{card_name(self.card)}>{'F' if self.column is None else self.column}"


class Board:
    """A game in play. The last card of each pile is its top; the stock is dealt from the front.

    `hidden` counts the face-down cards of each column, and `foundations` go by suit, `CDHS`.
    """

    def __init__(self, rules: Rules, deck: Deck) -> None:
        self.rules = rules
        self.stock: Pile = list(check_deck(deck))
        self.foundations: list[Pile] = [[] for _ in SUITS]
        self.columns: list[Pile] = [[] for _ in rules.columns]
        self.hidden = [size - 1 if rules.face_down else 0 for size in rules.columns]
        self.waste: Pile = []
        self.reserves: list[Pile] = []
        self.base_rank = 0
        self.has_dealt = False
        if rules.base == "dealt":
            base = self.stock.pop(0)
            self.base_rank = rank_of(base)
            self.foundations[suit_of(base)].append(base)
        for column in tableau_order(rules):
            self.columns[column].append(self.stock.pop(0))
        if rules.stock == "reserve":
            self.reserves = [[self.stock.pop(0)] for _ in rules.columns]

    @property
    def is_won(self) -> bool:
        return sum(len(foundation) for foundation in self.foundations) == DECK_SIZE

    def level(self, card: Card) -> int:
        """The card's distance above the base rank, 0 to 12."""
        return (rank_of(card) - self.base_rank) % SUIT_SIZE

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.stock, twin.waste, twin.hidden = self.stock[:], self.waste[:], self.hidden[:]
        twin.columns = [pile[:] for pile in self.columns]
        twin.reserves = [pile[:] for pile in self.reserves]
        twin.foundations = [pile[:] for pile in self.foundations]
        return twin

    def play(self, move: Move) -> None:
        """Make the move, or raise `IllegalMoveError` and change nothing."""
        if move.card is None:
            self._deal()
            return
        source, cards = self._pick_up(move.card)
        if move.column is None:
            target = self._foundation_for(cards)
        else:
            target = self._column_for(cards, move.column, source)
        del source[-len(cards) :]
        target.extend(cards)
        if self.rules.face_down:
            self._turn_up()

    def _deal(self) -> None:
        if not self.stock:
            raise IllegalMoveError("the stock is empty")
        piles = {"columns": self.columns, "waste": [self.waste], "reserve": self.reserves}
        for pile in piles[self.rules.stock][: len(self.stock)]:
            pile.append(self.stock.pop(0))
        self.has_dealt = True

    def _pick_up(self, card: Card) -> tuple[Pile, Pile]:
        """The pile that holds the card, and the cards that would move with it."""
        for column, hidden in zip(self.columns, self.hidden, strict=True):
            if card in column:
                place = column.index(card)
                if place < hidden:
                    raise IllegalMoveError(f"{card_name(card)} is face down")
                if not self._is_run(column[place:]):
                    raise IllegalMoveError(f"the cards on {card_name(card)} are not a run")
                return column, column[place:]
        piles = [self.waste, *self.reserves]
        if self.rules.take_back:
            piles += self.foundations
        for pile in piles:
            if pile and pile[-1] == card:
                return pile, [card]
        raise IllegalMoveError(f"{card_name(card)} is not in play")

    def _foundation_for(self, cards: Pile) -> Pile:
        foundation = self.foundations[suit_of(cards[0])]
        if len(cards) > 1:
            raise IllegalMoveError(f"{card_name(cards[0])} is covered")
        if self.level(cards[0]) != len(foundation):
            raise IllegalMoveError(f"{card_name(cards[0])} is not next on its foundation")
        return foundation

    def _column_for(self, cards: Pile, number: int, source: Pile) -> Pile:
        if not 1 <= number <= len(self.columns):
            raise IllegalMoveError(f"there is no column {number}")
        column = self.columns[number - 1]
        if column is source:
            raise IllegalMoveError(f"{card_name(cards[0])} is in column {number} already")
        if not self.rules.split_runs and self._splits_a_run(source, cards):
            raise IllegalMoveError("a run cannot be split")
        if not column:
            self._check_space(cards)
        elif not self._packs(cards[0], on=column[-1]):
            raise IllegalMoveError(
                f"{card_name(cards[0])} does not pack on {card_name(column[-1])}"
            )
        return column

    def _check_space(self, cards: Pile) -> None:
        if self.rules.spaces == "none":
            raise IllegalMoveError("spaces cannot be filled")
        if self.rules.spaces == "top-rank" and self.level(cards[0]) != TOP_LEVEL:
            raise IllegalMoveError("only the top rank fills a space")
        if self.rules.space_takes == "card" and len(cards) > 1:
            raise IllegalMoveError("only a single card fills a space")
        if self.rules.late_spaces and not self.has_dealt:
            raise IllegalMoveError("spaces cannot be filled before the first deal")

    def _packs(self, card: Card, on: Card) -> bool:
        if (is_red(card) == is_red(on)) != (self.rules.pack == "color"):
            return False
        if self.level(card) == TOP_LEVEL:
            return self.rules.top_on_base and self.level(on) == 0
        return self.level(on) == self.level(card) + 1

    def _is_run(self, cards: Pile) -> bool:
        return all(
            self._packs(card, on=under)
            and (self.rules.runs == "packed" or suit_of(card) == suit_of(under))
            for under, card in pairwise(cards)
        )

    def _splits_a_run(self, source: Pile, cards: Pile) -> bool:
        for column, hidden in zip(self.columns, self.hidden, strict=True):
            if column is source:
                under = len(column) - len(cards) - 1
                return under >= hidden and self._is_run(column[under:])
        return False

    def _turn_up(self) -> None:
        for index, column in enumerate(self.columns):
            self.hidden[index] = min(self.hidden[index], max(len(column) - 1, 0))


def replay(rules: Rules, deck: Deck, moves: Iterable[Move]) -> Board:
    """Play the moves from the start, and return the board; its `is_won` says how they end.

    Raises `IllegalMoveError`, naming the move and the rule, at the first move that breaks one.
    """
    board = Board(rules, deck)
    for number, move in enumerate(moves, start=1):
        try:
            board.play(move)
        except IllegalMoveError as error:
            raise IllegalMoveError(f"move {number} ({move}): {error}", "moves") from None
    return board
