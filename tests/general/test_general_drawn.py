"""For each lemma and reduction a small position that it settles sooner, and traps for rasher rules.

A line is a column from its floor. Cards that are not shown are home.
"""

import pytest
from games import drawn

from winnable.engines.general.core.game import Lemma
from winnable.engines.general.front import GeneralSolver
from winnable.engines.general.plan import Reduction

# The jack of diamonds lies on its ten and on both its parents, so each of these is lost.
BLOCK = "KD QD KC QS QC TD JD"
NO_STOCK = {"has_stock": False}

SPARING = {
    "RELAXATION": ("klondike", f"{BLOCK} / KS QH / KH", {}),
    "SAFE_HOME": ("klondike:take_back=false", f"{BLOCK} / KS / KH QH JH / JS / JC", {}),
    "LATE_DEALS": ("klondike:draw=1", f"{BLOCK} / KS", {"stock": "QH KH JH"}),
    "LIKE_PARENTS": (
        "klondike:spaces=none:take_back=false",
        f"{BLOCK} / KS QH JC / KH JS / TH / JH / TS / TC / 9D",
        {},
    ),
    "IDLE_CARDS": (
        "king-albert:spaces=none:take_back=false",
        f"9S 9C TH JS JC {BLOCK} / KS / KH / JH",
        {"reserves": "QH / TS / TC"},
    ),
    "STOCK_AT_HAND": (
        "klondike:runs=single:spaces=none:take_back=false",
        BLOCK,
        {"stock": "QH KH JH KS TH 9H"},
    ),
    "COUNTED_PARENTS": ("klondike:spaces=none", f"{BLOCK} / KS QH / KH", {}),
    "STAND_INS": (
        "streets-and-alleys:pack=alternate:spaces=none",
        f"8H 8D 9S 9C {BLOCK} / KS QH JS 9H / KH JC JH TH 9D / TS / TC",
        NO_STOCK,
    ),
}


# The tries only look for a quick end.
SWITCHES = [*Lemma, *(each for each in Reduction if each is not Reduction.TRIES)]


@pytest.mark.parametrize("switch", SWITCHES, ids=lambda switch: switch.name)
def test_each_switch_proves_a_loss_in_fewer_nodes(switch):
    variant, columns, piles = SPARING[switch.name]
    board = drawn(variant, columns, **piles)
    lemmas = switch if isinstance(switch, Lemma) else Lemma.NONE
    reductions = switch if isinstance(switch, Reduction) else Reduction.NONE
    plain = GeneralSolver(board.rules, 100_000, Lemma.NONE, False, Reduction.NONE).solve(board)
    spared = GeneralSolver(board.rules, 100_000, lemmas, False, reductions).solve(board)
    assert plain.verdict == spared.verdict == "lost"
    assert spared.nodes < plain.nodes


NO_SPACES = "klondike:spaces=none:take_back=false:draw=1:passes=1"
TRAPS = {
    "a safe card stays in the waste, to keep the next pass in step": (
        "klondike",
        "KC JS JD QC / KD QD",
        {"stock": "KH QH JC KS QS TC", "waste": "JH"},
    ),
    "a card waits for a child that is next, if that brings other cards along": (
        f"{NO_SPACES}:runs=any",
        "KC JD QD / KD QS",
        {"stock": "KS"},
    ),
    "a card waits to carry off what is dealt on it": (
        f"{NO_SPACES}:runs=any:pack=suit:stock=columns",
        " / KH / QC QH",
        {"stock": "JC KD KC"},
    ),
    "a card waits for a child that must be taken back": (
        "klondike:spaces=none:draw=1:passes=1",
        "KD / KC / TS JS QS",
        {"stock": "KS KH"},
    ),
    "a deal to the waste does not cover a reserve card that has filled a space": (
        "canfield:base=ace:draw=1:passes=1",
        "9S 8S / QS JS",
        {"stock": "KS 7S QH", "waste": "TS", "reserves": "KH"},
    ),
    "a reserve card that could go home may fill a space first, and be a parent there": (
        "canfield:base=ace:draw=1:passes=1",
        "6D JD QD JS TH JH / TS / KS 8D KD",
        {"waste": "9D KH QC", "reserves": "TD QS 7D KC QH"},
    ),
    "it matters which parent a card lies on, where runs move card by card": (
        f"{NO_SPACES}:runs=single:pack=any",
        "QH JS / TS KH / JH / KS",
        {"stock": "QS"},
    ),
    "a card goes home from the place where a like card is kept": (
        "streets-and-alleys:pack=alternate:spaces=top-rank",
        "QC TS KH QS / KD KC / KS QD / QH JS",
        NO_STOCK,
    ),
    "a safe card may be the like card that is covered, and must then wait": (
        "streets-and-alleys:pack=alternate:spaces=top-rank",
        "JS KH QC / QS TH KS QH / / KC JH",
        NO_STOCK,
    ),
}


@pytest.mark.parametrize("name", TRAPS)
def test_a_trap_is_won(name):
    variant, columns, piles = TRAPS[name]
    board = drawn(variant, columns, **piles)
    for reductions in (Reduction.ALL, ~Reduction.TRIES):
        solver = GeneralSolver(board.rules, 100_000, reductions=reductions)
        assert solver.solve(board).verdict == "won"
