"""The nodes of one search: every position seen, by its key, and the step that led to it.

Nothing is ever dropped or overwritten, since a loss is proved by seeing everything. The index
starts small for each deal and grows with it, so an easy deal stays in the processor's cache.
"""

import numpy as np

from winnable.solver.compiler import Array, inlined, kernel

NODE = np.dtype([("key", "i8"), ("parent", "u4"), ("move", "u2")])

FIRST_SIZE = 256


def index_size(max_nodes: int) -> int:
    """A power of two that this many keys fill to three quarters at most."""
    return max(FIRST_SIZE, 1 << (max_nodes * 4 // 3).bit_length())


@inlined
def add_key(index: Array, size: int, key: int) -> bool:
    """Add a key to the first `size` places of the index, and say whether it was new."""
    place = np.uint64(key & (size - 1))
    while index[place]:
        if index[place] == key:
            return False
        place = (place + np.uint64(1)) & np.uint64(size - 1)
    index[place] = key
    return True


@kernel
def rebuild(index: Array, size: int, nodes: Array, node_count: int) -> None:
    for place in range(size):
        index[place] = 0
    for node in range(node_count):
        add_key(index, size, nodes[node].key)


@inlined
def grown(index: Array, size: int, nodes: Array, node_count: int) -> int:
    """Make room if the index is getting full, and return its size."""
    if 2 * node_count > size and size < len(index):
        size = min(4 * size, len(index))
        rebuild(index, size, nodes, node_count)
    return size
