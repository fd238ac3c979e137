"""The record that tells the kernel which game it plays: the rules, and the current deal's stock."""

from enum import IntFlag

import numpy as np

from winnable.engines.agnes.cards import (
    BASES,
    CARDS,
    FLOORS,
    OTHER_COLOR,
    TOPS,
    floor_of,
    only,
)
from winnable.engines.kernel.compiler import Array
from winnable.engines.widths import NARROW_COLUMNS
from winnable.game.cards import DECK_SIZE
from winnable.game.rules import Rules

# A stage is a number of deals made. The reserves' first cards count as one.
MAX_STAGES = _NEVER = DECK_SIZE + 1

# Deals up to a stock card, that card's move, and every card making way for its twin, joining its
# suit and going home.
_LONGEST_STEP = 4 * DECK_SIZE + 2


class Pruning(IntFlag):
    """A switch for each rule that lets the search leave moves or positions out."""

    NONE = 0
    SAFE_HOME = 1
    LIKE_COLUMNS = 2
    LATE_DEALS = 4
    LIKE_PARENTS = 8
    DEAD_ENDS = 16
    WHOLE_RUNS = 32
    LONE_SUIT = 64
    IDLE_MOVES = 128
    TWIN_RUNS = 256
    LODGERS = 512
    SCHEDULES = 1024
    LAST_DEAL = 2048
    ALL = 4095


GAME = np.dtype(
    [
        # The rules.
        ("columns", "i8"),
        ("color_step", "i8"),  # what to add to a card to reach its parents' color
        ("wrapping", "i8"),  # the base cards if the top rank packs on them, else none
        ("first_runs", "i8"),  # all cards if one on its first parent is in a run, else none
        ("second_runs", "i8"),
        ("suit_runs", "?"),  # runs follow one suit, and end at its base
        ("split_runs", "?"),
        ("space_fillers", "i8"),
        ("space_takes_runs", "?"),
        ("first_space_stage", "i8"),
        ("any_space_stage", "i8"),  # the same, if any card may fill a space
        ("take_back", "?"),
        ("deals_to_columns", "?"),
        ("deal_width", "i8"),
        ("stock_size", "i8"),  # with the reserves' first cards
        ("last_stage", "i8"),
        ("awaiting", "i8", MAX_STAGES),  # the floors of the columns that are yet to be dealt to
        # The pruning rules that are switched on, and hold for these rules.
        ("safe_home_stage", "i8"),  # the stage from which the rule holds
        ("like_parents_stage", "i8"),
        ("late_deals_stage", "i8"),
        ("lone_suit_stage", "i8"),
        ("twin_swap_stage", "i8"),
        ("last_deal_stage", "i8"),  # the one stage whose deal the dead-end check may put off
        ("like_floors", "i8", MAX_STAGES),  # those of the columns that nothing tells apart
        ("whole_runs", "?"),
        ("twin_runs", "?"),
        ("talon_joins", "?"),  # the part of twin runs that is about the talon
        ("idle_moves", "?"),
        ("dead_ends", "?"),
        ("lodgers", "?"),
        ("schedules", "?"),
        # Where the check for dead ends takes a win for granted, to save time. Any value is sound.
        ("plenty_of_spaces", "i8"),
        ("parking_is_free", "?"),
        ("strict_share", "i8"),  # branches of the strict check for each 100 nodes
        ("long_ending", "i8"),  # positions for each way into the last stage, for it to pay there
        ("patience", "i8", MAX_STAGES),  # the branches after which the strict check gives up
        # The positions that each stage steps on from in its turn.
        ("turns", "i8", MAX_STAGES),
        # The deal.
        ("names", "u1", 64),  # each card as the rest of the program numbers it
        ("first_parents", "i8", 64),  # each card's, or -1
        ("dealt_links", "i8", 64),  # the cards that each forms a run with, if it is dealt onto one
        ("stock", "u1", DECK_SIZE),
        ("undealt", "i8", MAX_STAGES),  # the stock at each stage
        ("pile_cards", "i8", NARROW_COLUMNS),  # all stock cards that each pile is dealt
        # The moves of the search's latest step.
        ("step", "u2", _LONGEST_STEP),
        ("step_length", "u1"),
        # The cards that like parents is in force for, and those whose run met their own parent.
        ("like_parents", "i8"),
        ("met_own_tail", "i8"),
    ],
    align=True,
)


