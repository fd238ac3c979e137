"""The engine as Python sees it."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from winnable.engines.kernel.front import CompiledSolver, allocate
from winnable.engines.klondike import ENGINE
from winnable.engines.klondike.chunks import WORKSPACE, solve_chunk
from winnable.engines.klondike.game import KlondikePruning, make_game
from winnable.engines.klondike.search import make_memory
from winnable.errors import InputError
from winnable.game.referee import Board, Move
from winnable.game.rules import Rules
from winnable.jobs.question import Question
from winnable.limits import DEFAULT_MAX_NODES


class KlondikeSolver(CompiledSolver):
    entrance = staticmethod(solve_chunk)
    example = Question(rules=Rules(pack="alternate", runs="packed", stock="waste"), max_nodes=1)

    def __init__(
        self,
        rules: Rules,
        max_nodes: int = DEFAULT_MAX_NODES,
        pruning: KlondikePruning = KlondikePruning.ALL,
    ) -> None:
        if not ENGINE.can_play(rules):
            raise InputError("the Klondike engine does not play these rules", "rules")
        memory = allocate(make_memory, max_nodes)
        super().__init__(rules, make_game(rules, pruning), np.zeros(1, WORKSPACE), memory)

    @classmethod
    def of(cls, question: Question) -> Self:
        return cls(question.rules, question.max_nodes)

    def _moves_of(self, start: Board, codes: Sequence[int]) -> tuple[Move, ...]:
        """A reserve is searched as a stock, but its cards need no deals."""
        moves = super()._moves_of(start, codes)
        return tuple(move for move in moves if move.card is not None) if start.reserves else moves
