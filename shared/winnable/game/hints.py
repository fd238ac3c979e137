"""What each move of a line is for, read from the moves that follow it."""

from collections.abc import Sequence

from winnable.game.cards import Card, card_name
from winnable.game.referee import Board, Move, play_moves
from winnable.game.steps import steps


def purposes_of(board: Board, line: Sequence[Move]) -> list[str]:
    boards = [board, *(step.board for step in steps(board, line))]
    return [purpose_of(boards[played], line[played:]) for played in range(len(line))]


def purpose_of(board: Board, line: Sequence[Move]) -> str:
    """A few words to follow the first move, such as "to turn up a card in column 3"."""
    move, after, rest = line[0], play_moves(board, line[:1]), line[1:]
    if move.card is None:
        wanted = next((each.card for each in rest if each.card is not None), None)
        if board.rules.stock == "columns" or wanted is None or _column_of(board, wanted):
            return "as the columns are ready for more cards"
        return f"to reach {card_name(wanted)}"
    number = _column_of(board, move.card)
    if number and after.turned:
        return f"to turn up a card in column {number}"
    if move.column is None and not move.cell:
        return "to build up its foundation"
    if number:
        return _for_a_column(board.columns[number - 1], move.card, number, after, rest)
    if move.column and (child := _next_laid_on(move.card, move.column, after, rest)) is not None:
        return f"to make a place for {card_name(child)}"
    for pile in (board.waste, *board.reserves):
        if pile[-1:] == [move.card] and len(pile) > 1:
            return f"to uncover {card_name(pile[-2])}"
    return "to free its cell" if [move.card] in board.cells else "to bring it into play"


def _for_a_column(
    column: list[Card], card: Card, number: int, after: Board, rest: Sequence[Move]
) -> str:
    if column[0] == card:
        if after.columns[number - 1]:
            return f"to bring {card_name(after.columns[number - 1][0])} from the reserve"
        filler = _next_laid_on(None, number, after, rest)
        return f"to empty column {number}" + ("" if filler is None else f" for {card_name(filler)}")
    under = column[column.index(card) - 1]
    if (child := _next_laid_on(under, number, after, rest)) is not None:
        return f"to make a place for {card_name(child)} on {card_name(under)}"
    goes_home = next((each for each in rest if each.card == under), None) == Move(under)
    return f"to free {card_name(under)}" + " for its foundation" * goes_home


def _next_laid_on(top: Card | None, number: int, board: Board, line: Sequence[Move]) -> Card | None:
    """The card that is moved onto a column's last card, or into a space, before that changes."""
    for step in steps(board, line):
        if step.move.column == number:
            return step.move.card
        if step.board.columns[number - 1][-1:] != ([] if top is None else [top]):
            break
    return None


def _column_of(board: Board, card: Card) -> int | None:
    return next((number for number, pile in enumerate(board.columns, 1) if card in pile), None)
