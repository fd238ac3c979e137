import pytest

import winnable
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
        "# Friday\nten of hearts to column 2, draw, 3S to foundation # at last\nredeal AC on 10",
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
        ("deal 8H 2", "move 2: '8H 2' is not a move"),
        ("deal deal 1X>F", "move 3: '1X' is not a card"),
        ("deal (then 3S>F)", r"move 2: '\( then"),
        ("deal 3 3S>F", "move 2: '3 3S >' is not a move"),
        ("1. deal 2. deal 9. deal", "go from 2 to 9"),
        ("8H>2 deal\nVerdict: won\n3S>F", "moves before the verdict"),
        ("draw 3", "move 2: '3' is not a move"),
        ("Friday\ndeal", "move 1: 'friday deal' is not a move"),
        ("deal x9999", "at most 2,000 moves"),
        ("deal " * (MAX_MOVES + 1), "at most 2,000 moves"),
    ],
    ids=lambda value: value[:20],
)
def test_nothing_that_could_be_a_move_is_dropped(pasted, cause):
    with pytest.raises(InputError, match=cause):
        parse_moves(pasted)


@pytest.mark.parametrize(
    ("written", "meant"),
    [("9D>TD", "9D>7"), ("8D on 9D", "8D>4"), ("8D>F 9D on 8D", "8D>F 9D>F")],
)
def test_a_card_may_be_the_target(written, meant):
    start = winnable.Position("agnes", 5)
    assert start.play(written) == start.play(meant)


def test_a_cell_may_be_the_target():
    moves = parse_moves("6S>cell, 9C to free cell, 2H -> FreeCell")
    assert list(map(str, moves)) == ["6S>cell", "9C>cell", "2H>cell"]


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("8D>F 9D>4S", r"move 2 \(9D>4S\): 4S is neither the last card of a column"),
        ("8C>F 8D on 8C", "move 2 .*8C is neither"),
        ("deal KS>F 8D>9D", r"move 2 \(KS>F\)"),
    ],
)
def test_a_target_that_is_not_free_is_refused(written, cause):
    with pytest.raises(winnable.IllegalMoveError, match=cause):
        winnable.Position("agnes", 5).play(written)
