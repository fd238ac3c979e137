import time
from contextlib import suppress
from threading import Thread

import pytest
from klondikes import drawn, letters

from winnable.engines import klondike
from winnable.engines.control import Control
from winnable.engines.kernel import front
from winnable.engines.klondike.front import KlondikeSolver
from winnable.engines.klondike.game import KlondikePruning
from winnable.engines.protocol import Stopped
from winnable.errors import InputError
from winnable.game.numbering import numbered_deck
from winnable.game.referee import Board, IllegalMoveError, play_moves
from winnable.game.variants import VARIANTS, resolve_rules

KLONDIKE = resolve_rules("klondike")


def test_the_node_count_is_that_of_this_version():
    """If a commit changes the search, raise the engine's version, and note both here."""
    games = [name for name in VARIANTS if name.startswith("klondike")]
    nodes = sum(
        KlondikeSolver(resolve_rules(name), 3000).solve_range(1, 60).nodes
        for name in (*games, "klondike:draw=1:take_back=false")
    )
    assert (klondike.ENGINE.version, nodes) == ("klondike-2", 209_061)


@pytest.mark.parametrize("change", ["runs=suit", "late_spaces=true", "pack=color"])
def test_rules_that_the_search_would_misread_are_refused(change):
    with pytest.raises(InputError, match="does not play"):
        KlondikeSolver(resolve_rules(f"klondike:{change}"))


def test_a_deal_takes_the_same_nodes_whatever_came_before_it_and_whatever_the_budget():
    solver = KlondikeSolver(KLONDIKE)
    for deal in range(1, 30):
        nodes = solver.solve_range(deal, 1).nodes
        exact = KlondikeSolver(KLONDIKE, nodes).solve_range(deal, 1)
        assert (exact.nodes, exact.unknown) == (nodes, 0)
        if nodes > 1:
            short = KlondikeSolver(KLONDIKE, nodes - 1).solve_range(deal, 1)
            assert (short.nodes, letters(short)) == (nodes - 1, "?")


def test_a_long_search_shows_its_pulse_and_can_be_stopped():
    control = Control()

    def stop_once_it_runs():
        deadline = time.monotonic() + 60
        while control.pulse < 1000 and time.monotonic() < deadline:
            time.sleep(0.001)
        control.stop()

    solver = KlondikeSolver(KLONDIKE, pruning=KlondikePruning.NONE)
    stopper = Thread(target=stop_once_it_runs)
    stopper.start()
    with pytest.raises(Stopped):
        solver.solve(numbered_deck(1, KLONDIKE), control)
    stopper.join()
    assert control.pulse >= 1000


def test_a_run_that_is_told_to_finish_ends_after_a_whole_deal():
    control = Control()
    control.finish()
    assert letters(KlondikeSolver(KLONDIKE).solve_range(1, 100, control=control)) == "L"


def test_a_line_is_the_same_when_it_outgrows_its_first_room(monkeypatch):
    deck = numbered_deck(3, KLONDIKE)
    usual = KlondikeSolver(KLONDIKE).solve(deck)
    monkeypatch.setattr(front, "_USUAL_LINE", 3)
    assert usual.verdict == "won"
    assert KlondikeSolver(KLONDIKE).solve(deck) == usual


def test_no_move_of_a_line_can_be_left_out():
    rules = resolve_rules("klondike-vegas")
    board = Board(rules, numbered_deck(3, rules))
    moves = KlondikeSolver(rules).solve(board).moves
    assert len(moves) > 52
    for place, move in enumerate(moves):
        with suppress(IllegalMoveError):
            assert not play_moves(board, moves[place + 1 :]).is_won
        board.play(move)


def test_a_game_that_is_over_is_won_in_no_moves():
    board = drawn("-")
    solution = KlondikeSolver(board.rules, 1).solve(board)
    assert (solution.verdict, solution.moves) == ("won", ())


@pytest.mark.parametrize("columns", [[1], [52], [5] * 10, [1] * 10])
@pytest.mark.parametrize("draw", [1, 7])
def test_the_smallest_and_largest_layouts_are_played(columns, draw):
    rules = resolve_rules("klondike", {"columns": columns, "draw": draw})
    result = KlondikeSolver(rules, 2000).solve_range(1, 5, verify=True)
    assert result.won + result.lost >= 1
