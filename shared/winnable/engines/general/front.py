"""The engine as Python sees it."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from winnable.engines.general.chunks import solve_chunk
from winnable.engines.general.core.game import Lemma, make_game
from winnable.engines.general.core.proof import DESK, Memory
from winnable.engines.general.core.table import NODE, index_size, room_for
from winnable.engines.general.lines import moves_of
from winnable.engines.general.plan import Reduction, make_plan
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
        memory = allocate(_make_memory, max_nodes)
        plans = make_plan(rules, max_nodes, reductions, core_only)
        super().__init__(rules, make_game(rules, lemmas), plans, memory)

    @classmethod
    def of(cls, question: Question) -> Self:
        rules, max_nodes = question.rules, question.max_nodes
        if not question.pruning:
            return cls(rules, max_nodes, Lemma.NONE, reductions=Reduction.NONE)
        return cls(rules, max_nodes, core_only=question.engine == "core")

    def _moves_of(self, start: Board, codes: Sequence[int]) -> tuple[Move, ...]:
        return moves_of(start, codes)


def _make_memory(max_nodes: int) -> Memory:
    room = room_for(max_nodes)
    nodes, index = np.zeros(room + 2, NODE), np.zeros(index_size(room), np.int64)
    return Memory(np.zeros(1, DESK), nodes, index)
