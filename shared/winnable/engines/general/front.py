"""The engine as Python sees it."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from winnable.engines.general.chunks import solve_chunk
from winnable.engines.general.core.game import Lemma, lemmas_that_hold, make_game
from winnable.engines.general.core.proof import DESK, Memory
from winnable.engines.general.core.table import NODE, index_size
from winnable.engines.general.duties import Reduction
from winnable.engines.general.lines import moves_of
from winnable.engines.general.plan import make_plan
from winnable.engines.kernel.front import CompiledSolver, allocate
from winnable.game.referee import Board, Move
from winnable.game.rules import Rules
from winnable.jobs.question import Question
from winnable.limits import DEFAULT_MAX_NODES


class GeneralSolver(CompiledSolver):
    entrance = staticmethod(solve_chunk)
    example = Question(rules=Rules(), max_nodes=1)

    def __init__(
        self,
        rules: Rules,
        max_nodes: int = DEFAULT_MAX_NODES,
        lemmas: Lemma = Lemma.ALL,
        core_only: bool = False,
        reductions: Reduction = Reduction.ALL,
    ) -> None:
        """With `core_only` a loss rests on the core alone, after a brief try for a win."""
        memory, lemmas = allocate(_make_memory, max_nodes), lemmas & lemmas_that_hold(rules)
        plans = make_plan(rules, _room_for(max_nodes), lemmas, reductions, core_only)
        super().__init__(rules, make_game(rules, lemmas), plans, memory)

    @classmethod
    def of(cls, question: Question) -> Self:
        rules, max_nodes = question.rules, question.max_nodes
        if not question.pruning:
            return cls(rules, max_nodes, Lemma.NONE, reductions=Reduction.NONE)
        return cls(rules, max_nodes, core_only=question.engine == "core")

    def _moves_of(self, start: Board, codes: Sequence[int]) -> tuple[Move, ...]:
        return moves_of(start, codes)


def _room_for(max_nodes: int) -> int:
    """A whole position takes more memory than a budget allows for each of its nodes."""
    return min(max_nodes, 400_000 + max_nodes * 2 // 5)


def _make_memory(max_nodes: int) -> Memory:
    room = _room_for(max_nodes)
    nodes, index = np.zeros(room + 2, NODE), np.zeros(index_size(room), np.int64)
    return Memory(np.zeros(1, DESK), nodes, index)
