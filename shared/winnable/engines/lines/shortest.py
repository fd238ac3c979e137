"""A*: every position whose line so far and lower bound add up to less than the best line known."""

from winnable.engines.general.core.cards import size_of
from winnable.engines.general.core.position import HOME
from winnable.engines.general.core.table import ROOT
from winnable.engines.general.core.view import survey
from winnable.engines.kernel.compiler import Array, Record, int64, prefetch
from winnable.engines.kernel.signals import is_stopped
from winnable.engines.kernel.splicing import spliced
from winnable.engines.lines.estimate import measure, measure_step
from winnable.engines.lines.nodes import LONGEST, Memory, adopt, cost_of, make_child
from winnable.engines.lines.steps import choose_steps
from winnable.game.cards import DECK_SIZE


@spliced
def search_shortest(game: Record, plain: Record, memory: Memory, signals: Array) -> None:
    """Raise the desk's `bound` until it meets the `limit`, which falls to any shorter line.

    There is a stack of nodes for each sum. The one at `bound` is being emptied.
    """
    desk, nodes, view = memory.desks[0], memory.nodes, memory.views[0]
    for total in range(LONGEST):
        desk.firsts[total] = 0
    desk.bound, desk.firsts[0] = 0, ROOT
    while desk.bound < desk.limit and not is_stopped(signals):
        node = desk.firsts[desk.bound]
        if not node:
            desk.bound += 1
            continue
        desk.firsts[desk.bound] = nodes[node].next
        if nodes[node].is_beaten:
            continue
        position = nodes[node].position
        survey(game, desk.start, position, view)
        measure(game, desk, position, view)
        if desk.gauge.is_sorted:
            length = nodes[node].length + DECK_SIZE - size_of(view.on[HOME])
            if length < desk.limit:
                desk.limit, desk.best = length, node
            continue
        choose_steps(game, desk, position, view)
        if desk.last + desk.steps.count > desk.budget:
            return
        # All the children are made first, so that the memory fetches their places together.
        begin = end = desk.last + 1
        for number in range(desk.steps.count):
            step = desk.steps.each[number]
            total = nodes[node].length + cost_of(game, desk, position, view, step)
            total += measure_step(game, desk, position, view, step)[0]
            if total < desk.limit:
                key = make_child(plain, desk, nodes, node, view, step, end)
                prefetch(memory.index, key & desk.index_size - 1)
                nodes[end].next = max(total, desk.bound)
                end += 1
        for child in range(begin, end):
            total = int64(nodes[child].next)
            if adopt(plain, desk, nodes, memory.index, child):
                nodes[desk.last].next, desk.firsts[total] = desk.firsts[total], desk.last
