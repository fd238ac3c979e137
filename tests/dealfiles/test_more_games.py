"""Files of the games with cells, reserves, aces at home and many columns."""

import pytest

from winnable.errors import InputError
from winnable.game.dealfiles import POSITION_FORMATS, read_decks, read_start, write_deal
from winnable.game.numbering import numbered_deck
from winnable.game.referee import Board
from winnable.game.variants import VARIANTS, resolve_rules
from winnable.jobs.layout import Layout

FREECELL = resolve_rules("freecell")
# Microsoft FreeCell's deal 1, as Freecell Solver's generators print it.
COLUMNS = """\
JD KD 2S 4C 3S 6D 6S
2D KC KS 5C TD 8S 9C
9H 9S 9D TS 4S 8D 2H
JC 5S QD QH TH QS 6H
5D AD JS 4H 8H 6C
7H QC AS AC 2C 3D
7C KH AH 4D JH 8C
5H 3H 3C 7S 7D TC
"""


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("format", POSITION_FORMATS)
def test_every_games_openings_are_read_back(variant, format):
    rules = resolve_rules(variant)
    decks = [numbered_deck(number, rules) for number in (1, 2)]
    found = read_decks("".join(write_deal(deck, rules, format) for deck in decks), rules).decks
    assert [vars(Board(rules, deck)) for deck in found] == [vars(Board(rules, d)) for d in decks]


def test_microsoft_freecells_deal_is_read_in_columns_and_in_rows():
    deck = numbered_deck(1, FREECELL, "kpat")
    assert write_deal(deck, FREECELL, "board") == COLUMNS
    cards = write_deal(deck, FREECELL, "sequence").split()
    rows = "\n".join(" ".join(cards[start : start + 8]) for start in range(0, 52, 8))
    state = "Foundations: H-0 C-0 D-0 S-0\nFreecells:        \n: " + COLUMNS.replace(
        "\n", "\n: ", 7
    )
    for text in (COLUMNS, rows, state):
        assert read_start(text, FREECELL).deck == deck


def test_cells_that_are_left_out_are_empty():
    text = "Freecells:      6S\n" + COLUMNS.replace(" 6S", "")
    assert Layout.of(read_start(text, FREECELL).board).cells == [["6S"], [], [], []]
    second = read_start(text.replace("      ", "- ", 1), FREECELL).board
    assert Layout.of(second).cells == [[], ["6S"], [], []]
    with pytest.raises(InputError, match="the game has none"):
        read_start(text, resolve_rules("streets-and-alleys"))


def test_the_aces_may_be_left_out_where_they_start_at_home():
    rules = resolve_rules("beleaguered-castle")
    deck = numbered_deck(1, rules)
    foundations, columns = write_deal(deck, rules, "board").split("\n", 1)
    assert foundations == "Foundations: C-A D-A H-A S-A"
    assert vars(read_start(columns, rules).board) == vars(Board(rules, deck))
