"""Tells whether a commit changed the search.

If it did, raise SOLVER_VERSION, since stored jobs and manifests rely on it, and note both here.
"""

import pytest
from mixes import OUR_VARIANTS

from winnable.engines.agnes import SOLVER_VERSION, doubts
from winnable.engines.agnes.front import AgnesSolver
from winnable.game.variants import VARIANTS, resolve_rules


def test_the_node_count_is_that_of_this_solver_version():
    nodes = sum(
        AgnesSolver(rules, 20_000).solve_range(1, 60).nodes for rules in OUR_VARIANTS.values()
    )
    assert (SOLVER_VERSION, nodes) == ("7", 799_110)


@pytest.mark.parametrize(
    ("options", "versions"),
    [
        ({}, "23456"),
        ({"stock": "waste", "take_back": True}, "23456"),
        ({"spaces": "none"}, ""),
        ({"space_takes": "run"}, ""),
        ({"runs": "packed"}, ""),
    ],
)
def test_losses_are_in_doubt_only_where_twin_runs_was_applied_wrongly(options, versions):
    rules = resolve_rules("agnes", {"spaces": "top-rank", "space_takes": "card"} | options)
    assert "".join(version for version in "1234567" if doubts(version, rules)) == versions


def test_no_named_variant_is_in_doubt():
    assert not any(doubts("6", variant.rules) for variant in VARIANTS.values())
