"""A position is what each card lies on. It is its own key, so two are never mistaken for one.

The *talon* is the cards that still lie in the stock, the waste or a reserve. Nothing changes their
order, which is kept once for the whole search, in the `START`.
"""

import numpy as np

from winnable.engines.general.core.cards import has
from winnable.engines.general.core.game import TO_COLUMNS, TO_RESERVES
from winnable.engines.kernel.compiler import Array, Record, inlined, int64, kernel
from winnable.game.cards import DECK_SIZE, SUIT_SIZE
from winnable.game.rules import MAX_COLUMNS

# What a card lies on, if not on a card. The floor of a column that a deal will still reach is
# `NAMED_FLOOR + column`. All other floors are alike, and so are cells.
HOME, TALON, CELL, FLOOR, NAMED_FLOOR = range(DECK_SIZE, DECK_SIZE + 5)
PLACES = NAMED_FLOOR + MAX_COLUMNS
FACE_DOWN = 128  # is added to that

WORDS = 7
POSITION = np.dtype(
    {
        # `dealt` is the size of the waste, or else the number of stock cards dealt since the start.
        # `redeals` are those left. `closed` says that no space may be filled yet.
        # The core leaves `duty` at 0: see `idling.py`.
        "names": ["under", "dealt", "redeals", "closed", "duty", "words"],
        "formats": [("u1", DECK_SIZE), "u1", "u1", "u1", "u1", ("i8", WORDS)],
        "offsets": [0, DECK_SIZE, DECK_SIZE + 1, DECK_SIZE + 2, DECK_SIZE + 3, 0],
    }
)

START = np.dtype(
    [
        ("row_size", "i8"),
        ("row", "i8", DECK_SIZE),  # the waste from its bottom card, and then the stock
        ("undealt", "i8", DECK_SIZE + 1),  # the row's cards from each place on
        ("reserves", "i8"),  # the cards that are in a reserve, or will be dealt to one
        ("singles", "i8"),  # those that cover nothing, and that nothing will cover
        ("above", "i8", DECK_SIZE),  # for each of them, those that come later in its pile
    ]
)


@inlined
def copy(source: Record, target: Record) -> None:
    for word in range(WORDS):
        target.words[word] = source.words[word]


@inlined
def named_columns(game: Record, start: Record, position: Record) -> int:
    """How many columns, from the left, a deal will still reach."""
    if game.stock != TO_COLUMNS:
        return 0
    return int64(min(game.columns, start.row_size - position.dealt))


@inlined
def moves_with(game: Record, position: Record, card: int) -> bool:
    """Whether a face-up card of the tableau forms a run with the card under it."""
    under = position.under[card]
    if under >= DECK_SIZE or position.under[under] & FACE_DOWN:
        return False
    return has(game.carriers[card], under)


@kernel
def read_piles(game: Record, piles: Record, start: Record, position: Record) -> None:
    """Fill in the start and its position, from the piles that every engine is handed."""
    for card in range(DECK_SIZE):
        is_home = card % SUIT_SIZE < piles.home[card // SUIT_SIZE]
        position.under[card], start.above[card] = HOME if is_home else TALON, 0
    position.dealt = piles.waste_size
    position.redeals = game.redeals if game.endless else game.redeals - piles.redeals
    position.closed = game.late_spaces and not piles.has_dealt
    _read_talon(game, piles, start)
    for cell in range(game.cells):
        if piles.cell_sizes[cell]:
            position.under[_by_level(piles, piles.cells[cell], 0)] = CELL
    for column in range(game.columns):
        under = NAMED_FLOOR + column if column < named_columns(game, start, position) else FLOOR
        for place in range(piles.column_sizes[column]):
            card = _by_level(piles, piles.columns[column], place)
            position.under[card] = under + (FACE_DOWN if place < piles.hidden[column] else 0)
            under = card


@kernel
def _read_talon(game: Record, piles: Record, start: Record) -> None:
    start.row_size = piles.waste_size + piles.stock_size
    for place in range(piles.waste_size):
        start.row[place] = _by_level(piles, piles.waste, place)
    for place in range(piles.stock_size):
        start.row[piles.waste_size + place] = _by_level(piles, piles.stock, place)
    start.undealt[start.row_size] = start.reserves = start.singles = 0
    for place in range(start.row_size - 1, -1, -1):
        start.undealt[place] = start.undealt[place + 1] | 1 << start.row[place]
    for pile in range(game.reserves):
        above, size, coming = 0, int64(piles.reserve_sizes[pile]), 0
        if game.stock == TO_RESERVES:
            coming = (start.row_size - pile + game.columns - 1) // game.columns
        for place in range(size + coming - 1, -1, -1):
            if place < size:
                card = _by_level(piles, piles.reserves[pile], place)
            else:
                card = start.row[pile + (place - size) * game.columns]
            start.above[card] = above
            above |= 1 << card
        start.reserves |= above
        start.singles |= above if size + coming == 1 else 0


@inlined
def _by_level(piles: Record, pile: Array, place: int) -> int:
    card = int64(pile[place])
    return int64(card - card % SUIT_SIZE + (card + SUIT_SIZE - piles.base_rank) % SUIT_SIZE)
