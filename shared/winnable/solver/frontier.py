"""The positions that wait to be searched: for each stage, a stack for each estimate."""

import numpy as np

from winnable.solver.compiler import Array, Record, inlined, lowest
from winnable.solver.game import MAX_STAGES
from winnable.solver.position import POSITION

ESTIMATES = 1024
NO_SLOT = -1

SLOT = np.dtype([("position", POSITION), ("node", "u4"), ("next", "i4")], align=True)

FRONTIER = np.dtype(
    [
        ("stages", "i8"),  # a bit for each stage that has positions waiting
        ("words", "i8", MAX_STAGES),  # a bit for each word of `filled` that is not zero
        ("filled", "i8", (MAX_STAGES, ESTIMATES // 64)),  # a bit for each stack in use
        ("tops", "i4", (MAX_STAGES, ESTIMATES)),
        ("free", "i8"),  # the top of the stack of slots that were given back
        ("used", "i8"),
    ],
    align=True,
)


@inlined
def clear(frontier: Record) -> None:
    while frontier.stages:
        stage = lowest(frontier.stages)
        frontier.stages &= frontier.stages - 1
        frontier.words[stage] = 0
        for word in range(ESTIMATES // 64):
            frontier.filled[stage, word] = 0
    frontier.free, frontier.used = NO_SLOT, 0


@inlined
def take_slot(frontier: Record, slots: Array) -> int:
    slot = frontier.free
    if slot == NO_SLOT:
        slot = frontier.used
        frontier.used += 1
    else:
        frontier.free = slots[slot].next
    return int(slot)


@inlined
def give_back(frontier: Record, slots: Array, slot: int) -> None:
    slots[slot].next = frontier.free
    frontier.free = slot


@inlined
def push(frontier: Record, slots: Array, slot: int, stage: int, estimate: int) -> None:
    word, bit = estimate >> 6, 1 << (estimate & 63)
    in_use = frontier.filled[stage, word] & bit
    slots[slot].next = frontier.tops[stage, estimate] if in_use else NO_SLOT
    frontier.tops[stage, estimate] = slot
    frontier.filled[stage, word] |= bit
    frontier.words[stage] |= 1 << word
    frontier.stages |= 1 << stage


@inlined
def pop(frontier: Record, slots: Array, stage: int) -> int:
    """The newest of the most promising positions of a stage, which must have one."""
    word = lowest(frontier.words[stage])
    bit = lowest(frontier.filled[stage, word])
    slot = frontier.tops[stage, 64 * word + bit]
    frontier.tops[stage, 64 * word + bit] = slots[slot].next
    if slots[slot].next == NO_SLOT:
        frontier.filled[stage, word] ^= 1 << bit
        if not frontier.filled[stage, word]:
            frontier.words[stage] ^= 1 << word
            if not frontier.words[stage]:
                frontier.stages ^= 1 << stage
    return int(slot)


@inlined
def stage_after(frontier: Record, stage: int) -> int:
    """The next stage that has positions waiting, going round. There must be one."""
    later = frontier.stages >> (stage + 1) << (stage + 1)
    return lowest(later if later else frontier.stages)
