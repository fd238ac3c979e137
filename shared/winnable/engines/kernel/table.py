"""The nodes of one search: every position seen, by its key, and the step that led to it.

Nothing is ever dropped or overwritten, since a loss is proved by seeing everything. The index
starts small for each deal and grows with it, so an easy deal stays in the processor's cache. Until
it has its full size, the keys are also kept in a list to build it from.
"""

import numpy as np

from winnable.engines.kernel.compiler import Array, inlined, int64, kernel, prefetch
from winnable.engines.kernel.signals import is_stopped

NODE = np.dtype([("parent", "u4"), ("move", "u2")])

FIRST_SIZE = 256

_BETWEEN_POLLS = 1 << 20
_FETCH_AHEAD = 16


def index_size(max_nodes: int) -> int:
    """A power of two that this many keys fill to three quarters at most."""
    return max(FIRST_SIZE, 1 << (max_nodes * 4 // 3).bit_length())


def list_size(max_nodes: int) -> int:
    """The index grows when it is half full, and the last time from half its size at most."""
    return index_size(max_nodes) // 4 + 1


@inlined
def place_of(kind: int, bits: int) -> int:
    """Where a kind of position belongs in a small table. Other kinds may belong there too."""
    return int64((np.uint64(kind) * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(64 - bits))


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
def rebuild(index: Array, size: int, keys: Array, key_count: int, signals: Array) -> bool:
    """Return False, with the index unfit for use, if the search is stopped meanwhile."""
    for first in range(0, size, _BETWEEN_POLLS):
        if is_stopped(signals):
            return False
        for place in range(first, min(first + _BETWEEN_POLLS, size)):
            index[np.uint64(place)] = 0
    for place in range(key_count):
        if not place % _BETWEEN_POLLS and is_stopped(signals):
            return False
        prefetch(index, keys[min(place + _FETCH_AHEAD, key_count - 1)] & (size - 1))
        add_key(index, size, keys[place])
    return True


@inlined
def grown(index: Array, size: int, keys: Array, node: int, key: int, signals: Array) -> int:
    """Note a new node's key, and make room if need be. Return the index's size, or 0 if stopped."""
    if size == len(index):
        return size
    keys[node] = key
    if 2 * node < size:
        return size
    size = min(4 * size, len(index))
    return size if rebuild(index, size, keys, node + 1, signals) else 0
