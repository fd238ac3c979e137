"""The engine as Python sees it."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from winnable.engines.blind.deferring import with_sideways_moves_deferred
from winnable.engines.blind.game import make_game
from winnable.engines.blind.hidden import HIDDEN
from winnable.engines.blind.host import TABLE, play_chunk
from winnable.engines.blind.judgment import CERTAIN, make_judge
from winnable.engines.blind.profiles import Profile, profile_for
from winnable.engines.blind.search import make_tree, room_for
from winnable.engines.blind.seating import TO_CELL
from winnable.engines.blind.settings import MAX_CANDIDATES, SETTINGS
from winnable.engines.blind.trials import Head
from winnable.engines.blind.view import VIEW
from winnable.engines.kernel.compiler import Array
from winnable.engines.kernel.front import CompiledSolver
from winnable.game.referee import Board, Move
from winnable.game.rules import Rules
from winnable.jobs.question import Question

_MIN_PATIENCE, _MAX_SEARCH = 1000, 200_000
_TRIAL_PATIENCE = 700
_TRIALS_TO_SEARCH = 8
_FEWEST_LAST_TRIALS = 24

# More of the same trials soon tell nothing new. From this budget on, and again at each eight times
# as much, they take twice the stops and go a turn further.
_LARGE_BUDGET = 400_000


def _expert_settings(profile: Profile, max_nodes: int) -> Array:
    share = max(max_nodes // profile.shares, 1)
    budget = min(max(share // _TRIALS_TO_SEARCH, profile.search_first), share, _MAX_SEARCH)
    growth = ((max_nodes // _LARGE_BUDGET).bit_length() + 2) // 3
    settings = np.zeros(1, SETTINGS)
    settings["is_expert"] = True
    settings["budget"], settings["trial_nodes"] = budget, share - budget
    settings["patience"] = min(max(share, _MIN_PATIENCE), _MAX_SEARCH)
    settings["is_keen"] = profile.is_keen
    settings["trial_budget"], settings["trial_patience"] = profile.trial_budget, _TRIAL_PATIENCE
    settings["last_patience"] = np.clip(share // _FEWEST_LAST_TRIALS, _TRIAL_PATIENCE, _MAX_SEARCH)
    settings["trial_turns"] = profile.trial_turns + growth
    settings["width"] = min(profile.width << growth, MAX_CANDIDATES)
    settings["trust"], settings["margin"] = profile.trust, CERTAIN * profile.margin // 100
    return settings


class BlindSolver(CompiledSolver):
    entrance = staticmethod(play_chunk)
    example = Question(rules=Rules(), player="casual")

    def __init__(self, question: Question, counts_home: bool = False) -> None:
        """With `counts_home`, which excludes `tries`, a deal's second byte is its score."""
        if question.player == "expert":
            profile = profile_for(question.rules)
            settings, judges = _expert_settings(profile, question.max_nodes), profile.load_judge()
        else:
            settings, judges = np.zeros(1, SETTINGS), make_judge()
        settings["tries"], settings["counts_home"] = question.tries or 1, counts_home
        room = room_for(int(settings["patience"][0])) + room_for(int(settings["last_patience"][0]))
        guesses = np.zeros(1, HIDDEN)
        guesses["is_imagined"] = True
        head = Head(settings, judges, guesses, make_tree(room))
        games = make_game(question.rules, question.peek)
        super().__init__(question.rules, games, np.zeros(1, VIEW), head, np.zeros(1, TABLE))
        self._has_details = counts_home or question.tries is not None
        self._defers = question.player == "expert" and question.rules.stock != "columns"

    @classmethod
    def of(cls, question: Question) -> Self:
        return cls(question, counts_home=question.score)

    def _moves_of(self, start: Board, codes: Sequence[int]) -> tuple[Move, ...]:
        moves = (
            Move(move.card, cell=True) if move.column == TO_CELL else move
            for move in super()._moves_of(start, codes)
        )
        return tuple(with_sideways_moves_deferred(start, moves) if self._defers else moves)

    def _room_for_tries(self, count: int) -> tuple[Array, ...]:
        return (np.zeros(count if self._has_details else 0, np.uint8),)
