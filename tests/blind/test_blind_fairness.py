"""A blind player's moves depend on nothing that it has not seen."""

import random

import pytest
from blind_games import (
    PLAYERS,
    TRIAL_NODES,
    after,
    in_sight,
    player,
    rule_mixes,
    shuffled,
    swapping,
    unseen_cards,
    wander,
)

from winnable.game.referee import Board, play_moves
from winnable.game.variants import resolve_rules

MAIN_GAMES = ("agnes", "whitehead", "agnes-bernauer-closed", "klondike", "klondike-vegas")
OTHER_GAMES = ("canfield", "yukon", "northwest-territory")


def games(seed, mixes):
    yield from rule_mixes(seed, mixes)
    for name in MAIN_GAMES + OTHER_GAMES:
        yield resolve_rules(name), random.Random(f"{seed} {name}")


@pytest.mark.parametrize("peek", [False, True])
@pytest.mark.parametrize(("name", "mixes"), [("casual", 150), ("expert", 20)])
def test_two_decks_get_the_same_moves_for_as_long_as_they_look_the_same(name, mixes, peek):
    compared = parted = 0
    for rules, chance in games(1, mixes):
        solver, deck = player(rules, name, peek=peek, max_nodes=TRIAL_NODES), shuffled(chance)
        moves, board = solver.solve(deck).moves, Board(rules, deck)
        so_far = play_moves(board, moves[: chance.randint(0, len(moves))])
        other_deck = tuple(swapping(unseen_cards(so_far, peek), chance)(deck))
        other_moves, other = solver.solve(other_deck).moves, Board(rules, other_deck)
        for move, other_move in zip((*moves, None), (*other_moves, None), strict=False):
            if in_sight(board, peek) != in_sight(other, peek):
                parted += moves != other_moves
                break
            assert move == other_move, (rules, deck, other_deck)
            if move:
                board.play(move)
                other.play(move)
                compared += 1
    assert compared > 10 * mixes
    assert parted > mixes // 5


@pytest.mark.parametrize("name", PLAYERS)
def test_no_byte_that_a_player_holds_depends_on_a_card_that_stayed_hidden(name):
    rules, chance, compared = resolve_rules("klondike"), random.Random(2), 0

    def after_playing(deck):
        solver = player(rules, name, max_nodes=TRIAL_NODES)
        moves = solver.solve(deck).moves
        _, view, (*head, tree), table = solver._own
        return moves, [each.tobytes() for each in (view, *head, *tree)], table.tobytes()

    for deck in (shuffled(chance) for _ in range(8)):
        moves, held, table = after_playing(deck)
        hidden = unseen_cards(play_moves(Board(rules, deck), moves))
        other_deck = tuple(swapping(hidden, chance)(deck))
        if other_deck != deck:
            _, other_held, other_table = after_playing(other_deck)
            assert other_held == held
            assert other_table != table
            compared += 1
    assert compared >= 2


@pytest.mark.parametrize("name", PLAYERS)
def test_a_board_with_unknown_cards_is_played_up_to_the_first_of_them(name):
    ended_unknown = 0
    for rules, chance in games(3, 40):
        board, solver = wander(rules, chance, chance.randint(0, 25)), player(rules, name)
        whole_game = solver.solve(board).moves
        board.unknown = frozenset(unseen_cards(board))
        hint = solver.solve(board)
        assert hint.moves == whole_game[: len(hint.moves)]
        assert play_moves(board, hint.moves).shows_unknown_card == (hint.verdict == "unknown")
        ended_unknown += hint.verdict == "unknown"
    assert ended_unknown > 20


@pytest.mark.parametrize("name", PLAYERS)
def test_a_card_that_is_not_remembered_after_a_redeal_is_not_used(name):
    rules, chance = resolve_rules("klondike"), random.Random(4)
    for _ in range(20):
        board = wander(rules, chance, 30)
        if board.redeals and len(board.stock) > 4:
            board.unknown = frozenset(board.stock[-4:])
            other = board.copy()
            other.stock[-4:] = reversed(board.stock[-4:])
            assert player(rules, name).solve(board) == player(rules, name).solve(other)
            return
    pytest.fail("no position came after a redeal")


@pytest.mark.parametrize(("peek", "wins"), [(False, 1), (True, 2)])
def test_the_look_at_the_last_two_cards_lets_the_expert_win_in_either_order(peek, wins):
    board = after(
        "agnes",
        967,
        """deal KH>4 QC>5 6D>7 JC>F QC>F 5H>7 7S>3 3D>1 4D>7 KD>1 3C>6 AH>2
        deal KC>F AC>F AH>1 9C>2 9H>7 8S>2 5C>4 QS>5 7S>2 3C>3 6C>2 4S>2 3C>2 9H>3 QD>1 TD>4 9H>4
        QD>3 2H>7 QD>1 AS>3 deal""",
    )
    other = board.copy()
    other.stock.reverse()
    solver = player("agnes", "expert", peek=peek, max_nodes=TRIAL_NODES)
    assert [solver.solve(each).verdict for each in (board, other)].count("won") == wins
