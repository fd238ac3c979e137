"""Positions that the hunt has found and shrunk."""

import pytest

from hunt import SEARCHES
from winnable.game.arranging import arrange
from winnable.game.cards import parse_card
from winnable.game.variants import resolve_rules


def cards(names):
    return [parse_card(name) for name in names.split()]


@pytest.mark.parametrize("search", ["general", "core"])
def test_a_deal_does_not_cover_a_card_that_the_reserve_has_put_into_a_space(search):
    """The king of diamonds fills the space after one deal, and must go home after the next."""
    board = arrange(
        resolve_rules("whitehead-aces:columns=2,2:pack=any:spaces=reserve:reserve=10"),
        columns=[cards("JC KC"), cards("TD JD")],
        hidden=[0, 0],
        foundations=[range(10), range(13, 22), range(26, 39), range(39, 52)],
        stock=cards("QC QD"),
        reserves=[cards("KD")],
        base_rank=0,
    )
    assert SEARCHES[search](board.rules).solve(board).verdict == "won"
