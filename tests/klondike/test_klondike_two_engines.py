"""With one card a deal and one pass, both engines play, and they share no search or pruning."""

import pytest
from klondikes import contradictions, letters

from winnable.engines.agnes.front import AgnesSolver
from winnable.engines.klondike.front import KlondikeSolver
from winnable.game.variants import resolve_rules


def compare(options, count, budget):
    rules = resolve_rules("klondike-vegas-draw-1", options)
    first = letters(AgnesSolver(rules, budget).solve_range(1, count))
    second = letters(KlondikeSolver(rules, budget).solve_range(1, count))
    assert contradictions(first, second) == []
    agreed = [one for one, other in zip(first, second, strict=True) if one == other]
    assert agreed.count("W") + agreed.count("L") >= count / 2
    assert {"W", "L"} <= set(agreed)


def test_the_engines_agree():
    compare({}, count=60, budget=5000)


@pytest.mark.long
@pytest.mark.parametrize(
    "options",
    [{}, {"take_back": False}, {"face_down": False}, {"base": "dealt"}, {"spaces": "any"}],
    ids=str,
)
def test_the_engines_agree_on_many_more_deals(options):
    compare(options, count=500, budget=30_000)
