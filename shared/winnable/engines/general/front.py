"""The engine as Python sees it."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from winnable.engines.general.chunks import solve_chunk
from winnable.engines.general.core.game import Lemma, make_game
from winnable.engines.general.core.proof import DESK, Memory
from winnable.engines.general.core.table import NODE, index_size
from winnable.engines.general.lines import moves_of
from winnable.engines.general.search import PLAN
from winnable.engines.kernel.front import CompiledSolver, allocate
from winnable.game.referee import Board, Move
from winnable.game.rules import Rules
from winnable.jobs.question import Question
from winnable.limits import DEFAULT_MAX_NODES

W = [8, 4, 4, 1, 4, 2, 2, 2, 6, 4, 2, 8, 3, 1, 2, 1, 2, 3, 0]


class GeneralSolver(CompiledSolver):
    entrance = staticmethod(solve_chunk)
    example = Question(rules=Rules(), max_nodes=1)

    def __init__(
        self,
        rules: Rules,
        max_nodes: int = DEFAULT_MAX_NODES,
        lemmas: Lemma = Lemma.ALL,
        core_only: bool = False,
    ) -> None:
        """With `core_only` a loss rests on the core alone, after a brief try for a win."""
        memory, plans = allocate(_make_memory, max_nodes), np.zeros(1, PLAN)
        plans["budget"], plans["core_only"] = _room_for(max_nodes), core_only
        plans["order"]["weights"][0, : len(W)] = W
        super().__init__(rules, make_game(rules, lemmas), plans, memory)

    @classmethod
    def of(cls, question: Question) -> Self:
        lemmas = Lemma.ALL if question.pruning else Lemma.NONE
        return cls(question.rules, question.max_nodes, lemmas, core_only=question.engine == "core")

    def _moves_of(self, start: Board, codes: Sequence[int]) -> tuple[Move, ...]:
        return moves_of(start, codes)


def _room_for(max_nodes: int) -> int:
    """A whole position takes more memory than a budget allows for each of its nodes."""
    return min(max_nodes, 400_000 + max_nodes * 2 // 5)


def _make_memory(max_nodes: int) -> Memory:
    room = _room_for(max_nodes)
    nodes, index = np.zeros(room + 2, NODE), np.zeros(index_size(room), np.int64)
    return Memory(np.zeros(1, DESK), nodes, index)
