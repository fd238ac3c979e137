"""`solve`, `deal` and `variants`."""

import re
import subprocess
from pathlib import Path

import pytest
from command_line import DEAL_FILES, PROGRAM, refusal, winnable

import known
from winnable.game.cards import parse_deck
from winnable.game.referee import Move, replay
from winnable.game.variants import VARIANTS

CARDS = (DEAL_FILES / "sequence.txt").read_text().split()
LAYOUT = """\
agnes, the deal as read
Foundations  QS, base Q
Stock        5S KD 7S 2H 5D 2S 3C 9H 8S QH 2C 6D 6S 3D
             JD QC 5C 7C AS 9D 5H AH 7H

  1    2    3    4    5    6    7
 KS   6H   TH   9C   9S   3H   TS
      8H   QD   4H   4D   6C   JC
           4S   KH   TD   7D   8C
                KC   AC   8D   JS
                     JH   3S   TC
                          AD   2D
                               4C
"""


def test_the_printed_moves_are_numbered_and_win():
    solved = winnable("solve", "agnes", "--deal", 56, "--json").json
    assert solved["verdict"] == "won"
    printed = re.findall(r"(\d+)\. (deal|\w\w>\w+)", winnable("solve", "agnes", "--deal", 56).out)
    assert printed == [(str(number), move) for number, move in enumerate(solved["moves"], 1)]
    moves = map(Move.parse, solved["moves"])
    assert replay(VARIANTS["agnes"].rules, parse_deck(solved["cards"]), moves).is_won


def test_a_loss_and_a_spent_budget_are_told_apart():
    assert "Verdict: lost" in winnable("solve", "agnes", "--deal", 1).out
    assert "Verdict: unknown" in winnable("solve", "agnes", "--deal", 56, "--max-nodes", 2).out
    assert not winnable("solve", "agnes-sorel", "--deal", 1, "--no-pruning", "--json").json[
        "pruning"
    ]


@pytest.mark.parametrize("name", ["sequence-typed.txt", "quagnes.txt", "solvitaire.json"])
def test_a_file_is_shown_back_as_it_was_read(name):
    assert winnable("solve", "agnes", DEAL_FILES / name).out.startswith(LAYOUT)
    result = winnable("solve", "agnes", DEAL_FILES / name, "--json")
    assert result.json["cards"] == CARDS
    assert result.err.endswith(LAYOUT)
    assert ("taken as a title" in result.err) == (name == "sequence-typed.txt")


def test_cards_are_read_as_typed():
    typed = ", ".join(CARDS).lower().replace("t", "10")
    assert winnable("solve", "agnes", "--cards", typed).out.startswith(LAYOUT)


def test_a_deal_comes_from_a_pipe_in_any_encoding():
    data = (DEAL_FILES / "board.txt").read_text().encode("utf-16")
    done = subprocess.run([*PROGRAM, "deal", "agnes", "-"], input=data, capture_output=True)
    assert done.stdout.decode() == LAYOUT


@pytest.mark.parametrize("format", ["sequence", "quagnes", "board", "solvitaire"])
def test_each_format_is_written_and_read_again(format):
    written = winnable("deal", "agnes", DEAL_FILES / "spreadsheet.csv", "--format", format)
    assert written.err.startswith(LAYOUT)
    Path("deal").write_text(written.out)
    assert winnable("deal", "agnes", "deal").out == LAYOUT


def test_a_layout_of_another_game_is_refused():
    assert "does not fit" in refusal("solve", "agnes-bergholt", DEAL_FILES / "board.txt")


def test_face_down_cards_and_reserves_are_drawn():
    words = ["deal", "agnes-bernauer-closed", "--cards", " ".join(CARDS)]
    lines = winnable(*words).out.splitlines()
    assert lines[2].split() == ["Reserves", *CARDS[29:36]]
    assert " KS  <6H> <TH> <9C> <9S> <3H> <TS>" in lines


def test_pysolfc_numbers_give_its_decks():
    for number, decks in known.load("pysolfc-deals").items():
        for variant, cards in decks.items():
            words = ["--deal", number, "--numbering", "pysolfc", "--format", "sequence"]
            assert winnable("deal", variant, *words).out.split() == cards.split()


def test_variants_are_listed_and_stated_in_words():
    lines = winnable("variants").out.splitlines()
    assert sorted(line.split()[0] for line in lines if line.startswith(" ")) == sorted(VARIANTS)
    assert [each["name"] for each in winnable("variants", "--json").json] == list(VARIANTS)
    changed = ["variants", "agnes", "--rule", "spaces=none"]
    assert "An empty column cannot be filled" in winnable(*changed).out
    assert winnable(*changed, "--json").json["rules"]["spaces"] == "none"


def test_the_format_of_a_file_can_be_named():
    Path("deal").write_text(f"{' '.join(CARDS[:7])}\n{' '.join(CARDS[7:])}")
    assert "--format sequence" in refusal("solve", "agnes", "deal")
    assert winnable("solve", "agnes", "deal", "--format", "sequence").out.startswith(LAYOUT)
    assert winnable("deal", "agnes", "deal", "--input-format", "sequence").out == LAYOUT
    assert "'Talon:'" in refusal("solve", "agnes", "deal", "--format", "board")
    assert (
        winnable("run", "agnes", "--decks", "deal", "--format", "sequence", "--json").json["done"]
        == 1
    )


def test_other_programs_numbers_give_their_decks_in_a_job():
    for numbering, decks in known.load("other-numberings").items():
        number, cards = list(decks.items())[-1]
        words = ["--first-deal", number, "--deals", 1, "--numbering", numbering, "--verify"]
        row = winnable("run", "agnes", *words, "--cards", "--csv", "-").out.splitlines()[1]
        assert row.split(",")[::4] == [number, cards]


def test_a_numbering_may_have_a_deal_0():
    words = ["--deal", 0, "--deals", 2, "--numbering", "microsoft", "--format", "sequence"]
    first, second = winnable("deal", "klondike", *words).out.splitlines()
    assert second == known.load("other-numberings")["microsoft"]["1"] != first
