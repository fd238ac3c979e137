"""Where to look for a dead end, and how hard. Any answer is sound; this only saves time."""

import numpy as np

from winnable.engines.agnes.cards import CARDS, FLOORS, TOP_LEVEL, only
from winnable.engines.agnes.lookahead.dead_ends import LOOKAHEAD, Look
from winnable.engines.agnes.lookahead.lodgers import is_dead_end
from winnable.engines.agnes.position import card_of
from winnable.engines.kernel.compiler import Record, inlined
from winnable.engines.kernel.splicing import spliced
from winnable.engines.kernel.table import place_of

# The quick look is lenient. The brief one is strict only with the cards that are packed to begin
# with, so it never has to hold one back.
NO_LOOK, QUICK_LOOK, BRIEF_LOOK, STRICT_LOOK = range(4)

_SHORT_PATIENCE = 100

# The strict look costs most in the first stages, so only a long search takes it there.
_FIRST_STAGES, _LONG_SEARCH = 2, 5000

_HOPE_BITS = 12
_HOPE = np.dtype([("search", "i8"), ("kind", "i8")])

RATIONS = np.dtype(
    [
        ("lookahead", LOOKAHEAD),
        ("strict_branches", "i8"),
        ("endings", "i8"),
        ("ending_positions", "i8"),
        ("searches", "i8"),
        ("hopes", _HOPE, 1 << _HOPE_BITS),  # where a short look has found no dead end
    ],
    align=True,
)


@inlined
def renew(rations: Record) -> None:
    rations.strict_branches = rations.endings = rations.ending_positions = 0
    rations.searches += 1


@inlined
def look_after(game: Record, position: Record, move: int, child: Record) -> int:
    """The quick look sees little while there is a space for all, or after a packed card's move."""
    if child.stage != position.stage:
        return STRICT_LOOK
    if child.bare & FLOORS and game.space_fillers == CARDS:
        return NO_LOOK if child.splits else BRIEF_LOOK
    was_packed = (position.on_first | position.on_second) & only(card_of(move))
    return NO_LOOK if was_packed and child.home == position.home else QUICK_LOOK


@spliced
def _fails_short_look(game: Record, position: Record, rations: Record, is_brief: bool) -> bool:
    """It is spared if it was in vain for a position with the same cards still out of place."""
    packed = position.on_first | position.on_second
    in_place = packed | position.on_floor | position.home
    kind = in_place + ((2 * position.stage + is_brief) << TOP_LEVEL + 1)
    hope = rations.hopes[place_of(kind, _HOPE_BITS)]
    if hope.kind == kind and hope.search == rations.searches:
        return False
    if is_dead_end(game, position, rations.lookahead, Look(is_brief, ~packed, _SHORT_PATIENCE)):
        return True
    hope.kind, hope.search = kind, rations.searches
    return False


@spliced
def is_hopeless(
    game: Record, position: Record, look: int, rations: Record, node_count: int
) -> bool:
    """`rations.lookahead.work` then says how many branches the answer took."""
    is_ending, lookahead = position.stage == game.last_stage, rations.lookahead
    rations.ending_positions += is_ending
    rations.endings += is_ending and look == STRICT_LOOK
    lookahead.work = 0
    if not game.dead_ends or look == NO_LOOK:
        return False
    if _fails_short_look(game, position, rations, look == BRIEF_LOOK):
        return True
    # Once the tableau is settled, a schedule sees all that the strict look does.
    if game.schedules and not (game.take_back or game.awaiting[position.stage]):
        return False
    # The strict look costs much, so it is kept for where much of the game is still to come.
    is_worthwhile = not is_ending or rations.ending_positions > game.long_ending * rations.endings
    is_affordable = rations.strict_branches < game.strict_share * node_count // 100
    is_affordable &= position.stage >= _FIRST_STAGES or node_count > _LONG_SEARCH
    if look == STRICT_LOOK and is_worthwhile and is_affordable:
        earlier_work, strict_look = lookahead.work, Look(True, 0, game.patience[position.stage])
        is_dead = is_dead_end(game, position, lookahead, strict_look)
        rations.strict_branches += lookahead.work - earlier_work
        return is_dead
    return False


@inlined
def is_worth_a_schedule(game: Record, node: int, look: int) -> bool:
    """The start is. So is each position after a deal to the columns, which no schedule foresees."""
    after_deal = look == STRICT_LOOK and game.deals_to_columns and not game.take_back
    return bool(game.schedules and (node == 0 or after_deal))
