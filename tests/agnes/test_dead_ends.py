"""A deal has many ways to win, so its verdict can hide a position that is wrongly given up.

This asks about positions. It compiles a kernel of its own, which is why it is a long test.
"""

import numba
import numpy as np
import pytest
from mixes import mixes

from winnable.engines.agnes.dead_ends import is_dead_end
from winnable.engines.agnes.game import Pruning, make_game
from winnable.engines.agnes.position import POSITION
from winnable.engines.agnes.pruning import take_step
from winnable.engines.agnes.search import explore, make_memory, set_up
from winnable.engines.control import Control
from winnable.engines.kernel.compiler import int64
from winnable.engines.kernel.piles import make_piles
from winnable.game.numbering import numbered_deck
from winnable.game.referee import Board
from winnable.game.variants import VARIANTS, resolve_rules
from winnable.outcomes import WON

BUDGET = 3000


@numba.njit
def judge_winning_line(game, memory, piles, signals, path):
    """The positions on the way to a win, and how many of them are called dead ends."""
    scratch = memory.scratch[0]
    set_up(game, scratch.position, piles)
    path[0] = scratch.position
    verdict, nodes = explore(game, memory, signals, len(memory.nodes))
    if verdict != WON:
        return 0, 0
    line, node = [], nodes - 1
    while node:
        line.append(int64(memory.nodes[node].move))
        node = int64(memory.nodes[node].parent)
    wrong = 0
    for move in line[::-1]:
        for strict in (False, True):
            wrong += is_dead_end(game, path[0], scratch.rations.lookahead, strict, 10_000)
        take_step(game, path[0], move)
    return len(line), wrong


@pytest.mark.long
def test_no_position_on_a_winning_line_is_a_dead_end():
    games = [(resolve_rules(name), 1, 4000) for name in VARIANTS if "klondike" not in name]
    games += [(rules, first, 100) for rules, first in mixes(seed=5, count=400)]
    memory, signals, path = make_memory(BUDGET), Control().signals, np.zeros(1, POSITION)
    positions = 0
    for rules, first, count in games:
        game = make_game(rules, Pruning.ALL ^ Pruning.DEAD_ENDS)[0]
        for number in range(first, first + count):
            piles = make_piles(Board(rules, numbered_deck(number, rules)))[0]
            seen, wrong = judge_winning_line(game, memory, piles, signals, path)
            assert not wrong, (rules, number)
            positions += seen
    print(f"{positions:,} positions")
    assert positions > 1_000_000
