"""The positions that wait to be searched: for each stage, a stack for each estimate.

Positions are large beside nodes, so only so many may wait. Once the frontier has been crowded,
the search goes on depth first, which needs few.
"""

import numpy as np

from winnable.solver.compiler import Array, Record, inlined, lowest
from winnable.solver.game import MAX_STAGES
from winnable.solver.position import POSITION

ESTIMATES = 2048

_CROWD = 400_000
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
    ],
    align=True,
)


def slot_count(max_nodes: int) -> int:
    return min(max_nodes + 2, _CROWD + 100_000 + max_nodes // 100)


@inlined
def clear(frontier: Record) -> None:
    while frontier.stages:
        stage = lowest(frontier.stages)
        frontier.stages &= frontier.stages - 1
        frontier.words[stage] = 0
        for word in range(ESTIMATES // 64):
            frontier.filled[stage, word] = 0
    frontier.free, frontier.used, frontier.waiting = _NO_SLOT, 0, 0


@inlined
def is_full(frontier: Record, slots: Array) -> bool:
    return bool(frontier.waiting == len(slots))


@inlined
def push(frontier: Record, slots: Array, position: Record, estimate: int) -> Record:
    """Copy a position into a slot, and return the slot for the rest to be filled in."""
    place = frontier.free
    if place == _NO_SLOT:
        place = frontier.used
        frontier.used += 1
    else:
        frontier.free = slots[place].next
    frontier.waiting += 1
    stage, slot = position.stage, slots[place]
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
def pop(frontier: Record, slots: Array, stage: int) -> Record:
    """The newest of a stage's most promising positions. Its slot lasts until the next push."""
    word = lowest(frontier.words[stage])
    bit = lowest(frontier.filled[stage, word])
    place = frontier.tops[stage, 64 * word + bit]
    slot = slots[place]
    frontier.tops[stage, 64 * word + bit] = slot.next
    if slot.next == _NO_SLOT:
        frontier.filled[stage, word] ^= 1 << bit
        if not frontier.filled[stage, word]:
            frontier.words[stage] ^= 1 << word
            if not frontier.words[stage]:
                frontier.stages ^= 1 << stage
    slot.next, frontier.free = frontier.free, place
    frontier.waiting -= 1
    return slot


@inlined
def stage_after(frontier: Record, stage: int) -> int:
    """The next stage that has positions waiting, going round. In a crowd, the last of them."""
    later = frontier.stages >> (stage + 1) << (stage + 1)
    if frontier.waiting > _CROWD:
        later = frontier.stages
        while later & (later - 1):
            later &= later - 1
    return lowest(later if later else frontier.stages)
