"""Blind games are legal, end, and come out the same however they are asked for."""

import threading
from itertools import pairwise

import pytest
from blind_games import PLAYERS, TRIAL_NODES, after, player, rule_mixes, wander

import known
from winnable.engines.blind.front import BlindSolver
from winnable.engines.control import Control
from winnable.engines.protocol import Stopped
from winnable.game.numbering import numbered_deck
from winnable.game.referee import Board, play_moves, replay
from winnable.game.rules import Rules
from winnable.game.variants import VARIANTS, resolve_rules
from winnable.jobs.question import Question
from winnable.limits import MAX_NODES
from winnable.outcomes import verdict_of

LONGEST_GAME = 2000


@pytest.mark.parametrize("name", PLAYERS)
def test_every_game_replays_in_the_referee_and_ends(name):
    verdicts = []
    for rules, chance in rule_mixes(5, 150):
        solver = player(rules, name, peek=chance.random() < 0.5)
        for moves in (0, chance.randint(1, 20)):
            board = wander(rules, chance, moves)
            solution = solver.solve(board)
            assert play_moves(board, solution.moves).is_won == (solution.verdict == "won")
            assert len(solution.moves) < LONGEST_GAME
            verdicts.append(solution.verdict)
    assert set(verdicts) == {"won", "lost"}


@pytest.mark.parametrize("name", PLAYERS)
@pytest.mark.parametrize("variant", VARIANTS)
def test_every_variant_is_played_to_the_end(variant, name):
    result = player(variant, name).solve_range(1, 10, verify=True)
    assert result.won + result.lost == 10


@pytest.mark.parametrize("name", PLAYERS)
@pytest.mark.parametrize("columns", [(52,), (26, 26), (1,), (5,) * 10, (2,) * 18])
def test_layouts_at_the_limits_are_played(columns, name):
    for options in ({}, {"stock": "waste", "passes": "unlimited", "face_down": True}):
        solver = player(Rules(columns=columns, base="ace", **options), name, peek=True)
        assert len(solver.solve_range(1, 3, verify=True).outcomes) == 3


@pytest.mark.parametrize("name", PLAYERS)
def test_no_deal_that_is_proved_lost_is_won(name):
    wins = 0
    for answers in known.load("verdicts") + known.load("klondike-verdicts"):
        solver = player(resolve_rules(answers["variant"], answers["rules"]), name, peek=True)
        letters, numbering = answers["verdicts"][0], answers.get("numbering", "winnable")
        result = solver.solve_range(answers["first_deal"], len(letters), numbering)
        verdicts = map(verdict_of, result.outcomes)
        assert ("L", "won") not in zip(letters, verdicts, strict=True), answers["variant"]
        wins += result.won
    assert wins > 50


@pytest.mark.parametrize("variant", ["agnes", "klondike"])
@pytest.mark.parametrize("name", PLAYERS)
def test_a_game_depends_on_its_deck_and_not_on_its_number_or_the_games_before(variant, name):
    rules = resolve_rules(variant)
    solver = player(rules, name, max_nodes=TRIAL_NODES)
    decks = [numbered_deck(number, rules) for number in range(1, 7)]
    in_a_run = solver.solve_range(1, len(decks))
    backwards = solver.solve_decks(b"".join(map(bytes, reversed(decks))))
    assert (in_a_run.outcomes, in_a_run.nodes) == (backwards.outcomes[::-1], backwards.nodes)
    assert solver.solve(decks[0]) == solver.solve(Board(rules, decks[0]))


def test_a_deal_is_won_if_any_try_wins_and_shows_the_first_that_does():
    rules, most = resolve_rules("whitehead"), 6
    solvers = [player(rules, "casual", tries=tries) for tries in range(1, most + 1)]
    result, won_late = solvers[-1].solve_range(1, 40, verify=True), 0
    for index, outcome in enumerate(result.outcomes):
        games = [solver.solve(numbered_deck(index + 1, rules)) for solver in solvers]
        assert games[-1].tries_won == result.tries_won[index]
        assert (verdict_of(outcome) == "won") == (games[-1].tries_won > 0)
        assert all(more.tries_won - less.tries_won in (0, 1) for less, more in pairwise(games))
        assert games[-1].moves == next((each for each in games if each.tries_won), games[0]).moves
        won_late += games[0].tries_won == 0 < games[-1].tries_won
    assert won_late
    plain = player(rules, "casual").solve_range(1, 40)
    assert (plain.won, plain.tries_won) == (sum(solvers[0].solve_range(1, 40).tries_won), b"")


