"""The searches that are tried on a position, in their order, and the room that they work in."""

from enum import IntFlag

import numpy as np

from winnable.engines.general.core.table import room_for
from winnable.engines.general.core.view import VIEW
from winnable.engines.general.counting import COUNTING, lay_chains, parents_can_be_counted
from winnable.engines.general.estimate import SCALES, SUMMARY
from winnable.engines.general.frontier import FRONTIER
from winnable.engines.general.idling import foundations_can_idle, reserves_can_idle
from winnable.engines.general.novelty import NOVELTY
from winnable.engines.general.shapes import has_shapes, like_cards
from winnable.engines.general.stand_ins import STANDING, cards_can_stand_in
from winnable.engines.general.weights import WEIGHTS, weights_for
from winnable.engines.kernel.compiler import Array
from winnable.game.cards import DECK_SIZE
from winnable.game.rules import Rules


class Reduction(IntFlag):
    """A switch for each speed-up outside the core."""

    NONE = 0
    TRIES = 1
    IDLE_CARDS = 2
    STOCK_AT_HAND = 4
    COUNTED_PARENTS = 8
    STAND_INS = 16
    ALL = 31


# The kinds of attempt. The last three play easier games, so only their losses count.
GREEDY, STAGED, CORE, COUNTED, AT_HAND, STAND_INS = range(6)
NARROW = 8  # is added to one of the first two, and then only its wins count
_GREEDY_NODES, _BRIEF_NODES = 5_000, 300_000

ATTEMPT = np.dtype([("kind", "i8"), ("budget", "i8")])
MOST_ATTEMPTS = 6

PLAN = np.dtype(
    [
        ("attempts", ATTEMPT, MOST_ATTEMPTS),
        ("max_nodes", "i8"),
        ("core_only", "i8"),
        ("idle_reserves", "i8"),
        ("idle_foundations", "i8"),
        ("like", "i8", DECK_SIZE),
        ("weights", WEIGHTS),
        ("frontier", FRONTIER),
        ("scales", SCALES),
        ("after", SUMMARY),
        ("dealt_view", VIEW),
        ("dealt_scales", SCALES),
        ("counting", COUNTING),
        ("standing", STANDING),
        ("novelty", NOVELTY),
    ]
)


def make_plan(rules: Rules, max_nodes: int, reductions: Reduction, core_only: bool) -> Array:
    """An array of one record. The attempts share `max_nodes`."""
    plans, idles = np.zeros(1, PLAN), Reduction.IDLE_CARDS in reductions
    plans["weights"], plans["like"] = weights_for(rules), like_cards(rules)
    plans["max_nodes"], plans["core_only"] = max_nodes, core_only
    plans["idle_reserves"] = idles and reserves_can_idle(rules)
    plans["idle_foundations"] = idles and foundations_can_idle(rules)
    attempts = _attempts(rules, room_for(max_nodes), reductions, core_only)
    plans["attempts"][0, : len(attempts)] = attempts
    if parents_can_be_counted(rules):
        lay_chains(rules, plans["counting"])
    return plans


def _attempts(
    rules: Rules, room: int, reductions: Reduction, core_only: bool
) -> list[tuple[int, int]]:
    greedy, brief, attempts = min(_GREEDY_NODES, room // 8), min(_BRIEF_NODES, room // 4), []
    if Reduction.TRIES in reductions:
        if has_shapes(rules):
            attempts += [(GREEDY + NARROW, greedy), (STAGED + NARROW, room // 3)]
        attempts.append((GREEDY, greedy))
    if core_only:
        # A breadth-first search seldom reaches a win.
        return [*attempts, *[(STAGED, brief)] * bool(reductions), (CORE, room)]
    if Reduction.COUNTED_PARENTS in reductions and parents_can_be_counted(rules):
        attempts.append((COUNTED, brief))
    if Reduction.STOCK_AT_HAND in reductions and _has_stock_to_hand_over(rules):
        attempts.append((AT_HAND, brief))
    if Reduction.STAND_INS in reductions and cards_can_stand_in(rules):
        attempts.append((STAND_INS, room // 3))
    return [*attempts, (STAGED, room)]


def _has_stock_to_hand_over(rules: Rules) -> bool:
    """That game is the smaller one only where its cards can idle."""
    return bool(rules.stock != "columns" and rules.stock_size and reserves_can_idle(rules))
