"""The engine as Python sees it."""

from typing import Self

import numpy as np

from winnable.engines.kernel.front import CompiledSolver, allocate
from winnable.engines.klondike.chunks import WORKSPACE, solve_chunk
from winnable.engines.klondike.game import KlondikePruning, make_game
from winnable.engines.klondike.plain import make_plain_memory
from winnable.engines.klondike.search import make_pruned_memory
from winnable.game.rules import Rules
from winnable.jobs.question import Question
from winnable.limits import DEFAULT_MAX_NODES


class KlondikeSolver(CompiledSolver):
    entrance = staticmethod(solve_chunk)
    example = Question(rules=Rules(stock="waste"), max_nodes=1)

    def __init__(
        self,
        rules: Rules,
        max_nodes: int = DEFAULT_MAX_NODES,
        pruning: bool | KlondikePruning = True,
    ) -> None:
        if isinstance(pruning, bool):
            pruning = KlondikePruning.ALL if pruning else KlondikePruning.NONE
        games = make_game(rules, pruning)
        # Only one of the two searches runs, and the other needs no room.
        is_pruned = games[0]["like_parents"]
        memory = allocate(make_pruned_memory, max_nodes if is_pruned else 1)
        plain = allocate(make_plain_memory, 1 if is_pruned else max_nodes)
        super().__init__(rules, games, np.zeros(1, WORKSPACE), memory, plain)

    @classmethod
    def of(cls, question: Question) -> Self:
        return cls(question.rules, question.max_nodes, question.pruning)
