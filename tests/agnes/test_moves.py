"""With every pruning rule off, the search makes exactly the moves that the referee allows."""

import random

from mixes import mixes, stray

from winnable.engines.agnes.front import AgnesSolver
from winnable.engines.agnes.game import Pruning
from winnable.game.numbering import numbered_deck
from winnable.game.referee import Board, play_moves


def count_positions(start, most):
    seen, boards = set(), [start]
    while boards and len(seen) <= most:
        board = boards.pop()
        key = str((board.columns, board.hidden, board.waste, board.reserves, len(board.stock)))
        if key not in seen:
            assert not board.is_won
            seen.add(key)
            boards.extend(play_moves(board, [move]) for move in board.legal_moves())
    return len(seen)


def test_an_unpruned_loss_has_seen_exactly_the_positions_that_the_referee_allows():
    compared, chance = [], random.Random(1)
    for rules, first in mixes(seed=1, count=150, columns=(3, 7), depths=(3, 6)):
        solver = AgnesSolver(rules, max_nodes=120, pruning=Pruning.NONE)
        for number in range(first, first + 9):
            start = stray(Board(rules, numbered_deck(number, rules)), chance, number % 3 * 4)
            solution = solver.solve(start)
            if solution.verdict == "lost" and solution.nodes > 20:
                assert count_positions(start, solution.nodes) == solution.nodes, rules
                compared.append(rules)
                break
    for option in ("stock", "spaces", "take_back", "top_on_base", "face_down", "late_spaces"):
        assert len({getattr(rules, option) for rules in compared}) > 1
    assert len(compared) > 30
