"""Klondike files in the forms of public reports and other tools, each made from a shuffled pack."""

import json
from pathlib import Path

import pytest

from winnable.errors import InputError
from winnable.game.cards import deck_names, parse_deck
from winnable.game.dealfiles import read_decks, read_start
from winnable.game.notation import parse_moves
from winnable.game.numbering import numbered_deck
from winnable.game.referee import Board, play_moves
from winnable.game.variants import resolve_rules
from winnable.jobs.layout import Layout

FOLDER = Path(__file__).parents[1] / "data" / "reported-files" / "klondike"
KLONDIKE = resolve_rules("klondike")


def text(name):
    return (FOLDER / name).read_text("utf-8")


RIGHT = parse_deck(text("right-deck.txt").split())


@pytest.mark.parametrize(
    "name",
    [
        "header-deck-tableau.csv",
        "label-tableau.txt",
        "label-draw-pile.txt",
        "stock-under-heading.txt",
        "deck-key.json",
    ],
)
def test_files_that_hold_the_deck(name):
    start = read_start(text(name), KLONDIKE)
    assert (start.deck, start.skipped) == (RIGHT, ())
    assert read_decks(text(name) * 2, KLONDIKE).decks == [RIGHT] * 2


@pytest.mark.parametrize("reader", [read_start, read_decks])
@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("piles-by-blank-lines.txt", "^Lines 1-59: .*groups of 1, 2, 3, 4, 5, 6, 7, 24"),
        ("bar-free-card-first.txt", "^Line 3: .*may be listed from its other end"),
        ("draw-line.txt", "^Line 1: the file states 'draw=1', and the game has 'draw=3'"),
        ("game-number-line.txt", "^Line 2: 'Game: 4321' names a deal by its number"),
        ("drawcount-form.txt", "^Line 9: .*sigoden's klondike"),
        ("reverse-talon.txt", "^Line 1: .*KSolve's reversed form"),
        ("position-column-sorted.csv", "^Lines 2-53: .*Sort them by position"),
    ],
)
def test_files_that_are_refused(name, cause, reader):
    with pytest.raises(InputError, match=cause):
        reader(text(name), KLONDIKE)


def test_the_advice_of_a_refusal_leads_to_the_deck():
    assert read_start(text("draw-line.txt"), resolve_rules("klondike-draw-1")).deck == RIGHT
    header, *rows = text("position-column-sorted.csv").splitlines()
    rows.sort(key=lambda row: int(row.split(",")[1]))
    assert read_start("\n".join([header, *rows]), KLONDIKE).deck == RIGHT


@pytest.mark.parametrize("name", ["midgame-empty-word.txt", "midgame-parentheses.txt"])
def test_files_that_hold_the_position(name):
    right = read_start(text("midgame.right.txt"), KLONDIKE).board
    assert right.hidden == [0, 0, 2, 3, 4, 5, 6]
    assert vars(read_start(text(name), KLONDIKE).board) == vars(right)


def test_one_question_mark_is_an_unknown_card():
    board = read_start(text("unknown-single-mark.txt"), KLONDIKE).board
    assert (len(board.unknown), board.stock) == (21, list(RIGHT[28:]))


def test_a_board_with_its_base_given_as_a_rank():
    rules = resolve_rules("agnes:spaces=top-rank:space_takes=card")
    layout = Layout.of(read_start(text("wrongly-lost.txt"), rules).board)
    assert (layout.base, layout.stock, layout.columns[0]) == ("A", ["JH", "7H"], ["KC", "QC"])


@pytest.mark.parametrize(
    ("name", "count", "last"),
    [
        ("moves-card-on-card.txt", 20, "TS>4"),
        ("moves-with-to.txt", 20, "TS>4"),
        ("moves-draw-counts.txt", 10, "2D>F"),
        ("moves-title.txt", 2, "AH>F"),
    ],
)
def test_moves_as_books_write_them(name, count, last):
    board = Board(KLONDIKE, numbered_deck(3, KLONDIKE))
    moves = parse_moves(text(name), board)
    assert (len(moves), str(moves[-1])) == (count, last)
    assert any(play_moves(board, moves).foundations)


def test_solvitaires_deal_only_output_is_a_position_with_unknown_cards():
    deck = numbered_deck(1, KLONDIKE, "solvitaire")
    opening = Layout.of(Board(KLONDIKE, deck))
    printed = {
        "tableau piles": [["##"] * len(pile[1:]) + pile[-1:] for pile in opening.columns[::-1]],
        "foundations": [""] * 4,
        "stock": [name.replace("T", "10") for name in deck_names(deck[:27:-1])],
        "waste": "",
    }
    start = read_start(json.dumps(printed, indent=4), KLONDIKE)
    layout = Layout.of(start.board)
    assert [pile[-1] for pile in layout.columns] == ["9D", "AS", "JC", "6D", "JH", "AH", "JD"]
    assert (layout.hidden, layout.stock) == (opening.hidden, opening.stock)
    assert "--numbering solvitaire" in start.skipped[0]

    printed["tableau piles"] = opening.columns[::-1]
    with pytest.raises(InputError, match="--deal-only"):
        read_start(json.dumps(printed), resolve_rules("whitehead-aces"))
