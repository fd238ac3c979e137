"""The record that tells the kernel which game it plays, and which pruning rules hold for it."""

from enum import IntFlag
from itertools import product

import numpy as np

from winnable.engines.kernel.compiler import Array, Record
from winnable.engines.klondike.cards import ALL, TOPS, bit_of
from winnable.engines.klondike.tuning import TUNING, tuning_for
from winnable.game.cards import DECK_SIZE, SUIT_SIZE, SUITS, is_red
from winnable.game.rules import Rules


class KlondikePruning(IntFlag):
    """A switch for each rule that lets the search leave moves or positions out."""

    NONE = 0
    LIKE_PARENTS = 1  # without it, the plain search runs and no other rule applies
    LATE_DEALS = 2
    EARLY_PLACE = 4
    HIGH_FOUNDATIONS = 8
    SAFE_HOME = 16
    SAFE_STOCK = 32
    DEAD_ENDS = 64
    STOCK_ORDER = 128
    HELD_CARDS = 256
    SENT_CARDS = 512
    BACKJUMPING = 1024
    ALL = 2047


GAME = np.dtype(
    [
        # The rules.
        ("columns", "i8"),
        ("parents", "i8", DECK_SIZE),  # the cards that each packs on
        ("run_parents", "i8", DECK_SIZE),  # and those with which it then forms a run
        ("space_fillers", "i8"),
        ("space_takes_runs", "?"),
        ("late_spaces", "?"),
        ("split_runs", "?"),
        ("take_back", "?"),
        ("draw", "i8"),
        ("last_pass", "i8"),  # passes count from 0
        ("pass_step", "i8"),  # what a redeal adds to that count: 0 if there is no limit
        ("turned_up", "i8", DECK_SIZE + 1),  # by the size of the waste, the sizes that deals give
        # The pruning rules that are switched on, and hold for these rules.
        ("like_parents", "?"),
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
    game["columns"] = len(rules.columns)
    _set_parents(game, rules)
    game["space_fillers"] = {"any": ALL, "top-rank": TOPS, "none": 0}[rules.spaces]
    game["space_takes_runs"] = rules.space_takes == "run"
    for option in ("late_spaces", "split_runs", "take_back", "draw"):
        game[option] = getattr(rules, option)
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
    packs_like_klondike = (
        (rules.pack, rules.runs, rules.space_takes) == ("alternate", "packed", "run")
        and rules.split_runs
        and not (rules.top_on_base or rules.late_spaces)
    )
    if not packs_like_klondike or KlondikePruning.LIKE_PARENTS not in pruning:
        return KlondikePruning.NONE
    if KlondikePruning.LATE_DEALS not in pruning:
        pruning &= ~KlondikePruning.EARLY_PLACE
    if (rules.draw, rules.passes) != (1, "unlimited"):
        pruning &= ~KlondikePruning.SAFE_STOCK
    if not rules.take_back:
        pruning &= ~KlondikePruning.HIGH_FOUNDATIONS
    if rules.spaces == "any":
        pruning &= ~(KlondikePruning.HIGH_FOUNDATIONS | KlondikePruning.DEAD_ENDS)
    return pruning


def _set_parents(game: Record, rules: Rules) -> None:
    suits = range(len(SUITS))
    for level, suit, parent_suit in product(range(SUIT_SIZE - 1 + rules.top_on_base), suits, suits):
        same_color = is_red(SUIT_SIZE * suit) == is_red(SUIT_SIZE * parent_suit)
        if same_color == (rules.pack == "color"):
            parent = 1 << bit_of((level + 1) % SUIT_SIZE, parent_suit)
            game["parents"][bit_of(level, suit)] |= parent
            if rules.runs == "packed" or suit == parent_suit:
                game["run_parents"][bit_of(level, suit)] |= parent
