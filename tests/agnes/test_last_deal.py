"""Putting off the last deal seldom changes what the check says, so random deals test little.

This wanders among small positions in which it does, and searches each of those without the rule.
"""

import random

import numba
import numpy as np
import pytest
from mixes import SINGLE_CARDS, SUIT_RUNS, mixes

from winnable.engines.agnes.game import Pruning, make_game
from winnable.engines.agnes.relaxation.dead_ends import Check
from winnable.engines.agnes.relaxation.lodgers import is_dead_end
from winnable.engines.agnes.search import explore, make_memory, set_up
from winnable.engines.agnes.start import lay_out
from winnable.engines.control import Control
from winnable.engines.kernel.piles import PILES
from winnable.outcomes import LOST, WON

BUDGET, STEPS, CHANCE_TO_WANDER_OFF = 5000, 30_000, 0.03


def small_position(rules, chance):
    """The highest few cards of each suit, with one or two deals to come."""
    piles, width = np.zeros(1, PILES), len(rules.columns)
    depth = chance.randint(4, 9)
    home = [13 - depth - chance.randint(-1, 1) for _ in range(4)]
    cards = [13 * suit + level for suit in range(4) for level in range(home[suit], 13)]
    chance.shuffle(cards)
    left = (rules.stock_size - 1) % width + 1
    left += width if left + width <= rules.stock_size and chance.random() < 0.3 else 0
    piles["home"], piles["stock_size"], piles["stock"][0, :left] = home, left, cards[:left]
    for column in range(width):
        pile = cards[left + column :: width]
        piles["column_sizes"][0, column] = len(pile)
        piles["columns"][0, column, : len(pile)] = pile
    return piles


@numba.njit
def change(piles, width):
    """Move a card from the end of a column to that of another, or swap two cards."""
    source, target = np.random.randint(width), np.random.randint(width)
    sizes, columns = piles.column_sizes, piles.columns
    if not sizes[source]:
        return
    place, kind = np.random.randint(sizes[source]), np.random.random()
    if kind < 0.2:
        sizes[source] -= 1
        columns[target, sizes[target]] = columns[source, sizes[source]]
        sizes[target] += 1
    elif kind < 0.3:
        other = np.random.randint(piles.stock_size)
        columns[source, place], piles.stock[other] = piles.stock[other], columns[source, place]
    elif sizes[target]:
        other = np.random.randint(sizes[target])
        columns[source, place], columns[target, other] = (
            columns[target, other],
            columns[source, place],
        )


@numba.njit
def only_the_rule_gives_up(with_it, without, piles, scratch):
    position, checker = scratch.position, scratch.rations.checker
    lay_out(with_it, position, piles)
    lay_out(without, position, piles)
    for strict in (False, True):
        if is_dead_end(with_it, position, checker, Check(strict, 0, 500)):
            return not is_dead_end(without, position, checker, Check(True, 0, 5000))
    return False


@numba.njit
def wander(with_it, without, memory, signals, here, seed):
    """How many positions that only the rule gives up are lost. Stops at one that is won."""
    np.random.seed(seed)
    there, is_on_track, lost = here.copy(), False, 0
    for _ in range(STEPS):
        there[0] = here[0]
        change(there[0], with_it.columns)
        is_given_up = only_the_rule_gives_up(with_it, without, there[0], memory.scratch[0])
        if is_given_up or not is_on_track or np.random.random() < CHANCE_TO_WANDER_OFF:
            here[0], is_on_track = there[0], is_given_up
        if is_given_up:
            set_up(without, memory.scratch[0].position, here[0])
            verdict = explore(without, memory, signals, BUDGET)[0]
            if verdict == WON:
                return lost, True
            lost += verdict == LOST
    return lost, False


@pytest.mark.long
@pytest.mark.parametrize(
    "options",
    [SUIT_RUNS | {"spaces": "any"}, SUIT_RUNS | SINGLE_CARDS, {"spaces": "any"}],
    ids=["suit_runs", "single_cards", "any_rules"],
)
def test_a_position_that_is_given_up_for_want_of_a_deal_is_lost(options):
    memory, signals, chance = make_memory(BUDGET), Control().signals, random.Random(7)
    lost = 0
    for rules, seed in mixes(7, 300, (3, 7), stock="columns", face_down=False, **options):
        with_it = make_game(rules, Pruning.ALL)[0]
        without = make_game(rules, Pruning.ALL ^ Pruning.LAST_DEAL)[0]
        piles = small_position(rules, chance)
        count, is_won = wander(with_it, without, memory, signals, piles, seed % 2**32)
        assert not is_won, (rules, piles)
        lost += count
    print(f"{lost:,} positions")
    assert lost > 10_000
