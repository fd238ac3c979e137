"""Each pruning rule, held to a search without it."""

from collections import Counter

import pytest
from klondikes import contradictions, ending, letters, mixes, opening, stray

from support.unpruned import unpruned
from winnable.engines.klondike.front import KlondikeSolver
from winnable.engines.klondike.game import KlondikePruning
from winnable.game.numbering import numbered_deck
from winnable.game.referee import Board
from winnable.game.variants import resolve_rules

NONE = KlondikePruning.NONE
CHECKING = KlondikePruning.DEAD_ENDS
KINGS = {"spaces": "top-rank"}

# Each rule, the rules that it builds on, and the options that it needs. The rest are random.
CASES = [
    (NONE, NONE, {}),
    (NONE, NONE, {"spaces": "any"}),
    (KlondikePruning.LATE_DEALS, NONE, {}),
    (KlondikePruning.EARLY_PLACE, KlondikePruning.LATE_DEALS, {}),
    (KlondikePruning.HIGH_FOUNDATIONS, NONE, KINGS | {"take_back": True}),
    (KlondikePruning.SAFE_HOME, NONE, {}),
    (KlondikePruning.SAFE_STOCK, NONE, {"draw": 1, "passes": "unlimited"}),
    (KlondikePruning.DEAD_ENDS, NONE, KINGS),
    (KlondikePruning.STOCK_ORDER, CHECKING, KINGS),
    (KlondikePruning.HELD_CARDS, CHECKING, KINGS),
    (KlondikePruning.SENT_CARDS, CHECKING, KINGS),
    (KlondikePruning.BACKJUMPING, CHECKING, KINGS),
    (KlondikePruning.ALL, NONE, {}),
    (KlondikePruning.ALL, NONE, {"passes": 1}),
    (KlondikePruning.ALL, NONE, {"passes": 3}),
]
every_case = pytest.mark.parametrize(
    ("rule", "others", "options"), CASES, ids=[f"{c[0].name}-{n}" for n, c in enumerate(CASES)]
)
every_klondike = pytest.mark.parametrize(
    "variant", ["klondike", "klondike-draw-1", "klondike-vegas", "klondike-vegas-draw-1"]
)


def compare(pruning, options, seed, count, budget):
    """Wins are what a rule could lose, and the losses show that it is at work."""
    agreed = Counter()
    for rules, chance in mixes(seed, count, **options):
        plain = unpruned(rules, budget)
        pruned = KlondikeSolver(rules, budget, pruning)
        starts = [opening(rules, chance), stray(ending(rules, chance), chance, 3)]
        for start in starts + [ending(rules, chance) for _ in range(3)]:
            verdicts = {solver.solve(start).verdict for solver in (plain, pruned)}
            assert verdicts != {"won", "lost"}, (rules, vars(start))
            if len(verdicts) == 1:
                agreed[verdicts.pop(), rules.passes == "unlimited"] += 1
    for verdict in ("won", "lost"):
        assert agreed[verdict, True] + agreed[verdict, False] >= count / 2, agreed
        assert "passes" in options or agreed[verdict, False] >= count / 4, agreed


@every_case
def test_pruning_keeps_the_verdicts(rule, others, options):
    compare(rule | others, options, seed=2, count=30, budget=2000)


@pytest.mark.long
@every_case
def test_pruning_keeps_the_verdicts_of_many_more_positions(rule, others, options):
    compare(rule | others, options, seed=3, count=500, budget=10_000)


def compare_whole_deals(variant, rule, count, budget):
    rules = resolve_rules(variant)
    with_it = letters(KlondikeSolver(rules, budget).solve_range(1, count))
    without = letters(
        KlondikeSolver(rules, budget, KlondikePruning.ALL & ~rule).solve_range(1, count)
    )
    assert contradictions(with_it, without) == []
    assert without.count("W") >= count / 10


@pytest.mark.long
@every_klondike
@pytest.mark.parametrize("rule", KlondikePruning, ids=lambda rule: rule.name)
def test_switching_one_rule_off_changes_no_verdict_of_a_whole_deal(variant, rule):
    compare_whole_deals(variant, rule, count=150, budget=10_000)


def follow_wins_found_without_the_checker_ahead(variant, deals):
    """Such lines stray close to dead ends. With one node, a search only checks the start."""
    rules, positions = resolve_rules(variant), 0
    unchecked = KlondikeSolver(rules, 10_000, KlondikePruning.ALL & ~KlondikePruning.DEAD_ENDS)
    checking = KlondikeSolver(rules, max_nodes=1)
    for deal in range(1, deals + 1):
        board = Board(rules, numbered_deck(deal, rules))
        for move in unchecked.solve(board).moves:
            if move.card is not None:
                assert checking.solve(board).verdict != "lost", (deal, vars(board))
                positions += 1
            board.play(move)
    assert positions >= 5 * deals


@every_klondike
def test_no_position_of_a_winning_line_is_a_dead_end(variant):
    follow_wins_found_without_the_checker_ahead(variant, deals=12)


@pytest.mark.long
@every_klondike
def test_no_position_of_many_more_winning_lines_is_a_dead_end(variant):
    follow_wins_found_without_the_checker_ahead(variant, deals=500)
