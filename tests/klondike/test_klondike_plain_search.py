"""The plain search is what every pruning rule is held to, so it is held to the referee."""

from collections import Counter

from klondikes import CHOICES, OTHER_CHOICES, ending, mixes, opening, stray

from winnable.engines.klondike.front import KlondikeSolver
from winnable.game.referee import play_moves

EVERY_OPTION = CHOICES | OTHER_CHOICES | {"spaces": ["any", "top-rank", "none"]}


def count_positions(start, most):
    seen, boards = set(), [start]
    while boards and len(seen) <= most:
        board = boards.pop()
        closed = board.rules.late_spaces and not board.has_dealt
        key = str((board.columns, board.hidden, board.waste, board.stock))
        if (key, board.redeals_left, closed) not in seen:
            assert not board.is_won
            seen.add((key, board.redeals_left, closed))
            boards.extend(play_moves(board, [move]) for move in board.legal_moves())
    return len(seen)


def test_a_plain_loss_has_seen_exactly_the_positions_that_the_referee_allows():
    compared = []
    for rules, chance in mixes(1, 90, EVERY_OPTION):
        solver = KlondikeSolver(rules, max_nodes=100, pruning=False)
        for make in (ending, opening, ending, ending):
            start = stray(make(rules, chance), chance, chance.choice([0, 4]))
            solution = solver.solve(start)
            if solution.verdict == "lost" and solution.nodes > 15:
                assert count_positions(start, solution.nodes) == solution.nodes, rules
                compared.append(rules)
                break
    for option in EVERY_OPTION:
        assert len({getattr(rules, option) for rules in compared}) > 1, option
    assert len(compared) > 35


def test_any_mix_of_options_is_played_and_the_referee_accepts_its_wins():
    verdicts = Counter()
    for rules, chance in mixes(2, 100, EVERY_OPTION, columns=(3, 10), depths=(1, 3)):
        solver = KlondikeSolver(rules, max_nodes=3000)
        verdicts.update(solver.solve(make(rules, chance)).verdict for make in (opening, ending))
    assert min(verdicts["won"], verdicts["lost"]) >= 20, verdicts
