"""What is counted and compared in a game: a line's length, the score, and positions."""

from collections.abc import Hashable, Iterable

from winnable.game.referee import Board, Move


def length_of(line: Iterable[Move]) -> int:
    """Every move counts but a redeal, which turns no card."""
    return sum(not move.redeal for move in line)


def score_of(board: Board) -> int:
    """The cards that are home."""
    return sum(map(len, board.foundations))


def key_of(board: Board) -> Hashable:
    """The same for two boards of one game if, and only if, they are the same position."""
    piles = board.stock, board.waste, board.hidden, *board.columns, *board.reserves, *board.cells
    return *map(tuple, piles), board.redeals_left, board.rules.late_spaces and board.has_dealt
