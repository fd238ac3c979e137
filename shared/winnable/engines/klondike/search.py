"""The search for one deal: best first, with the stages of the game taking turns.

It drops only positions that are proved lost or no better than one that it keeps, so running out of
positions proves a loss. A larger budget only lets the same search go on.
"""

from typing import NamedTuple

import numpy as np

from winnable.engines.kernel.compiler import Array, Record, count, inlined, int64, kernel, prefetch
from winnable.engines.kernel.signals import is_stopped
from winnable.engines.kernel.table import FIRST_SIZE, index_size
from winnable.engines.klondike.cards import ALL, heights_of
from winnable.engines.klondike.estimate import FAMILIARITY, estimate, forget
from winnable.engines.klondike.position import POSITION, STEP, TRAIL, set_up, take_step
from winnable.engines.klondike.relaxation.dead_ends import CHECKER, is_dead_end, renew
from winnable.engines.klondike.seen import (
    NODE,
    enter,
    free_place,
    hash_of,
    read_node,
    rebuild,
    write_node,
)
from winnable.engines.klondike.steps import MAX_STEPS, list_steps
from winnable.engines.klondike.waiting import WAITING, clear, end_turn, pop, push
from winnable.outcomes import LOST, UNFINISHED, UNKNOWN, WON

_FIRST_SIZE = 8 * FIRST_SIZE

_CHILD = np.dtype([("position", POSITION), ("key", "i8"), ("card", "i8")])

_SCRATCH = np.dtype(
    [
        ("position", POSITION),
        ("trail", TRAIL),
        ("steps", STEP, MAX_STEPS),
        ("children", _CHILD, MAX_STEPS),
        ("familiarity", FAMILIARITY),
        ("waiting", WAITING),
        ("checker", CHECKER),
    ],
    align=True,
)


class Memory(NamedTuple):
    """All that the search writes to. The system supplies each page when it is first touched."""

    scratch: Array
    nodes: Array
    links: Array
    places: Array


def make_memory(max_nodes: int) -> Memory:
    return Memory(
        np.zeros(1, _SCRATCH),
        np.empty(max_nodes, NODE),
        np.empty(max_nodes, np.uint32),
        np.empty(max(index_size(max_nodes), _FIRST_SIZE), np.uint32),
    )


@kernel
def make_children(game: Record, start: Record, scratch: Record) -> int:
    """Take each step from `scratch.position`, and return their number."""
    length = list_steps(game, start, scratch.position, scratch.steps)
    for place in range(length):
        child, step = scratch.children[place], scratch.steps[place]
        child.position, child.card = scratch.position, step.card
        take_step(game, start, child.position, step, scratch.trail)
        child.key = hash_of(child.position.loose, heights_of(child.position.home))
    return length


@inlined
def _begin(game: Record, start: Record, memory: Memory) -> None:
    """Forget the last deal, and make the root the only child."""
    scratch = memory.scratch[0]
    root = scratch.children[0]
    clear(scratch.waiting)
    forget(scratch.familiarity)
    renew(scratch.checker)
    set_up(game, start, root.position, scratch.trail)
    root.key, root.card = hash_of(root.position.loose, heights_of(root.position.home)), 0
    for place in range(_FIRST_SIZE):
        memory.places[place] = 0


@inlined
def _let_wait(game: Record, start: Record, memory: Memory, child: Record, node: int) -> None:
    scratch, tuning = memory.scratch[0], game.tuning
    is_advised = child.card & scratch.checker.advice != 0
    distance = estimate(tuning, start, child.position, is_advised, scratch.familiarity)
    stage = count(child.position.loose) // tuning.stage_size
    push(scratch.waiting, memory.links, node, stage, distance)


@kernel
def search(game: Record, start: Record, memory: Memory, signals: Array) -> tuple[int, int]:
    """Return the verdict and the count of nodes. A win is the last of them."""
    scratch, nodes, index = memory.scratch[0], memory.nodes, memory.places
    _begin(game, start, memory)
    node_count, size, parent, child_count = int64(0), int64(_FIRST_SIZE), int64(0), int64(1)
    while True:
        # 1. Keep the children that are new.
        for place in range(child_count):
            prefetch(index, scratch.children[place].key & size - 1)
        for place in range(child_count):
            child = scratch.children[place]
            free = free_place(game, start, nodes, index, size, child.position, child.key)
            if free < 0:
                continue
            if node_count == len(nodes):
                return UNKNOWN, node_count
            write_node(nodes[node_count], child.position, parent)
            if child.position.home == ALL:
                return WON, node_count + 1
            enter(index, size, free, child.key, node_count)
            _let_wait(game, start, memory, child, node_count)
            node_count += 1
            if 2 * node_count > size and size < len(index):
                size = min(4 * size, len(index))
                if not rebuild(nodes, node_count, index, size, signals):
                    return UNFINISHED, node_count

        # 2. With no position left, every one that could matter has been seen, and none is won.
        if is_stopped(signals):
            return UNFINISHED, node_count
        if not scratch.waiting.stages:
            return LOST, node_count

        # 3. Step on from the best position, unless it is a dead end.
        parent, child_count = pop(scratch.waiting, memory.links), 0
        read_node(game, start, nodes[parent], scratch.position)
        if not game.dead_ends or not is_dead_end(
            game, start, scratch.position, scratch.checker, node_count, signals
        ):
            child_count = make_children(game, start, scratch)
            end_turn(scratch.waiting)
