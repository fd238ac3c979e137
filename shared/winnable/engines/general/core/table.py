"""Every position that a search has seen, whole. Nothing is ever dropped or overwritten.

The index starts small for each deal and grows with it, so an easy deal stays in the cache. Each of
its entries is the high half of a hash over a node's number, and 0 if it is free.
"""

import numpy as np

from winnable.engines.general.core.position import POSITION, WORDS
from winnable.engines.kernel.compiler import Array, Record, inlined, int64

# `next` links the nodes that wait in one queue. Node 0 stands for none.
NODE = np.dtype([("position", POSITION), ("parent", "u4"), ("next", "u4")])
ROOT = 1

FIRST_INDEX_SIZE = 256
_NUMBER = 0xFFFF_FFFF


def room_for(max_nodes: int) -> int:
    """A whole position takes more memory than a budget allows for each of its nodes."""
    return min(max_nodes, 400_000 + max_nodes * 2 // 5)


def index_size(nodes: int) -> int:
    """A power of two that so many nodes fill to two thirds at most."""
    return max(FIRST_INDEX_SIZE, 1 << (nodes * 3 // 2).bit_length())


@inlined
def mixed(key: int, more: int) -> int:
    """A hash of a hash and one more word."""
    product = (np.uint64(key) ^ np.uint64(more)) * np.uint64(0x9E3779B97F4A7C15)
    return int64(product ^ product >> np.uint64(29))


@inlined
def hash_of(position: Record) -> int:
    key = 0
    for word in range(WORDS):
        key = mixed(key, position.words[word])
    return key


@inlined
def is_same(position: Record, other: Record) -> bool:
    difference = 0
    for word in range(WORDS):
        difference |= position.words[word] ^ other.words[word]
    return difference == 0


@inlined
def add(nodes: Array, index: Array, size: int, node: int, key: int) -> bool:
    """Enter a node, whose position has this hash, unless the same position is there already."""
    place = key & size - 1
    while index[place]:
        is_alike = (index[place] ^ key) & ~_NUMBER == 0
        if is_alike and is_same(nodes[index[place] & _NUMBER].position, nodes[node].position):
            return False
        place = place + 1 & size - 1
    index[place] = key & ~_NUMBER | node
    return True
