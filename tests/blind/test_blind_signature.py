"""Tells whether a commit changed a blind player's moves, and whether this machine makes the same.

If a commit did, raise BLIND_VERSION, since stored jobs rely on it, and note the new counts.
"""

import pytest
from blind_games import TRIAL_NODES, player

from winnable.engines.blind import BLIND_VERSION
from winnable.game.variants import VARIANTS

FAMILIAR = [name for name in VARIANTS if any(map(name.__contains__, ("agnes", "white", "klon")))]
OTHERS = [name for name in VARIANTS if name not in FAMILIAR]


@pytest.mark.parametrize(
    ("names", "signature"), [(FAMILIAR, (117_920, 617_381)), (OTHERS, (127_420, 417_651))]
)
def test_the_node_counts_are_those_of_this_version(names, signature):
    casual = sum(player(name, "casual", tries=3).solve_range(1, 50).nodes for name in names)
    expert = sum(
        player(name, "expert", max_nodes=TRIAL_NODES, peek=peek).solve_range(1 + peek, 1).nodes
        for name in names
        for peek in (False, True)
    )
    assert (BLIND_VERSION, (casual, expert)) == ("blind-1", signature)