def test_a_line_that_outgrows_its_room_comes_back_whole(monkeypatch):
    deck, rules = numbered_deck(1, Rules()), Rules()
    whole = player(rules, "casual", tries=3).solve(deck)
    monkeypatch.setattr("winnable.engines.kernel.front._USUAL_LINE", 2)
    assert player(rules, "casual", tries=3).solve(deck) == whole


@pytest.mark.parametrize("variant", ["agnes", "whitehead", "klondike", "yukon", "canfield"])
def test_the_expert_beats_the_casual_player(variant):
    casual, expert = (player(variant, name).solve_range(1, 150).won for name in PLAYERS)
    assert expert > 2 * casual


@pytest.mark.parametrize("variant", ["agnes", "whitehead"])
def test_the_expert_gains_from_a_budget(variant):
    """In Klondike the gain is too small for so few deals to show."""
    hasty, careful = (
        player(variant, "expert", max_nodes=nodes).solve_range(1, 150).won for nodes in (1, 3000)
    )
    assert hasty < careful


@pytest.mark.parametrize("variant", ["agnes", "whitehead", "klondike"])
def test_the_expert_never_comes_back_to_a_layout(variant):
    rules = resolve_rules(variant)
    solver = player(rules, "expert", max_nodes=3000)
    for number in range(1, 11):
        deck = numbered_deck(number, rules)
        board, layouts = replay(rules, deck, ()), []
        for move in solver.solve(deck).moves:
            board.play(move)
            if move.card is not None:
                # The order of the columns matters only while a deal can reach them.
                is_ordered = rules.stock == "columns" and board.stock
                columns = board.columns if is_ordered else sorted(board.columns)
                stock = board.stock if rules.stock == "columns" else []
                layouts.append(str((columns, board.foundations, stock)))
        assert len(set(layouts)) == len(layouts)


def test_the_expert_moves_no_card_to_and_fro_between_deals():
    """Its judgment wavers in this deal between the two parents of a jack."""
    rules = resolve_rules("whitehead")
    board, layouts = Board(rules, numbered_deck(3, rules)), []
    for move in (
        BlindSolver(Question(rules=rules, player="expert", max_nodes=400_000)).solve(board).moves
    ):
        board.play(move)
        if move.card is not None:
            layouts.append(str((sorted(board.columns), board.foundations)))
    assert len(set(layouts)) == len(layouts) > 20


@pytest.mark.parametrize("name", PLAYERS)
def test_the_score_is_the_cards_home_at_the_end_of_the_game(name):
    rules = resolve_rules("klondike-vegas")
    solver = BlindSolver(Question(rules=rules, player=name, max_nodes=400), counts_home=True)
    decks = [numbered_deck(number, rules) for number in range(1, 21)]
    ends = [replay(rules, deck, solver.solve(deck).moves) for deck in decks]
    scores = [sum(map(len, end.foundations)) for end in ends]
    assert list(solver.solve_range(1, 20).tries_won) == scores
    assert len(set(scores)) > 5


@pytest.mark.parametrize("variant", ["freecell", "eight-off"])
def test_cells_help_the_expert_win(variant):
    with_cells, without = (
        player(resolve_rules(variant, changes), "expert").solve_range(1, 20, verify=True).won
        for changes in ({}, {"cells": 0, "filled_cells": 0})
    )
    assert with_cells > without + 5


def test_the_expert_finds_a_win_that_needs_a_split_with_no_card_going_home():
    board = after("agnes", 909, "deal TS>F deal deal")
    assert player("agnes", "expert", peek=True, max_nodes=TRIAL_NODES).solve(board).verdict == "won"


def test_an_expert_with_the_largest_budget_can_be_stopped():
    solver, control = player("agnes", "expert", max_nodes=MAX_NODES), Control()
    solver.compile()
    threading.Timer(0.05, control.stop).start()
    with pytest.raises(Stopped):
        solver.solve(numbered_deck(5, Rules()), control)
