"""A search's win as moves on a full board. The deals between them are left out."""

import numpy as np

from winnable.engines.kernel.compiler import Array, Record, highest, inlined, int64, kernel, lowest
from winnable.engines.klondike.board import (
    BOARD,
    FIRST_FLOOR,
    FLOORS,
    HOME,
    deal_and_play,
    is_legal,
    move_of,
)
from winnable.engines.klondike.position import set_up, take_step
from winnable.engines.klondike.search import Memory, make_children
from winnable.engines.klondike.seen import holds

# `length` goes on counting when the line is full.
WRITER = np.dtype([("root", BOARD), ("board", BOARD), ("copy", BOARD), ("length", "i8")])


@inlined
def append(writer: Record, line: Array, move: int) -> None:
    if writer.length < len(line):
        line[writer.length] = move
    writer.length += 1


@kernel
def _play(game: Record, start: Record, writer: Record, line: Array, card: int, target: int) -> None:
    deal_and_play(game, start, writer.board, card, target)
    append(writer, line, move_of(card, target))


@kernel
def _find_place(game: Record, start: Record, writer: Record, line: Array, card: int) -> None:
    """Move a card to a parent, or else to a space, which a run may first have to leave."""
    board = writer.board
    for floor in range(FIRST_FLOOR, FIRST_FLOOR + game.columns):
        if board.bare & (game.parents[card] | FLOORS):
            break
        filler = int64(board.over[floor])
        parents = board.bare & game.parents[filler]
        if parents and is_legal(game, start, board, filler, lowest(parents)):
            _play(game, start, writer, line, filler, lowest(parents))
    # There is always a place. If not, the referee would refuse the move home.
    places = board.bare & (game.parents[card] | FLOORS) | 1 << HOME
    _play(game, start, writer, line, card, lowest(places))


@kernel
def _send_home(game: Record, start: Record, writer: Record, line: Array, card: int) -> None:
    board = writer.board
    if not (board.bare | board.stock) >> card & 1:
        _find_place(game, start, writer, line, int64(board.over[card]))
    _play(game, start, writer, line, card, int64(HOME))


@kernel
def _follow_trail(game: Record, start: Record, writer: Record, line: Array, trail: Record) -> None:
    for place in range(trail.length):
        _send_home(game, start, writer, line, lowest(trail.cards[place]))


@inlined
def _follow_step(game: Record, start: Record, writer: Record, line: Array, step: Record) -> None:
    was_home = int64(writer.board.home)
    returning = was_home & ~step.home
    while returning:
        _find_place(game, start, writer, line, highest(returning))
        returning ^= 1 << highest(returning)
    if step.card & step.home:
        _send_home(game, start, writer, line, lowest(step.card))
    elif step.card & ~was_home:
        _find_place(game, start, writer, line, lowest(step.card))


@kernel
def trace(
    game: Record, start: Record, memory: Memory, last: int, writer: Record, line: Array
) -> None:
    """Write the moves that lead to a node."""
    scratch, node = memory.scratch[0], last
    while node:
        memory.links[memory.nodes[node].parent] = node
        node = int64(memory.nodes[node].parent)
    writer.board, writer.length = writer.root, 0
    set_up(game, start, scratch.position, scratch.trail)
    _follow_trail(game, start, writer, line, scratch.trail)
    while node != last:
        node = int64(memory.links[node])
        for place in range(make_children(game, start, scratch)):
            if holds(memory.nodes[node], scratch.children[place].position):
                _follow_step(game, start, writer, line, scratch.steps[place])
                take_step(game, start, scratch.position, scratch.steps[place], scratch.trail)
                _follow_trail(game, start, writer, line, scratch.trail)
                break
