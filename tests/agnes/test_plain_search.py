"""The plain search is what every pruning rule is held to, so it is held to the referee."""

from mixes import mixes

from winnable.engines.agnes.front import AgnesSolver
from winnable.game.numbering import numbered_deck
from winnable.game.referee import Board, IllegalMoveError, Move


def successors(board):
    piles = [*board.columns, board.waste[-1:], *board.reserves, *board.foundations]
    columns = [None, *range(1, len(board.columns) + 1)]
    after = board.copy()
    for move in [Move(), *(Move(card, to) for pile in piles for card in pile for to in columns)]:
        try:
            after.play(move)
        except IllegalMoveError:
            continue
        yield after
        after = board.copy()


def count_positions(rules, deck, most):
    seen, boards = set(), [Board(rules, deck)]
    while boards and len(seen) <= most:
        board = boards.pop()
        key = str((board.columns, board.hidden, board.waste, board.reserves, len(board.stock)))
        if key not in seen:
            assert not board.is_won
            seen.add(key)
            boards.extend(successors(board))
    return len(seen)


def test_a_plain_loss_has_seen_exactly_the_positions_that_the_referee_allows():
    compared = []
    for rules, first in mixes(seed=1, count=150, columns=(3, 7), depths=(3, 6)):
        solver = AgnesSolver(rules, max_nodes=200, pruning=False)
        for number in range(first, first + 30):
            deck = numbered_deck(number, rules)
            solution = solver.solve(deck)
            if solution.verdict == "lost" and solution.nodes > 30:
                assert count_positions(rules, deck, solution.nodes) == solution.nodes, rules
                compared.append(rules)
                break
    for option in ("stock", "spaces", "take_back", "top_on_base", "face_down", "late_spaces"):
        assert len({getattr(rules, option) for rules in compared}) > 1
    assert len(compared) > 30
