"""The record that tells the kernel which game it plays, and which pruning rules hold for it."""

from enum import IntFlag

import numpy as np

from winnable.engines.kernel.compiler import Array
from winnable.engines.klondike.cards import ALL, LEVEL, TOPS, either, twins
from winnable.engines.klondike.tuning import TUNING, tuning_for
from winnable.engines.restating import restated
from winnable.game.cards import DECK_SIZE
from winnable.game.rules import Rules


class KlondikePruning(IntFlag):
    """A switch for each pruning rule but like parents, which is part of a position."""

    NONE = 0
    LATE_DEALS = 1
    EARLY_PLACE = 2
    HIGH_FOUNDATIONS = 4
    SAFE_HOME = 8
    SAFE_STOCK = 16
    DEAD_ENDS = 32
    STOCK_ORDER = 64
    HELD_CARDS = 128
    SENT_CARDS = 256
    BACKJUMPING = 512
    ALL = 1023


GAME = np.dtype(
    [
        # The rules.
        ("columns", "i8"),
        ("reserves", "i8"),  # each of one card, which is played as if it lay in the stock
        ("parents", "i8", DECK_SIZE),  # the cards that each packs on
        ("space_fillers", "i8"),
        ("take_back", "?"),
        ("draw", "i8"),
        ("last_pass", "i8"),  # passes count from 0
        ("pass_step", "i8"),  # what a redeal adds to that count: 0 if there is no limit
        ("turned_up", "i8", DECK_SIZE + 1),  # by the size of the waste, the sizes that deals give
        # The pruning rules that are switched on, and hold for these rules.
        ("late_deals", "?"),
        ("early_place", "?"),
        ("high_foundations", "?"),
        ("safe_home", "?"),
        ("safe_stock", "?"),
        ("dead_ends", "?"),
        ("stock_order", "?"),
        ("held_cards", "?"),
        ("sent_cards", "?"),
        ("backjumping", "?"),
        ("tuning", TUNING),
    ],
    align=True,
)


def make_game(rules: Rules, pruning: KlondikePruning) -> Array:
    """An array of one record."""
    games = np.zeros(1, GAME)
    game = games[0]
    game["columns"], game["reserves"] = len(rules.columns), len(rules.reserve)
    rules = restated(rules)
    game["parents"] = [twins(either(1 << bit)) << LEVEL & ALL for bit in range(DECK_SIZE)]
    game["space_fillers"] = {"any": ALL, "top-rank": TOPS, "none": 0}[rules.spaces]
    game["take_back"], game["draw"] = rules.take_back, rules.draw
    if rules.passes == "unlimited":
        game["last_pass"], game["pass_step"] = 1, 0
    else:
        game["last_pass"], game["pass_step"] = rules.passes - 1, 1
    for waste in range(DECK_SIZE + 1):
        game["turned_up"][waste] = sum(1 << n for n in range(waste, DECK_SIZE + 1, rules.draw))
    for rule in rules_that_hold(rules, pruning):
        game[str(rule.name).lower()] = True
    games["tuning"] = tuning_for(rules)
    return games


def rules_that_hold(rules: Rules, pruning: KlondikePruning) -> KlondikePruning:
    """Those of the chosen pruning rules whose arguments cover this game."""
    if KlondikePruning.LATE_DEALS not in pruning:
        pruning &= ~KlondikePruning.EARLY_PLACE
    if (rules.draw, rules.passes) != (1, "unlimited"):
        pruning &= ~KlondikePruning.SAFE_STOCK
    if not rules.take_back:
        pruning &= ~KlondikePruning.HIGH_FOUNDATIONS
    if rules.spaces == "any":
        pruning &= ~(KlondikePruning.HIGH_FOUNDATIONS | KlondikePruning.DEAD_ENDS)
    return pruning
