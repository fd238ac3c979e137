"""The expert's search of one turn: the views that it can reach without seeing a new card.

A turn stops where a card is about to turn up, or where the player deals. The search looks at the
most promising views first, and finds the best stop. Once nothing is hidden it looks for the win.
"""

from typing import NamedTuple

import numpy as np

from winnable.engines.blind.disorder import disorder
from winnable.engines.blind.game import TO_WASTE
from winnable.engines.blind.judgment import DISORDER_WEIGHT, ONE, log_odds
from winnable.engines.blind.moves import (
    DEAL,
    MAX_MOVES,
    NO_MOVE,
    REDEAL,
    list_moves,
    play,
    safe_move,
    waste_top,
)
from winnable.engines.blind.view import (
    VIEW,
    deal_ends_turn,
    fingerprint,
    is_open,
    is_won,
    reach,
    stock_size,
)
from winnable.engines.kernel.compiler import Array, Record, highest, inlined, int64, kernel

NOWHERE = -1

# A move must earn this much, in log odds, so that no card is moved for nothing.
MOVE_COST = ONE // 128
MAX_DEPTH = 250

_NODE_BITS = 24
NODE = np.dtype(
    [("parent", "i4"), ("move", "i4"), ("depth", "i4"), ("odds", "i4"), ("is_stop", "?")],
    align=True,
)


class Tree(NamedTuple):
    """A search uses these from its root's index on, so a later search can leave it standing."""

    views: Array
    nodes: Array
    queue: Array
    fingerprints: Array
    moves: Array


@inlined
def room_for(patience: int) -> int:
    """The nodes that a search may need."""
    return patience + MAX_MOVES + 1


def make_tree(size: int) -> Tree:
    return Tree(
        np.zeros(size, VIEW),
        np.zeros(size, NODE),
        np.zeros(size, np.int64),
        np.zeros(4 * size, np.int64),
        np.zeros(MAX_MOVES, np.int32),
    )


@inlined
def merit(node: Record) -> int:
    return int(node.odds - MOVE_COST * node.depth)


@inlined
def enqueue(queue: Array, first: int, size: int, priority: int, index: int) -> None:
    """Add to the binary heap that starts at `first`. Among equals, the earliest comes first."""
    entry, place = (priority << _NODE_BITS) - index, size
    while place and queue[first + (place - 1 >> 1)] < entry:
        queue[first + place] = queue[first + (place - 1 >> 1)]
        place = place - 1 >> 1
    queue[first + place] = entry


@inlined
def dequeue(queue: Array, first: int, size: int) -> int:
    """Take the best index from a heap, which `size` counts without it."""
    best, entry, place = queue[first], queue[first + size], 0
    while 2 * place + 1 < size:
        child = 2 * place + 1
        child += child + 1 < size and queue[first + child + 1] > queue[first + child]
        if queue[first + child] <= entry:
            break
        queue[first + place] = queue[first + child]
        place = child
    queue[first + place] = entry
    return int(-best & ((1 << _NODE_BITS) - 1))


@inlined
def _is_new(fingerprints: Array, mask: int, key: int) -> bool:
    place = key >> 1 & mask
    while fingerprints[place]:
        if fingerprints[place] == key:
            return False
        place = (place + 1) & mask
    fingerprints[place] = key
    return True


@inlined
def _settle(game: Record, view: Record) -> None:
    while not view.uncovered:
        move = safe_move(game, view)
        if move == NO_MOVE:
            return
        play(game, view, move)


@inlined
def _list_steps(game: Record, view: Record, is_thorough: bool, moves: Array) -> int:
    """Once the whole talon has been seen, any card within reach is played in one step."""
    is_known = game.stock == TO_WASTE and not view.talon_unseen
    places = reach(game, view) if is_known else waste_top(game, view)
    count = list_moves(game, view, places, is_thorough, moves)
    if view.talon_unseen and not deal_ends_turn(game, view):
        moves[count] = DEAL if stock_size(view) else REDEAL
        count += 1
    return count


@inlined
def _queue_view(tree: Tree, root: int, queued: int, index: int) -> int:
    """Let a view wait for its steps, unless the turn ends there. Counts those that wait."""
    if tree.views[index].uncovered or tree.nodes[index].depth >= MAX_DEPTH:
        return queued
    enqueue(tree.queue, root, queued, merit(tree.nodes[index]), index)
    return queued + 1


@kernel
def search(
    game: Record, judge: Record, tree: Tree, root: int, budget: int, patience: int, is_keen: bool
) -> tuple[int, int]:
    """Search from `tree.views[root]`. Gives the win, the best stop or `NOWHERE`, and the end.

    It looks at about `budget` views, or at up to `patience` while it has found no stop. A keen
    search that runs out of views goes over them again, and splits runs in every way.
    """
    views, nodes, queue, fingerprints, moves = tree
    is_ending = is_open(game, views[root])
    mask = (4 << highest(room_for(patience))) - 1
    for place in range(mask + 1):
        fingerprints[place] = 0
    best, end, queued, parent, steps = NOWHERE, root, 0, NOWHERE, 1
    is_thorough = False
    while True:
        # 1. Judge each new view that one step leads to. The first round has only the root.
        for step in range(steps):
            view, node = views[end], nodes[end]
            node.parent, node.depth = parent, 0
            if parent != NOWHERE:
                views[end] = views[parent]
                node.move, node.depth = moves[step], nodes[parent].depth + 1
                play(game, view, int64(moves[step]))
            _settle(game, view)
            if is_won(view):
                return end, end + 1
            if not _is_new(fingerprints, mask, fingerprint(game, view)):
                continue
            if is_ending:
                node.odds = -DISORDER_WEIGHT * disorder(game, view)
            else:
                node.odds = log_odds(game, judge, view)
            node.is_stop = view.uncovered or deal_ends_turn(game, view)
            if node.is_stop and (best == NOWHERE or merit(node) > merit(nodes[best])):
                best = end
            queued = _queue_view(tree, root, queued, end)
            end += 1
        # 2. Splits come last, since they are many and seldom help.
        if is_keen and not queued and not is_thorough:
            is_thorough = True
            for index in range(root, end):
                queued = _queue_view(tree, root, queued, index)
        # 3. Go on from the most promising view, while the budget lasts.
        if not queued or end - root >= (patience if best == NOWHERE else budget):
            return best, end
        queued -= 1
        parent = dequeue(queue, root, queued)
        steps = _list_steps(game, views[parent], is_thorough, moves)