def make_game(rules: Rules, pruning: Pruning) -> Array:
    """An array of one record, ready for a deal to be laid out."""
    games = np.zeros(1, GAME)
    game = games[0]
    game["columns"] = len(rules.columns)
    game["color_step"] = OTHER_COLOR if rules.pack == "alternate" else 0
    game["wrapping"] = BASES if rules.top_on_base else 0
    game["first_runs"] = CARDS if rules.runs == "packed" or rules.pack == "color" else 0
    game["second_runs"] = CARDS if rules.runs == "packed" else 0
    game["suit_runs"] = (rules.runs, rules.pack, rules.top_on_base) == ("suit", "color", False)
    game["split_runs"] = rules.split_runs
    game["space_fillers"] = {"any": CARDS, "top-rank": TOPS, "none": 0}[rules.spaces]
    game["space_takes_runs"] = rules.space_takes == "run"
    game["take_back"] = rules.take_back
    game["deals_to_columns"] = rules.stock == "columns"
    first_stage = rules.stock == "reserve"
    game["deal_width"] = 1 if rules.stock == "waste" else len(rules.columns)
    game["stock_size"] = rules.stock_size + first_stage * len(rules.columns)
    game["last_stage"] = -(-game["stock_size"] // game["deal_width"])
    game["first_space_stage"] = first_stage + rules.late_spaces
    game["any_space_stage"] = game["first_space_stage"] if rules.spaces == "any" else _NEVER
    if rules.stock == "columns":
        for stage in range(game["last_stage"]):
            reached = min(len(rules.columns), rules.stock_size - stage * len(rules.columns))
            game["awaiting"][stage] = sum(only(floor_of(column)) for column in range(reached))
    _switch_on(game, rules, pruning)
    _ration_checks(game, rules)
    _share_turns(game, rules)
    return games


def _switch_on(game: Array, rules: Rules, pruning: Pruning) -> None:
    """Say where each rule holds. docs/internals/agnes-engine.md gives the arguments."""

    def stage(rule: Pruning, holds: bool, first: int) -> int:
        return first if rule in pruning and holds else _NEVER

    has_talon = rules.stock != "columns"
    settled = 0 if has_talon else game["last_stage"]
    runs_move_freely = rules.runs == "packed" and rules.split_runs and rules.space_takes == "run"
    # Lone suit and twin runs leave a child on a parent that the winning line may have bare.
    runs_fill = rules.space_takes == "run" or rules.spaces == "none"
    lone_suit = rules.pack == "color" and runs_fill and not (rules.top_on_base or rules.take_back)
    whole_runs = game["suit_runs"] and rules.split_runs
    game["safe_home_stage"] = stage(Pruning.SAFE_HOME, True, 0 if rules.split_runs else settled)
    game["lone_suit_stage"] = stage(Pruning.LONE_SUIT, lone_suit, settled)
    game["late_deals_stage"] = stage(Pruning.LATE_DEALS, has_talon, game["first_space_stage"])
    game["like_parents_stage"] = stage(Pruning.LIKE_PARENTS, runs_move_freely, settled)
    game["like_parents"] = CARDS
    game["whole_runs"] = Pruning.WHOLE_RUNS in pruning and whole_runs
    game["twin_runs"] = Pruning.TWIN_RUNS in pruning and runs_fill
    twins_swap = game["whole_runs"] and rules.space_takes == "run"
    game["twin_swap_stage"] = stage(Pruning.TWIN_RUNS, twins_swap, game["any_space_stage"])
    game["talon_joins"] = Pruning.TWIN_RUNS in pruning and whole_runs and lone_suit and has_talon
    game["idle_moves"] = Pruning.IDLE_MOVES in pruning and not rules.take_back
    game["like_floors"] = FLOORS & ~game["awaiting"] if Pruning.LIKE_COLUMNS in pruning else 0
    game["dead_ends"] = Pruning.DEAD_ENDS in pruning
    # The last deal cannot wait if it opens the spaces, and gains little unless they take any card.
    before_last = game["last_stage"] - 1
    may_wait = not has_talon and before_last >= game["any_space_stage"]
    game["last_deal_stage"] = stage(Pruning.LAST_DEAL, may_wait, before_last)
    tops_stay = rules.top_on_base and (rules.pack, rules.spaces) == ("color", "none")
    game["lodgers"] = Pruning.LODGERS in pruning and tops_stay and not rules.take_back
    # Schedules would hold where any card fills a space too, but are slow there.
    schedules = runs_move_freely and rules.spaces != "any"
    returns_round = rules.take_back and rules.top_on_base
    game["schedules"] = Pruning.SCHEDULES in pruning and schedules and not returns_round


def _ration_checks(game: Array, rules: Rules) -> None:
    """Looking for dead ends pays most where spaces help least, and where deals are few."""
    game["plenty_of_spaces"] = 2 if rules.spaces == "any" else NARROW_COLUMNS + 1
    game["parking_is_free"] = rules.spaces == "top-rank" and rules.stock != "columns"
    game["strict_share"] = {"columns": 3000, "reserve": 150, "waste": 10}[rules.stock]
    game["long_ending"] = 15
    game["patience"] = 5000
    if rules.spaces == "any":
        # With two deals to come, spaces give the strict check more branches than a dead end repays.
        game["patience"][:-1][game["awaiting"][1:] != 0] = 64


def _share_turns(game: Array, rules: Rules) -> None:
    """Later stages get longer turns. With spaces for all, the last needs much the longest."""
    last = game["last_stage"]
    if (rules.stock, rules.spaces) == ("columns", "any"):
        game["turns"][:last], game["turns"][last] = 4, 20
    else:
        shares = 15 + 30 * np.arange(MAX_STAGES) // max(last, 1)
        game["turns"] = 1 + shares // (last + 1)
