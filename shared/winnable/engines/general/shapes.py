"""Shapes: where cards move singly, a position but for which of the like cards lies where.

A narrow search keeps one position of each shape, so only its wins count. It knows a shape by a hash
alone: a sum with a term for each card, of which a step changes one. The first half of the index
is its table, and the second holds each node's hash, from the end.
"""

import numpy as np

from winnable.engines.general.core.cards import first, has
from winnable.engines.general.core.position import FACE_DOWN, FLOOR, HOME, PLACES
from winnable.engines.general.core.proof import Memory
from winnable.engines.general.core.table import ROOT
from winnable.engines.kernel.compiler import Array, Record, inlined, int64, kernel
from winnable.engines.kernel.signals import is_stopped
from winnable.game.cards import DECK_SIZE, rank_of
from winnable.game.rules import Rules
from winnable.game.tables import CARDS, tables_of

_FIRST_SIZE = 2048

# A row for each place, and then one for each card as the first of a column.
_TERMS = np.random.RandomState(1).randint(1 << 63, size=(PLACES + DECK_SIZE, DECK_SIZE), dtype="i8")
_DUTY = PLACES - 1  # a named floor, which these games do not have


def has_shapes(rules: Rules) -> bool:
    is_open = not rules.stock_size and set(rules.reserve_sizes) <= {1} and rules.spaces != "reserve"
    return is_open and rules.runs == "single" and rules.pack in ("color", "alternate", "any")


def like_cards(rules: Rules) -> list[int]:
    """For each card, those that have its level, its parents and its children."""
    tables = tables_of(rules)
    kinds = [(rank_of(card), tables.parents[card], tables.children[card]) for card in CARDS]
    return [sum(1 << other for other in CARDS if kinds[other] == kinds[card]) for card in CARDS]


@inlined
def shape_after(
    game: Record, like: Array, memory: Memory, node: int, step: Record, duty: int
) -> int:
    position, card = memory.nodes[node].position, int64(step.card)
    shape = memory.index[len(memory.index) - node]
    shape -= _term(game, like, position, card, int64(position.under[card]))
    shape += _term(game, like, position, card, int64(step.target))
    return int64(shape - _duty_term(like, int64(position.duty)) + _duty_term(like, duty))


@inlined
def _term(game: Record, like: Array, position: Record, card: int, place: int) -> int:
    """It tells the card's kind, and where the packed cards under it begin."""
    lowest, place = card, place & ~FACE_DOWN
    while place < DECK_SIZE and has(game.parents[lowest], place):
        lowest, place = place, int64(position.under[place]) & ~FACE_DOWN
    if place == FLOOR:
        place = PLACES + first(like[lowest])
    elif place < DECK_SIZE:
        place = lowest
    return int64(_TERMS[place, card if place == HOME else first(like[card])])


@inlined
def _duty_term(like: Array, duty: int) -> int:
    return int64(_TERMS[_DUTY, first(like[duty - 1])]) if duty else 0


@inlined
def add_shape(memory: Memory, node: int, shape: int) -> bool:
    """Enter a node's shape, unless it is there already."""
    index, size = memory.index, memory.desks[0].index_size
    place = shape & size - 1
    while index[place]:
        if index[place] == shape:
            return False
        place = place + 1 & size - 1
    index[place] = index[len(index) - node] = shape
    return True


@inlined
def begin_shapes(memory: Memory, signals: Array) -> None:
    memory.index[len(memory.index) - ROOT] = _TERMS[0, 0]  # Only the differences matter.
    _reindex(memory, _FIRST_SIZE, ROOT, signals)


@inlined
def make_room_for_shapes(memory: Memory, last: int, signals: Array) -> None:
    size = memory.desks[0].index_size
    if 2 * last > size and 2 * size < len(memory.index):
        _reindex(memory, 4 * size, last, signals)


@kernel
def _reindex(memory: Memory, size: int, last: int, signals: Array) -> None:
    size = memory.desks[0].index_size = min(size, len(memory.index) // 2)
    for place in range(size):
        memory.index[place] = 0
    for node in range(ROOT, last + 1):
        if is_stopped(signals):
            return
        add_shape(memory, node, memory.index[len(memory.index) - node])
