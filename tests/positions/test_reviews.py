import random

import pytest

import known
import winnable
from winnable.engines.agnes.front import AgnesSolver
from winnable.game.numbering import numbered_deck
from winnable.game.referee import Board, Move, play_moves
from winnable.game.steps import steps
from winnable.game.variants import resolve_rules


def careless_game(variant, deal, length=30):
    chance, rules = random.Random(deal), resolve_rules(variant)
    start = board = Board(rules, numbered_deck(deal, rules))
    moves = []
    while len(moves) < length and (legal := board.legal_moves()):
        moves.append(chance.choice(legal))
        board = play_moves(board, moves[-1:])
    return start, moves


def review(variant, deal, moves, budget):
    return winnable.review(
        variant, deal, moves=list(map(str, moves)), max_nodes=budget
    ).model_dump()


@pytest.mark.parametrize("game", known.load("published-games").values())
def test_the_published_games_are_sound(game):
    whole = winnable.review(game["variant"], cards=game["cards"], moves=game["moves"])
    assert (whole.verdict, whole.first_losing_move, whole.better_move) == ("won", None, None)
    assert whole.won_until == len(game["moves"].split())
    half = winnable.review(game["variant"], cards=game["cards"], moves=game["moves"].split()[:40])
    assert (half.verdict, half.won_until, half.lost_from) == ("won", 40, None)


@pytest.mark.parametrize("variant", ["agnes", "whitehead", "agnes-bernauer"])
def test_a_review_says_what_solving_every_position_says(variant):
    solver, mistakes = AgnesSolver(resolve_rules(variant), 10**6), 0
    for deal in range(1, 9):
        start, moves = careless_game(variant, deal)
        boards = [start, *(step.board for step in steps(start, moves))]
        verdicts = [solver.solve(board).verdict for board in boards]
        won = max((n for n, verdict in enumerate(verdicts) if verdict == "won"), default=None)
        lost = min((n for n, verdict in enumerate(verdicts) if verdict == "lost"), default=None)
        found = review(variant, deal, moves, 10**7)
        assert (found["won_until"], found["lost_from"]) == (won, lost)
        assert found["verdict"] == ("lost" if lost is not None else verdicts[-1])
        if won is not None:
            assert play_moves(boards[won], map(Move.parse, found["winning_line"])).is_won
        if won is not None and lost == won + 1:
            mistakes += 1
            assert found["first_losing_move"] == lost
            assert found["better_move"] == found["winning_line"][0] != str(moves[won])
        else:
            assert (found["first_losing_move"], found["better_move"]) == (None, None)
    assert mistakes


@pytest.mark.parametrize("budget", [1, 60, 1000])
def test_all_the_searches_of_a_review_share_one_budget(budget):
    open_games = 0
    for deal in range(1, 9):
        moves = careless_game("whitehead", deal)[1]
        found, whole = (review("whitehead", deal, moves, each) for each in (budget, 10**7))
        assert found["nodes"] <= budget
        assert found["first_losing_move"] in (None, whole["first_losing_move"])
        assert found["verdict"] in ("unknown", whole["verdict"])
        open_games += found["won_until"] != whole["won_until"]
    assert open_games


def test_an_illegal_move_is_refused_with_its_number_and_the_reason():
    with pytest.raises(
        winnable.IllegalMoveError, match=r"move 5 \(deal\): the stock is empty"
    ) as error:
        winnable.review("agnes", 56, moves="deal " * 5)
    assert error.value.field == "moves"
    with pytest.raises(winnable.InputError, match=r"move 1 \(redeal\): the game has no") as error:
        winnable.solve("agnes", 56, after="redeal")
    assert error.value.field == "after"


def test_a_solve_goes_on_from_the_moves():
    line = winnable.solve("agnes", 56).moves
    rest = winnable.solve("agnes", 56, after=line[:30])
    assert (rest.verdict, rest.after) == ("won", line[:30])
    assert winnable.solve("agnes", 56, after=line[:30] + rest.moves).moves == []
    assert winnable.solve("agnes", 56, after="deal " * 4).verdict == "lost"


def test_a_server_gives_the_same_answers(service):
    moves = list(map(str, careless_game("agnes", 5)[1]))
    for ask in (
        lambda **where: winnable.review("agnes", 5, moves=moves, **where),
        lambda **where: winnable.solve("agnes", 5, after=moves[:2], **where),
    ):
        local, remote = ask(), ask(server=service.url)
        assert remote.model_dump(exclude={"id"}) == local.model_dump(exclude={"id"})
