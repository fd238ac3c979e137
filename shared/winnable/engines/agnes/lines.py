"""The winning line of a search: traced back, tidied, and put in the referee's terms."""

import numpy as np

from winnable.engines.agnes.cards import CARDS, FLOORS, HOME, column_of
from winnable.engines.agnes.moves import is_legal
from winnable.engines.agnes.position import (
    DEAL,
    card_of,
    column_under,
    move_of,
    play,
    target_of,
)
from winnable.engines.agnes.pruning import take_step
from winnable.engines.agnes.search import Memory, set_up
from winnable.engines.agnes.start import lay_out
from winnable.engines.kernel.compiler import Array, Record, inlined, int64, kernel, lowest
from winnable.engines.kernel.tally import DEAL_MOVE, MOVE_STEP

_STRUCK_OUT = move_of(HOME, HOME)


@inlined
def _append(line: Array, length: int, moves: Array, count: int) -> int:
    for place in range(min(count, len(line) - length)):
        line[length + place] = moves[place]
    return length + count


@kernel
def trace(game: Record, position: Record, piles: Record, memory: Memory, line: Array) -> int:
    """Write as much as fits of the moves of the search's win, and return their number.

    The nodes on the way end up pointing at their successors.
    """
    scratch, nodes = memory.scratch[0], memory.nodes
    node, successor = scratch.last_node, 0
    while node:
        parent = int64(nodes[node].parent)
        nodes[node].parent = successor
        node, successor = parent, node
    set_up(game, position, piles)
    length = _append(line, int64(0), game.step, game.step_length)
    while successor:
        take_step(game, position, int64(nodes[successor].move))
        length = _append(line, length, game.step, game.step_length)
        successor = int64(nodes[successor].parent)
    return _append(line, length, scratch.schedule.line, scratch.schedule.line_length)


@kernel
def _still_wins(game: Record, slots: Array, line: Array, start: int, length: int) -> bool:
    """Play the rest of the line from the position in the first slot, on a copy in the second."""
    slots[1] = slots[0]
    position = slots[1].position
    for place in range(start, length):
        move = int64(line[place])
        if move != _STRUCK_OUT:
            if not is_legal(game, position, move):
                return False
            play(game, position, move)
    return bool(position.home == CARDS)


@inlined
def _shorten_at(game: Record, slots: Array, line: Array, place: int, length: int) -> bool:
    """Try to do without a move, without the same card's next move, or without both."""
    move = line[place]
    later = place + 1
    while later < length and card_of(line[later]) != card_of(move):
        later += 1
    line[place] = _STRUCK_OUT
    if _still_wins(game, slots, line, place, length):
        return True
    if later < length:
        next_move, line[later] = line[later], _STRUCK_OUT
        for replacement in (np.uint16(_STRUCK_OUT), next_move, move):
            line[place] = replacement
            if _still_wins(game, slots, line, place, length):
                return True
        line[later] = next_move
    line[place] = move
    return False


@kernel
def tidy(game: Record, slots: Array, piles: Record, line: Array, length: int) -> int:
    """Strike detours out of a winning line until none is left, and return its new length."""
    position = slots[0].position
    while True:
        lay_out(game, position, piles)
        kept = 0
        for place in range(length):
            while line[place] != _STRUCK_OUT and line[place] != DEAL:
                if not _shorten_at(game, slots, line, place, length):
                    break
            if line[place] != _STRUCK_OUT:
                play(game, position, int64(line[place]))
                line[kept] = line[place]
                kept += 1
        if kept == length:
            return length
        length = kept


@kernel
def translate(game: Record, position: Record, piles: Record, line: Array, length: int) -> None:
    """Rewrite each move in the form that all engines hand back."""
    lay_out(game, position, piles)
    for place in range(length):
        move = int64(line[place])
        if move == DEAL:
            line[place] = DEAL_MOVE
        else:
            column = 0
            if target_of(move) != HOME:
                column = 1 + column_of(lowest(column_under(position, target_of(move)) & FLOORS))
            line[place] = MOVE_STEP * int64(game.names[card_of(move)]) + column
        play(game, position, move)
