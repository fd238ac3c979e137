"""Most deals are won or lost by a wide margin, so their verdicts say little about a rule.

The positions just off a winning line, or in the middle of a long search, are much closer. This
solves those with and without the rules that matter there. The long form compiles its own kernel.
"""

import random
from collections import Counter

import numba
import numpy as np
import pytest
from mixes import SUIT_RUNS, mixes, stray

from winnable.engines.agnes.front import AgnesSolver
from winnable.engines.agnes.game import Pruning, make_game
from winnable.engines.agnes.position import POSITION
from winnable.engines.agnes.pruning import take_step
from winnable.engines.agnes.safe_moves import play_safe_moves
from winnable.engines.agnes.search import explore, make_memory, set_up
from winnable.engines.control import Control
from winnable.engines.kernel.compiler import int64
from winnable.engines.kernel.piles import make_piles
from winnable.game.numbering import numbered_deck
from winnable.game.referee import Board, play_moves
from winnable.game.variants import resolve_rules
from winnable.outcomes import LOST, WON

BUDGET, LONG_SEARCH, SAMPLES = 4000, 1000, 40
PLAINER = Pruning.ALL ^ Pruning.TWIN_RUNS ^ Pruning.DEAD_ENDS ^ Pruning.SCHEDULES


@pytest.mark.parametrize(
    "variant", ["agnes", "agnes-card-fill", "whitehead", "pysolfc-agnes-bernauer"]
)
def test_a_plainer_search_agrees_just_off_a_winning_line(variant):
    rules, chance, seen = resolve_rules(variant), random.Random(6), Counter()
    plainer, pruned = AgnesSolver(rules, BUDGET, PLAINER), AgnesSolver(rules, BUDGET)
    for number in range(1, 61):
        start = Board(rules, numbered_deck(number, rules))
        line = pruned.solve(start).moves
        for place in range(5, min(len(line), 45), 10):
            board = stray(play_moves(start, line[:place]), chance, 4)
            seen[plainer.solve(board).verdict, pruned.solve(board).verdict] += 1
    assert seen["won", "lost"] == seen["lost", "won"] == 0
    assert min(seen["won", "won"], seen["lost", "lost"]) >= 8


@numba.njit
def solve_from(game, memory, signals, position):
    memory.scratch[0].position = position
    return explore(game, memory, signals, len(memory.nodes))


@numba.njit
def verdict_pairs(plainer, pruned, memory, piles, signals, met):
    """Both verdicts for positions from all through the search of a deal."""
    set_up(plainer, met[0], piles)
    set_up(pruned, met[0], piles)
    nodes = solve_from(pruned, memory, signals, met[0])[1]
    for node in range(1, nodes):
        met[node] = met[memory.nodes[node].parent]
        take_step(pruned, met[node], int64(memory.nodes[node].move))
    pairs = []
    for node in range(0, nodes if nodes >= LONG_SEARCH else 0, max(1, nodes // SAMPLES)):
        pruned.step_length = 0
        play_safe_moves(pruned, met[node])
        verdict = solve_from(pruned, memory, signals, met[node])[0]
        # Only a loss needs a second opinion.
        if verdict == LOST:
            pairs.append((solve_from(plainer, memory, signals, met[node])[0], verdict))
        else:
            pairs.append((verdict, verdict))
    return pairs


@pytest.mark.long
def test_no_position_that_a_plainer_search_wins_is_lost():
    games = [(resolve_rules(name), 1, 8000) for name in ("agnes", "agnes-late-fill")]
    games += [(resolve_rules(name), 1, 500) for name in ("whitehead", "pysolfc-whitehead")]
    games += [(resolve_rules("agnes-card-fill"), 1, 500)]
    games += [(*mix, 20) for mix in mixes(6, 300, (5, 8), (2, 6), **SUIT_RUNS)]
    memory, signals, met = make_memory(BUDGET), Control().signals, np.zeros(BUDGET, POSITION)
    seen = Counter()
    for rules, first, count in games:
        plainer, pruned = make_game(rules, PLAINER)[0], make_game(rules, Pruning.ALL)[0]
        for number in range(first, first + count):
            piles = make_piles(Board(rules, numbered_deck(number, rules)))[0]
            pairs = verdict_pairs(plainer, pruned, memory, piles, signals, met)
            assert (WON, LOST) not in pairs, (rules, number)
            seen.update(pairs)
    print(f"{seen[WON, WON]:,} positions won, and {seen[LOST, LOST]:,} lost in both searches")
    assert min(seen[WON, WON], seen[LOST, LOST]) > 10_000
