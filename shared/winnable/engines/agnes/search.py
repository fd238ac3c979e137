"""The search for one deal: best first, with the stages of the game taking turns.

Taking turns keeps it from sinking all its time into the endings of one bad opening. It drops only
positions that are proved lost, so running out of positions proves a loss. Nothing that it does
depends on the budget, so a larger budget only lets the same search go on.
"""

from typing import NamedTuple

import numpy as np

from winnable.engines.agnes import frontier as waiting
from winnable.engines.agnes.cards import BLACK, CARDS, RED
from winnable.engines.agnes.estimate import FAMILIARITY, estimate, forget
from winnable.engines.agnes.frontier import FRONTIER, POSITION_WORK, SLOT, slot_count
from winnable.engines.agnes.moves import MAX_MOVES, list_moves
from winnable.engines.agnes.position import POSITION
from winnable.engines.agnes.pruning import search_key, take_step, useful_choices
from winnable.engines.agnes.rationing import (
    RATIONS,
    STRICT_CHECK,
    check_after,
    is_hopeless,
    is_worth_a_schedule,
    renew,
)
from winnable.engines.agnes.safe_moves import play_safe_moves
from winnable.engines.agnes.schedule.ordering import SCHEDULE, settle
from winnable.engines.agnes.start import lay_out
from winnable.engines.kernel.compiler import Array, Record, int64, kernel, prefetch
from winnable.engines.kernel.signals import is_stopped
from winnable.engines.kernel.splicing import spliced
from winnable.engines.kernel.table import (
    FIRST_SIZE,
    NODE,
    add_key,
    grown,
    index_size,
    list_size,
    rebuild,
)
from winnable.outcomes import LOST, UNFINISHED, UNKNOWN, WON

# A large table is slow to reach, so a long search gathers some children before it looks them up.
_NODES_FOR_EACH_GATHERED = 1024
_MOST_GATHERED = 16

_NO_NODE = -1

_CHILD = np.dtype(
    [("position", POSITION), ("key", "i8"), ("parent", "u4"), ("move", "u2"), ("check", "u1")],
    align=True,
)

SCRATCH = np.dtype(
    [
        ("frontier", FRONTIER),
        ("rations", RATIONS),
        ("familiarity", FAMILIARITY),
        ("position", POSITION),
        ("moves", "u2", MAX_MOVES),
        ("children", _CHILD, _MOST_GATHERED + MAX_MOVES),
        ("last_node", "i8"),  # where a win ends, or goes on with the schedule's line
        ("schedule", SCHEDULE),
    ],
    align=True,
)


class Memory(NamedTuple):
    """All that a search writes to. The system supplies each page only when it is first touched."""

    scratch: Array
    slots: Array
    nodes: Array
    places: Array
    keys: Array


def make_memory(max_nodes: int) -> Memory:
    return Memory(
        np.zeros(1, SCRATCH),
        np.empty(slot_count(max_nodes), SLOT),
        np.empty(max_nodes, NODE),
        np.empty(index_size(max_nodes), np.int64),
        np.empty(list_size(max_nodes), np.int64),
    )


