"""Where to look for a dead end, and how hard. Any answer is sound; this only saves time."""

import numpy as np

from winnable.engines.agnes.cards import CARDS, FLOORS, only
from winnable.engines.agnes.dead_ends import LOOKAHEAD, is_dead_end
from winnable.engines.agnes.position import card_of
from winnable.engines.kernel.compiler import Record, inlined

NO_LOOK, QUICK_LOOK, STRICT_LOOK = range(3)

_QUICK_PATIENCE, _STRICT_PATIENCE = 100, 5000

# The positions of the last stage for each way into it, above which a strict look pays there.
_LONG_ENDING = 15

RATIONS = np.dtype(
    [("lookahead", LOOKAHEAD), ("endings", "i8"), ("ending_positions", "i8")], align=True
)


@inlined
def renew(rations: Record) -> None:
    rations.lookahead.strict_branches = rations.endings = rations.ending_positions = 0


@inlined
def look_after(game: Record, position: Record, move: int, child: Record) -> int:
    """Moving a packed card seldom makes a dead end, nor does a move that leaves a space for all."""
    if child.stage != position.stage:
        return STRICT_LOOK
    was_packed = (position.on_first | position.on_second) & only(card_of(move))
    has_space = child.bare & FLOORS and game.space_fillers == CARDS
    return NO_LOOK if (was_packed and child.home == position.home) or has_space else QUICK_LOOK


@inlined
def is_hopeless(
    game: Record, position: Record, look: int, rations: Record, node_count: int
) -> bool:
    is_ending = position.stage == game.last_stage
    rations.ending_positions += is_ending
    rations.endings += is_ending and look == STRICT_LOOK
    if not game.dead_ends or look == NO_LOOK:
        return False
    if is_dead_end(game, position, rations.lookahead, False, _QUICK_PATIENCE):
        return True
    # The strict look costs much, so it is kept for where much of the game is still to come.
    is_worthwhile = not is_ending or rations.ending_positions > _LONG_ENDING * rations.endings
    is_affordable = rations.lookahead.strict_branches < game.strict_share * node_count // 100
    if look == STRICT_LOOK and is_worthwhile and is_affordable:
        return is_dead_end(game, position, rations.lookahead, True, _STRICT_PATIENCE)
    return False
