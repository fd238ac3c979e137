"""The core's search: every step from every position, in the order that they are found."""

from typing import NamedTuple

import numpy as np

from winnable.engines.general.core.cards import has
from winnable.engines.general.core.lemmas import safe_cards
from winnable.engines.general.core.moves import STEPS, list_steps, take_step
from winnable.engines.general.core.position import HOME, START
from winnable.engines.general.core.relaxation import RELAXED, is_dead_end
from winnable.engines.general.core.table import FIRST_INDEX_SIZE, ROOT, add, hash_of
from winnable.engines.general.core.view import VIEW, survey
from winnable.engines.kernel.compiler import Array, Record, inlined, kernel
from winnable.engines.kernel.signals import is_stopped
from winnable.game.tables import ALL
from winnable.outcomes import LOST, UNFINISHED, UNKNOWN, WON

DESK = np.dtype(
    [("start", START), ("here", VIEW), ("easy", RELAXED), ("steps", STEPS), ("index_size", "i8")]
)


class Memory(NamedTuple):
    desks: Array
    nodes: Array
    index: Array


@kernel
def prove(game: Record, memory: Memory, budget: int, signals: Array) -> tuple[int, int, int]:
    """Search from the root node. Return the verdict, the nodes made, and the node that wins."""
    desk, nodes, last = memory.desks[0], memory.nodes, ROOT
    reindex(memory, FIRST_INDEX_SIZE, last, signals)
    node = ROOT
    while node <= last:
        position = nodes[node].position
        survey(game, desk.start, position, desk.here)
        if desk.here.on[HOME] == ALL:
            return WON, last, node
        for step in range(choose_steps(game, desk, position)):
            after = nodes[last + 1]
            take_step(game, desk.start, position, desk.here, desk.steps.each[step], after.position)
            if add(nodes, memory.index, desk.index_size, last + 1, hash_of(after.position)):
                if last == budget:
                    return UNKNOWN, last, 0
                last, after.parent = last + 1, node
                make_room(memory, last, signals)
        if is_stopped(signals):
            return UNFINISHED, last, 0
        node += 1
    return LOST, last, 0


@kernel
def choose_steps(game: Record, desk: Record, position: Record) -> int:
    """List the steps that need be tried from a surveyed position, and return how many."""
    start = desk.start
    view = desk.here
    steps = desk.steps
    list_steps(game, start, position, view, steps)
    safe = safe_cards(game, start, position, view)
    for number in range(steps.count if safe else 0):
        if steps.each[number].target == HOME and has(safe, steps.each[number].card):
            steps.each[0] = steps.each[number]
            return 1
    if game.relaxation and steps.count and is_dead_end(game, start, position, view, desk.easy, 0):
        steps.count = 0
    return int(steps.count)


@inlined
def make_room(memory: Memory, last: int, signals: Array) -> None:
    size = memory.desks[0].index_size
    if 2 * last > size and size < len(memory.index):
        reindex(memory, min(4 * size, len(memory.index)), last, signals)


@kernel
def reindex(memory: Memory, size: int, last: int, signals: Array) -> None:
    """If the search is stopped meanwhile, this leaves nodes out, and the caller must end too."""
    memory.desks[0].index_size = size
    for place in range(size):
        memory.index[place] = 0
    for node in range(ROOT, last + 1):
        if is_stopped(signals):
            return
        add(memory.nodes, memory.index, size, node, hash_of(memory.nodes[node].position))
