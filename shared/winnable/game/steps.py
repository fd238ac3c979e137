"""A line of moves as a person follows it, with real cards or in PySolFC."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from winnable.game.numbering import PYSOLFC_NUMBERINGS, Numbering
from winnable.game.referee import Board, Move, play_moves


@dataclass(frozen=True)
class Step:
    """A move, and the board after it."""

    move: Move
    board: Board
    automatic: bool
    """PySolFC has made this deal by itself, as it does whenever the waste is empty."""


def is_from_pysolfc(variant: str, numbering: Numbering) -> bool:
    return variant.startswith("pysolfc-") or numbering in PYSOLFC_NUMBERINGS


def steps(board: Board, moves: Iterable[Move], in_pysolfc: bool = False) -> Iterator[Step]:
    for move in moves:
        waste_is_empty = board.rules.stock == "waste" and not board.waste
        board = play_moves(board, [move])
        yield Step(move, board, in_pysolfc and waste_is_empty and move == Move())
