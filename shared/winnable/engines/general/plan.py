"""The searches that are tried on a position, in their order, and the room that they work in."""

import numpy as np

from winnable.engines.general.core.game import Lemma
from winnable.engines.general.core.view import VIEW
from winnable.engines.general.duties import Reduction, idle_reserves_hold
from winnable.engines.general.estimate import SCALES, SUMMARY
from winnable.engines.general.frontier import FRONTIER
from winnable.engines.general.narrowing import SKETCHES
from winnable.engines.general.weights import WEIGHTS, weights_for
from winnable.engines.kernel.compiler import Array
from winnable.game.rules import Rules

# A greedy search wins most deals at once. The others take turns among the stages of the game.
_GREEDY_NODES, _STAGED_NODES = 5_000, 300_000

ATTEMPT = np.dtype([("budget", "i8"), ("is_narrow", "i8"), ("is_staged", "i8")])
LAST_ATTEMPT = 2
COUNTERS = 2048

PLAN = np.dtype(
    [
        ("attempts", ATTEMPT, LAST_ATTEMPT + 1),
        ("core_only", "i8"),
        ("idle_reserves", "i8"),
        ("weights", WEIGHTS),
        ("frontier", FRONTIER),
        ("scales", SCALES),
        ("after", SUMMARY),
        ("dealt_view", VIEW),
        ("dealt_scales", SCALES),
        ("sketches", SKETCHES),
        ("counters", "u4", (2, COUNTERS)),
    ]
)


def make_plan(
    rules: Rules, room: int, lemmas: Lemma, reductions: Reduction, core_only: bool
) -> Array:
    """An array of one record. The attempts' budgets add up to `room` at most."""
    plans = np.zeros(1, PLAN)
    plans["weights"], plans["core_only"] = weights_for(rules), core_only
    plans["idle_reserves"] = Reduction.IDLE_RESERVES in reductions and idle_reserves_hold(rules)
    # Where the choice of a parent is no choice, there is nothing to narrow.
    has_choices = (rules.pack != "suit" or rules.pack_up) and Lemma.LIKE_PARENTS not in lemmas
    is_narrow = Reduction.NARROW_TRIES in reductions and has_choices
    greedy = min(_GREEDY_NODES, room // 8) if reductions else 0
    staged = min(_STAGED_NODES, room // 4) if is_narrow or (core_only and reductions) else 0
    plans["attempts"] = [(greedy, is_narrow, False), (staged, is_narrow, True), (room, False, True)]
    return plans
