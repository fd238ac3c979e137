import pytest
from klondikes import contradictions, letters

import known
from winnable.engines.klondike.front import KlondikeSolver
from winnable.game.variants import resolve_rules

SETS = known.load("klondike-verdicts")

every_set = pytest.mark.parametrize(
    "answers", SETS, ids=[f"{s['variant']}{s['rules'] or ''}-{s['numbering']}" for s in SETS]
)


def check(answers, count, replayed):
    expected = "".join(answers["verdicts"])[:count]
    solver = KlondikeSolver(resolve_rules(answers["variant"], answers["rules"]))
    first, numbering = answers["first_deal"], answers["numbering"]
    found = letters(solver.solve_range(first, len(expected), numbering))
    assert [first + n for n in contradictions(expected, found)] == []
    assert "?" not in found
    again = solver.solve_range(first, len(expected[:replayed]), numbering, verify=True)
    assert letters(again) == found[:replayed]


@every_set
def test_the_first_known_verdicts_hold(answers):
    check(answers, count=400, replayed=40)


@pytest.mark.long
@every_set
def test_all_known_verdicts_hold_and_every_win_replays(answers):
    check(answers, count=None, replayed=None)
