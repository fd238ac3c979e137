"""Games in play, as boards and as Solvitaire's JSON."""

import contextlib
import json
import random

import pytest

from winnable.errors import InputError
from winnable.game.cards import SUIT_SIZE, parse_card
from winnable.game.dealfiles import POSITION_FORMATS, read_decks, read_start, write_position
from winnable.game.notation import parse_moves
from winnable.game.referee import Board
from winnable.game.rules import Rules
from winnable.game.variants import VARIANTS
from winnable.jobs.layout import Layout

AGNES = VARIANTS["agnes"].rules
VEGAS = VARIANTS["klondike-vegas"].rules
BERNAUER = VARIANTS["agnes-bernauer"].rules


def state(board):
    piles = board.columns, board.hidden, board.foundations, board.stock, board.waste, board.reserves
    piles += (sorted(board.cells),)
    return *piles, board.base_rank, board.redeals_left, board.rules.late_spaces and board.has_dealt


def random_rules(rng):
    while True:
        options = {name: rng.random() < 0.5 for name in ("face_down", "late_spaces", "take_back")}
        options |= {
            "columns": [rng.randint(1, rng.choice([2, 7])) for _ in range(rng.randint(1, 10))],
            "base": rng.choice(["dealt", "dealt", "ace", "aces-home"]),
            "cells": (cells := rng.choice([0, 0, 1, 4])),
            "filled_cells": rng.randint(0, cells),
            "reserve": rng.choice([[], [], [], [5], [1, 1, 1], [2, 3]]),
            "spaces": rng.choice(["any", "any", "reserve"]),
            "pack": rng.choice(["color", "alternate"]),
            "runs": rng.choice(["suit", "packed", "single", "any"]),
            "top_on_base": rng.random() < 0.5,
            "stock": rng.choice(["columns", "waste", "reserve"]),
        }
        if rng.random() < 0.2:
            options["face_down"] = [rng.randrange(size) for size in options["columns"]]
        if options["stock"] == "waste":
            options |= {"draw": rng.randint(1, 7), "passes": rng.choice([1, 3, "unlimited"])}
        with contextlib.suppress(ValueError):
            return Rules(**options)


def random_positions(games, seed):
    rng = random.Random(seed)
    for _ in range(games):
        board = Board(random_rules(rng), tuple(rng.sample(range(52), 52)))
        for _ in range(40):
            yield board
            if not (moves := board.legal_moves()):
                break
            board.play(rng.choice(moves))


def check_round_trips(games):
    met = set()
    for board in random_positions(games, seed=1):
        for format in POSITION_FORMATS:
            text = write_position(board, format)
            start = read_start(text, board.rules)
            assert state(start.board) == state(board), (board.rules, text)
            assert start.deck is None or state(Board(board.rules, start.deck)) == state(board)
            met.update(line.partition(":")[0] for line in text.splitlines())
    assert {"Waste", "Redeals", "Base", "Freecells", "Reserve", "Reserve 1", ""} <= met


def test_positions_of_random_games_are_read_back():
    check_round_trips(games=60)


@pytest.mark.long
def test_positions_of_many_random_games_are_read_back():
    check_round_trips(games=1000)


@pytest.mark.parametrize("format", POSITION_FORMATS)
def test_columns_as_high_as_dealt_may_be_face_up(format):
    rules = Rules(columns=(1, 2), face_down=True, base="ace")
    layout = cards("5C 5S 4C")
    board = Board(rules, (*layout, *(card for card in range(52) if card not in layout)))
    for move in parse_moves("4C>1 4C>2"):
        board.play(move)
    assert read_start(write_position(board, format), rules).board.hidden == [0, 0]


def test_a_card_left_out_or_given_twice_never_makes_another_position():
    rng = random.Random(2)
    for board in random_positions(15, seed=2):
        text = write_position(board, "board")
        word = rng.choice([word for word in text.split() if len(word) == 2 and word[1] in "CDHS"])
        for slip in ("", f"{word} {word}"):
            with pytest.raises(InputError):
                read_start(text.replace(word, slip), board.rules)


@pytest.mark.parametrize("format", POSITION_FORMATS)
def test_unknown_cards_are_written_and_read_back_as_unknown(format):
    for board in random_positions(8, seed=3):
        hidden = [pile[:count] for pile, count in zip(board.columns, board.hidden, strict=True)]
        masked = board.copy()
        masked.unknown = frozenset(board.stock[::2]).union(*hidden)
        text = write_position(masked, format)
        start = read_start(text, board.rules)
        assert text.count("??") == len(masked.unknown)
        assert start.board.unknown == masked.unknown
        assert write_position(start.board, format) == text
        assert start.deck is None or not masked.unknown


