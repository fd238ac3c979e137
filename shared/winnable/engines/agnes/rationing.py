"""Where to look for a dead end, and how hard. Any answer is sound; this only saves time."""

import numpy as np

from winnable.engines.agnes.cards import CARDS, FLOORS, TOP_LEVEL, only
from winnable.engines.agnes.estimate import place_of
from winnable.engines.agnes.lookahead.dead_ends import LOOKAHEAD
from winnable.engines.agnes.lookahead.lodgers import is_dead_end
from winnable.engines.agnes.position import card_of
from winnable.engines.kernel.compiler import Record, inlined
from winnable.engines.kernel.splicing import spliced

NO_LOOK, QUICK_LOOK, STRICT_LOOK = range(3)

_QUICK_PATIENCE, _STRICT_PATIENCE = 100, 5000

# The strict look costs most in the first stages, so only a long search takes it there.
_FIRST_STAGES, _LONG_SEARCH = 2, 5000

_HOPE_BITS = 12
_HOPE = np.dtype([("search", "i8"), ("kind", "i8")])

RATIONS = np.dtype(
    [
        ("lookahead", LOOKAHEAD),
        ("endings", "i8"),
        ("ending_positions", "i8"),
        ("searches", "i8"),
        ("hopes", _HOPE, 1 << _HOPE_BITS),  # where the quick look has found no dead end
    ],
    align=True,
)


@inlined
def renew(rations: Record) -> None:
    rations.lookahead.strict_branches = rations.endings = rations.ending_positions = 0
    rations.searches += 1


@inlined
def look_after(game: Record, position: Record, move: int, child: Record) -> int:
    """Moving a packed card seldom makes a dead end, nor does a move that leaves a space for all."""
    if child.stage != position.stage:
        return STRICT_LOOK
    was_packed = (position.on_first | position.on_second) & only(card_of(move))
    has_space = child.bare & FLOORS and game.space_fillers == CARDS
    return NO_LOOK if (was_packed and child.home == position.home) or has_space else QUICK_LOOK


@inlined
def _fails_quick_look(game: Record, position: Record, rations: Record) -> bool:
    """It is spared if it was in vain for a position with the same cards still out of place."""
    in_place = position.on_first | position.on_second | position.on_floor | position.home
    kind = in_place + (position.stage << TOP_LEVEL + 1)
    hope = rations.hopes[place_of(kind, _HOPE_BITS)]
    if hope.kind == kind and hope.search == rations.searches:
        return False
    if is_dead_end(game, position, rations.lookahead, False, _QUICK_PATIENCE):
        return True
    hope.kind, hope.search = kind, rations.searches
    return False


@spliced
def is_hopeless(
    game: Record, position: Record, look: int, rations: Record, node_count: int
) -> bool:
    is_ending = position.stage == game.last_stage
    rations.ending_positions += is_ending
    rations.endings += is_ending and look == STRICT_LOOK
    if not game.dead_ends or look == NO_LOOK:
        return False
    if _fails_quick_look(game, position, rations):
        return True
    # Once the tableau is settled, a schedule sees all that the strict look does.
    if game.schedules and not (game.take_back or game.awaiting[position.stage]):
        return False
    # The strict look costs much, so it is kept for where much of the game is still to come.
    is_worthwhile = not is_ending or rations.ending_positions > game.long_ending * rations.endings
    is_affordable = rations.lookahead.strict_branches < game.strict_share * node_count // 100
    is_affordable &= position.stage >= _FIRST_STAGES or node_count > _LONG_SEARCH
    if look == STRICT_LOOK and is_worthwhile and is_affordable:
        return is_dead_end(game, position, rations.lookahead, True, _STRICT_PATIENCE)
    return False


@inlined
def is_worth_a_schedule(game: Record, node: int, look: int) -> bool:
    """The start is. So is each position after a deal to the columns, which no schedule foresees."""
    after_deal = look == STRICT_LOOK and game.deals_to_columns and not game.take_back
    return bool(game.schedules and (node == 0 or after_deal))
