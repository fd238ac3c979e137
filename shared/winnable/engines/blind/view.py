"""All that a player is told: the cards that it has seen, and where they lie.

No field can hold a hidden card. Face-down cards are only counted, and each card of the stock that
has not been seen is the mark `UNSEEN`.

The talon is the waste, from the bottom, and then the stock, from the front. A deal or a redeal only
moves the border between them:

    talon   4C 9H 2S JD 7C ?? ?? ??         waste: 4C 9H 2S, with 2S on top
                     ^ turned = 3           stock: JD 7C ?? ?? ??
"""

import numpy as np

from winnable.engines.blind.game import (
    BASES,
    CARDS,
    NUMBERS,
    TO_COLUMNS,
    TO_WASTE,
    UNLIMITED,
    holds,
    is_card,
)
from winnable.engines.kernel.compiler import Record, inlined, int64, kernel
from winnable.game.cards import DECK_SIZE
from winnable.game.rules import MAX_CELLS, MAX_COLUMNS

# Each column and reserve starts with a card.
MAX_PILES = DECK_SIZE + MAX_CELLS

# What a card lies on, if not on another. Empty columns are alike, but for those that the short last
# deal reaches. A reserve, or a column's face-down cards, is `BOTTOM` plus the pile's number.
UNSEEN, HOME, IN_TALON, FLOOR, LAST_DEAL_FLOOR, BOTTOM = range(NUMBERS, NUMBERS + 6)
IN_CELL = BOTTOM + MAX_PILES

VIEW = np.dtype(
    [
        ("under", "u1", NUMBERS),
        ("home", "i8"),
        ("unseen", "i8"),  # which cards are hidden somewhere: all that the player has not seen
        ("top", "u1", MAX_PILES),  # a card, or what the pile's first card would lie on
        ("face_down", "u1", MAX_COLUMNS),
        ("talon", "u1", DECK_SIZE),
        ("talon_size", "i1"),
        ("turned", "i1"),
        ("talon_unseen", "i1"),
        ("redeals_left", "i1"),
        ("uncovered", "?"),  # a face-down card is about to turn up
        ("has_dealt", "?"),
        ("has_played", "?"),  # since the last redeal
        ("peeks", "?"),
    ],
    align=True,
)


@inlined
def next_home(view: Record) -> int:
    """The cards that the foundations take next."""
    return int(view.home + BASES) & CARDS


@inlined
def is_won(view: Record) -> bool:
    return bool(view.home == CARDS)


@inlined
def is_floor(number: int) -> bool:
    return FLOOR <= number <= LAST_DEAL_FLOOR


@inlined
def stock_size(view: Record) -> int:
    return int(view.talon_size - view.turned)


@inlined
def next_deal_size(game: Record, view: Record) -> int:
    return int(min(game.deal_size, stock_size(view)))


@inlined
def floor_of(game: Record, view: Record, column: int) -> int:
    is_reached = game.stock == TO_COLUMNS and column < stock_size(view) % game.deal_size
    return LAST_DEAL_FLOOR if is_reached else FLOOR


@inlined
def is_open(game: Record, view: Record) -> bool:
    """Whether one search can see to the end: nothing is hidden, and no row is left to deal."""
    return not view.unseen and (game.stock == TO_WASTE or not stock_size(view))


@inlined
def deal_ends_turn(game: Record, view: Record) -> bool:
    """Whether the next deal is a whole row, or shows a card. The player thinks again after it."""
    if game.stock != TO_WASTE:
        return stock_size(view) > 0
    for place in range(view.turned, view.turned + next_deal_size(game, view)):
        if not is_card(view.talon[place]):
            return True
    return False


@inlined
def reach_from(game: Record, view: Record, turned: int) -> int:
    """The places of the talon whose cards come to the top of the waste, dealing on from here."""
    end = 1 << view.talon_size
    return int((game.strides << turned) & (end - 1) | end) >> 1


@inlined
def reach(game: Record, view: Record) -> int:
    """The same for the rest of this pass and, if there is one, the next."""
    this_pass = reach_from(game, view, view.turned)
    return this_pass | reach_from(game, view, 0) if view.redeals_left else this_pass


@inlined
def deals_for_free(game: Record, view: Record) -> bool:
    """Whether dealing on and redealing brings the talon back to where it is now, at no cost."""
    return view.redeals_left == UNLIMITED and holds(game.strides, view.turned)


@inlined
def scramble(number: int) -> int:
    """SplitMix64's last step, without its sign: each bit of the result depends on all the bits."""
    mixed = np.uint64(number) + np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return int64((mixed ^ mixed >> np.uint64(31)) >> np.uint64(1))


@kernel
def fingerprint(game: Record, view: Record) -> int:
    """Tells the views of one turn apart. A player's random numbers come from it too."""
    is_anywhere = not view.talon_unseen and deals_for_free(game, view)
    key = int64(0 if is_anywhere else view.turned) << 8 | int64(view.redeals_left)
    for eight_cards in view.under.view(np.int64):
        key = scramble(key ^ eight_cards)
    return key | 1
