from collections import Counter

import pytest
from mixes import (
    LODGING,
    PACKED_RUNS,
    SINGLE_CARDS,
    SUIT_RUNS,
    close_decks,
    contradictions,
    letters,
    mixes,
)

from support.unpruned import unpruned
from winnable.engines.agnes.front import AgnesSolver
from winnable.engines.agnes.game import Pruning
from winnable.game.numbering import numbered_deck
from winnable.game.variants import resolve_rules

SCHEDULED = PACKED_RUNS | {"spaces": "top-rank"}

# Each rule with the options that it needs. The other options are drawn at random.
CASES = [
    (Pruning.SAFE_HOME, {}),
    (Pruning.LIKE_COLUMNS, {"spaces": "any"}),
    (Pruning.LATE_DEALS, {"stock": "waste"}),
    (Pruning.LATE_DEALS, {"stock": "reserve"}),
    (Pruning.LIKE_PARENTS, PACKED_RUNS),
    (Pruning.LIKE_PARENTS | Pruning.IDLE_MOVES, PACKED_RUNS | {"take_back": False}),
    (Pruning.WHOLE_RUNS, SUIT_RUNS),
    (Pruning.WHOLE_RUNS | Pruning.TWIN_RUNS, SUIT_RUNS),
    (Pruning.WHOLE_RUNS | Pruning.TWIN_RUNS, SUIT_RUNS | {"stock": "columns", "spaces": "any"}),
    (Pruning.WHOLE_RUNS | Pruning.IDLE_MOVES, SUIT_RUNS | {"take_back": False}),
    (Pruning.LONE_SUIT, {"pack": "color", "top_on_base": False, "take_back": False}),
    (Pruning.DEAD_ENDS, {}),
    (Pruning.DEAD_ENDS, SINGLE_CARDS),
    (Pruning.DEAD_ENDS | Pruning.LODGERS, LODGING),
    (Pruning.DEAD_ENDS | Pruning.LAST_DEAL, {"stock": "columns", "spaces": "any"}),
    (Pruning.SCHEDULES, SCHEDULED),
    (Pruning.SCHEDULES, PACKED_RUNS | {"spaces": "none"}),
    (Pruning.ALL, {}),
    (Pruning.ALL, SUIT_RUNS),
    (Pruning.ALL, PACKED_RUNS),
    (Pruning.ALL, {"top_on_base": True}),
    (Pruning.ALL, {"take_back": True}),
]
every_case = pytest.mark.parametrize(
    ("pruning", "options"), CASES, ids=[f"{rule.name}-{n}" for n, (rule, _) in enumerate(CASES)]
)


def compare(pruning, options, seed, count, budget):
    """Wins are what a rule could lose, and the losses show that it is at work."""
    agreed = Counter()
    for rules, first in mixes(seed, count, columns=(3, 5), depths=(6, 9), **options):
        shuffled = [numbered_deck(number, rules) for number in range(first, first + 4)]
        decks = close_decks(rules, first, 8) + b"".join(map(bytes, shuffled))
        plain = unpruned(rules, budget).solve_decks(decks)
        pruned = AgnesSolver(rules, budget, pruning).solve_decks(decks, verify=True)
        assert contradictions(letters(plain), letters(pruned)) == [], (rules, first)
        agreed.update(a for a, b in zip(letters(plain), letters(pruned), strict=True) if a == b)
    assert min(agreed["W"], agreed["L"]) >= 20, "too few deals were settled to show anything"


@every_case
def test_pruning_keeps_the_verdicts(pruning, options):
    compare(pruning, options, seed=2, count=40, budget=5000)


@pytest.mark.long
@every_case
def test_pruning_keeps_the_verdicts_of_many_more_deals(pruning, options):
    compare(pruning, options, seed=3, count=500, budget=20_000)


def test_every_rule_has_a_case():
    covered = Pruning.NONE
    for rule, _ in CASES:
        covered |= rule if rule != Pruning.ALL else 0
    assert covered == Pruning.ALL


def compare_without(rule, seed, count, deals, budget):
    agreed, changed = Counter(), 0
    needs = [options for pruning, options in CASES if rule in pruning != Pruning.ALL]
    # Shallow layouts are mostly won, and deep ones lost.
    layouts = [((8, 10), (1, 2)), ((5, 7), (3, 5))]
    for rules, first in (m for each in layouts for m in mixes(seed, count // 2, *each, **needs[0])):
        without = AgnesSolver(rules, budget, Pruning.ALL ^ rule).solve_range(first, deals)
        pruned = AgnesSolver(rules, budget).solve_range(first, deals)
        assert contradictions(letters(without), letters(pruned)) == [], (rules, first)
        agreed.update(a for a, b in zip(letters(without), letters(pruned), strict=True) if a == b)
        changed += without.nodes != pruned.nodes
    assert agreed["W"] + agreed["L"] > count * deals / 3, "too few deals were settled"
    assert min(agreed["W"], agreed["L"]) >= count / 2, "too few deals were won, or lost"
    assert changed, "the rule was never at work"


@pytest.mark.parametrize("rule", list(Pruning), ids=lambda rule: rule.name)
def test_switching_one_rule_off_keeps_the_verdicts(rule):
    """The other rules let this reach deals that are too hard to search unpruned."""
    compare_without(rule, seed=4, count=20, deals=10, budget=5000)


@pytest.mark.long
@pytest.mark.parametrize("rule", list(Pruning), ids=lambda rule: rule.name)
def test_switching_one_rule_off_keeps_the_verdicts_of_many_more_deals(rule):
    compare_without(rule, seed=9, count=60, deals=15, budget=10_000)


@pytest.mark.parametrize(
    ("options", "holds"),
    [
        ({"stock": "waste"}, True),
        ({}, True),
        ({"stock": "waste", "space_takes": "card"}, False),
        ({"spaces": "top-rank", "space_takes": "card"}, False),
        ({"stock": "waste", "top_on_base": True}, False),
    ],
)
def test_twin_runs_changes_the_search_only_where_it_holds(options, holds):
    rules = resolve_rules("agnes", options)
    without = AgnesSolver(rules, 20_000, Pruning.ALL ^ Pruning.TWIN_RUNS).solve_range(1, 100)
    pruned = AgnesSolver(rules, 20_000).solve_range(1, 100)
    assert pruned.nodes < without.nodes if holds else pruned == without
