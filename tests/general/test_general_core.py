"""The core is what every loss is held to, so it is held to the referee."""

from collections import Counter

from games import OPTIONS, endings, positions_from

from winnable.engines.general.core.game import Lemma
from winnable.engines.general.duties import Reduction
from winnable.engines.general.front import GeneralSolver


def solve(board, lemmas, max_nodes=20_000, core_only=False, reductions=Reduction.NONE):
    return GeneralSolver(board.rules, max_nodes, lemmas, core_only, reductions).solve(board)


def test_a_loss_without_lemmas_has_seen_exactly_the_positions_that_the_referee_allows():
    compared = []
    boards = endings(2, 350, cells=0) + endings(5, 80, pack_up=True, cells=0, spaces="none")
    for board in boards + endings(6, 100, 12, 22, cells=1, spaces="none"):
        solution = solve(board, Lemma.NONE, 70)
        if solution.verdict == "lost" and solution.nodes > 8:
            positions = positions_from(board, solution.nodes)
            assert len(positions or ()) == solution.nodes, board.rules
            assert not any(position.is_won for position in positions)
            assert solve(board, Lemma.NONE, 200, core_only=True).nodes == solution.nodes
            compared.append(board.rules)
    assert len(compared) > 25
    for option in OPTIONS:
        assert len({getattr(rules, option) for rules in compared}) > 1, option


def test_no_lemma_changes_a_verdict_alone_or_with_the_others_and_each_spares_nodes():
    verdicts, spared = Counter(), Counter()
    packed = {"runs": "packed", "split_runs": True, "top_on_base": False, "pack": "alternate"}
    for board in endings(3, 350, 12, 22) + endings(4, 150, 12, 22, **packed):
        plain = solve(board, Lemma.NONE)
        verdicts[plain.verdict] += 1
        for lemmas in (*Lemma, Lemma.ALL) if plain.verdict != "unknown" else ():
            solution = solve(board, lemmas)
            assert solution.verdict in (plain.verdict, "unknown"), (lemmas, board.rules)
            spared[lemmas] += plain.verdict == "lost" and solution.nodes < plain.nodes
    assert min(verdicts["won"], verdicts["lost"]) > 100
    assert min(spared.values()) > 10, spared


def test_the_reductions_change_no_verdict():
    verdicts = Counter()
    for board in endings(7, 100, 14, 26, reserve=(1, 1, 1), cells=0) + endings(8, 100, 14, 26):
        core = solve(board, Lemma.ALL).verdict
        assert {core, solve(board, Lemma.ALL, reductions=Reduction.ALL).verdict} != {"won", "lost"}
        verdicts[core] += 1
    assert min(verdicts["won"], verdicts["lost"]) > 40
