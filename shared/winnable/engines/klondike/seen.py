"""Every position that a search has seen, kept whole, so that no two can be mistaken for each other.

An entry of the index is a node's number in its low bits, and part of the position's hash in the
rest. The index starts small for each deal, so an easy one stays in the processor's cache.
"""

import numpy as np

from winnable.engines.kernel.compiler import Array, Record, count, inlined, int64, kernel, prefetch
from winnable.engines.kernel.signals import is_stopped
from winnable.engines.klondike.cards import heights_of, home_of, scrambled
from winnable.engines.klondike.position import stock_of
from winnable.engines.klondike.stock import comes_to

NODE = np.dtype(
    [("loose", "i8"), ("parent", "u4"), ("heights", "u2"), ("waste", "u1"), ("passes", "u1")],
    align=True,
)

_ENTRY = 0xFFFF_FFFF
_BETWEEN_POLLS = 1 << 16
_FETCH_AHEAD = 16


@inlined
def hash_of(loose: int, heights: int) -> int:
    """The waste is left out, so that positions which differ only in it lie side by side."""
    return scrambled(loose ^ heights << 48) & _ENTRY


@inlined
def write_node(node: Record, position: Record, parent: int) -> None:
    node.loose, node.heights, node.parent = position.loose, heights_of(position.home), parent
    node.waste, node.passes = position.waste, position.passes


@inlined
def read_node(game: Record, start: Record, node: Record, position: Record) -> None:
    position.loose, position.home = node.loose, home_of(int64(node.heights))
    position.waste, position.passes = node.waste, node.passes
    position.heads = 0
    for column in range(game.columns):
        position.heads |= start.head_of[column, count(start.column_cards[column] & ~node.loose)]


@inlined
def holds(node: Record, position: Record) -> bool:
    same_cards = node.loose == position.loose and home_of(int64(node.heights)) == position.home
    return bool(same_cards and node.waste == position.waste and node.passes == position.passes)


@inlined
def _is_as_good(game: Record, start: Record, node: Record, position: Record) -> bool:
    """Of a node with the same tableau and foundations."""
    waste, passes = int64(node.waste), int64(node.passes)
    if game.early_place:
        return comes_to(game, stock_of(start, position), waste, passes, position)
    return bool(waste == position.waste and passes == position.passes)


@inlined
def free_place(
    game: Record, start: Record, nodes: Array, index: Array, size: int, position: Record, key: int
) -> int:
    """Where a position with this hash goes in the index, or -1 if one as good is there."""
    place = key & size - 1
    while index[np.uint64(place)]:
        entry = int64(index[np.uint64(place)])
        if (entry ^ key) < size:
            node = nodes[np.uint64((entry & size - 1) - 1)]
            if (
                node.loose == position.loose
                and node.heights == heights_of(position.home)
                and _is_as_good(game, start, node, position)
            ):
                return -1
        place = place + 1 & size - 1
    return place


@inlined
def enter(index: Array, size: int, place: int, key: int, node: int) -> None:
    index[np.uint64(place)] = key & -size | node + 1


@inlined
def _key_of(node: Record) -> int:
    return hash_of(node.loose, int64(node.heights))


@kernel
def rebuild(nodes: Array, node_count: int, index: Array, size: int, signals: Array) -> bool:
    """Return False, with the index unfit for use, if the search is stopped meanwhile."""
    for begin in range(0, size, _BETWEEN_POLLS):
        if is_stopped(signals):
            return False
        for place in range(begin, min(begin + _BETWEEN_POLLS, size)):
            index[np.uint64(place)] = 0
    for node in range(node_count):
        if not node % _BETWEEN_POLLS and is_stopped(signals):
            return False
        prefetch(index, _key_of(nodes[min(node + _FETCH_AHEAD, node_count - 1)]) & size - 1)
        key = _key_of(nodes[node])
        place = key & size - 1
        while index[np.uint64(place)]:
            place = place + 1 & size - 1
        enter(index, size, place, key, node)
    return True
