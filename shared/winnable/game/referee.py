"""The referee: the rules written as plainly as they can be, with no code from the solver.

A deal counts as won only because a `Board` accepts a line of moves that wins it.
"""

import copy
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, pairwise, repeat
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
    """`deal` and `redeal` have no card, `3S>F` no column, and `8H>2` both. Columns count from 1.

    `7H>cell` has no column either, and is marked `cell`.
    """

    card: Card | None = None
    column: int | None = None
    redeal: bool = False
    cell: bool = False

    @classmethod
    def parse(cls, text: str) -> Self:
        if (word := text.strip().lower()) in ("deal", "redeal"):
            return cls(redeal=word == "redeal")
        parts = re.fullmatch(r"(.{2,3})>(F|CELL|[0-9]{1,2})", text.strip().upper())
        if not parts:
            raise InputError(
                f"{text[:20]!r} is not a move: write 8H>2, 3S>F, 7H>cell, deal or redeal", "moves"
            )
        column = int(parts[2]) if parts[2].isdigit() else None
        return cls(parse_card(parts[1]), column, cell=parts[2] == "CELL")

    def __str__(self) -> str:
        if self.card is None:
            return "redeal" if self.redeal else "deal"
        target = "cell" if self.cell else "F" if self.column is None else self.column
        return f"{card_name(self.card)}>{target}"


