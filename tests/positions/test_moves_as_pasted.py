import pytest

from winnable.errors import InputError
from winnable.game.notation import MAX_MOVES, parse_moves

MEANT = ["TH>2", "deal", "3S>F", "redeal", "AC>10"]


@pytest.mark.parametrize(
    "pasted",
    [
        "TH>2 deal 3S>F redeal AC>10",
        MEANT,
        ["1. TH>2", "2. deal 3. 3S>F", "4. redeal", "5. AC>10"],
        "10h -> 2, Deal, 3♠ → f, REDEAL; ac=>10.",
        "\ufeff1) TH>2\r\n2) deal\r\n3) 3♠\ufe0f>F\r\n4) redeal\r\n5) AC>10\r\n",
        "17.TH>2 18.deal 19.3S>F 20.redeal 21.AC>10",
        "1\tTH>2\n2\tdeal\n3\t3S>F\n4\tredeal\n5\tAC>10",
        '["TH>2", "deal", "3S>F", "redeal", "AC>10"]',
        "TH\u00a0>\u00a02 deal (turns 5H KD,\nautomatic) 3S>F redeal AC>10",
        "agnes, deal 5\n KS 6H\n\nVerdict: won.\n\n1. TH>2 2. deal 3. 3S>F redeal AC>10",
    ],
)
def test_moves_are_read_as_people_paste_them(pasted):
    assert list(map(str, parse_moves(pasted))) == MEANT


@pytest.mark.parametrize(
    ("pasted", "cause"),
    [
        ("deal 8H 2", "move 2: '8H' is followed by 2"),
        ("deal deal 1X>F", "move 3: '1X' is not a card"),
        ("deal (then 3S>F)", r"move 2: '\(then'"),
        ("deal 3 3S>F", "move 1: 'deal' is followed by 3"),
        ("1. deal 2. deal 9. deal", "go from 2 to 9"),
        ("8H>2 deal\nVerdict: won\n3S>F", "moves before the verdict"),
        ("deal " * (MAX_MOVES + 1), "at most 2,000 moves"),
    ],
    ids=lambda value: value[:20],
)
def test_nothing_that_could_be_a_move_is_dropped(pasted, cause):
    with pytest.raises(InputError, match=cause):
        parse_moves(pasted)
