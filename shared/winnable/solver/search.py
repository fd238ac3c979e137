"""The search for one deal: best first, with the stages of the game taking turns.

Taking turns keeps it from sinking all its time into the endings of one bad opening. It never
starts again and never gives a position up, so running out of positions proves a loss.
"""

from typing import NamedTuple

import numpy as np

from winnable.outcomes import LOST, UNFINISHED, UNKNOWN, WON
from winnable.solver import frontier as waiting
from winnable.solver.cards import CARDS
from winnable.solver.compiler import Array, Record, inlined, kernel, read_afresh
from winnable.solver.dead_ends import OUTLOOK, is_dead_end
from winnable.solver.estimate import estimate
from winnable.solver.frontier import FRONTIER, SLOT
from winnable.solver.game import MAX_STAGES
from winnable.solver.moves import MAX_MOVES, list_moves
from winnable.solver.position import DEAL, lay_out
from winnable.solver.pruning import play_safe_moves, search_key, take_step, useful_choices
from winnable.solver.table import FIRST_SIZE, NODE, add_key, grown, index_size, rebuild

# The numbers that a search shares with the threads that watch it.
STOP, FINISH, PULSE, DONE = range(4)
SIGNALS = 4

SCRATCH = np.dtype(
    [("frontier", FRONTIER), ("outlook", OUTLOOK), ("moves", "u2", MAX_MOVES)], align=True
)


class Memory(NamedTuple):
    """All that a search writes to. The system supplies each page only when it is first touched."""

    scratch: Array
    slots: Array
    nodes: Array
    keys: Array


def make_memory(max_nodes: int) -> Memory:
    return Memory(
        np.zeros(1, SCRATCH),
        np.empty(max_nodes + 2, SLOT),
        np.empty(max_nodes, NODE),
        np.empty(index_size(max_nodes), np.int64),
    )


@kernel
def _explore(
    game: Record, memory: Memory, deck: Array, signals: Array, spent: int
) -> tuple[int, int]:
    scratch, slots, nodes, keys = memory.scratch[0], memory.slots, memory.nodes, memory.keys
    frontier, moves = scratch.frontier, scratch.moves

    # 1. Lay the deal out. It is the first node.
    waiting.clear(frontier)
    slot = waiting.take_slot(frontier, slots)
    position = slots[slot].position
    lay_out(game, position, deck)
    game.step_length = 0
    play_safe_moves(game, position)
    slots[slot].node, nodes[0].key = 0, search_key(game, position)
    if position.home == CARDS:
        return WON, 1
    node_count, size, stage = 1, FIRST_SIZE, position.stage
    rebuild(keys, size, nodes, node_count)
    waiting.push(frontier, slots, slot, stage, np.int64(0))
    turn = 0

    while frontier.stages:
        signals[PULSE] += 1
        if read_afresh(signals, STOP):
            return UNFINISHED, node_count

        # 2. Take the best position of the stage whose turn it is, unless it is a dead end.
        if turn <= 0 or not frontier.stages >> stage & 1:
            stage = waiting.stage_after(frontier, stage)
            turn = game.knobs[10] + (game.knobs[11] if stage == game.last_stage else 0)
        slot = waiting.pop(frontier, slots, stage)
        position, parent = slots[slot].position, slots[slot].node
        game.stats[min(stage, 31)] += 1
        if (
            game.dead_ends
            and (game.knobs[12] or parent == 0 or nodes[parent].move == DEAL)
            and is_dead_end(game, position, scratch.outlook)
        ):
            waiting.give_back(frontier, slots, slot)
            game.stats[32 + min(stage, 31)] += 1
            continue
        turn -= 1

        # 3. Take each useful step from it, and keep the positions that are new.
        child_slot = waiting.take_slot(frontier, slots)
        for choice in range(list_moves(game, position, useful_choices(game, position), moves)):
            slots[child_slot] = slots[slot]
            child = slots[child_slot].position
            take_step(game, child, np.int64(moves[choice]))
            key = search_key(game, child)
            game.stats[64] += 1
            if not add_key(keys, size, key):
                continue
            if spent + node_count == len(nodes):
                return UNKNOWN, node_count
            node = nodes[node_count]
            node.key, node.parent, node.move = key, parent, moves[choice]
            slots[child_slot].node = node_count
            node_count += 1
            if child.home == CARDS:
                return WON, node_count
            size = grown(keys, size, nodes, node_count)
            waiting.push(frontier, slots, child_slot, child.stage, estimate(game, child))
            child_slot = waiting.take_slot(frontier, slots)
        waiting.give_back(frontier, slots, child_slot)
        waiting.give_back(frontier, slots, slot)

    # 4. Every position that could matter has been seen, and none is won.
    return LOST, node_count


@kernel
def search(game: Record, memory: Memory, deck: Array, signals: Array) -> tuple[int, int, int]:
    """A deal's verdict, the nodes that it took, and the last of them."""
    game.met_own_tail = False
    verdict, node_count = _explore(game, memory, deck, signals, np.int64(0))
    if verdict != LOST or not game.met_own_tail or game.like_parents_stage == MAX_STAGES:
        return verdict, node_count, node_count - 1
    return UNKNOWN, node_count, 0
