"""The rules as the players read them, and which card packs on which.

A card is `16 * suit + level`, with the suits in the order clubs, spades, diamonds, hearts. A set of
cards is the bits of one integer. A card packs on two parents, which are twins: they have the same
level and color.
"""

import numpy as np

from winnable.engines.kernel.compiler import Array, Record, inlined
from winnable.game.cards import DECK_SIZE, SUIT_SIZE
from winnable.game.rules import Rules

SUIT_STEP = 16
LEVEL_MASK = SUIT_STEP - 1
TOP_LEVEL = SUIT_SIZE - 1
TWIN, OTHER_COLOR = SUIT_STEP, 2 * SUIT_STEP
NUMBERS = 4 * SUIT_STEP

BASES = sum(1 << base for base in range(0, NUMBERS, SUIT_STEP))
TOPS = BASES << TOP_LEVEL
CARDS = BASES * ((1 << SUIT_SIZE) - 1)

TO_COLUMNS, TO_WASTE, TO_RESERVES = range(3)
UNLIMITED = 127

GAME = np.dtype(
    [
        ("columns", "i8"),
        ("reserves", "i8"),
        ("stock", "i8"),
        ("deal_size", "i8"),
        ("strides", "i8"),  # a bit for each multiple of the deal's size
        ("redeals", "i8"),
        ("fill_spaces", "i8"),  # the cards that may
        ("alternate", "?"),
        ("suit_runs", "?"),
        ("split_runs", "?"),
        ("single_to_space", "?"),
        ("late_spaces", "?"),
        ("take_back", "?"),
        ("peek", "?"),
        ("parent", "u1", NUMBERS),  # of the card's own suit if it can be; the level may be 13
        ("children", "i8", NUMBERS),
    ],
    align=True,
)


def make_game(rules: Rules, peek: bool) -> Array:
    """An array of one record."""
    games = np.zeros(1, GAME)
    game = games[0]
    game["columns"] = len(rules.columns)
    game["reserves"] = len(rules.columns) if rules.stock == "reserve" else 0
    game["stock"] = {"columns": TO_COLUMNS, "waste": TO_WASTE, "reserve": TO_RESERVES}[rules.stock]
    game["deal_size"] = rules.deal_size
    game["strides"] = sum(1 << place for place in range(0, DECK_SIZE + 1, rules.deal_size))
    game["redeals"] = UNLIMITED if rules.passes == "unlimited" else rules.passes - 1
    game["fill_spaces"] = {"any": CARDS, "top-rank": TOPS, "none": 0}[rules.spaces]
    game["alternate"], game["suit_runs"] = rules.pack == "alternate", rules.runs == "suit"
    game["split_runs"], game["single_to_space"] = rules.split_runs, rules.space_takes == "card"
    game["late_spaces"], game["take_back"], game["peek"] = rules.late_spaces, rules.take_back, peek
    for card in range(NUMBERS):
        if CARDS >> card & 1:
            wraps = rules.top_on_base and card & LEVEL_MASK == TOP_LEVEL
            above = card - TOP_LEVEL if wraps else card + 1
            parent = above ^ OTHER_COLOR if rules.pack == "alternate" else above
            game["parent"][card] = parent
            game["children"][[parent, parent ^ TWIN]] |= 1 << card
    return games


@inlined
def holds(cards: int, card: int) -> bool:
    return cards >> card & 1 != 0


@inlined
def is_card(number: int) -> bool:
    """Whether this is a card, and not a mark that stands in the place of one."""
    return number < NUMBERS


@inlined
def packs(game: Record, card: int, under: int) -> bool:
    return bool(game.parent[card] | TWIN == under | TWIN)


@inlined
def is_run(game: Record, card: int, under: int) -> bool:
    """Whether the two cards move together."""
    if game.suit_runs:
        return bool(game.parent[card] == under) and not game.alternate
    return packs(game, card, under)


@inlined
def lower_in_suit(card: int) -> int:
    """The cards that must go home before this one."""
    return (1 << card) - (1 << (card & ~LEVEL_MASK))
