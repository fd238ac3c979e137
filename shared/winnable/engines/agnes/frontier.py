"""The positions that wait to be searched: for each stage, a stack for each estimate.

The stages take turns, and one that is getting somewhere may go on for longer.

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

# What a stage may search in one turn, times the number of stages: the first, and the last.
_FIRST_SHARE, _LAST_SHARE = 15, 45

# What is left of a turn, at least, when it reaches a better estimate than the stage has had.
_BONUS, _LAST_STAGE_BONUS = 3, 50

_CROWD = 300_000
_NO_SLOT = -1

SLOT = np.dtype(
    [("position", POSITION), ("node", "u4"), ("next", "i4"), ("look", "u1")], align=True
)

FRONTIER = np.dtype(
    [
        ("stages", "i8"),  # a bit for each stage that has positions waiting
        ("words", "i8", MAX_STAGES),  # a bit for each word of `filled` that is not zero
        ("filled", "i8", (MAX_STAGES, ESTIMATES // 64)),  # a bit for each stack in use
        ("tops", "i4", (MAX_STAGES, ESTIMATES)),
        ("free", "i8"),  # the top of the stack of slots that were given back
        ("used", "i8"),  # the slots that have ever been taken
        ("waiting", "i8"),
        ("stage", "i8"),  # whose turn it is
        ("turn", "i8"),  # how many more positions it may search
        ("best", "i2", MAX_STAGES),
    ],
    align=True,
)


def slot_count(max_nodes: int) -> int:
    return min(max_nodes + 2, _CROWD + 200_000 + max_nodes // 100)


@inlined
def clear(frontier: Record, first_stage: int) -> None:
    while frontier.stages:
        stage = lowest(frontier.stages)
        frontier.stages &= frontier.stages - 1
        frontier.words[stage] = 0
        for word in range(ESTIMATES // 64):
            frontier.filled[stage, word] = 0
    frontier.free, frontier.used, frontier.waiting = _NO_SLOT, 0, 0
    frontier.stage, frontier.turn = first_stage, 0
    for stage in range(MAX_STAGES):
        frontier.best[stage] = ESTIMATES


@inlined
def is_full(frontier: Record, slots: Array) -> bool:
    return bool(frontier.waiting == len(slots))


@inlined
def push(game: Record, frontier: Record, slots: Array, position: Record, estimate: int) -> Record:
    """Copy a position into a slot, and return the slot for the rest to be filled in."""
    place = frontier.free
    if place == _NO_SLOT:
        place = frontier.used
        frontier.used += 1
    else:
        frontier.free = slots[place].next
    frontier.waiting += 1
    stage, slot = position.stage, slots[place]
    if estimate < frontier.best[stage]:
        frontier.best[stage] = estimate
        if stage == frontier.stage:
            bonus = _LAST_STAGE_BONUS if stage == game.last_stage else _BONUS
            frontier.turn = max(frontier.turn, bonus)
    estimate = 0 if frontier.waiting > _CROWD else estimate
    word, bit = estimate >> 6, 1 << (estimate & 63)
    slot.position = position
    slot.next = frontier.tops[stage, estimate] if frontier.filled[stage, word] & bit else _NO_SLOT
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
def _turn_of(game: Record, stage: int) -> int:
    share = _FIRST_SHARE + (_LAST_SHARE - _FIRST_SHARE) * stage // max(game.last_stage, 1)
    return int(1 + share // (game.last_stage + 1))


@inlined
def _best_estimate(frontier: Record, stage: int) -> int:
    word = lowest(frontier.words[stage])
    return 64 * word + lowest(frontier.filled[stage, word])


@inlined
def pop(game: Record, frontier: Record, slots: Array) -> Record:
    """The newest of the best positions of a stage. Its slot lasts until the next push."""
    stage = frontier.stage
    if frontier.turn <= 0 or not frontier.stages >> stage & 1:
        frontier.stage = stage = _stage_after(frontier, stage)
        frontier.turn = _turn_of(game, stage)
    estimate = _best_estimate(frontier, stage)
    place = frontier.tops[stage, estimate]
    slot = slots[place]
    frontier.tops[stage, estimate] = slot.next
    if slot.next == _NO_SLOT:
        word = estimate >> 6
        frontier.filled[stage, word] ^= 1 << (estimate & 63)
        if not frontier.filled[stage, word]:
            frontier.words[stage] ^= 1 << word
    if frontier.words[stage]:
        prefetch(slots, int64(frontier.tops[stage, _best_estimate(frontier, stage)]))
    else:
        frontier.stages ^= 1 << stage
    slot.next, frontier.free = frontier.free, place
    frontier.waiting -= 1
    return slot
