"""Puts off the expert's sideways moves until another move needs them.

The expert judges the tableau afresh before each deal, and may prefer a card now on one parent and
now on the other. Unless a deal lands on the columns, that choice can wait, and is often undone
before it matters. No move is looked at before its turn, so the line stays blind.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from winnable.game.cards import Card
from winnable.game.referee import Board, IllegalMoveError, Move


class _Step(NamedTuple):
    """A move that is told by what its card lands on, which may lie in another column by then."""

    move: Move
    onto: Card | None


def with_sideways_moves_deferred(start: Board, moves: Iterable[Move]) -> Iterator[Move]:
    """The same game. `planned` is the board as the expert has it, and `shown` as the line does."""
    planned, shown = start.copy(), start.copy()
    planned.unknown = shown.unknown = frozenset()  # The referee would refuse trial moves.
    waiting: list[_Step] = []
    for move in moves:
        target = planned.columns[move.column - 1] if move.column else []
        step, is_sideways = _Step(move, target[-1] if target else None), _is_sideways(planned, move)
        planned.play(move)
        if is_sideways:
            waiting = _shortened(shown, waiting, step, planned)
            continue
        others = _of_other_cards(waiting, step)
        if others != waiting and _leads_to(planned, shown, [step, *others]):
            waiting = others
        while waiting and not _leads_to(planned, shown, [step, *waiting]):
            yield _play(shown, waiting.pop(0))
        yield _play(shown, step)


def _is_sideways(board: Board, move: Move) -> bool:
    """Whether it takes a card from a face-up parent, or from a floor, to another column."""
    for column, hidden in zip(board.columns, board.hidden, strict=True):
        if move.column and move.card in column:
            place = column.index(move.card)
            return not place or (place > hidden and board.packs(move.card, on=column[place - 1]))
    return False


def _of_other_cards(waiting: list[_Step], step: _Step) -> list[_Step]:
    return [each for each in waiting if each.move.card != step.move.card]


def _shortened(shown: Board, waiting: list[_Step], step: _Step, planned: Board) -> list[_Step]:
    """The waiting steps and one more, less those of its card that it undoes or replaces."""
    others = _of_other_cards(waiting, step)
    for steps in ([], others, [*others, step]):
        if _leads_to(planned, shown, steps):
            return steps
    return [*waiting, step]


def _leads_to(goal: Board, start: Board, steps: list[_Step]) -> bool:
    board = start.copy()
    try:
        for step in steps:
            _play(board, step)
    except IllegalMoveError:
        return False
    return (sorted(board.columns), board.reserves) == (sorted(goal.columns), goal.reserves)


def _play(board: Board, step: _Step) -> Move:
    move = step.move
    if move.column:
        tops = [column[-1] if column else None for column in board.columns]
        if step.onto not in tops:
            raise IllegalMoveError("the place is taken")
        if tops[move.column - 1] != step.onto:
            move = Move(move.card, tops.index(step.onto) + 1)
    board.play(move)
    return move
