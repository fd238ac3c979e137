"""Where to check for a dead end, and how hard. Any answer is sound; this only saves time."""

import numpy as np

from winnable.engines.agnes.cards import CARDS, FLOORS, TOP_LEVEL, only
from winnable.engines.agnes.position import card_of
from winnable.engines.agnes.relaxation.dead_ends import CHECKER, Check
from winnable.engines.agnes.relaxation.lodgers import is_dead_end
from winnable.engines.kernel.compiler import Record, inlined
from winnable.engines.kernel.splicing import spliced
from winnable.engines.kernel.table import place_of

# The quick check is lenient. The brief one is strict only with the cards that are packed to begin
# with, so it never has to hold one back.
NO_CHECK, QUICK_CHECK, BRIEF_CHECK, STRICT_CHECK = range(4)

_SHORT_PATIENCE = 100

# The strict check costs most in the first stages, so only a long search takes it there.
_FIRST_STAGES, _LONG_SEARCH = 2, 5000

_MISS_BITS = 12
_MISS = np.dtype([("search", "i8"), ("kind", "i8")])

RATIONS = np.dtype(
    [
        ("checker", CHECKER),
        ("strict_branches", "i8"),
        ("endings", "i8"),
        ("ending_positions", "i8"),
        ("searches", "i8"),
        ("misses", _MISS, 1 << _MISS_BITS),  # where a short check has found no dead end
    ],
    align=True,
)


@inlined
def renew(rations: Record) -> None:
    rations.strict_branches = rations.endings = rations.ending_positions = 0
    rations.searches += 1


@inlined
def check_after(game: Record, position: Record, move: int, child: Record) -> int:
    """The quick check sees little while there is a space for all, or after a packed card's move."""
    if child.stage != position.stage:
        return STRICT_CHECK
    if child.bare & FLOORS and game.space_fillers == CARDS:
        return NO_CHECK if child.splits else BRIEF_CHECK
    was_packed = (position.on_first | position.on_second) & only(card_of(move))
    return NO_CHECK if was_packed and child.home == position.home else QUICK_CHECK


@spliced
def _fails_short_check(game: Record, position: Record, rations: Record, is_brief: bool) -> bool:
    """It is skipped if it already failed to prune a position with the same misplaced cards."""
    packed = position.on_first | position.on_second
    in_place = packed | position.on_floor | position.home
    kind = in_place + ((2 * position.stage + is_brief) << TOP_LEVEL + 1)
    miss = rations.misses[place_of(kind, _MISS_BITS)]
    if miss.kind == kind and miss.search == rations.searches:
        return False
    if is_dead_end(game, position, rations.checker, Check(is_brief, ~packed, _SHORT_PATIENCE)):
        return True
    miss.kind, miss.search = kind, rations.searches
    return False


@spliced
def is_hopeless(
    game: Record, position: Record, check: int, rations: Record, node_count: int
) -> bool:
    """`rations.checker.work` then says how many branches the answer took."""
    is_ending, checker = position.stage == game.last_stage, rations.checker
    rations.ending_positions += is_ending
    rations.endings += is_ending and check == STRICT_CHECK
    checker.work = 0
    if not game.dead_ends or check == NO_CHECK:
        return False
    if _fails_short_check(game, position, rations, check == BRIEF_CHECK):
        return True
    # Once the tableau is settled, a schedule sees all that the strict check does.
    if game.schedules and not (game.take_back or game.awaiting[position.stage]):
        return False
    # The strict check costs much, so it is kept for where much of the game is still to come.
    is_worthwhile = not is_ending or rations.ending_positions > game.long_ending * rations.endings
    is_affordable = rations.strict_branches < game.strict_share * node_count // 100
    is_affordable &= position.stage >= _FIRST_STAGES or node_count > _LONG_SEARCH
    if check == STRICT_CHECK and is_worthwhile and is_affordable:
        earlier_work, strict_check = checker.work, Check(True, 0, game.patience[position.stage])
        is_dead = is_dead_end(game, position, checker, strict_check)
        rations.strict_branches += checker.work - earlier_work
        return is_dead
    return False


@inlined
def is_worth_a_schedule(game: Record, node: int, check: int) -> bool:
    """The start is. So is each position after a deal to the columns, which no schedule foresees."""
    after_deal = check == STRICT_CHECK and game.deals_to_columns and not game.take_back
    return bool(game.schedules and (node == 0 or after_deal))
