"""The positions that wait to be searched: for each stage, a stack for each estimate.

The stages take turns, and one that is getting somewhere may go on for longer. A turn is a share of
work, so a stage whose checks have overdrawn it sits out until the debt is paid.

Positions are large beside nodes, so only so many may wait. Once the frontier has been crowded,
the search goes on depth first, which needs few.
"""

import numpy as np

from winnable.engines.agnes.game import MAX_STAGES
from winnable.engines.agnes.position import POSITION
from winnable.engines.kernel.compiler import (
    Array,
    Record,
    highest,
    inlined,
    int64,
    lowest,
    prefetch,
)

ESTIMATES = 2048

# Work is counted in branches of the dead-end check. Expanding a position counts this many.
POSITION_WORK = 16

# The positions left of a turn, at least, when it reaches a better estimate than the stage has had.
_BONUS, _LAST_STAGE_BONUS = 3, 50

_CROWD = 300_000

# The first slot is never taken, so its number ends a stack.
_NO_SLOT = 0

SLOT = np.dtype(
    [("position", POSITION), ("node", "u4"), ("next", "u4"), ("check", "u1")], align=True
)

FRONTIER = np.dtype(
    [
        ("stages", "i8"),  # a bit for each stage that has positions waiting
        ("words", "i8", MAX_STAGES),  # a bit for each word of `filled` that is not zero
        ("filled", "i8", (MAX_STAGES, ESTIMATES // 64)),  # a bit for each stack in use
        ("tops", "u4", (MAX_STAGES, ESTIMATES)),
        ("free", "u4"),  # the top of the stack of slots that were given back
        ("used", "u4"),  # the slots that have ever been taken
        ("waiting", "i8"),
        ("stage", "u1"),  # whose turn it is
        ("credits", "i8", MAX_STAGES),  # how much more work each may do; less than none is a debt
        ("best", "i2", MAX_STAGES),
    ],
    align=True,
)


def slot_count(max_nodes: int) -> int:
    return 1 + min(max_nodes + 2, _CROWD + 200_000 + max_nodes // 100)


@inlined
def _best_estimate(frontier: Record, stage: int) -> int:
    word = lowest(frontier.words[stage])
    return 64 * word + lowest(frontier.filled[stage, word])


@inlined
def _set_top(frontier: Record, stage: int, estimate: int, place: int) -> None:
    """Shorten a stack that is in use. If that empties it, its bits say so."""
    frontier.tops[stage, estimate] = place
    word = estimate >> 6
    frontier.filled[stage, word] ^= int64(place == _NO_SLOT) << (estimate & 63)
    frontier.words[stage] ^= int64(not frontier.filled[stage, word]) << word
    frontier.stages ^= int64(not frontier.words[stage]) << stage


@inlined
def clear(frontier: Record, first_stage: int) -> None:
    """Every stack that is not in use has `_NO_SLOT` on top, so only the others are touched."""
    while frontier.stages:
        stage = lowest(frontier.stages)
        _set_top(frontier, stage, _best_estimate(frontier, stage), _NO_SLOT)
    frontier.free, frontier.used, frontier.waiting = _NO_SLOT, 0, 0
    frontier.stage = first_stage
    for stage in range(MAX_STAGES):
        frontier.best[stage], frontier.credits[stage] = ESTIMATES, 0


@inlined
def is_full(frontier: Record, slots: Array) -> bool:
    return bool(frontier.waiting == len(slots) - 1)


@inlined
def push(game: Record, frontier: Record, slots: Array, position: Record, estimate: int) -> Record:
    """Copy a position into a slot, and return the slot for the rest to be filled in."""
    place = frontier.free
    if place == _NO_SLOT:
        frontier.used += 1
        place = frontier.used
    else:
        frontier.free = slots[place].next
    frontier.waiting += 1
    stage, slot = position.stage, slots[place]
    if estimate < frontier.best[stage]:
        frontier.best[stage] = estimate
        if stage == frontier.stage:
            bonus = _LAST_STAGE_BONUS if stage == game.last_stage else _BONUS
            frontier.credits[stage] = max(frontier.credits[stage], POSITION_WORK * bonus)
    estimate = 0 if frontier.waiting > _CROWD else estimate
    word, bit = estimate >> 6, 1 << (estimate & 63)
    slot.position = position
    slot.next = frontier.tops[stage, estimate]
    frontier.tops[stage, estimate] = place
    frontier.filled[stage, word] |= bit
    frontier.words[stage] |= 1 << word
    frontier.stages |= 1 << stage
    return slot


@inlined
def _stage_after(frontier: Record, stage: int) -> int:
    """The next stage that has positions waiting, going round. In a crowd, the last of them."""
    if frontier.waiting > _CROWD:
        return highest(frontier.stages)
    later = frontier.stages >> (stage + 1) << (stage + 1)
    return lowest(later if later else frontier.stages)


@inlined
def charge(frontier: Record, work: int) -> None:
    """Count some work against the stage whose turn it is."""
    frontier.credits[frontier.stage] -= work


@inlined
def pop(game: Record, frontier: Record, slots: Array) -> Record:
    """The newest of the best positions of a stage. Its slot lasts until the next push."""
    stage = frontier.stage
    while frontier.credits[stage] <= 0 or not frontier.stages >> stage & 1:
        frontier.stage = stage = _stage_after(frontier, stage)
        debt = min(frontier.credits[stage], 0)
        frontier.credits[stage] = debt + POSITION_WORK * game.turns[stage]
    estimate = _best_estimate(frontier, stage)
    place = frontier.tops[stage, estimate]
    slot = slots[place]
    _set_top(frontier, stage, estimate, slot.next)
    if frontier.words[stage]:
        prefetch(slots, int64(frontier.tops[stage, _best_estimate(frontier, stage)]))
    slot.next, frontier.free = frontier.free, place
    frontier.waiting -= 1
    return slot
