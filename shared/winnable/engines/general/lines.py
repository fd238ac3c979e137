"""Steps as moves on the real board, whose columns and runs the search has put in its own order."""

from collections.abc import Iterable, Iterator

from winnable.engines.general.core.moves import DEAL
from winnable.engines.general.core.position import CELL, FLOOR, HOME, NAMED_FLOOR
from winnable.engines.general.tracing import STEP_CODE
from winnable.game.cards import Card
from winnable.game.referee import Board, Move
from winnable.game.tables import by_level


def moves_of(start: Board, codes: Iterable[int]) -> tuple[Move, ...]:
    """Raises IllegalMoveError if the steps cannot be played."""
    board, moves = start.copy(), []
    for code in codes:
        for move in _moves_of_step(board, *divmod(code, STEP_CODE)):
            board.play(move)
            moves.append(move)
    return tuple(moves)


def _moves_of_step(board: Board, level_card: int, target: int) -> Iterator[Move]:
    """Each move must be played before the next is asked for."""
    if level_card == DEAL:
        yield Move(redeal=not board.stock)
        return
    card = by_level(level_card, -board.base_rank)
    yield from _deals_to_reach(board, card)
    if target in (HOME, CELL) or (target >= FLOOR and board.rules.space_takes == "card"):
        yield from _shift_to_bare(board, card)
    if target in (HOME, CELL):
        yield Move(card, cell=target == CELL)
    elif target >= NAMED_FLOOR:
        yield Move(card, target - NAMED_FLOOR + 1)
    elif target == FLOOR:
        yield Move(card, _last_space(board))
    else:
        yield Move(card, _column_for(board, card, by_level(target, -board.base_rank)))


def _deals_to_reach(board: Board, card: Card) -> Iterator[Move]:
    redeals = board.redeals
    while (card in board.stock or card in board.waste[:-1]) and board.redeals < redeals + 2:
        yield Move(redeal=not board.stock)


def _shift_to_bare(board: Board, card: Card) -> Iterator[Move]:
    for column in board.columns:
        if card in column[:-1]:
            child = column[column.index(card) + 1]
            yield Move(child, _column_for(board, child, None))


def _last_space(board: Board) -> int:
    """A deal reaches the columns from the left."""
    return max((number for number, pile in enumerate(board.columns, 1) if not pile), default=0)


def _column_for(board: Board, card: Card, parent: Card | None) -> int:
    """The column that ends in this parent, or else in a like one."""
    fits = {
        pile[-1]: number
        for number, pile in enumerate(board.columns, 1)
        if pile and board.packs(card, on=pile[-1])
    }
    return fits[parent] if parent in fits else max(fits.values(), default=0)
