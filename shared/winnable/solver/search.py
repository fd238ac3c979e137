"""The search for one deal: best first, with the stages of the game taking turns.

Taking turns keeps it from sinking all its time into the endings of one bad opening. It drops only
positions that are proved lost, so running out of positions proves a loss. Nothing that it does
depends on the budget, so a larger budget only lets the same search go on.
"""

from typing import NamedTuple

import numpy as np

from winnable.outcomes import LOST, UNFINISHED, UNKNOWN, WON
from winnable.solver import frontier as waiting
from winnable.solver.cards import CARDS, only
from winnable.solver.compiler import Array, Record, inlined, int64, kernel, prefetch, read_afresh
from winnable.solver.dead_ends import LOOKAHEAD, is_dead_end
from winnable.solver.estimate import FAMILIARITY, estimate, forget
from winnable.solver.frontier import FRONTIER, SLOT, slot_count
from winnable.solver.game import MAX_STAGES
from winnable.solver.moves import MAX_MOVES, list_moves
from winnable.solver.position import POSITION, card_of, lay_out
from winnable.solver.pruning import play_safe_moves, search_key, take_step, useful_choices
from winnable.solver.table import FIRST_SIZE, NODE, add_key, grown, index_size, rebuild

# The numbers that a search shares with the threads that watch it.
STOP, FINISH, PULSE, DONE = range(4)
SIGNALS = 4

_NO_LOOK, _QUICK_LOOK, _STRICT_LOOK = range(3)
_QUICK_PATIENCE, _STRICT_PATIENCE = 100, 1000
_HARD_DEAL = 1_000_000

# The positions that the first and the last stage search in one turn.
_FIRST_TURN, _LAST_TURN = 4, 18

SCRATCH = np.dtype(
    [
        ("frontier", FRONTIER),
        ("lookahead", LOOKAHEAD),
        ("familiarity", FAMILIARITY),
        ("position", POSITION),
        ("moves", "u2", MAX_MOVES),
        ("keys", "i8", MAX_MOVES),
        ("children", POSITION, MAX_MOVES),
    ],
    align=True,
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
        np.empty(slot_count(max_nodes), SLOT),
        np.empty(max_nodes, NODE),
        np.empty(index_size(max_nodes), np.int64),
    )


@inlined
def _look_after(position: Record, move: int, child: Record) -> int:
    """How hard to look for a dead end after a move. Moving a packed card seldom makes one."""
    if child.stage != position.stage:
        return _STRICT_LOOK
    was_packed = (position.on_first | position.on_second) & only(card_of(move))
    return _NO_LOOK if was_packed and child.home == position.home else _QUICK_LOOK


@inlined
def _is_hopeless(game: Record, slot: Record, lookahead: Record, node_count: int) -> bool:
    position = slot.position
    if not game.dead_ends or slot.look == _NO_LOOK:
        return False
    if is_dead_end(game, position, lookahead, False, _QUICK_PATIENCE):
        return True
    # The strict look costs much, so it is kept for where much of the game is still to come.
    is_early = position.stage < game.last_stage or node_count > _HARD_DEAL
    is_affordable = lookahead.strict_branches < game.strict_share * node_count // 100
    if slot.look == _STRICT_LOOK and is_early and is_affordable:
        return is_dead_end(game, position, lookahead, True, _STRICT_PATIENCE)
    return False


@kernel
def explore(game: Record, memory: Memory, signals: Array, budget: int) -> tuple[int, int]:
    """Search from `scratch.position`. Return the verdict and the count of nodes. A win is last."""
    scratch, slots, nodes, keys = memory.scratch[0], memory.slots, memory.nodes, memory.keys
    frontier, moves, children = scratch.frontier, scratch.moves, scratch.children
    position = scratch.position

    # 1. The root is the first node.
    if position.home == CARDS:
        return WON, 1
    waiting.clear(frontier)
    forget(scratch.familiarity)
    scratch.lookahead.strict_branches = 0
    node_count, size, stage, turn = 1, FIRST_SIZE, position.stage, 0
    nodes[0].key = search_key(game, position)
    rebuild(keys, size, nodes, node_count)
    slot = waiting.push(frontier, slots, position, 0)
    slot.node, slot.look = 0, _STRICT_LOOK

    while frontier.stages:
        signals[PULSE] += 1
        if read_afresh(signals, STOP):
            return UNFINISHED, node_count

        # 2. Take the best position of the stage whose turn it is, unless it is a dead end.
        if turn <= 0 or not frontier.stages >> stage & 1:
            stage = waiting.stage_after(frontier, stage)
            turn = _FIRST_TURN + (_LAST_TURN - _FIRST_TURN) * stage // max(game.last_stage, 1)
        slot = waiting.pop(frontier, slots, stage)
        if _is_hopeless(game, slot, scratch.lookahead, node_count):
            continue
        turn -= 1

        # 3. Take each useful step from it, while the memory fetches their places in the table.
        scratch.position, parent = slot.position, slot.node
        step_count = list_moves(game, position, useful_choices(game, position), moves)
        for step in range(step_count):
            children[step] = position
            take_step(game, children[step], int64(moves[step]))
            scratch.keys[step] = search_key(game, children[step])
            prefetch(keys, scratch.keys[step] & (size - 1))

        # 4. Keep the positions that are new.
        for step in range(step_count):
            child, key = children[step], scratch.keys[step]
            if not add_key(keys, size, key):
                continue
            if node_count >= budget or waiting.is_full(frontier, slots):
                return UNKNOWN, node_count
            node = nodes[node_count]
            node.key, node.parent, node.move = key, parent, moves[step]
            if child.home == CARDS:
                return WON, node_count + 1
            slot = waiting.push(frontier, slots, child, estimate(game, child, scratch.familiarity))
            slot.node, slot.look = node_count, _look_after(position, int64(moves[step]), child)
            node_count += 1
            size = grown(keys, size, nodes, node_count)

    # 5. Every position that could matter has been seen, and none is won.
    return LOST, node_count


@kernel
def set_up(game: Record, position: Record, deck: Array) -> None:
    """Lay a deal out and make its safe moves, which `game.step` then lists."""
    lay_out(game, position, deck)
    game.step_length = 0
    play_safe_moves(game, position)


@kernel
def search(game: Record, memory: Memory, deck: Array, signals: Array) -> tuple[int, int, int]:
    """A deal's verdict, the nodes that it took, and the last of them."""
    spent = 0
    game.like_parents_stage = game.usual_like_parents_stage
    while True:
        game.met_own_tail = False
        set_up(game, memory.scratch[0].position, deck)
        verdict, node_count = explore(game, memory, signals, len(memory.nodes) - spent)
        spent += node_count
        if verdict != LOST or not game.met_own_tail or game.like_parents_stage == MAX_STAGES:
            return verdict, spent, node_count - 1
        if spent == len(memory.nodes):
            return UNKNOWN, spent, 0
        # A run that wrapped round to its own parent voids the rule of like parents.
        game.like_parents_stage = MAX_STAGES
