"""Seeded random mixes of the options, and what else the tests of this engine share."""

import random

from winnable.engines.agnes import ENGINE
from winnable.engines.agnes.front import AgnesSolver
from winnable.engines.agnes.game import Pruning
from winnable.game.rules import Rules, tableau_order
from winnable.game.variants import VARIANTS

OUR_VARIANTS = {
    name: variant.rules for name, variant in VARIANTS.items() if ENGINE.can_play(variant.rules)
}
SUIT_RUNS = {"pack": "color", "runs": "suit", "split_runs": True, "top_on_base": False}
PACKED_RUNS = {"runs": "packed", "split_runs": True, "space_takes": "run"}
SINGLE_CARDS = {"spaces": "any", "space_takes": "card"}
LODGING = {"pack": "color", "spaces": "none", "top_on_base": True, "take_back": False}

CHOICES = {
    "face_down": [False, False, True],
    "base": ["dealt", "ace"],
    "pack": ["color", "color", "alternate"],
    "runs": ["suit", "packed"],
    "split_runs": [True, True, True, False],
    "spaces": ["any", "any", "top-rank", "none"],
    "space_takes": ["run", "run", "card"],
    "late_spaces": [False, False, True],
    "stock": ["columns", "waste", "reserve"],
    "top_on_base": [False, False, True],
    "take_back": [False, False, True],
}


class CheckOnly(AgnesSolver):
    """Prunes by the dead-end check alone, which is strict wherever it can be, or nowhere."""

    def __init__(self, rules, max_nodes, strict=True):
        super().__init__(rules, max_nodes, Pruning.DEAD_ENDS | Pruning.LODGERS | Pruning.LAST_DEAL)
        games = self._own[0]
        games["strict_share"], games["long_ending"] = 10**9 * strict, 0
        games["patience"] = 5000


def mixes(seed, count, columns=(5, 10), depths=(1, 4), **fixed):
    """Rules, each with a first deal of its own."""
    chance = random.Random(seed)
    for _ in range(count):
        sizes = [chance.randint(*depths) for _ in range(chance.randint(*columns))]
        if columns[1] >= 7 and chance.random() < 0.3:
            sizes = [1, 2, 3, 4, 5, 6, 7]
        options = {name: chance.choice(values) for name, values in CHOICES.items()}
        yield Rules(columns=tuple(sizes), **options | fixed), chance.randrange(1, 10**12)


def close_decks(rules, seed, count):
    """Decks whose cards come to hand roughly in the order that they go home.

    Few, deep columns keep a game small enough to search unpruned, and these keep it in doubt.
    """
    chance, decks = random.Random(seed), b""
    size = len(tableau_order(rules))
    for _ in range(count):
        blur = chance.uniform(0.3, 2)
        base = [13 * chance.randrange(4)] if rules.base == "dealt" else []
        cards = sorted(set(range(52)) - set(base), key=lambda c: c % 13 + chance.gauss(0, blur))
        tableau = [cards.pop(chance.randrange(len(cards))) for _ in range(size)]
        tableau.sort(key=lambda card: -(card % 13) + chance.gauss(0, blur))
        decks += bytes(base + tableau + cards)
    return decks


def letters(result):
    return "".join(".WL?"[outcome & 3] for outcome in result.outcomes)


def contradictions(first, second):
    return [n for n, pair in enumerate(zip(first, second, strict=True)) if set(pair) == {"W", "L"}]


def stray(board, chance, moves):
    """The board after some random legal moves."""
    board = board.copy()
    for _ in range(moves):
        if legal := board.legal_moves():
            board.play(chance.choice(legal))
    return board
