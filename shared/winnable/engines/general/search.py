"""The best-first search, over the core's steps."""

import numpy as np

from winnable.engines.general.core.moves import take_step
from winnable.engines.general.core.position import HOME
from winnable.engines.general.core.proof import Memory, choose_steps, make_room, reindex
from winnable.engines.general.core.table import FIRST_INDEX_SIZE, ROOT, add, hash_of
from winnable.engines.general.core.view import VIEW, survey
from winnable.engines.general.estimate import ORDER, estimate, forget
from winnable.engines.general.frontier import FRONTIER, clear, pop, push
from winnable.engines.kernel.compiler import Array, Record, kernel
from winnable.engines.kernel.signals import is_stopped
from winnable.game.tables import ALL
from winnable.outcomes import LOST, UNFINISHED, UNKNOWN, WON

PLAN = np.dtype(
    [
        ("budget", "i8"),
        ("core_only", "i8"),
        ("order", ORDER),
        ("frontier", FRONTIER),
        ("there", VIEW),
    ]
)


@kernel
def search(
    game: Record, plan: Record, memory: Memory, budget: int, signals: Array
) -> tuple[int, int, int]:
    """Search from the root node. Return the verdict, the nodes made, and the node that wins."""
    desk, nodes, last = memory.desks[0], memory.nodes, ROOT
    reindex(memory, FIRST_INDEX_SIZE, last, signals)
    clear(plan.frontier)
    forget(plan.order)
    push(plan.frontier, nodes, ROOT, 0, 0)
    while plan.frontier.stages:
        node = pop(plan.frontier, nodes)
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
                survey(game, desk.start, after.position, plan.there)
                stage, cost = estimate(game, plan.order, after.position, plan.there)
                push(plan.frontier, nodes, last, stage, cost)
        if is_stopped(signals):
            return UNFINISHED, last, 0
    return LOST, last, 0
