"""The memory that the three searches share, and their table of positions.

Positions that differ only in how far the stock is dealt share a hash. So a new one is dropped
whenever dealing from a known one reaches it as soon.
"""

from typing import NamedTuple

import numpy as np

from winnable.engines.general.core.cards import has
from winnable.engines.general.core.moves import DEAL, STEPS, take_step
from winnable.engines.general.core.position import POSITION, START, TALON, WORDS
from winnable.engines.general.core.relaxation import RELAXED
from winnable.engines.general.core.table import ROOT, mixed
from winnable.engines.kernel.compiler import Array, Record, inlined, int64, kernel
from winnable.engines.kernel.splicing import spliced
from winnable.engines.lines.columns import COLUMN_TABLE
from winnable.engines.lines.estimate import GAUGE, WEIGHTS
from winnable.engines.lines.stock import NEVER, STOCK_TABLE, deals_between

# No search looks for a longer line.
LONGEST = 1000

KINDS = 1 << 12

NODE = np.dtype(
    [
        ("position", POSITION),
        ("parent", "u4"),
        ("next", "u4"),  # in its queue. Node 0 stands for none.
        ("length", "i4"),  # of the line to here
        ("card", "u1"),  # of the step to here
        ("target", "u1"),
        ("is_beaten", "u1"),  # by a later node
        ("row_size", "u1"),  # as in a `VIEW`
    ]
)

DESK = np.dtype(
    [
        # What is asked.
        ("limit", "i8"),  # only shorter lines are wanted, or lower scores
        ("budget", "i8"),
        ("width", "i8"),
        ("stages", "i8"),
        ("noise", "i8"),  # a mask for the chance that is added to each guess
        ("seed", "i8"),
        ("shifts_late", "i8"),  # whether a run is split only to send a card home
        ("minds_length", "i8"),
        ("weights", WEIGHTS),
        # What was found.
        ("last", "i8"),  # the newest node
        ("best", "i8"),  # the node where the best line ends
        ("bound", "i8"),  # no line is shorter, or no score is higher
        # Working memory.
        ("index_size", "i8"),
        ("start", START),
        ("steps", STEPS),
        ("easy", RELAXED),
        ("gauge", GAUGE),
        ("firsts", "i8", LONGEST),  # of each queue
        ("lasts", "i8", LONGEST),
        ("kinds", "i8", KINDS),  # hashes of the lookalikes that the beam has met
        ("columns", COLUMN_TABLE),
        ("stock", STOCK_TABLE),
    ]
)


class Memory(NamedTuple):
    desks: Array
    nodes: Array
    index: Array
    views: Array
    heaps: Array


_FIRST_INDEX_SIZE = 256
_NUMBER = 0xFFFF_FFFF
_LAST_CARDS = 0xFFFF_FFFF  # of a position's last word; the rest of it is about the stock


@spliced
def begin(desk: Record, nodes: Array, index: Array) -> None:
    """Forget every node but the root."""
    desk.last, desk.best, nodes[ROOT].length, nodes[ROOT].is_beaten = ROOT, 0, 0, False
    nodes[ROOT].next = 0
    _reindex(desk, nodes, index, int64(_FIRST_INDEX_SIZE))


@kernel
def make_child(
    game: Record, desk: Record, nodes: Array, node: int, view: Record, step: Record, spare: int
) -> int:
    """Take a step, into a node past the newest. Return its hash."""
    parent, child = nodes[node], nodes[spare]
    take_step(game, desk.start, parent.position, view, step, child.position)
    child.length = parent.length + cost_of(game, desk, parent.position, view, step)
    child.row_size = view.row_size - has(view.on[TALON] & ~desk.start.reserves, int64(step.card))
    child.parent, child.card, child.target = node, step.card, step.target
    child.next, child.is_beaten = 0, False
    return _hash(child.position)


@kernel
def adopt(game: Record, desk: Record, nodes: Array, index: Array, spare: int) -> bool:
    """Make such a node the newest, unless a known one is as good."""
    child = nodes[spare]
    key = _hash(child.position)
    place, free = key & desk.index_size - 1, -1
    while index[place]:
        known = nodes[index[place] & _NUMBER]
        if (index[place] ^ key) & ~_NUMBER == 0 and _is_alike(known.position, child.position):
            if _beats(game, desk, known, child):
                return False
            if _beats(game, desk, child, known):
                known.is_beaten, free = True, place
        place = place + 1 & desk.index_size - 1
    desk.last += 1
    index[place if free < 0 else free] = key & ~_NUMBER | desk.last
    if spare != desk.last:
        nodes[desk.last] = child
    if 2 * desk.last > desk.index_size and desk.index_size < len(index):
        _reindex(desk, nodes, index, min(4 * desk.index_size, len(index)))
    return True


@inlined
def cost_of(game: Record, desk: Record, position: Record, view: Record, step: Record) -> int:
    """A step's deals, and the move of its card if it has one."""
    deals = deals_between(game, desk.stock, view.row_size, position, step)
    return deals + int64(step.card != DEAL)


@inlined
def _beats(game: Record, desk: Record, node: Record, other: Record) -> bool:
    deals = deals_between(game, desk.stock, int64(other.row_size), node.position, other.position)
    return bool(node.length + deals <= other.length if desk.minds_length else deals < NEVER)


@inlined
def _hash(position: Record) -> int:
    key = mixed(0, position.words[WORDS - 1] & _LAST_CARDS)
    for word in range(WORDS - 1):
        key = mixed(key, position.words[word])
    return key


@inlined
def _is_alike(position: Record, other: Record) -> bool:
    difference = (position.words[WORDS - 1] ^ other.words[WORDS - 1]) & _LAST_CARDS
    for word in range(WORDS - 1):
        difference |= position.words[word] ^ other.words[word]
    return bool(difference == 0 and position.closed == other.closed)


@kernel
def _reindex(desk: Record, nodes: Array, index: Array, size: int) -> None:
    desk.index_size = size
    for place in range(size):
        index[place] = 0
    for node in range(ROOT, desk.last + 1):
        if not nodes[node].is_beaten:
            key = _hash(nodes[node].position)
            place = key & size - 1
            while index[place]:
                place = place + 1 & size - 1
            index[place] = key & ~_NUMBER | node
