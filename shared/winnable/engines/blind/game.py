"""The rules as the players read them: `winnable.game.tables`, with the cards numbered anew.

A card is `16 * suit + level`, with the suits in the order clubs, spades, diamonds, hearts. A set of
cards is the bits of one integer. Two cards of the same level and color are twins.
"""

import numpy as np

from winnable.engines.kernel.compiler import Array, Record, inlined
from winnable.game.cards import DECK_SIZE, SUIT_SIZE, SUITS
from winnable.game.rules import Rules
from winnable.game.tables import cards_in, tables_of

SUIT_STEP = 16
LEVEL_MASK = SUIT_STEP - 1
TOP_LEVEL = SUIT_SIZE - 1
TWIN, OTHER_COLOR = SUIT_STEP, 2 * SUIT_STEP
NUMBERS = 4 * SUIT_STEP
SUIT_ORDER = "CSDH"

ONE_SUIT = (1 << SUIT_SIZE) - 1
BASES = sum(1 << base for base in range(0, NUMBERS, SUIT_STEP))
CARDS = BASES * ONE_SUIT

TO_COLUMNS, TO_WASTE, TO_RESERVES = range(3)
UNLIMITED = 127

# Our number for each card of the tables.
_OURS = [SUIT_ORDER.index(suit) * SUIT_STEP + level for suit in SUITS for level in range(SUIT_SIZE)]

GAME = np.dtype(
    [
        # Piles are numbered with the columns first, then the reserves, and then the cells.
        ("columns", "i8"),
        ("first_cell", "i8"),
        ("piles", "i8"),
        ("stock", "i8"),
        ("deal_size", "i8"),
        ("strides", "i8"),  # a bit for each multiple of the deal's size
        ("redeals", "i8"),
        ("fill_spaces", "i8"),  # the cards that may
        ("reserve_fills_spaces", "?"),
        ("suit_runs", "?"),
        ("split_runs", "?"),
        ("single_to_space", "?"),
        ("late_spaces", "?"),
        ("take_back", "?"),
        ("peek", "?"),
        ("parents", "i8", NUMBERS),
        ("children", "i8", NUMBERS),
        ("carriers", "i8", NUMBERS),
        ("run_parents", "i8", NUMBERS),  # those that it is in order on, even if cards move singly
        # The expert's judgment looks at two parents of a card: this one, and `parent ^ to_second`.
        ("parent", "u1", NUMBERS),  # of the card's own suit if it can be; the level may be 13
        ("to_second", "i8"),
        ("alternate", "?"),  # both are of the other color
    ],
    align=True,
)


def make_game(rules: Rules, peek: bool) -> Array:
    """An array of one record."""
    games, tables = np.zeros(1, GAME), tables_of(rules)
    game = games[0]
    game["columns"] = len(rules.columns)
    game["first_cell"] = len(rules.columns) + len(rules.reserve_sizes)
    game["piles"] = game["first_cell"] + rules.cells
    game["stock"] = {"columns": TO_COLUMNS, "waste": TO_WASTE, "reserve": TO_RESERVES}[rules.stock]
    game["deal_size"] = rules.deal_size
    game["strides"] = sum(1 << place for place in range(0, DECK_SIZE + 1, rules.deal_size))
    game["redeals"] = UNLIMITED if rules.passes == "unlimited" else rules.passes - 1
    game["fill_spaces"] = _renumbered(tables.fillers)
    game["reserve_fills_spaces"], game["suit_runs"] = (
        rules.spaces == "reserve",
        rules.runs == "suit",
    )
    game["split_runs"], game["single_to_space"] = rules.split_runs, rules.space_takes == "card"
    game["late_spaces"], game["take_back"], game["peek"] = rules.late_spaces, rules.take_back, peek
    for name in ("parents", "children", "carriers"):
        game[name][_OURS] = [_renumbered(cards) for cards in getattr(tables, name)]
    game["run_parents"] = game["carriers" if rules.runs == "suit" else "parents"]
    _choose_judged_parents(game, rules)
    return games


def _renumbered(cards: int) -> int:
    return sum(1 << _OURS[card] for card in cards_in(cards))


def _choose_judged_parents(game: Record, rules: Rules) -> None:
    game["alternate"] = rules.pack in ("alternate", "other-suit")
    game["to_second"] = 0 if rules.pack == "suit" else TWIN
    for card in _OURS:
        wraps = rules.top_on_base and card & LEVEL_MASK == TOP_LEVEL
        above = card - TOP_LEVEL if wraps else card + 1
        game["parent"][card] = above ^ OTHER_COLOR if game["alternate"] else above


@inlined
def holds(cards: int, card: int) -> bool:
    return cards >> card & 1 != 0


@inlined
def is_card(number: int) -> bool:
    """Whether this is a card, and not a mark that stands in the place of one."""
    return number < NUMBERS


@inlined
def packs(game: Record, card: int, under: int) -> bool:
    return is_card(under) and holds(game.parents[card], under)


@inlined
def is_run(game: Record, card: int, under: int) -> bool:
    """Whether the two cards are in order, so that there is seldom a reason to part them."""
    return is_card(under) and holds(game.run_parents[card], under)


@inlined
def is_carried(game: Record, card: int, under: int) -> bool:
    """Whether the card moves along with the one under it."""
    return is_card(under) and holds(game.carriers[card], under)


@inlined
def suit_of(card: int) -> int:
    return ONE_SUIT << (card & ~LEVEL_MASK)


@inlined
def lower_in_suit(card: int) -> int:
    """The cards that must go home before this one."""
    return (1 << card) - (1 << (card & ~LEVEL_MASK))
