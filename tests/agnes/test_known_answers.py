import pytest
from mixes import contradictions, letters

import known
from winnable.engines.agnes.front import AgnesSolver
from winnable.game.cards import parse_deck
from winnable.game.referee import replay
from winnable.game.variants import resolve_rules

SETS = known.load("verdicts")
GAMES = known.load("published-games")

every_set = pytest.mark.parametrize(
    "answers", SETS, ids=[f"{s['variant']}{s['rules'] or ''}-{s['source']}" for s in SETS]
)


def check(answers, count=None, **budget):
    expected = "".join(answers["verdicts"])[:count]
    solver = AgnesSolver(resolve_rules(answers["variant"], answers["rules"]), **budget)
    found = letters(solver.solve_range(answers["first_deal"], len(expected), verify=True))
    assert [answers["first_deal"] + n for n in contradictions(expected, found)] == []
    return found


@every_set
def test_the_first_known_verdicts_hold(answers):
    assert check(answers, 150, max_nodes=100_000).count("?") < 15


@pytest.mark.long
@every_set
def test_all_known_verdicts_hold(answers):
    found = check(answers)
    assert found.count("?") <= len(found) / 100


@pytest.mark.parametrize(
    ("variant", "deal"), [("agnes", 56), ("agnes", 514), ("agnes", 702), ("agnes-top-fill", 70)]
)
def test_deals_that_need_a_suit_run_split_after_the_last_deal_are_won(variant, deal):
    assert AgnesSolver(resolve_rules(variant)).solve_range(deal, 1, verify=True).won == 1


def test_the_first_thousand_agnes_deals():
    result = AgnesSolver(resolve_rules("agnes")).solve_range(1, 1000)
    assert (result.won, result.lost, result.unknown) == (664, 336, 0)


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_the_published_deals_are_won(game):
    rules, deck = resolve_rules(game["variant"]), parse_deck(game["cards"].split())
    assert replay(rules, deck, AgnesSolver(rules).solve(deck).moves).is_won
