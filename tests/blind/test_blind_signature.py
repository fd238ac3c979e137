"""Tells whether a commit changed a blind player's moves, and whether this machine makes the same.

If a commit did, raise BLIND_VERSION, since stored jobs rely on it, and add its signature.
"""

from blind_games import TRIAL_NODES, player

from winnable.engines.blind import BLIND_VERSION
from winnable.game.variants import VARIANTS

SIGNATURES = {"blind-1": {"casual": 117_920, "expert": 617_381}}


def test_the_node_counts_are_those_of_this_version():
    casual = sum(player(name, "casual", tries=3).solve_range(1, 50).nodes for name in VARIANTS)
    expert = sum(
        player(name, "expert", max_nodes=TRIAL_NODES, peek=peek).solve_range(1 + peek, 1).nodes
        for name in VARIANTS
        for peek in (False, True)
    )
    assert {"casual": casual, "expert": expert} == SIGNATURES[BLIND_VERSION]
