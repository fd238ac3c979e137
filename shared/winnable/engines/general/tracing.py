"""A win as the steps that lead to it."""

from winnable.engines.general.core.moves import list_steps, take_step
from winnable.engines.general.core.proof import Memory
from winnable.engines.general.core.table import ROOT, is_same
from winnable.engines.general.core.view import survey
from winnable.engines.kernel.compiler import Array, Record, int64, kernel

# A step is written as `STEP_CODE * card + target`.
STEP_CODE = 256


@kernel
def trace(game: Record, memory: Memory, winner: int, line: Array) -> int:
    """Write the steps, if the line has room for them, and return how many there are."""
    nodes, length, node = memory.nodes, 0, winner
    while node != ROOT:
        length, node = length + 1, int64(nodes[node].parent)
    node = winner
    for place in range(length - 1 if length <= len(line) else -1, -1, -1):
        line[place] = _step_to(game, memory, node)
        node = int64(nodes[node].parent)
    return length


@kernel
def _step_to(game: Record, memory: Memory, node: int) -> int:
    desk, nodes = memory.desks[0], memory.nodes
    position, after = nodes[nodes[node].parent].position, nodes[0].position
    survey(game, desk.start, position, desk.here)
    list_steps(game, desk.start, position, desk.here, desk.steps)
    for number in range(desk.steps.count):
        step = desk.steps.each[number]
        take_step(game, desk.start, position, desk.here, step, after)
        after.duty = nodes[node].position.duty
        if is_same(after, nodes[node].position):
            break
    return int64(STEP_CODE * int64(step.card) + step.target)
