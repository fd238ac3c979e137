"""The rules as the search reads them, and the conditions under which each lemma holds."""

from enum import IntFlag

import numpy as np

from winnable.engines.kernel.compiler import Array
from winnable.game.cards import DECK_SIZE, rank_of
from winnable.game.rules import Rules
from winnable.game.tables import CARDS, cards_in, tables_of


class Lemma(IntFlag):
    """A switch for each lemma of the core but like columns, which is part of a position."""

    NONE = 0
    LATE_DEALS = 1
    SAFE_HOME = 2
    LIKE_PARENTS = 4
    RELAXATION = 8
    ALL = 15


TO_COLUMNS, TO_WASTE, TO_RESERVES = range(3)
_STOCKS = {"columns": TO_COLUMNS, "waste": TO_WASTE, "reserve": TO_RESERVES}

GAME = np.dtype(
    [
        ("parents", "i8", DECK_SIZE),
        ("children", "i8", DECK_SIZE),
        ("carriers", "i8", DECK_SIZE),
        ("dependents", "i8", DECK_SIZE),  # the cards that could have a use for it in the tableau
        ("fillers", "i8"),
        ("columns", "i8"),
        ("cells", "i8"),
        ("reserves", "i8"),
        ("stock", "i8"),  # where a deal goes
        ("deal_size", "i8"),
        ("redeals", "i8"),  # 1 if they never run out
        ("endless", "?"),
        ("split_runs", "?"),
        ("space_takes_runs", "?"),
        ("late_spaces", "?"),
        ("take_back", "?"),
        ("refills", "?"),  # the reserve fills a space at once
        ("carries_all", "?"),  # cards move together whether they are packed or not
        # The lemmas that are switched on, and hold for these rules.
        ("late_deals", "?"),
        ("safe_home", "?"),
        ("like_parents", "?"),
        ("relaxation", "?"),
    ],
    align=True,
)


def make_game(rules: Rules, lemmas: Lemma) -> Array:
    """An array of one record."""
    games, tables = np.zeros(1, GAME), tables_of(rules)
    for name in ("parents", "children", "carriers", "fillers"):
        games[name] = getattr(tables, name)
    for name in ("deal_size", "split_runs", "late_spaces", "take_back", "cells"):
        games[name] = getattr(rules, name)
    games["dependents"], games["reserves"] = _dependents(rules), len(rules.reserve_sizes)
    games["refills"], games["carries_all"] = rules.spaces == "reserve", rules.runs == "any"
    games["columns"], games["stock"] = len(rules.columns), _STOCKS[rules.stock]
    games["endless"] = rules.passes == "unlimited"
    games["redeals"] = 1 if rules.passes == "unlimited" else rules.passes - 1
    games["space_takes_runs"] = rules.space_takes == "run"
    for lemma in lemmas & lemmas_that_hold(rules):
        games[str(lemma.name).lower()] = True
    return games


def lemmas_that_hold(rules: Rules) -> Lemma:
    lemmas = Lemma.SAFE_HOME | Lemma.RELAXATION
    if rules.stock != "columns":
        lemmas |= Lemma.LATE_DEALS
    are_alike = rules.pack in ("color", "alternate", "any") and not rules.top_on_base
    if are_alike and rules.runs == "packed" and rules.split_runs:
        lemmas |= Lemma.LIKE_PARENTS
    return lemmas


def _dependents(rules: Rules) -> list[int]:
    """A card's children. With take-back, the card under it at home too, and so on from each."""
    tables = tables_of(rules)
    if rules.pack == "suit" and rules.runs != "any" and not rules.top_on_base:
        return [0] * DECK_SIZE  # A child could as well follow it home.
    if not rules.take_back:
        return list(tables.children)
    found = []
    for card in CARDS:
        known, waiting = 0, [card]
        while waiting:
            each = waiting.pop()
            new = (tables.children[each] | (1 << each - 1 if rank_of(each) else 0)) & ~known
            known |= new
            waiting += cards_in(new)
        found.append(known)
    return found
