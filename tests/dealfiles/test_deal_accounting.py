"""Every line of a file is read, or listed as skipped, or refused by its number."""

import json
from pathlib import Path

import pytest

from winnable.errors import InputError
from winnable.game.cards import deck_names, parse_deck
from winnable.game.dealfiles import FORMATS, read_decks, read_start, write_deal, write_position
from winnable.game.numbering import numbered_deck
from winnable.game.referee import Move, replay
from winnable.game.variants import VARIANTS

REPORTED = Path(__file__).parents[1] / "data" / "reported-files"
AGNES = VARIANTS["agnes"].rules
RIGHT = parse_deck((REPORTED / "right-deck.txt").read_text().split())
DECKS = [RIGHT, numbered_deck(1, AGNES), numbered_deck(2, AGNES)]
A, B, C = (" ".join(deck_names(deck)) for deck in DECKS)
CELLS = [f"card {n}" for n in range(1, 53)]
DIGITS = (REPORTED / "digits.txt").read_text()


def reported(name, variant="agnes", reader=read_start):
    return reader((REPORTED / name).read_bytes(), VARIANTS[variant].rules)


def row(*cells, sign=","):
    return (
        sign.join(cell.replace(" ", sign) if cell in (A, B, C) else cell for cell in cells) + "\n"
    )


@pytest.mark.parametrize(
    ("name", "variant"),
    [
        ("base-after-title.txt", "agnes"),
        ("base-card-label.txt", "agnes"),
        ("digits.txt", "klondike"),
        ("header-base-29th.csv", "agnes"),
        ("stock-wrapped.txt", "agnes"),
        ("talon-arrows.txt", "klondike"),
    ],
)
def test_reported_files_that_hold_the_deck(name, variant):
    assert reported(name, variant).deck == RIGHT
    assert reported(name, variant, read_decks).decks == [RIGHT]


@pytest.mark.parametrize(
    ("name", "variant", "deals"),
    [("first-card-on-waste.txt", "pysolfc-whitehead", 1), ("mid-game.txt", "whitehead-aces", 3)],
)
def test_reported_files_that_hold_a_game_in_play(name, variant, deals):
    start = reported(name, variant)
    played = replay(VARIANTS[variant].rules, RIGHT, [Move()] * deals)
    assert start.deck is None
    assert vars(start.board) | {"turned": ()} == vars(played) | {"turned": ()}


@pytest.mark.parametrize("reader", [read_start, read_decks])
@pytest.mark.parametrize(
    ("name", "variant", "cause"),
    [
        ("dash-hidden-talon.txt", "klondike", "^Line 2: .*from its covered card to its free one"),
        ("decks-in-columns.csv", "agnes", "each deal needs a row"),
        ("empty-row.csv", "agnes", "^Line 3: 'tue' is a row without a deal"),
        ("moves-after-deck.txt", "agnes", "^Line 2: these are moves.*--after"),
        ("suit-first.txt", "agnes", "rank comes first"),
        ("tabbed-dump.txt", "agnes", "run down the page.*the next card to be dealt first"),
    ],
)
def test_reported_files_that_are_refused(name, variant, cause, reader):
    with pytest.raises(InputError, match=cause):
        reported(name, variant, reader)


def test_reported_files_of_several_deals():
    mixed = reported("mixed-digits.txt", reader=read_decks)
    assert (mixed.names, mixed.decks[0]) == (["first", "second", "third"], RIGHT)
    named = reported("name-like-card.csv", reader=read_decks)
    assert (named.names, named.decks) == (["Class 4A", "Class 4C"], mixed.decks[:2])


def test_the_reported_board_with_unknown_cards():
    start = reported("unknown-cards.txt", "klondike")
    assert (start.deck, len(start.board.unknown)) == (None, 21)
    assert [pile[-1] for pile in start.board.columns] == [
        RIGHT[n] for n in (0, 7, 13, 18, 22, 25, 27)
    ]
    assert start.board.stock == list(RIGHT[28:])
    with pytest.raises(InputError, match="needs every card"):
        reported("unknown-cards.txt", "klondike", read_decks)


def test_the_advice_for_dashed_columns_leads_to_the_deal_that_they_mean():
    *columns, talon = (REPORTED / "dash-hidden-talon.txt").read_text().splitlines()
    turned = [column[3:].replace("-", " ").split()[::-1] for column in columns]
    board = [" ".join([*(f"<{card}>" for card in cards[:-1]), cards[-1]]) for cards in turned]
    start = read_start("\n".join([talon, *board]), VARIANTS["klondike"].rules)
    assert start.deck == reported("dash-hidden.right.txt").deck


def test_digits_are_written_as_they_are_read():
    assert write_deal(RIGHT, AGNES, "digits") == DIGITS


