"""Solves some of a job's deals again on this machine: for their moves, or for an audit."""

import itertools
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import partial

from winnable.engines.control import Control
from winnable.engines.protocol import Solver
from winnable.engines.tasks import with_line
from winnable.game.cards import Deck
from winnable.game.referee import Board
from winnable.jobs.question import LineKind, Question
from winnable.library.local.pool import Pool, load_solver
from winnable.outcomes import Solution
from winnable.results.data import JobData


class SolverOfDeals(ExitStack):
    """It has one pool at a time, which keeps to the limit on memory, and ends it on leaving."""

    def __init__(self, data: JobData, processes: int) -> None:
        super().__init__()
        self._data, self._processes = data, processes
        self._pools: dict[Question, Pool] = {}

    def __call__(
        self, question: Question, deals: Iterable[int], line: LineKind = "quick"
    ) -> Iterator[tuple[int, Solution]]:
        asked, answered = itertools.tee(deals)
        if (first := next(asked, None)) is None:
            return iter(())
        decks = map(self._data.deck, itertools.chain([first], asked))
        solved = self._pool_for(question, line).map(
            partial(_solve, deck, question, line) for deck in decks
        )
        return ((deal, timed.value) for deal, timed in zip(answered, solved, strict=True))

    def _pool_for(self, question: Question, line: LineKind) -> Pool:
        if question not in self._pools:
            self.close()
            self._pools.clear()
            load_solver(question, line)
            self._pools[question] = self.enter_context(Pool(question, self._processes))
        return self._pools[question]


def _solve(
    deck: Deck, question: Question, line: LineKind, solver: Solver, control: Control
) -> Solution:
    board = Board(question.rules, deck)
    return with_line(solver.solve(board, control), board, (), question, line, solver, control)