ENDING = """Talon: KD
Waste: QD
Redeals: 2
Foundations: H-K C-J D-J S-Q
: <QC> KS
:
: KC
:
:
:
:
"""


def cards(names):
    return [parse_card(name) for name in names.split()]


def test_a_board_in_play_is_read_pile_by_pile():
    text = ENDING.replace(": <QC> KS\n:\n", ":\n: <QC> KS\n")
    board = read_start(text, VEGAS).board
    assert board.columns == [[], cards("QC KS"), cards("KC"), [], [], [], []]
    assert (board.stock, board.waste, board.hidden[1]) == (cards("KD"), cards("QD"), 1)
    assert [len(pile) for pile in board.foundations] == [11, 11, SUIT_SIZE, 12]
    assert board.redeals_left == 0

    text = text.replace("Redeals: 2\n", "")
    with pytest.raises(InputError, match="Give the redeals made"):
        read_start(text, VEGAS)
    start = read_start(text.replace("KD\nWaste: QD", "\nWaste: QD KD"), VEGAS)
    assert start.board.redeals_left == 2
    assert "first pass" in start.skipped[0]


def test_solvitaire_gets_only_the_keys_that_it_takes_and_whole_foundations():
    text = ENDING.replace(": <QC> KS\n:\n", ":\n: <QC> KS\n")
    board = read_start(text, VARIANTS["klondike"].rules).board
    written = json.loads(write_position(board, "solvitaire"))
    assert written.keys() == {"tableau piles", "foundations", "stock", "waste"}
    assert written["tableau piles"][1] == ["Qc", "KS"]
    assert (len(written["foundations"]), written["foundations"][:2]) == (47, ["AC", "2C"])


RESERVES = "Talon:\nBase: 2\nFounds: C-A D-A H-K S-K\nFC: - AH - - - - AS\n" + ":\n" * 7


def test_a_dash_keeps_the_place_of_an_empty_reserve():
    board = read_start(RESERVES, BERNAUER).board
    assert board.reserves == [[], cards("AH"), [], [], [], [], cards("AS")]
    assert board.base_rank == 1


@pytest.mark.parametrize(
    ("text", "rules", "cause"),
    [
        (ENDING, VEGAS, "column 1 has 1 face down"),
        (ENDING.replace("<QC> KS", "KS <QC>"), VEGAS, "from its covered card to its free one"),
        (ENDING.replace("<QC>", "QC"), VEGAS, "No card is marked as face down"),
        (ENDING.replace(":\n", "\n"), VEGAS, "empty column as a line with only ':'"),
        (ENDING.replace("Redeals: 2", "Redeals: 3"), VEGAS, "pass 4"),
        (ENDING.replace("Redeals: 2", "Redeals left: 2"), VEGAS, "Line 3: .* redeals made"),
        (ENDING.replace("Redeals: 2", "Pass 2"), VEGAS, "Line 3: .* redeals made"),
        (ENDING.replace("Waste: QD", "Waste: ??"), VEGAS, "only face-down cards and the stock"),
        (ENDING.replace("Talon: KD", "Talon: ?? ??"), VEGAS, "53 cards"),
        (ENDING.replace("S-Q", "S-J"), VEGAS, "QS is missing"),
        (ENDING.replace("KD", "QC ==> KD <=="), VEGAS, "Line 1: .*marks"),
        (ENDING + "KS>F", VEGAS, "Line 12: these are moves"),
        (RESERVES.replace("Base: 2\n", ""), BERNAUER, "which rank they start from"),
        (RESERVES.replace(" - ", " "), BERNAUER, "reserves"),
        (RESERVES, AGNES, "reserves, and the game has none"),
    ],
    ids=range(15),
)
def test_an_impossible_or_unclear_position_is_refused_with_the_cause(text, rules, cause):
    with pytest.raises(InputError, match=cause):
        read_start(text, rules)


def test_a_job_refuses_a_game_in_play():
    with pytest.raises(InputError, match="only openings"):
        read_decks(RESERVES, BERNAUER)


def test_a_position_cannot_be_written_as_a_deck():
    with pytest.raises(InputError, match="board or solvitaire"):
        write_position(read_start(RESERVES, BERNAUER).board, "digits")


def test_the_layout_of_the_api_is_read_back():
    for board in random_positions(6, seed=4):
        layout = Layout.of(board).model_dump()
        answer = {"rules": board.rules.model_dump(), "cards": [], "layout": layout}
        for text in map(json.dumps, (layout, answer)):
            assert state(read_start(text, board.rules).board) == state(board)