class Board:
    """A game in play. The last card of each pile is its top; the stock is dealt from the front.

    Each of the `cells` is a pile of at most one card.
    `hidden` counts the face-down cards of each column, and `foundations` go by suit, `CDHS`.
    `turned` has the cards that the last move dealt or turned up. The cards in `unknown` only stand
    in for hidden ones that nobody has named.
    """

    def __init__(self, rules: Rules, deck: Deck) -> None:
        self.rules = rules
        self.stock: Pile = list(check_deck(deck))
        self.foundations: list[Pile] = [[] for _ in SUITS]
        self.columns: list[Pile] = [[] for _ in rules.columns]
        self.hidden = list(rules.hidden_counts)
        self.waste: Pile = []
        self.cells: list[Pile] = [[] for _ in range(rules.cells)]
        self.base_rank = 0
        self.redeals = 0
        self.turned: tuple[Card, ...] = ()
        self.unknown: frozenset[Card] = frozenset()
        if rules.base == "dealt":
            base = self.stock.pop(0)
            self.base_rank = rank_of(base)
            self.foundations[suit_of(base)].append(base)
        elif rules.base == "aces-home":
            self.foundations = [[ace] for ace in range(0, DECK_SIZE, SUIT_SIZE)]
            self.stock = [card for card in self.stock if rank_of(card)]
        for column in tableau_order(rules):
            self.columns[column].append(self.stock.pop(0))
        for cell in self.cells[: rules.filled_cells]:
            cell.append(self.stock.pop(0))
        self.reserves: list[Pile] = [
            [self.stock.pop(0) for _ in range(size)] for size in rules.reserve_sizes
        ]

    @property
    def is_won(self) -> bool:
        return sum(len(foundation) for foundation in self.foundations) == DECK_SIZE

    @property
    def has_dealt(self) -> bool:
        return self.redeals > 0 or len(self.stock) < self.rules.stock_size

    @property
    def redeals_left(self) -> int | None:
        """None if there is no limit."""
        return None if self.rules.passes == "unlimited" else self.rules.passes - 1 - self.redeals

    @property
    def shows_unknown_card(self) -> bool:
        """Whether a stand-in has come into view, so that play cannot go on."""
        unseen = (column[:hidden] for column, hidden in zip(self.columns, self.hidden, strict=True))
        return bool(self.unknown.difference(self.stock, *unseen))

    def level(self, card: Card) -> int:
        """The card's distance above the base rank, 0 to 12."""
        return (rank_of(card) - self.base_rank) % SUIT_SIZE

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.stock, twin.waste, twin.hidden = self.stock[:], self.waste[:], self.hidden[:]
        twin.columns = [pile[:] for pile in self.columns]
        twin.reserves = [pile[:] for pile in self.reserves]
        twin.cells = [pile[:] for pile in self.cells]
        twin.foundations = [pile[:] for pile in self.foundations]
        return twin

    def legal_moves(self) -> list[Move]:
        """Every move that `play` accepts."""
        piles = self.waste, *self.reserves, *self.cells, *self.foundations
        legal = []
        for card in chain(*self.columns, (pile[-1] for pile in piles if pile)):
            with suppress(IllegalMoveError):
                source, cards = self._pick_up(card)
                moves = [Move(card, column) for column in (None, *range(1, len(self.columns) + 1))]
                for move in [*moves, Move(card, cell=True)] if self.cells else moves:
                    with suppress(IllegalMoveError):
                        self._target_for(cards, move, source)
                        legal.append(move)
        for move in (Move(), Move(redeal=True)):
            with suppress(IllegalMoveError):
                self.copy().play(move)
                legal.append(move)
        return [] if self.is_won or self.shows_unknown_card else legal

    def play(self, move: Move) -> None:
        """Make the move, or raise `IllegalMoveError` and change nothing."""
        if self.is_won:
            raise IllegalMoveError("the game is won already")
        if self.unknown and self.shows_unknown_card:
            raise IllegalMoveError("a card given as ?? has turned up: give the board as it is now")
        if move.card is None:
            self.turned = self._redeal() if move.redeal else self._deal()
            return
        source, cards = self._pick_up(move.card)
        target = self._target_for(cards, move, source)
        del source[-len(cards) :]
        target.extend(cards)
        if self.rules.spaces == "reserve":
            self._fill_spaces()
        self.turned = self._turn_up() if self.rules.face_down else ()

    def _fill_spaces(self) -> None:
        for column in self.columns:
            if not column and self.reserves[0]:
                column.append(self.reserves[0].pop())

    def _deal(self) -> tuple[Card, ...]:
        if not self.stock:
            may_redeal = self.waste and self.redeals_left != 0
            raise IllegalMoveError("the stock is empty" + (": redeal first" if may_redeal else ""))
        cards = tuple(self.stock[: self.rules.deal_size])
        piles: dict[str, Iterable[Pile]] = {
            "columns": self.columns,
            "waste": repeat(self.waste),
            "reserve": self.reserves,
        }
        for card, pile in zip(cards, piles[self.rules.stock], strict=False):
            pile.append(card)
        del self.stock[: len(cards)]
        return cards

    def _redeal(self) -> tuple[Card, ...]:
        if self.redeals_left == 0:
            raise IllegalMoveError(
                "no redeal is left" if self.redeals else "the game has no redeal"
            )
        if self.stock:
            raise IllegalMoveError("the stock is not empty yet")
        if not self.waste:
            raise IllegalMoveError("the waste is empty")
        self.stock, self.waste = self.waste, []
        self.redeals += 1
        return ()

    def _pick_up(self, card: Card) -> tuple[Pile, Pile]:
        """The pile that holds the card, and the cards that would move with it."""
        for column, hidden in zip(self.columns, self.hidden, strict=True):
            if card in column:
                place = column.index(card)
                if place < hidden:
                    raise IllegalMoveError(f"{card_name(card)} is face down")
                if not self._is_run(column[place:]):
                    if self.rules.runs == "single":
                        raise IllegalMoveError(
                            f"{card_name(card)} is covered, and cards move singly"
                        )
                    raise IllegalMoveError(f"the cards on {card_name(card)} are not a run")
                return column, column[place:]
        piles = [self.waste, *self.reserves, *self.cells]
        if self.rules.take_back:
            piles += self.foundations
        for pile in piles:
            if pile and pile[-1] == card:
                return pile, [card]
        raise IllegalMoveError(f"{card_name(card)} is not in play")

    def _target_for(self, cards: Pile, move: Move, source: Pile) -> Pile:
        if move.cell:
            return self._cell_for(cards, source)
        if move.column is None:
            return self._foundation_for(cards)
        return self._column_for(cards, move.column, source)

    def _cell_for(self, cards: Pile, source: Pile) -> Pile:
        if len(cards) > 1:
            raise IllegalMoveError(f"{card_name(cards[0])} is covered")
        if source in self.cells:
            raise IllegalMoveError(f"{card_name(cards[0])} is in a cell already")
        if source in self.foundations:
            raise IllegalMoveError("a cell takes no card from a foundation")
        for cell in self.cells:
            if not cell:
                return cell
        raise IllegalMoveError("no cell is free" if self.cells else "the game has no cells")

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
        elif not self.packs(cards[0], on=column[-1]):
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

    def packs(self, card: Card, on: Card) -> bool:
        if not self._suits_pack(card, on):
            return False
        if self.rules.pack_up and self.level(on) == self.level(card) - 1:
            return True
        if self.level(card) == TOP_LEVEL:
            return self.rules.top_on_base and self.level(on) == 0
        return self.level(on) == self.level(card) + 1

    def _suits_pack(self, card: Card, on: Card) -> bool:
        match self.rules.pack:
            case "color":
                return is_red(card) == is_red(on)
            case "alternate":
                return is_red(card) != is_red(on)
            case "suit":
                return suit_of(card) == suit_of(on)
            case "other-suit":
                return suit_of(card) != suit_of(on)
            case "any":
                return True

    def _is_run(self, cards: Pile) -> bool:
        if self.rules.runs in ("single", "any"):
            return self.rules.runs == "any" or len(cards) == 1
        return all(
            self.packs(card, on=under)
            and (self.rules.runs == "packed" or suit_of(card) == suit_of(under))
            for under, card in pairwise(cards)
        )

    def _splits_a_run(self, source: Pile, cards: Pile) -> bool:
        for column, hidden in zip(self.columns, self.hidden, strict=True):
            if column is source:
                under = len(column) - len(cards) - 1
                return under >= hidden and self._is_run(column[under:])
        return False

    def _turn_up(self) -> tuple[Card, ...]:
        for index, column in enumerate(self.columns):
            if column and self.hidden[index] == len(column):
                self.hidden[index] -= 1
                return (column[-1],)
        return ()


def play_moves(board: Board, moves: Iterable[Move]) -> Board:
    """The board after the moves. The given one stays as it is.

    Raises `IllegalMoveError`, naming the move and the rule, at the first move that breaks one.
    """
    board = board.copy()
    for number, move in enumerate(moves, start=1):
        try:
            board.play(move)
        except IllegalMoveError as error:
            raise IllegalMoveError(f"move {number} ({move}): {error}", "moves") from None
    return board


def replay(rules: Rules, deck: Deck, moves: Iterable[Move]) -> Board:
    """Play the moves from the opening, and return the board; its `is_won` says how they end."""
    return play_moves(Board(rules, deck), moves)
