"""Branch and bound for the most cards home. The relaxation's score bounds each position's.

Positions with more cards home go first, and among equals the oldest, which keeps the line short.
"""

from winnable.engines.general.core.cards import has, size_of
from winnable.engines.general.core.position import HOME
from winnable.engines.general.core.relaxation import is_dead_end
from winnable.engines.general.core.table import ROOT
from winnable.engines.general.core.view import survey
from winnable.engines.kernel.compiler import Array, Record, inlined, int64
from winnable.engines.kernel.signals import is_stopped
from winnable.engines.kernel.splicing import spliced
from winnable.engines.lines.nodes import Memory, adopt, make_child
from winnable.engines.lines.steps import choose_steps
from winnable.game.cards import DECK_SIZE


@spliced
def search_score(game: Record, memory: Memory, signals: Array) -> None:
    """The desk's `limit` becomes the best score found. If that is proved, its `bound` does too."""
    desk, nodes, view = memory.desks[0], memory.nodes, memory.views[0]
    for home in range(DECK_SIZE + 1):
        desk.firsts[home] = 0
    home = size_of(view.on[HOME])
    desk.limit, desk.best, desk.bound = home, ROOT, DECK_SIZE
    _enqueue(desk, nodes, home, int64(ROOT))
    while home >= 0 and desk.limit < DECK_SIZE:
        node = desk.firsts[home]
        if not node:
            home -= 1
            continue
        if is_stopped(signals):
            return
        desk.firsts[home] = nodes[node].next
        if nodes[node].is_beaten:
            continue
        position = nodes[node].position
        survey(game, desk.start, position, view)
        is_lost = is_dead_end(game, desk.start, position, view, desk.easy, int64(0))
        if is_lost and size_of(desk.easy.home) <= desk.limit:
            continue
        choose_steps(game, desk, position, view)
        if desk.last + desk.steps.count > desk.budget:
            return
        for number in range(desk.steps.count):
            step = desk.steps.each[number]
            make_child(game, desk, nodes, node, view, step, desk.last + 1)
            if adopt(game, desk, nodes, memory.index, desk.last + 1):
                score = home + int64(step.target == HOME) - has(view.on[HOME], int64(step.card))
                _enqueue(desk, nodes, score, desk.last)
                if score > desk.limit:
                    desk.limit, desk.best = score, desk.last
        home = min(home + 1, DECK_SIZE)
    desk.bound = desk.limit


@inlined
def _enqueue(desk: Record, nodes: Array, score: int, node: int) -> None:
    if desk.firsts[score]:
        nodes[desk.lasts[score]].next = node
    else:
        desk.firsts[score] = node
    desk.lasts[score] = node
