"""Tells whether a commit changed the search.

If it did, raise SOLVER_VERSION, since stored jobs and manifests rely on it, and add its signature.
"""

from mixes import OUR_VARIANTS

from winnable.engines.agnes import SOLVER_VERSION
from winnable.engines.agnes.front import AgnesSolver

SIGNATURES = {
    "1": 2_010_781,
    "2": 1_652_414,
    "3": 1_477_570,
    "4": 1_260_236,
    "5": 1_181_697,
    "6": 1_165_239,
}


def test_the_node_count_is_that_of_this_solver_version():
    nodes = sum(
        AgnesSolver(rules, 20_000, pruning).solve_range(1, deals).nodes
        for rules in OUR_VARIANTS.values()
        for pruning, deals in ((True, 60), (False, 3))
    )
    assert nodes == SIGNATURES[SOLVER_VERSION]
