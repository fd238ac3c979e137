"""A board in mid-game, from its piles. One that no play could lead to is refused."""

from collections.abc import Iterable, Sequence
from itertools import chain

from winnable.errors import InputError
from winnable.game.cards import DECK_SIZE, RANKS, SUITS, Card, card_name, check_deck, suit_of
from winnable.game.referee import Board
from winnable.game.rules import Rules

Cards = Sequence[Card]


def arrange(
    rules: Rules,
    *,
    columns: Sequence[Cards],
    hidden: Sequence[int],
    foundations: Sequence[Cards],
    stock: Cards,
    base_rank: int,
    waste: Cards = (),
    reserves: Sequence[Cards] = (),
    cells: Sequence[Cards] = (),
    redeals: int = 0,
    unknown: Iterable[Card] = (),
) -> Board:
    """Takes the piles as `Board` keeps them, and leaves further cells empty. Raises InputError."""
    check_deck(list(chain(*columns, *foundations, stock, waste, *reserves, *cells)))
    board = Board(rules, tuple(range(DECK_SIZE)))
    board.columns, board.hidden = [list(pile) for pile in columns], list(hidden)
    board.foundations, board.base_rank = [list(pile) for pile in foundations], base_rank
    board.stock, board.waste = list(stock), list(waste)
    board.reserves = [list(pile) for pile in reserves]
    board.cells = [list(pile) for pile in (*cells, *[()] * (rules.cells - len(cells)))]
    board.redeals, board.unknown = redeals, frozenset(unknown)
    for find_fault in (_pile_fault, _foundation_fault, _stock_fault, _column_fault):
        if fault := find_fault(board):
            raise InputError(f"This position cannot come about under these rules: {fault}.")
    return board


def _pile_fault(board: Board) -> str | None:
    rules = board.rules
    reserves = len(rules.reserve_sizes)
    if not len(board.columns) == len(board.hidden) == len(rules.columns):
        return f"it has {len(board.columns)} columns, and the game has {len(rules.columns)}"
    if len(board.reserves) != reserves:
        return f"it has {len(board.reserves)} reserves, and the game has {reserves or 'none'}"
    if len(board.cells) != rules.cells:
        return f"it has {len(board.cells)} cells, and the game has {rules.cells or 'none'}"
    if any(len(cell) > 1 for cell in board.cells):
        return "a cell holds only one card"
    if rules.spaces == "reserve" and board.reserves[0] and not all(board.columns):
        return "a column is empty, and the reserve would have filled it"
    if board.waste and rules.stock != "waste":
        return "it has a waste, and the game has none"
    if board.shows_unknown_card:
        return "only face-down cards and the stock can be left unknown"
    return None


def _foundation_fault(board: Board) -> str | None:
    if len(board.foundations) != len(SUITS):
        return f"it needs {len(SUITS)} foundations"
    if board.rules.base != "dealt" and board.base_rank:
        return f"its base is {RANKS[board.base_rank]}, and the game is built from aces"
    for suit, foundation in enumerate(board.foundations):
        for level, card in enumerate(foundation):
            if (suit_of(card), board.level(card)) != (suit, level):
                base = RANKS[board.base_rank]
                return f"{card_name(card)} is out of order on a foundation that starts from {base}"
    if board.rules.base == "dealt" and not (any(board.foundations) or board.rules.take_back):
        return "no base card is on a foundation"
    if board.rules.base == "aces-home" and not (all(board.foundations) or board.rules.take_back):
        return "an ace is not on its foundation"
    return None


def _stock_fault(board: Board) -> str | None:
    rules, left = board.rules, len(board.stock)
    if board.redeals < 0 or (board.redeals_left or 0) < 0:
        return f"it is in pass {board.redeals + 1}, and the game has {rules.passes}"
    if left + len(board.waste) > rules.stock_size:
        piles = "stock and the waste have" if board.waste else "stock has"
        return f"the {piles} {left + len(board.waste)} cards, and there were {rules.stock_size}"
    if left and not board.redeals and (rules.stock_size - left) % rules.deal_size:
        return (
            f"a stock of {rules.stock_size} cards, dealt {rules.deal_size} at a time, never has"
            f" {left} left{' in the first pass' * (rules.passes != 1)}"
        )
    for index, reserve in enumerate(board.reserves):
        dealt = rules.reserve_sizes[index] + _dealt_to(board, index) * (rules.stock == "reserve")
        if len(reserve) > dealt:
            return f"reserve {index + 1} has {len(reserve)} cards, and was dealt {dealt}"
    return None


def _column_fault(board: Board) -> str | None:
    rules = board.rules
    for index, column in enumerate(board.columns):
        size, hidden = rules.columns[index], board.hidden[index]
        most_hidden = rules.hidden_counts[index]
        if not 0 <= hidden <= most_hidden:
            return f"column {index + 1} has {hidden} face down, and began with {most_hidden}"
        if hidden and hidden >= len(column):
            return f"the last card of column {index + 1} is face down"
        if rules.runs == "any":  # Such moves carry unpacked cards anywhere.
            continue
        # Above the cards of the layout, only a deal can leave a card that is not packed.
        unpacked = [
            column[place]
            for place in range(hidden + 1 if hidden < most_hidden else size, len(column))
            if not board.packs(column[place], on=column[place - 1])
        ]
        if len(unpacked) > (_dealt_to(board, index) if rules.stock == "columns" else 0):
            return (
                f"{card_name(unpacked[-1])} in column {index + 1} does not pack on the card under"
                " it, and was not dealt there"
            )
    return None


def _dealt_to(board: Board, pile: int) -> int:
    """How many cards the deals so far have put on a column or a reserve."""
    return len(range(pile, board.rules.stock_size - len(board.stock), board.rules.deal_size))
