"""A winning line: tidied, given its deals, and put in the referee's terms."""

from winnable.engines.kernel.compiler import Array, Record, inlined, int64, kernel
from winnable.engines.kernel.tally import DEAL_MOVE, MOVE_STEP, REDEAL_MOVE
from winnable.engines.klondike.board import (
    HOME,
    STOCK,
    card_of,
    column_of,
    deal_and_play,
    is_stock_empty,
    move_of,
    needs_a_turn,
    target_of,
)
from winnable.engines.klondike.cards import ALL
from winnable.engines.klondike.stock import turn
from winnable.engines.klondike.tracing import append

_STRUCK_OUT = move_of(STOCK, STOCK)


@kernel
def _still_wins(game: Record, start: Record, writer: Record, line: Array, begin: int) -> bool:
    """Play the rest of the line on a copy of the board."""
    writer.copy = writer.board
    for place in range(begin, writer.length):
        move = int64(line[place])
        if move != _STRUCK_OUT and not deal_and_play(
            game, start, writer.copy, card_of(move), target_of(move)
        ):
            return False
    return bool(writer.copy.home == ALL)


@inlined
def _shorten_at(game: Record, start: Record, writer: Record, line: Array, place: int) -> bool:
    """Try to do without a move, without the same card's next move, or without both."""
    move, later = int64(line[place]), place + 1
    while later < writer.length and card_of(int64(line[later])) != card_of(move):
        later += 1
    if later == writer.length:
        return False
    next_move = int64(line[later])
    for now, then in (
        (int64(_STRUCK_OUT), int64(_STRUCK_OUT)),
        (int64(_STRUCK_OUT), next_move),
        (next_move, int64(_STRUCK_OUT)),
        (move, int64(_STRUCK_OUT)),
    ):
        line[place], line[later] = now, then
        if _still_wins(game, start, writer, line, place):
            return True
    line[place], line[later] = move, next_move
    return False


@kernel
def tidy(game: Record, start: Record, writer: Record, line: Array) -> None:
    """Strike detours out of a winning line until none is left."""
    while True:
        writer.board, kept = writer.root, 0
        for place in range(writer.length):
            while line[place] != _STRUCK_OUT and _shorten_at(game, start, writer, line, place):
                pass
            move = int64(line[place])
            if move != _STRUCK_OUT:
                deal_and_play(game, start, writer.board, card_of(move), target_of(move))
                line[kept] = move
                kept += 1
        if kept == writer.length:
            return
        writer.length = kept


@kernel
def translate(game: Record, start: Record, writer: Record, moves: Array, line: Array) -> None:
    """Write the moves into the line, with their deals, in the form that all engines hand back."""
    board, move_count = writer.board, int64(writer.length)
    writer.board, writer.length = writer.root, 0
    for place in range(move_count):
        card, target = card_of(int64(moves[place])), target_of(int64(moves[place]))
        while needs_a_turn(game, start, board, card):
            append(writer, line, REDEAL_MOVE if is_stock_empty(board) else DEAL_MOVE)
            turn(game, board.stock, board)
        column = 0 if target == HOME else 1 + column_of(board, target)
        append(writer, line, MOVE_STEP * int64(start.names[card]) + column)
        deal_and_play(game, start, board, card, target)
