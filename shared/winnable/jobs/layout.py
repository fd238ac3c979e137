"""A position as JSON."""

from collections.abc import Iterable
from itertools import chain
from typing import Self

from pydantic import Field

from winnable.game.arranging import arrange
from winnable.game.cards import DECK_SIZE, RANKS, SUITS, Card, card_name, parse_card
from winnable.game.referee import Board
from winnable.game.rules import Rules
from winnable.jobs.models import Answer

UNKNOWN_CARD = "??"


class Layout(Answer):
    """A position. The last card of each pile is its top. A card that was not named is `??`."""

    base: str
    """The rank that the foundations start from."""
    columns: list[list[str]]
    hidden: list[int]
    """How many cards of each column are face down."""
    foundations: dict[str, list[str]]
    """By suit: C, D, H and S."""
    stock: list[str]
    """In the order in which it is dealt."""
    waste: list[str]
    reserves: list[list[str]]
    cells: list[list[str]] = Field(default_factory=list)
    """Each has one card or none."""
    redeals: int = 0
    """Those made so far."""
    redeals_left: int | None = 0
    """Null if there is no limit."""
    has_dealt: bool = False
    turned: list[str] = Field(default_factory=list)
    """The cards that the move before dealt or turned up."""

    @classmethod
    def of(cls, board: Board) -> Self:
        def names(pile: Iterable[Card]) -> list[str]:
            return [UNKNOWN_CARD if card in board.unknown else card_name(card) for card in pile]

        return cls(
            base=RANKS[board.base_rank],
            columns=list(map(names, board.columns)),
            hidden=board.hidden,
            foundations=dict(zip(SUITS, map(names, board.foundations), strict=True)),
            stock=names(board.stock),
            waste=names(board.waste),
            reserves=list(map(names, board.reserves)),
            cells=list(map(names, board.cells)),
            redeals=board.redeals,
            redeals_left=board.redeals_left,
            has_dealt=board.has_dealt,
            turned=names(board.turned),
        )


def board_of(layout: Layout, rules: Rules) -> Board:
    named = {*chain(*layout.columns, *layout.foundations.values(), *layout.reserves)}
    named.update(layout.stock, layout.waste, *layout.cells)
    unknown = [card for card in range(DECK_SIZE) if card_name(card) not in named]
    stand_ins = iter(unknown)

    def cards(pile: list[str]) -> list[Card]:
        return [next(stand_ins) if name == UNKNOWN_CARD else parse_card(name) for name in pile]

    return arrange(
        rules,
        columns=list(map(cards, layout.columns)),
        hidden=layout.hidden,
        foundations=[cards(layout.foundations[suit]) for suit in SUITS],
        stock=cards(layout.stock),
        base_rank=RANKS.index(layout.base),
        waste=cards(layout.waste),
        reserves=list(map(cards, layout.reserves)),
        cells=list(map(cards, layout.cells)),
        redeals=layout.redeals,
        unknown=unknown,
    )
