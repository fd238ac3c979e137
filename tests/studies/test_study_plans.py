"""From a request to the rows of a study, and what those are called."""

import pytest

from winnable.errors import InputError
from winnable.game.variants import resolve_rules
from winnable.library.studies import study_request
from winnable.limits import DEFAULT_EXPERT_NODES, DEFAULT_MAX_NODES
from winnable.stats import wilson
from winnable.studies.labels import labels_of
from winnable.studies.plans import plan_study


def planned(rule_sets, deals=10, **options):
    return [row.terms for row in plan_study(study_request(rule_sets, deals, **options)).rows]


ROWS = [
    ("agnes", {"sweep": "spaces"}, "agnes:spaces=any agnes:spaces=top-rank agnes:spaces=none"),
    (
        "agnes-sorel",
        {"sweep": "spaces"},
        "agnes-sorel:spaces=none agnes-sorel:spaces=any agnes-sorel:spaces=top-rank",
    ),
    (
        "agnes",
        {"sweep": {"spaces": ["none", "any"], "split_runs": []}},
        "agnes:split_runs=true:spaces=none agnes:split_runs=false:spaces=none"
        " agnes:split_runs=true:spaces=any agnes:split_runs=false:spaces=any",
    ),
    ("agnes", {"sweep": {"columns": [[1, 2], [2, 1]]}}, "agnes:columns=1,2 agnes:columns=2,1"),
    (
        ["agnes", "whitehead:runs=packed"],
        {"sweep": "runs=suit,packed"},
        "agnes:runs=suit agnes:runs=packed whitehead:runs=packed",
    ),
    (
        ["agnes", "agnes-mixed-runs"],
        {"sweep": "runs=suit,packed"},
        "agnes:runs=suit agnes:runs=packed",
    ),
    ("klondike", {"sweep": "draw=3, 1"}, "klondike:draw=3 klondike:draw=1"),
    ("canfield", {"sweep": "reserve=13/12"}, "canfield:reserve=13 canfield:reserve=12"),
    (
        "agnes",
        {"sweep": {"face_down": [False, [0, 1, 1, 1, 1, 1, 1]]}},
        "agnes:face_down=false agnes:face_down=0,1,1,1,1,1,1",
    ),
    ("agnes", {"sweep": "max_nodes=10,1e3"}, "agnes:max_nodes=10 agnes:max_nodes=1000"),
    (["agnes", "agnes:pruning=false"], {}, "agnes agnes:pruning=false"),
    (
        "agnes",
        {"sweep": "player", "tries": 5, "peek": True},
        "agnes:player=thoughtful agnes:player=casual:peek=true:tries=5"
        " agnes:player=expert:peek=true",
    ),
    (
        ["agnes:spaces=any", {"variant": "whitehead", "max_nodes": 7}],
        {"rules": {"spaces": "none"}, "max_nodes": 9},
        "agnes:max_nodes=9 whitehead:spaces=none:max_nodes=7",
    ),
]


@pytest.mark.parametrize(("rule_sets", "options", "labels"), ROWS)
def test_each_row_says_what_sets_it_apart_in_words_that_read_back(rule_sets, options, labels):
    plan = plan_study(study_request(rule_sets, 10, **options))
    rows = [row.terms for row in plan.rows]
    assert labels_of(rows, plan.swept) == labels.split()
    assert [row.question for row in planned(labels.split())] == [row.question for row in rows]


def test_each_player_keeps_its_own_default_budget():
    rows = planned(["agnes", "agnes:player=thoughtful"], player="expert")
    assert [row.max_nodes for row in rows] == [DEFAULT_EXPERT_NODES, DEFAULT_MAX_NODES]


def test_a_whole_set_of_rules_means_the_same_under_any_variant():
    rules = resolve_rules("klondike-vegas-draw-1")
    assert planned(["agnes", {"variant": "klondike", "rules": rules}])[1].rules == rules


def test_a_precision_gives_every_row_the_same_deals_and_enough_for_any_rate():
    plan = plan_study(study_request(["agnes", "whitehead"], None, precision=0.03))
    (deals,) = {row.request.deals for row in plan.rows}
    low, high = wilson(deals / 2, deals)
    assert 0.0299 < (high - low) / 2 <= 0.03


@pytest.mark.parametrize(
    ("rule_sets", "options", "words", "field"),
    [
        ("agnes", {}, "two rule sets or more", "rule_sets"),
        ([], {}, "Give rule_sets", "rule_sets"),
        (["agnes", "agnes:spaces=any"], {}, "Rule set 2 is the same as rule set 1", "rule_sets"),
        (["agnes", "agnes:spaces=few"], {}, "Rule set 2: spaces cannot be 'few'", "rule_sets"),
        (["agnes", "agnes:player=me"], {}, "Rule set 2: player: it should be", "rule_sets"),
        (["agnes", "agnes:max_nodes=nan"], {}, "Rule set 2: max_nodes", "rule_sets"),
        (["agnes", "agnes:peek=true"], {}, "Rule set 2: peek is for a blind", "rule_sets"),
        (["agnes", {"variant": "agnes", "deals": 5}], {}, "Rule set 2: deals", "rule_sets"),
        (["agnes", "whitehead:label=" + "x" * 201], {}, "Rule set 2: label", "rule_sets"),
        ("agnes", {"sweep": ["draw", "spaces"]}, "draw=2 needs stock=waste", "rule_sets"),
        ("agnes", {"sweep": ["spaces", "runs=suit,few"]}, "runs cannot be 'few'", "rule_sets"),
        (["agnes", 7], {}, "Rule set 2: give a text", "rule_sets"),
        (["agnes", "whitehead"], {"tries": 3}, "no rule set has one", "tries"),
        (["agnes", "whitehead"], {"sweep": "peek"}, "no rule set has one", "peek"),
        (["agnes", "whitehead"], {"first_deal": 0}, "deal numbers go from 1", "first_deal"),
        ("agnes", {"sweep": "space"}, "Cannot sweep 'space'", "sweep"),
        ("agnes", {"sweep": "max_nodes"}, "Say which values", "sweep"),
        ("agnes", {"sweep": ["runs", "runs=suit"]}, "sweeps runs twice", "sweep"),
        ("klondike", {"sweep": ["draw", "passes", "spaces"]}, "200 rows", "sweep"),
    ],
)
def test_a_study_that_cannot_be_run_is_refused_whole(rule_sets, options, words, field):
    with pytest.raises(InputError, match=words) as refusal:
        planned(rule_sets, **options)
    assert refusal.value.field == field
