"""Short lines, and the hints that come from them."""

import json
from pathlib import Path

import pytest

import winnable
from general.games import drawn
from winnable.engines.choice import solver_for
from winnable.engines.control import Control
from winnable.engines.lines import shortening
from winnable.game.hints import purpose_of
from winnable.game.measures import key_of, length_of
from winnable.game.numbering import numbered_deck
from winnable.game.referee import Board, Move, play_moves
from winnable.game.variants import resolve_rules
from winnable.jobs.details import Assessment
from winnable.jobs.layout import board_of
from winnable.jobs.question import Question

SHORTEST = Path(__file__).parents[1] / "data" / "known-answers" / "shortest.json"


def opening(variant, deal):
    rules = resolve_rules(variant)
    return Board(rules, numbered_deck(deal, rules))


def line_of(moves):
    return [Move.parse(move) for move in moves]


@pytest.mark.parametrize("answers", json.loads(SHORTEST.read_text()), ids=lambda s: s["variant"])
def test_klondike_lines_are_nearly_the_shortest(answers):
    some = [each for each in answers["shortest"].items() if each[1]][:10]
    solves = [winnable.solve(answers["variant"], int(n), numbering="ksolve") for n, _ in some]
    total = sum(length_of(line_of(solve.moves)) for solve in solves)
    assert 1 <= total / sum(length for _, length in some) < 1.04


@pytest.mark.parametrize(
    ("variant", "deal"), [("agnes", 5), ("whitehead", 3), ("freecell", 1), ("westcliff", 1)]
)
def test_a_short_line_wins_repeats_and_beats_the_quick_one(variant, deal):
    short, again = (winnable.solve(variant, deal).moves for _ in range(2))
    assert play_moves(opening(variant, deal), line_of(short)).is_won
    assert short == again
    assert len(short) < len(winnable.solve(variant, deal, line="quick").moves)


def test_where_no_beam_wins_the_verdicts_line_is_cut_short(monkeypatch):
    def fail(search):
        assert not search.beam(1, limit=60)

    monkeypatch.setattr(shortening, "_widen", fail)
    short = winnable.solve("klondike-draw-1", 1).moves
    assert play_moves(opening("klondike-draw-1", 1), line_of(short)).is_won
    assert len(short) < len(winnable.solve("klondike-draw-1", 1, line="quick").moves)


def test_an_ace_on_the_waste_goes_home_before_a_deal():
    board, played = opening("klondike-draw-1", 1), []
    while not board.waste or board.waste[-1] % 13:
        board.play(Move())
        played.append("deal")
    solve = winnable.solve("klondike-draw-1", 1, after=played)
    assert solve.moves[0].startswith("A") and solve.moves[0].endswith(">F")


def test_following_hints_never_comes_back_to_a_position(monkeypatch):
    """Here each search afresh advises taking the nine back to where it came from."""
    start = drawn("klondike", "KS QH JS TH 9S / KC QD JC TD / TS TC / KH QS JH / KD QC JD")
    there, back = line_of(["9S>2"]), line_of(["9S>1"])
    across, solver = play_moves(start, there), solver_for(Question(rules=start.rules))
    advice = {
        key_of(start): (*there, *solver.solve(across).moves),
        key_of(across): (*back, *solver.solve(start).moves),
    }
    monkeypatch.setattr(shortening, "short_line", lambda board, *_: advice[key_of(board)])

    def hinted(played):
        win = Assessment("won", 0)
        return shortening.shortened(win, start, played, "short", 1, solver, Control()).moves

    assert hinted([]) == advice[key_of(start)]
    assert hinted(there) == advice[key_of(start)][1:]


def test_a_player_who_follows_every_hint_wins():
    played = winnable.solve("whitehead", 3).moves[:60]
    board = play_moves(opening("whitehead", 3), line_of(played))
    seen = set()
    while not board.is_won:
        assert key_of(board) not in seen
        seen.add(key_of(board))
        solve = winnable.solve("whitehead", 3, after=played)
        assert solve.hint.startswith("to ")
        played = [*played, solve.moves[0]]
        board.play(Move.parse(played[-1]))


@pytest.mark.parametrize(
    ("columns", "stock", "waste", "moves", "purpose"),
    [
        ("KS QS / KH", "", "", "QS>F", "to build up its foundation"),
        ("JS QS / KH KS / KD", "", "", "QS>3 JS>F", "to free JS for its foundation"),
        ("QS / KH / JS KS", "", "", "QS>2 KS>1", "to empty column 1 for KS"),
        ("KS QS / KH", "", "QH", "QS>2 QH>1", "to make a place for QH on KS"),
        ("KH / QH JH / KS", "", "QS", "QS>1 JH>1", "to make a place for JH"),
        ("KH / KS", "", "JS QS", "QS>1 JS>F", "to uncover JS"),
        ("KS", "QS JS", "", "deal deal JS>F", "to reach JS"),
    ],
)
def test_a_hint_says_what_it_is_for(columns, stock, waste, moves, purpose):
    board = drawn("klondike-draw-1", columns, stock, waste)
    assert purpose_of(board, line_of(moves.split())) == purpose


def test_each_mark_is_the_verdict_after_its_move():
    marks = next(
        solve.marks
        for deal in range(1, 40)
        if len(
            set((solve := winnable.solve("agnes", deal, marks=True, line="quick")).marks.values())
        )
        == 2
    )
    assert set(marks) == set(map(str, board_of(solve.layout, solve.rules).legal_moves()))
    for move, mark in marks.items():
        assert (
            winnable.solve("agnes", cards=solve.cards, after=[move], line="quick").verdict == mark
        )
