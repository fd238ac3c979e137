"""The plain search: every legal move from every position, best first.

It audits the pruning rules, and plays the games that they do not cover. A node is only a move and
the node before it, so a position is played again from the start when its turn comes.
"""

from typing import NamedTuple

import numpy as np

from winnable.engines.kernel.compiler import Array, Record, count, inlined, int64, kernel, lowest
from winnable.engines.kernel.signals import is_stopped
from winnable.engines.kernel.table import (
    FIRST_SIZE,
    NODE,
    add_key,
    grown,
    index_size,
    list_size,
    rebuild,
)
from winnable.engines.klondike.board import (
    BOARD,
    FIRST_FLOOR,
    FLOORS,
    HOME,
    PLACES,
    STOCK,
    card_of,
    continues_a_run,
    is_legal,
    move_of,
    play,
    target_of,
    turn_stock,
)
from winnable.engines.klondike.cards import ALL, next_up, scrambled
from winnable.engines.klondike.stock import can_turn
from winnable.engines.klondike.waiting import WAITING, clear, end_turn, pop, push
from winnable.game.cards import DECK_SIZE
from winnable.game.rules import MAX_COLUMNS
from winnable.outcomes import LOST, UNFINISHED, UNKNOWN, WON

TURN = move_of(STOCK, STOCK)  # a deal or a redeal

_MAX_MOVES = DECK_SIZE * (MAX_COLUMNS + 1) + 1
_NOT_ZERO = 1 << 62
_CARD_COST, _PASS_COST, _MOVES_FOR_A_POINT = 4, 48, 4

_SCRATCH = np.dtype(
    [("waiting", WAITING), ("board", BOARD), ("child", BOARD), ("moves", "u2", _MAX_MOVES)],
    align=True,
)


class PlainMemory(NamedTuple):
    """All that the search writes to. The system supplies each page when it is first touched."""

    scratch: Array
    nodes: Array
    links: Array
    path: Array
    places: Array
    keys: Array


def make_plain_memory(max_nodes: int) -> PlainMemory:
    return PlainMemory(
        np.zeros(1, _SCRATCH),
        np.empty(max_nodes, NODE),
        np.empty(max_nodes, np.uint32),
        np.empty(max_nodes, np.uint16),
        np.empty(index_size(max_nodes), np.int64),
        np.empty(list_size(max_nodes), np.int64),
    )


@kernel
def _key(board: Record) -> int:
    stock = (PLACES * board.passes + board.waste) * 2 + board.spaces_closed
    key = scrambled(scrambled(~board.hidden) + stock)
    for card in range(DECK_SIZE):
        key += scrambled(move_of(card + 1, int64(board.under[card])))
    return key | _NOT_ZERO


@kernel
def _disorder(game: Record, board: Record) -> int:
    """The cards that are in the stock or the waste, or lie on a card without being in its run."""
    cards = count(board.stock)
    for card in range(DECK_SIZE):
        cards += board.under[card] < FIRST_FLOOR and not continues_a_run(game, board, card)
    return cards


@inlined
def _estimate(board: Record, depth: int) -> int:
    """The depth keeps the search from wandering far among moves that change nothing."""
    cards = count(ALL & ~board.home) + count(board.hidden)
    return int64(_CARD_COST * cards + _PASS_COST * board.passes + depth // _MOVES_FOR_A_POINT)


@inlined
def _list_moves(game: Record, start: Record, board: Record, moves: Array) -> int:
    length, ready = 0, next_up(board.home)
    if can_turn(game, board.stock, board.waste, board.passes):
        moves[0], length = TURN, 1
    for card in range(DECK_SIZE):
        floors = FLOORS if game.space_fillers >> card & 1 else 0
        targets = board.bare & (game.parents[card] | floors) | (ready >> card & 1) << HOME
        while targets:
            if is_legal(game, start, board, card, lowest(targets)):
                moves[length] = move_of(card, lowest(targets))
                length += 1
            targets &= targets - 1
    return length


@kernel
def _make(game: Record, board: Record, move: int) -> None:
    if move == TURN:
        turn_stock(game, board)
    else:
        play(board, card_of(move), target_of(move))


@kernel
def walk_back(memory: PlainMemory, node: int) -> int:
    """Put the moves that lead to a node in `path`, the last one first. Return their number."""
    length = 0
    while node:
        memory.path[length] = memory.nodes[node].move
        node, length = int64(memory.nodes[node].parent), length + 1
    return length


@kernel
def search_plainly(
    game: Record, start: Record, root: Record, memory: PlainMemory, signals: Array
) -> tuple[int, int]:
    """Return the verdict and the count of nodes. A win is the last of them."""
    scratch, nodes = memory.scratch[0], memory.nodes
    waiting, board, child = scratch.waiting, scratch.board, scratch.child
    node_count, size = int64(1), int64(FIRST_SIZE)
    if root.home == ALL:
        return WON, node_count
    memory.keys[0] = _key(root)
    if not rebuild(memory.places, size, memory.keys, node_count, signals):
        return UNFINISHED, node_count
    clear(waiting)
    push(waiting, memory.links, 0, 0, 0)

    while waiting.stages:
        if is_stopped(signals):
            return UNFINISHED, node_count
        parent = pop(waiting, memory.links)
        end_turn(waiting)
        scratch.board = root
        depth = walk_back(memory, parent)
        for place in range(depth - 1, -1, -1):
            _make(game, board, int64(memory.path[place]))
        for place in range(_list_moves(game, start, board, scratch.moves)):
            scratch.child = board
            _make(game, child, int64(scratch.moves[place]))
            key = _key(child)
            if not add_key(memory.places, size, key):
                continue
            if node_count == len(nodes):
                return UNKNOWN, node_count
            nodes[node_count].parent, nodes[node_count].move = parent, scratch.moves[place]
            if child.home == ALL:
                return WON, node_count + 1
            estimate = _estimate(child, depth)
            push(waiting, memory.links, node_count, DECK_SIZE - _disorder(game, child), estimate)
            size = grown(memory.places, size, memory.keys, node_count, key, signals)
            node_count += 1
            if not size:
                return UNFINISHED, node_count
    return LOST, node_count
