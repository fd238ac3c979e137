"""A deal has many ways to win, so its verdict can hide a position that is wrongly given up.

This asks about the positions of winning lines. The long form compiles a kernel of its own, to get
through a million of them.
"""

import numba
import numpy as np
import pytest
from mixes import LODGING, OUR_VARIANTS, SINGLE_CARDS, CheckOnly, mixes

from winnable.engines.agnes.front import AgnesSolver
from winnable.engines.agnes.game import Pruning, make_game
from winnable.engines.agnes.position import POSITION
from winnable.engines.agnes.pruning import take_step
from winnable.engines.agnes.relaxation.dead_ends import Check
from winnable.engines.agnes.relaxation.lodgers import is_dead_end
from winnable.engines.agnes.schedule.ordering import settle
from winnable.engines.agnes.search import explore, make_memory, set_up
from winnable.engines.control import Control
from winnable.engines.kernel.compiler import int64
from winnable.engines.kernel.piles import make_piles
from winnable.game.numbering import numbered_deck
from winnable.game.referee import Board
from winnable.outcomes import LOST, WON

BUDGET = 3000
UNDOUBTING = Pruning.ALL ^ Pruning.DEAD_ENDS ^ Pruning.SCHEDULES


def games(deals, mix_count, mix_deals):
    yield from ((rules, 1, deals) for rules in OUR_VARIANTS.values())
    for count, options in (
        (mix_count, {}),
        (mix_count // 8, LODGING),
        (mix_count // 2, SINGLE_CARDS),
    ):
        yield from ((*mix, mix_deals) for mix in mixes(seed=5, count=count, **options))


def test_neither_the_check_nor_a_schedule_gives_up_a_position_on_a_winning_line():
    positions = 0
    for rules, first, count in games(deals=3, mix_count=32, mix_deals=2):
        finder = AgnesSolver(rules, BUDGET, UNDOUBTING)
        judges = CheckOnly(rules, 1), AgnesSolver(rules, 200, Pruning.SCHEDULES)
        for number in range(first, first + count):
            board = Board(rules, numbered_deck(number, rules))
            # The later positions of a line are won by a wide margin.
            for move in finder.solve(board).moves[:40]:
                assert all(judge.solve(board).verdict != "lost" for judge in judges), (
                    rules,
                    number,
                )
                board.play(move)
                positions += 1
    assert positions > 2000


@numba.njit
def judge_winning_line(game, judge, memory, piles, signals, path):
    """The positions on the way to a win, and how many of them are given up."""
    scratch = memory.scratch[0]
    set_up(judge, scratch.position, piles)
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
        unpacked = ~(path[0].on_first | path[0].on_second)
        for strict, exempt in ((False, 0), (True, unpacked), (True, 0)):
            check = Check(strict, exempt, 10_000)
            wrong += is_dead_end(game, path[0], scratch.rations.checker, check)
        if judge.schedules:
            scratch.schedule.nodes = scratch.schedule.line_length = 0
            wrong += settle(judge, path[0], scratch.schedule, signals, BUDGET) == LOST
        take_step(game, path[0], move)
    return len(line), wrong


@pytest.mark.long
def test_no_position_on_a_winning_line_is_a_dead_end():
    memory, signals, path = make_memory(BUDGET), Control().signals, np.zeros(1, POSITION)
    positions = 0
    for rules, first, count in games(deals=2200, mix_count=400, mix_deals=60):
        game, judge = make_game(rules, UNDOUBTING)[0], make_game(rules, Pruning.ALL)[0]
        for number in range(first, first + count):
            piles = make_piles(Board(rules, numbered_deck(number, rules)))[0]
            seen, wrong = judge_winning_line(game, judge, memory, piles, signals, path)
            assert not wrong, (rules, number)
            positions += seen
    print(f"{positions:,} positions")
    assert positions > 1_000_000
