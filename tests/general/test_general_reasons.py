"""A reason is checked against the layout, by the referee's rules alone."""

import subprocess
import sys

import pytest
from blocks import check_block
from games import endings, positions_from

from winnable.engines.choice import solver_for
from winnable.engines.general.reasons import why_lost
from winnable.game.cards import parse_card
from winnable.game.numbering import numbered_deck
from winnable.game.referee import Board
from winnable.game.variants import resolve_rules
from winnable.jobs.question import Question
from winnable.outcomes import LOST, VERDICT_MASK


def lost_openings(variant, deals):
    rules = resolve_rules(variant)
    outcomes = solver_for(Question(rules=rules)).solve_range(1, deals).outcomes
    lost = [deal for deal, byte in enumerate(outcomes, 1) if byte & VERDICT_MASK == LOST]
    return [Board(rules, numbered_deck(deal, rules)) for deal in lost]


@pytest.mark.parametrize(
    ("variant", "deals", "share"),
    [("klondike", 600, 0.4), ("whitehead", 400, 0.2), ("agnes-bernauer", 300, 0.2)],
)
def test_many_lost_deals_have_cards_that_block_each_other(variant, deals, share):
    boards, blocks = lost_openings(variant, deals), 0
    for board in boards:
        if "could only" in (reason := why_lost(board)).text:
            check_block(board, reason)
            blocks += 1
    assert blocks >= share * len(boards)


def test_no_line_moves_a_card_that_is_said_never_to_move():
    blocks = others = 0
    for board in endings(5, 200) + endings(6, 200, stock="columns", take_back=False):
        reason = why_lost(board)
        if "could only" in reason.text:
            check_block(board, reason)
            blocks += 1
        elif reason.cards and (positions := positions_from(board, 60)):
            others += 1
            for position in positions:
                moved = {move.card for move in position.legal_moves()}
                assert moved.isdisjoint(map(parse_card, reason.cards)), reason
    assert blocks > 30 and others > 5


def test_a_reason_compiles_nothing():
    program = """
from numba.core import event
from winnable.engines.general.reasons import why_lost
from winnable.game.numbering import numbered_deck
from winnable.game.referee import Board
from winnable.game.variants import resolve_rules
rules = resolve_rules("agnes")
with event.install_recorder("numba:compile") as compiled:
    reasons = [why_lost(Board(rules, numbered_deck(deal, rules))) for deal in range(1, 200)]
assert any(reason.cards for reason in reasons) and not compiled.buffer
"""
    subprocess.run([sys.executable, "-c", program], check=True)
