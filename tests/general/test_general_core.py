"""The core is what every loss is held to, so it is held to the referee."""

from collections import Counter

import pytest
from games import OPTIONS, endings, positions_from

from winnable.engines.general.core.game import Lemma
from winnable.engines.general.front import GeneralSolver
from winnable.engines.general.plan import Reduction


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


FEW_PLACES = {"stock": "waste", "cells": 0, "pack_up": False, "top_on_base": False}
IDLING = {"split_runs": True, "runs": "single", "cells": 0}
WHERE_IT_APPLIES = {
    "idle reserves": (Reduction.IDLE_CARDS, IDLING | {"reserve": (1, 1, 1), "take_back": False}),
    "idle foundations": (Reduction.IDLE_CARDS, IDLING | FEW_PLACES | {"take_back": True}),
    "stock at hand": (Reduction.STOCK_AT_HAND | Reduction.IDLE_CARDS, IDLING | {"stock": "waste"}),
    "counts, no spaces": (Reduction.COUNTED_PARENTS, FEW_PLACES | {"spaces": "none"}),
    "counts, top rank": (Reduction.COUNTED_PARENTS, FEW_PLACES | {"spaces": "top-rank"}),
    "all": (Reduction.ALL, {}),
}


@pytest.mark.parametrize("case", WHERE_IT_APPLIES)
def test_a_reduction_changes_the_search_and_no_verdict(case):
    reductions, options = WHERE_IT_APPLIES[case]
    verdicts, changed = Counter(), 0
    for board in endings(7, 300, 14, 26, **options):
        plain = solve(board, Lemma.LATE_DEALS)
        for lemmas in (Lemma.ALL, Lemma.LATE_DEALS):
            reduced = solve(board, lemmas, reductions=reductions)
            assert {plain.verdict, reduced.verdict} != {"won", "lost"}, board.rules
        verdicts[plain.verdict] += 1
        changed += reduced.verdict == "lost" and reduced.nodes != plain.nodes
    assert min(verdicts["won"], verdicts["lost"]) > 40
    assert changed > 5
