"""Shortest lines and best scores, against a search in the referee alone, and known answers."""

import json
from collections import deque
from pathlib import Path

import pytest

import winnable
from general.games import endings
from winnable.engines.control import Control
from winnable.engines.lines.front import own_search
from winnable.engines.lines.nodes import LONGEST
from winnable.game.measures import length_of, score_of
from winnable.game.referee import Move, play_moves

KNOWN = Path(__file__).parents[1] / "data" / "known-answers"

KINDS_OF_GAME = [
    {},
    {"stock": "waste", "runs": "packed", "split_runs": True, "pack": "alternate", "cells": 0},
    {"stock": "waste", "draw": 3, "spaces": "top-rank", "cells": 0},
    {"stock": "columns", "cells": 0},
]


def known(name):
    return json.loads((KNOWN / name).read_text("utf-8"))


def breadth_first(start, most):
    """The shortest win's length or None, and the best score. None if there are more positions."""
    seen, waiting, best = set(), deque([(0, start)]), 0
    while waiting:
        length, board = waiting.popleft()
        columns = list(zip(map(tuple, board.columns), board.hidden, strict=True))
        reached = len(board.stock) if board.rules.stock == "columns" else 0
        talon = board.waste, board.stock, board.reserves, sorted(board.cells), board.redeals_left
        key = str((columns[:reached], sorted(columns[reached:]), talon, board.has_dealt))
        if key in seen:
            continue
        if len(seen) == most:
            return None
        seen.add(key)
        best = max(best, score_of(board))
        if board.is_won:
            return length, best
        for move in board.legal_moves():
            put = waiting.appendleft if move.redeal else waiting.append
            put((length + (not move.redeal), play_moves(board, [move])))
    return None, best


def compare_with_breadth_first(boards, most):
    """Returns how many won and how many lost positions were small enough."""
    search, won, lost = own_search(), 0, 0
    for board in boards:
        if (truth := breadth_first(board, most)) is None:
            continue
        search.start_from(board, Control())
        line, bound = search.shortest(LONGEST, 100_000)
        scoring, most_home = search.best_score(100_000)
        assert (line and length_of(line), most_home) == truth, vars(board)
        assert bound == (truth[0] or LONGEST)
        assert score_of(play_moves(board, scoring)) == most_home
        won, lost = won + bool(line), lost + (not line)
    return won, lost


@pytest.mark.parametrize("fixed", KINDS_OF_GAME)
def test_small_positions_agree_with_a_breadth_first_search(fixed):
    won, lost = compare_with_breadth_first(endings(1, 30, 6, 12, **fixed), most=100)
    assert won and lost


@pytest.mark.long
@pytest.mark.parametrize("fixed", KINDS_OF_GAME)
def test_larger_positions_agree_with_a_breadth_first_search(fixed):
    won, lost = compare_with_breadth_first(endings(2, 1000, 7, 16, **fixed), most=1500)
    assert won > 100 and lost > 100


@pytest.mark.parametrize("answers", known("shortest.json"), ids=lambda each: each["variant"])
def test_a_proved_shortest_line_is_as_long_as_ksolves(answers):
    proved = 0
    for deal, length in [each for each in answers["shortest"].items() if each[1]][:6]:
        solve = winnable.solve(
            answers["variant"], int(deal), numbering="ksolve", line="shortest", max_nodes=300_000
        )
        found = length_of(map(Move.parse, solve.moves))
        assert solve.lower_bound <= length <= found
        assert solve.shortest == (solve.lower_bound == found)
        proved += solve.shortest
    assert 0 < proved < 6


@pytest.mark.parametrize("answers", known("scores.json"), ids=lambda each: each["variant"])
def test_the_best_scores_are_the_known_ones(answers):
    for deal, score in list(answers["scores"].items())[:15]:
        solve = winnable.solve(answers["variant"], int(deal), score=True)
        assert (solve.verdict, solve.score, solve.score_proved) == ("lost", score, True)
        assert sum(move.endswith(">F") for move in solve.moves) >= score


def test_a_score_is_not_called_proved_when_the_budget_runs_out():
    solve = winnable.solve("klondike-vegas", 104, score=True, max_nodes=300)
    assert solve.score < 45 and solve.score_proved is False
