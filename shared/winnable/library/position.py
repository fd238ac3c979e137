"""`Position`: the referee, for programs that play."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any, Self, TypedDict, Unpack

from winnable.game.dealfiles import InputFormat, write_position
from winnable.game.notation import parse_moves
from winnable.game.numbering import Numbering
from winnable.game.referee import play_moves
from winnable.game.rules import Rules
from winnable.jobs.layout import Layout
from winnable.jobs.solves import DealRequest, plan_game
from winnable.library.inputs import FilePath, Moves, game_request


class PositionOptions(TypedDict, total=False):
    rules: Mapping[str, Any] | Rules
    numbering: Numbering
    cards: str | Sequence[str]
    file: FilePath
    format: InputFormat
    after: Moves


class Position:
    """A game as it stands. It never changes: `play` gives another. It needs no solver.

    >>> Position("agnes", 56).play("deal").layout.has_dealt
    True
    """

    def __init__(
        self, variant: str, deal: int | str | None = None, **options: Unpack[PositionOptions]
    ) -> None:
        self._board = plan_game(game_request(DealRequest, variant, deal, **options)).end

    @property
    def rules(self) -> Rules:
        return self._board.rules

    @property
    def layout(self) -> Layout:
        """Where every card lies."""
        return Layout.of(self._board)

    @property
    def legal_moves(self) -> list[str]:
        return list(map(str, self._board.legal_moves()))

    @property
    def is_won(self) -> bool:
        return self._board.is_won

    def play(self, moves: Moves) -> Self:
        """The position after a move, or several. Raises `IllegalMoveError` with the reason."""
        after = copy.copy(self)
        after._board = play_moves(self._board, parse_moves(moves, self._board))
        return after

    def text(self, format: str = "board") -> str:
        """The position as a "board" or "solvitaire" file, which `cards` reads back."""
        return write_position(self._board, format)

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return f"<Position with {sum(map(len, self._board.foundations))} cards home>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def _identity(self) -> tuple[Rules, str]:
        return self.rules, self.layout.model_dump_json(exclude={"turned"})