@spliced
def _gather_children(
    game: Record, memory: Memory, signals: Array, node_count: int, size: int, budget: int
) -> int:
    """Take each useful step from the best positions that are no dead ends. Return their number.

    If a schedule wins one of those positions, `scratch.last_node` says which.
    """
    scratch, child_count = memory.scratch[0], 0
    enough = min(node_count // _NODES_FOR_EACH_GATHERED, _MOST_GATHERED)
    while scratch.frontier.stages and child_count <= enough and not is_stopped(signals):
        slot = waiting.pop(game, scratch.frontier, memory.slots)
        position = slot.position
        is_dead = is_hopeless(game, position, slot.check, scratch.rations, node_count)
        waiting.charge(scratch.frontier, scratch.rations.checker.work)
        if is_dead:
            continue
        waiting.charge(scratch.frontier, POSITION_WORK)
        if is_worth_a_schedule(game, slot.node, slot.check):
            verdict = settle(game, position, scratch.schedule, signals, budget - node_count)
            if verdict == WON:
                scratch.last_node = slot.node
                break
            if verdict == LOST:
                continue
        choices = useful_choices(game, position)
        for step in range(list_moves(game, position, choices, scratch.moves)):
            child, move = scratch.children[child_count], int64(scratch.moves[step])
            child.position, child.parent, child.move = position, slot.node, move
            take_step(game, child.position, move)
            child.key = search_key(game, child.position)
            child.check = check_after(game, position, move, child.position)
            prefetch(memory.places, child.key & (size - 1))
            child_count += 1
    return child_count


@spliced
def explore(game: Record, memory: Memory, signals: Array, budget: int) -> tuple[int, int]:
    """Search from `scratch.position`. Return the verdict and the nodes, less the schedules'."""
    scratch, slots, nodes, index = memory.scratch[0], memory.slots, memory.nodes, memory.places
    frontier, root = scratch.frontier, scratch.position

    # 1. The root is the first node.
    scratch.last_node = _NO_NODE
    scratch.schedule.nodes = scratch.schedule.line_length = 0
    if root.home == CARDS:
        scratch.last_node = 0
        return WON, 1
    waiting.clear(frontier, root.stage)
    forget(scratch.familiarity)
    renew(scratch.rations)
    node_count, size = 1, FIRST_SIZE
    memory.keys[0] = search_key(game, root)
    if not rebuild(index, size, memory.keys, node_count, signals):
        return UNFINISHED, node_count
    slot = waiting.push(game, frontier, slots, root, estimate(game, root, scratch.familiarity))
    slot.node, slot.check = 0, STRICT_CHECK

    # 2. Step on from the best positions, and keep those that are new. A schedule may end it sooner.
    while frontier.stages:
        if is_stopped(signals):
            return UNFINISHED, node_count
        child_count = _gather_children(game, memory, signals, node_count, size, budget)
        if scratch.last_node != _NO_NODE:
            return WON, node_count
        if node_count + scratch.schedule.nodes > budget:
            return UNKNOWN, node_count
        for place in range(child_count):
            child = scratch.children[place]
            if not add_key(index, size, child.key):
                continue
            if node_count + scratch.schedule.nodes >= budget or waiting.is_full(frontier, slots):
                return UNKNOWN, node_count
            node = nodes[node_count]
            node.parent, node.move = child.parent, child.move
            if child.position.home == CARDS:
                scratch.last_node = node_count
                return WON, node_count + 1
            distance = estimate(game, child.position, scratch.familiarity)
            slot = waiting.push(game, frontier, slots, child.position, distance)
            slot.node, slot.check = node_count, child.check
            size = grown(index, size, memory.keys, node_count, child.key, signals)
            node_count += 1
            if not size:
                return UNFINISHED, node_count

    # 3. Every position that could matter has been seen, and none is won.
    return LOST, node_count


@kernel
def set_up(game: Record, position: Record, piles: Record) -> None:
    """Lay a position out and make its safe moves, which `game.step` then lists.

    The rules that leave moves out count on those having been made.
    """
    lay_out(game, position, piles)
    game.step_length = 0
    play_safe_moves(game, position)


@spliced
def search(game: Record, memory: Memory, piles: Record, signals: Array) -> tuple[int, int]:
    """A position's verdict, and the nodes that it took."""
    scratch, budget, spent = memory.scratch[0], len(memory.nodes), 0
    game.like_parents = CARDS
    while True:
        game.met_own_tail = 0
        set_up(game, scratch.position, piles)
        verdict, node_count = explore(game, memory, signals, budget - spent)
        spent = min(spent + node_count + scratch.schedule.nodes, budget)
        if verdict != LOST or not game.met_own_tail & game.like_parents:
            return verdict, spent
        if spent == budget:
            return UNKNOWN, spent
        # A run that wrapped round to its own parent voids like parents, for all that packs with it.
        for color in (BLACK, RED):
            if game.met_own_tail & (CARDS if game.color_step else color):
                game.like_parents &= ~color
