import statistics
import threading

import pytest
from mixes import letters

from support.waiting import wait_until
from winnable.engines.agnes import front
from winnable.engines.agnes.front import AgnesSolver
from winnable.engines.agnes.game import Pruning, make_game
from winnable.engines.control import Control
from winnable.engines.protocol import Stopped, WrongSolutionError
from winnable.errors import InputError
from winnable.game.numbering import numbered_deck
from winnable.game.referee import IllegalMoveError, replay
from winnable.game.rules import Rules
from winnable.game.variants import resolve_rules
from winnable.limits import MAX_NODES
from winnable.outcomes import encode

AGNES = Rules()


@pytest.mark.parametrize(
    ("variant", "numbering", "first"),
    [
        ("agnes", "winnable", 1),
        ("whitehead", "winnable", 2**32 - 10),
        ("agnes", "winnable", 2**53 - 20),
        ("whitehead", "greenfelt", 1),
        ("agnes", "greenfelt", 2**31 - 21),
        ("whitehead", "pysolfc-ms", 2**31 - 10),
        ("whitehead", "pysolfc-ms", 2**32 - 10),
        ("pysolfc-whitehead", "pysolfc", 1),
        ("pysolfc-agnes-bernauer", "pysolfc", 31_990),
        ("agnes-mixed-runs", "pysolfc", 2**32 - 10),
        ("pysolfc-whitehead", "pysolfc", 2**64 - 10),
        ("pysolfc-agnes-bernauer", "pysolfc", 10**20 - 19),
    ],
)
def test_the_kernel_deals_the_decks_that_the_game_defines(variant, numbering, first):
    rules = resolve_rules(variant)
    solver = AgnesSolver(rules, 5000)
    decks = b"".join(bytes(numbered_deck(n, rules, numbering)) for n in range(first, first + 20))
    numbered = solver.solve_range(first, 20, numbering, verify=True)
    assert numbered == solver.solve_decks(decks)
    assert numbered.won


def test_a_chunk_is_the_sum_of_its_deals():
    solver = AgnesSolver(AGNES, 2000)
    chunk = solver.solve_range(1, 100)
    solutions = [solver.solve(numbered_deck(n, AGNES)) for n in range(100, 0, -1)][::-1]
    assert chunk.outcomes == bytes(encode(s.verdict, s.nodes) for s in solutions)
    assert [chunk.won, chunk.lost, chunk.unknown] == [letters(chunk).count(c) for c in "WL?"]
    assert chunk.nodes == sum(s.nodes for s in solutions)
    assert chunk.hardest_nodes == solutions[chunk.hardest_index].nodes == 2000


def test_a_larger_budget_only_settles_more():
    small, large = (AgnesSolver(AGNES, budget).solve_range(1, 300) for budget in (700, 50_000))
    assert small.unknown > large.unknown
    for before, after in zip(small.outcomes, large.outcomes, strict=True):
        assert before == after or before & 3 == 3


@pytest.mark.parametrize("variant", ["agnes", "whitehead", "agnes-bernauer", "pysolfc-whitehead"])
def test_solutions_are_short(variant):
    rules = resolve_rules(variant)
    solver = AgnesSolver(rules, 20_000)
    lines = [solver.solve(numbered_deck(n, rules)).moves for n in range(1, 41)]
    assert statistics.median(len(line) for line in lines if line) < 150


def test_no_move_of_a_solution_can_be_left_out():
    for number in range(1, 6):
        deck = numbered_deck(number, AGNES)
        moves = AgnesSolver(AGNES).solve(deck).moves
        for place in range(len(moves)):
            try:
                assert not replay(AGNES, deck, moves[:place] + moves[place + 1 :]).is_won
            except IllegalMoveError:
                continue


def test_a_line_longer_than_the_room_for_it_is_fetched_again(monkeypatch):
    expected = AgnesSolver(AGNES, 5000).solve_range(1, 20)
    monkeypatch.setattr("winnable.engines.kernel.front._USUAL_LINE", 3)
    assert AgnesSolver(AGNES, 5000).solve_range(1, 20, verify=True) == expected


def test_a_win_that_the_referee_refuses_is_an_error(monkeypatch):
    easier = make_game(resolve_rules("agnes-mixed-runs"), Pruning.ALL)
    monkeypatch.setattr(front, "make_game", lambda *_: easier)
    with pytest.raises(WrongSolutionError, match="not a run"):
        AgnesSolver(AGNES).solve_range(1, 20, verify=True)


@pytest.mark.parametrize("ending", ["stop", "finish"])
def test_an_ended_run_keeps_its_finished_deals(ending):
    control, results = Control(), []
    solver = AgnesSolver(AGNES, 50_000)
    thread = threading.Thread(
        target=lambda: results.append(solver.solve_range(1, 10**6, control=control))
    )
    thread.start()
    wait_until(lambda: control.done > 20 and control.pulse)
    getattr(control, ending)()
    thread.join()
    assert 20 < control.done < 10**6
    assert results == [solver.solve_range(1, control.done)]


def test_a_stopped_deal_has_no_verdict():
    control = Control()
    control.stop()
    with pytest.raises(Stopped):
        AgnesSolver(AGNES).solve(numbered_deck(1, AGNES), control)


@pytest.mark.parametrize("decks", [bytes(52), bytes(range(51)), bytes(range(1, 53))])
def test_a_bad_deck_never_reaches_the_kernel(decks):
    with pytest.raises(InputError, match="52 cards"):
        AgnesSolver(AGNES).solve_decks(decks)


@pytest.mark.parametrize("budget", [0, MAX_NODES + 1])
def test_a_budget_out_of_range_is_refused(budget):
    with pytest.raises(InputError, match="max_nodes"):
        AgnesSolver(AGNES, budget)


@pytest.mark.parametrize("columns", [(1,), (51,), (5,) * 10, (1,) * 10])
def test_extreme_layouts_are_solved(columns):
    result = AgnesSolver(Rules(columns=columns), 5000).solve_range(1, 20, verify=True)
    assert result.won + result.lost > 10


@pytest.mark.parametrize("variant", ["klondike", "klondike-draw-1"])
def test_rules_that_the_search_would_misread_are_refused(variant):
    with pytest.raises(InputError, match="does not play"):
        AgnesSolver(resolve_rules(variant))
