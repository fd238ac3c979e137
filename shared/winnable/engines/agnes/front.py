"""The engine as Python sees it."""

from typing import Self

from winnable.engines.agnes import ENGINE
from winnable.engines.agnes.chunks import solve_chunk
from winnable.engines.agnes.game import Pruning, make_game
from winnable.engines.agnes.search import make_memory
from winnable.engines.kernel.front import CompiledSolver, allocate
from winnable.engines.restating import restated
from winnable.errors import InputError
from winnable.game.rules import Rules
from winnable.jobs.question import Question
from winnable.limits import DEFAULT_MAX_NODES


class AgnesSolver(CompiledSolver):
    entrance = staticmethod(solve_chunk)
    example = Question(rules=Rules(), max_nodes=1)

    def __init__(
        self, rules: Rules, max_nodes: int = DEFAULT_MAX_NODES, pruning: Pruning = Pruning.ALL
    ) -> None:
        if not ENGINE.can_play(rules):
            raise InputError("the Agnes engine does not play these rules", "rules")
        games = make_game(restated(rules), pruning)
        super().__init__(rules, games, allocate(make_memory, max_nodes))

    @classmethod
    def of(cls, question: Question) -> Self:
        return cls(question.rules, question.max_nodes)
