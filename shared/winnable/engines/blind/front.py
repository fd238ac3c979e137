"""The engine as Python sees it."""

from typing import Self

import numpy as np

from winnable.engines.blind.game import make_game
from winnable.engines.blind.hidden import HIDDEN
from winnable.engines.blind.host import TABLE, play_chunk
from winnable.engines.blind.judgment import CERTAIN, make_judge
from winnable.engines.blind.mind import MAX_CANDIDATES, MIND
from winnable.engines.blind.schools import School, school_for
from winnable.engines.blind.search import make_tree, room_for
from winnable.engines.blind.trials import Head
from winnable.engines.blind.view import VIEW
from winnable.engines.kernel.compiler import Array
from winnable.engines.kernel.front import CompiledSolver
from winnable.game.rules import Rules
from winnable.jobs.question import Question

_MIN_PATIENCE, _MAX_SEARCH = 1000, 200_000
_TRIAL_PATIENCE = 700
_TRIALS_TO_SEARCH = 8
_FEWEST_LAST_TRIALS = 24

# More of the same trials soon tell nothing new. From this budget on, and again at each eight times
# as much, they take twice the stops and go a turn further.
_LARGE_BUDGET = 400_000


def _expert_mind(school: School, max_nodes: int) -> Array:
    share = max(max_nodes // school.shares, 1)
    budget = min(max(share // _TRIALS_TO_SEARCH, school.search_first), share, _MAX_SEARCH)
    growth = ((max_nodes // _LARGE_BUDGET).bit_length() + 2) // 3
    minds = np.zeros(1, MIND)
    minds["is_expert"], minds["budget"], minds["trial_nodes"] = True, budget, share - budget
    minds["patience"] = min(max(share, _MIN_PATIENCE), _MAX_SEARCH)
    minds["is_keen"] = school.is_keen
    minds["trial_budget"], minds["trial_patience"] = school.trial_budget, _TRIAL_PATIENCE
    minds["last_patience"] = np.clip(share // _FEWEST_LAST_TRIALS, _TRIAL_PATIENCE, _MAX_SEARCH)
    minds["trial_turns"] = school.trial_turns + growth
    minds["width"] = min(school.width << growth, MAX_CANDIDATES)
    minds["trust"], minds["margin"] = school.trust, CERTAIN * school.margin // 100
    return minds


class BlindSolver(CompiledSolver):
    entrance = staticmethod(play_chunk)
    example = Question(rules=Rules(), player="casual")

    def __init__(self, question: Question) -> None:
        if question.player == "expert":
            school = school_for(question.rules)
            minds, judges = _expert_mind(school, question.max_nodes), school.load_judge()
        else:
            minds, judges = np.zeros(1, MIND), make_judge()
        minds["tries"] = question.tries or 1
        room = room_for(int(minds["patience"][0])) + room_for(int(minds["last_patience"][0]))
        guesses = np.zeros(1, HIDDEN)
        guesses["is_imagined"] = True
        head = Head(minds, judges, guesses, make_tree(room))
        games = make_game(question.rules, question.peek)
        super().__init__(question.rules, games, np.zeros(1, VIEW), head, np.zeros(1, TABLE))
        self._counts_tries = question.tries is not None

    @classmethod
    def of(cls, question: Question) -> Self:
        return cls(question)

    def _room_for_tries(self, count: int) -> tuple[Array, ...]:
        return (np.zeros(count if self._counts_tries else 0, np.uint8),)
