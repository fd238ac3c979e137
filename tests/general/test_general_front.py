"""The engine on whole deals, and which questions reach it."""

import pytest

from winnable.engines import general
from winnable.engines.choice import engine_for, solver_for
from winnable.engines.control import Control
from winnable.engines.general.front import GeneralSolver
from winnable.engines.general.plan import NARROW, STAND_INS
from winnable.engines.protocol import Stopped
from winnable.game.numbering import numbered_deck
from winnable.game.variants import VARIANTS, resolve_rules
from winnable.jobs.audits import audit_question
from winnable.jobs.question import Question
from winnable.outcomes import verdict_of


def test_the_node_count_is_that_of_this_version():
    """A commit that changes it has changed the search, and must raise the engine's version."""
    nodes = sum(
        GeneralSolver(variant.rules, 10_000).solve_range(1, 10).nodes
        for variant in VARIANTS.values()
    )
    assert (general.ENGINE.version, nodes) == ("general-3", 1_051_307)


@pytest.mark.parametrize("variant", ["agnes", "whitehead", "agnes-bernauer", "klondike"])
def test_it_agrees_with_the_fast_engine_and_its_wins_replay(variant):
    question = Question(rules=resolve_rules(variant))
    fast = solver_for(question).solve_range(1, 50)
    ours = GeneralSolver(question.rules, 50_000).solve_range(1, 50, verify=True)
    assert ours.unknown <= 5 < ours.won and ours.lost
    for first, second in zip(fast.outcomes, ours.outcomes, strict=True):
        assert second & 3 in (first & 3, 3)


@pytest.mark.parametrize("variant", ["freecell", "streets-and-alleys", "raglan", "flower-garden"])
def test_a_search_by_shapes_changes_no_verdict_and_spares_nodes(variant):
    rules = resolve_rules(variant)
    exact = GeneralSolver(rules, 100_000)
    attempts = exact._own[1]["attempts"]
    attempts["budget"][(attempts["kind"] & NARROW > 0) | (attempts["kind"] == STAND_INS)] = 0
    ours = GeneralSolver(rules, 100_000).solve_range(1, 30, verify=True)
    theirs = exact.solve_range(1, 30)
    assert ours.nodes < theirs.nodes and ours.unknown <= theirs.unknown
    for pair in zip(ours.outcomes, theirs.outcomes, strict=True):
        assert set(map(verdict_of, pair)) != {"won", "lost"}


def test_the_core_confirms_that_the_first_klondike_deal_is_lost():
    rules = resolve_rules("klondike")
    core = solver_for(audit_question(Question(rules=rules)))
    assert core.solve(numbered_deck(1, rules)).verdict == "lost"


@pytest.mark.parametrize(
    ("variant", "approach", "engine"),
    [
        ("agnes", {}, "agnes"),
        ("east-haven", {}, "agnes"),
        ("klondike:draw=13", {}, "klondike"),
        ("agnes", {"engine": "general"}, "general"),
        ("klondike", {"pruning": False}, "general"),
        ("klondike:runs=suit", {}, "general"),
        ("whitehead:draw=3", {}, "general"),
        ("agnes:pack=suit", {}, "general"),
        ("agnes-bernauer:top_on_base=true", {}, "agnes"),
        ("agnes-bernauer:top_on_base=true:split_runs=false", {}, "general"),
        ("agnes:columns=1,1,1,1,1,1,1,1,1,1,1", {}, "general"),
    ],
)
def test_a_fast_engine_gets_only_what_it_lists(variant, approach, engine):
    assert engine_for(Question(rules=resolve_rules(variant), **approach)).name == engine


def test_a_stopped_search_gives_no_verdict():
    rules, control = resolve_rules("freecell"), Control()
    control.stop()
    with pytest.raises(Stopped):
        GeneralSolver(rules, 1000).solve(numbered_deck(1, rules), control)