HEADER = row("name", *CELLS)
TABLE = HEADER + row("mon", A)
NUMBERS = " ".join(map(str, RIGHT))
REFUSED = {
    "a row with two cards": (TABLE + "tue,6D,5C\n" + row("wed", C), "Line 3: .* 2 cards"),
    "a row with one card": (TABLE + "tue,6D\n" + row("wed", C), "Line 3: .* 1 card"),
    "a name alone": (TABLE + "tue\n", "Line 3: .* is a row without"),
    "an empty row after a gap": (TABLE + "\ntue,,,\n", "Line 4: .* is a row without"),
    "an empty first row": ("mon,,,\n" + row("tue", B), "Line 1: .* is a row without"),
    "a name between named deals": (f"mon: {A}\ntue:\nwed: {C}", "Line 2: .* is a row without"),
    "two cards between deals": (f"{A}\ntue 6D 5C\n{C}", "Line 2: .* 2 cards"),
    "numbers for cards": (f"{NUMBERS}\n{B}", "Line 1: .*could be a deal"),
    "letters for cards": (f"{A}\n{'abcdefghijklm' * 4}", "Line 2: .*could be a deal"),
    "a deal in the notes": (row("mon", A, NUMBERS), "Line 1: .*could be a deal"),
    "quagnes among sequences": (
        f"{A}\n{B}\n{write_deal(RIGHT, AGNES, 'quagnes')}",
        "Line 53: .*without a deal",
    ),
    "a sequence among quagnes": (write_deal(RIGHT, AGNES, "quagnes") * 2 + B, "Line 105"),
    "digits after a board": (write_deal(RIGHT, AGNES, "board") + DIGITS, "Line 10"),
    "digits after JSON": (write_deal(RIGHT, AGNES, "solvitaire") + DIGITS, "Line 2"),
    "digits without their zero": (DIGITS[1:], "155 digits"),
    "rounded digits": (f"{B}\n6.20510520321331E+154", "Line 2: this number is rounded"),
    "digits of no card": (DIGITS.replace("051", "151", 1), r"'151' \(card 2\)"),
    "parts out of order": ("tableau,base,stock\n" + A, "Line 1: this header"),
    "a header of other rules": ("# name,tableau,stock\n" + row("mon", A), "Line 1: this header"),
    "a header of columns": ("base,column 1,column 2,stock\n" + A, "Line 1: this header"),
    "a header that is not understood": (row(*(f"x{n}y" for n in range(52))) + A, "Line 1"),
    "a heading that is not understood": (f"id,backwards\n1,{A}", "Line 1: .*order"),
    "a heading that says nothing": (f"id,stuff\n1,{A}", "Line 1: .*'stuff' does not place"),
    "two decks in a row": (f"cards,deck\n{A},{B}", "Line 1: .*one place twice"),
    "a rule in a table": (f"draw,cards\n3,{A}", "Line 2: .*'draw=3', and the game has 'draw=1'"),
    "a rule in a title": (f"Agnes, draw three\n{A}", "Line 1: .*'draw=3'"),
    "a rule in the notes": (f"{A} spaces: none", "Line 1: .*'spaces=none'"),
    "a rule in JSON": (json.dumps({"deck": A, "drawCount": 3}), "Line 1: .*'draw=3'"),
    "another variant": (f"Variant: whitehead\n{A}", "Line 1: .*'stock=waste'.*'stock=columns'"),
    "an unknown setting": (f"Jokers: 2\n{A}", "Line 1: 'Jokers: 2' is neither"),
    "a deal's number between decks": (f"{A}\nGame 5\nGame 6\n{B}", "Line 2: .*without its cards"),
    "a title about the order": (f"Dealt column by column\n{A}", "Line 1: .*order"),
    "the stock first": (f"{A[87:]}\n{A[:86]}", "Lines 1-2: .*groups of 23, 29"),
    "the stock apart": (f"{A[:86]} / {A[87:]}", "Line 1: .*groups of 29, 23"),
    "a name about the order": (f"Reversed: {A}", "Line 1: 'reverse' speaks"),
    "a key about the order": (json.dumps({"deck": A, "order": "by column"}), "'by col' speaks"),
    "a rule among options": (json.dumps({"deck": A, "options": {"draw": 3}}), "'draw=3'"),
    "a rule as a note": (f"{A} draw 3", "Line 1: .*'draw=3'"),
    "small letters among large": (A.replace("KH", "Kh"), "Line 1: some suits have small"),
    "a line break in a name": (HEADER + row('"a\nb"', A), "Line 2: .*line break"),
    "a title without its deal": (f"Deal 1\n{A}\nDeal 2\n", "Line 3: .*without its cards"),
    "moves in words": (f"{A}\n8H to column 2", "Line 2: these are moves.*--after"),
    "one deal": (f"{A}\ndeal", "Line 2: these are moves"),
    "moves on the deck's line": (f"{A} deal 3S>F", "Line 1: these are moves"),
    "moves with arrows": (f"{A}\n3S -> F", "Line 2: these are moves"),
    "numbered moves": (f"{A}\n\n1. deal (turns 2D 3S)\n", "Line 3: these are moves"),
    "labelled moves": (f"{A}\nMoves: deal", "Line 2: these are moves"),
    "moves in a cell": ("name,cards,moves\n" + row("mon", A, "deal"), "Line 2: these are moves"),
    "moves in JSON": (json.dumps({"cards": A, "after": ["deal"]}), "these are moves"),
    "moves after quagnes": (write_deal(RIGHT, AGNES, "quagnes") + "deal", "Line 53: these are"),
    "unknown cards in a deck": (A.replace("3D", "??"), "Only a board"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_what_could_be_a_deal_or_its_moves_is_never_dropped(case):
    text, cause = REFUSED[case]
    with pytest.raises(InputError, match=cause):
        read_decks(text, AGNES)


NAMED = {
    "first cell": (row("mon", A) + row("3D view", B), ["mon", "3D view"]),
    "signs in front": (row("=deck 1", A) + row("-2", B), ["=deck 1", "-2"]),
    "a card as a name": (HEADER + row("AS", A) + row("", B), ["AS", ""]),
    "quoted": (row('"a; ""b"""', A, sign=";") + row("été", B, sign=";"), ['a; "b"', "été"]),
    "second cell": ("id,name,cards\n" + row("1", "4C", A) + row("2", "b", B), ["4C", "b"]),
    "last cell": (row(*CELLS, "name") + row(A, "a") + row(B, "b"), ["a", "b"]),
    "before a colon": (f"Class 4C: {A}\nDeal 2 {B}", ["Class 4C", "Deal 2"]),
    "wrapped": (f"Mon: {A[:75]}\n{A[75:]}\n{B}", ["Mon", ""]),
    "digits": (f"mon,{DIGITS}tue,{write_deal(DECKS[1], AGNES, 'digits')}", ["mon", "tue"]),
    "the file's title": (f"My deals\n{A}\n{B}", ["", ""]),
    "notes below": (f"{A}\nwon\n{B}\nlost", ["", ""]),
    "long": (row("\x1b" + "spreadsheet " * 20, A) + B, [("spreadsheet " * 20)[:199], ""]),
    "base card first": (row("name,base", *CELLS[:51]) + row("a", A) + row("", B), ["a", ""]),
    "code fences": (f"```text\n{A}\n```\n```text\n{B}\n```", ["", ""]),
    "JSON": (json.dumps([{"name": "a", "cards": A}, {"cards": B}]), ["a", ""]),
    "solutions": (
        "name,verdict,cards,moves\n" + row("a", "won", A, "deal 3S>F") + row("", "lost", B),
        ["a", ""],
    ),
    "base card last": (f"cards,base\n{A[3:]},{A[:2]}\n{B[3:]},{B[:2]}", ["", ""]),
    "settings": (f"Name: a\nDraw: 1\n{A}\nVariant: Agnes\n{B}", ["a", ""]),
    "JSON under any key": (json.dumps([{"id": 7, "x": A.split()}, {"x": B}]), ["7", ""]),
    "JSON by name": (json.dumps({"Mon 1": A.split(), "tue": {"deck": B}}), ["Mon 1", "tue"]),
    "JSON in a wrapper": (json.dumps({"version": 2, "deals": [A.split(), B.split()]}), ["", ""]),
}


@pytest.mark.parametrize("case", NAMED)
def test_decks_keep_their_names(case):
    text, names = NAMED[case]
    found = read_decks(text, AGNES)
    assert (found.decks, found.names) == (DECKS[:2], names)


@pytest.mark.parametrize("format", FORMATS)
def test_titles_name_the_deals_and_only_the_first_are_listed(format):
    text = "".join(f"Deal {n}\n{write_deal(RIGHT, AGNES, format)}" for n in range(30))
    found = read_decks(text, AGNES)
    assert found.names == [f"Deal {n}" for n in range(30)]
    assert found.skipped[0] == "Line 1 was taken as a title: 'Deal 0'."
    assert found.skipped[5:] == ("Text was skipped in 25 more places.",)


@pytest.mark.parametrize(
    ("text", "skipped"),
    [
        (TABLE, ()),
        (f"{A} won", ("Line 1 has notes beside its cards, which were not used.",)),
        (f"{A}\n# {B}", (f"Line 2 was taken as a comment: '# {B[:38]}…'.",)),
        (json.dumps({"cards": A, "seed": 1}), ("Line 1 has keys that were not used: 'seed'.",)),
    ],
    ids=range(4),
)
def test_what_was_skipped_is_said(text, skipped):
    start = read_start(text, AGNES)
    assert (start.deck, start.skipped) == (RIGHT, skipped)
    assert write_position(start.board, "board") == write_deal(RIGHT, AGNES, "board")
