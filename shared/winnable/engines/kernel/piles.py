"""A position as every engine is handed it: the referee's `Board`, in arrays.

Cards are those of `winnable.game`. The last card of a pile is its top, but the stock is dealt from
its front. Whatever lies past a pile's size is left over from an earlier position.
"""

import numpy as np

from winnable.engines.kernel.compiler import Array
from winnable.game.cards import DECK_SIZE, SUITS
from winnable.game.referee import Board
from winnable.game.rules import MAX_CELLS, MAX_COLUMNS

PILES = np.dtype(
    [
        ("base_rank", "i8"),
        ("redeals", "i8"),  # made so far
        ("unknown", "i8"),  # a bit for each card that only stands in for one given as ??
        ("stock_size", "i8"),
        ("waste_size", "i8"),
        ("has_dealt", "?"),
        ("home", "u1", len(SUITS)),  # the size of each suit's foundation
        ("column_sizes", "u1", MAX_COLUMNS),
        ("hidden", "u1", MAX_COLUMNS),  # the face-down cards of each column
        ("reserve_sizes", "u1", DECK_SIZE),
        ("cell_sizes", "u1", MAX_CELLS),
        ("stock", "u1", DECK_SIZE),
        ("waste", "u1", DECK_SIZE),
        ("columns", "u1", (MAX_COLUMNS, DECK_SIZE)),
        ("reserves", "u1", (DECK_SIZE, DECK_SIZE)),
        ("cells", "u1", (MAX_CELLS, 1)),
    ],
    align=True,
)


def make_piles(board: Board) -> Array:
    """An array of one record."""
    records = np.zeros(1, PILES)
    piles = records[0]
    piles["base_rank"], piles["redeals"] = board.base_rank, board.redeals
    piles["unknown"] = sum(1 << card for card in board.unknown)
    piles["has_dealt"] = board.has_dealt
    piles["home"] = [len(foundation) for foundation in board.foundations]
    piles["hidden"][: len(board.hidden)] = board.hidden
    for name, pile in (("stock", board.stock), ("waste", board.waste)):
        piles[f"{name}_size"], piles[name][: len(pile)] = len(pile), pile
    for name, row in (
        ("column", board.columns),
        ("reserve", board.reserves),
        ("cell", board.cells),
    ):
        for index, pile in enumerate(row):
            piles[f"{name}_sizes"][index], piles[f"{name}s"][index, : len(pile)] = len(pile), pile
    return records
