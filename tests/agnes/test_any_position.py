"""The search from the middle of a game, which random legal play leads to."""

import random
from collections import Counter

import pytest
from mixes import PACKED_RUNS, close_decks, mixes, stray

from support.unpruned import unpruned
from winnable.engines.agnes.front import AgnesSolver
from winnable.game.numbering import numbered_deck
from winnable.game.referee import Board, play_moves
from winnable.game.rules import Rules
from winnable.outcomes import Solution

# Deep columns keep a game small enough to search unpruned. Shallow ones give it spaces.
KINDS = [
    {"columns": (3, 5), "depths": (6, 9)},
    {"columns": (5, 8), "depths": (2, 5)},
    {"columns": (4, 7), "depths": (3, 6), "spaces": "top-rank", **PACKED_RUNS},
]


def compare_positions(seed, count, budget, samples):
    """Solve positions on winning lines, and others a few random moves away from those."""
    chance, seen = random.Random(seed), Counter()
    for rules, first in (mix for each in KINDS for mix in mixes(seed, count, **each)):
        pruned, plain = AgnesSolver(rules, budget), unpruned(rules, budget)
        for deck in (tuple(close_decks(rules, first, 1)), numbered_deck(first, rules)):
            start = stray(Board(rules, deck), chance, chance.randrange(6))
            line = pruned.solve(start).moves
            for place in chance.sample(range(len(line)), min(samples, len(line))) or [0]:
                board = play_moves(start, line[:place])
                # `solve` has the referee replay each win.
                if line:
                    verdict = pruned.solve(board).verdict
                    assert verdict != "lost", (rules, deck, place)
                    seen["on a line", verdict] += 1
                board = stray(board, chance, chance.randint(1, 6))
                verdicts = pruned.solve(board).verdict, plain.solve(board).verdict
                assert set(verdicts) != {"won", "lost"}, (rules, deck, place)
                seen[verdicts] += 1
    print(f"{seen.total():,} positions: {dict(seen)}")
    assert seen["on a line", "unknown"] < seen["on a line", "won"] / 20
    return seen["on a line", "won"], seen["won", "won"], seen["lost", "lost"]


def test_positions_on_winning_lines_are_won_and_an_unpruned_search_agrees_on_others():
    on_lines, won, lost = compare_positions(seed=7, count=20, budget=5000, samples=4)
    assert on_lines > 150
    assert min(won, lost) > 40


@pytest.mark.long
def test_many_more_positions():
    on_lines, won, lost = compare_positions(seed=8, count=600, budget=10_000, samples=20)
    assert on_lines + won + lost > 50_000
    assert lost > 2000


def test_a_won_position_needs_no_move():
    rules = Rules()
    solver, start = AgnesSolver(rules, 100_000), Board(rules, numbered_deck(56, rules))
    moves = solver.solve(start).moves
    assert solver.solve(play_moves(start, moves[:-1])).moves == moves[-1:]
    assert solver.solve(play_moves(start, moves)) == Solution("won", 1, ())
