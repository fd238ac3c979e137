import pytest

import known
from winnable.game.cards import deck_names, parse_card, parse_deck
from winnable.game.referee import Board, IllegalMoveError, Move, replay
from winnable.game.rules import tableau_order
from winnable.game.variants import resolve_rules


def board_with(columns, base="5C", front="", **options):
    """A board that starts with these columns, and these cards at the front of its stock."""
    piles = [[parse_card(name) for name in column.split()] for column in columns]
    rules = resolve_rules("agnes", {"columns": [len(pile) for pile in piles], **options})
    cards = [parse_card(base), *(piles[column].pop(0) for column in tableau_order(rules))]
    cards += [parse_card(name) for name in front.split()]
    return Board(rules, (*cards, *(card for card in range(52) if card not in cards)))


def play(board, moves):
    for move in moves.split():
        board.play(Move.parse(move))
    return board


@pytest.mark.parametrize("game", known.load("published-games").values())
def test_published_games_win(game):
    rules, deck = resolve_rules(game["variant"]), parse_deck(game["cards"].split())
    moves = [Move.parse(move) for move in game["moves"].split()]
    assert " ".join(map(str, moves)) == game["moves"]
    assert replay(rules, deck, moves).is_won
    assert not replay(rules, deck, moves[:-1]).is_won
    with pytest.raises(IllegalMoveError, match=r"move 1 \("):
        replay(rules, deck, moves[::-1])


@pytest.mark.parametrize(
    ("columns", "moves", "allowed", "refused", "cause"),
    [
        (["9H", "TD"], "9H>2", {}, {"pack": "alternate"}, "does not pack"),
        (["9H", "TS"], "9H>2", {"pack": "alternate"}, {}, "does not pack"),
        (["9H 8D", "TD"], "9H>2", {"runs": "packed"}, {}, "not a run"),
        (["9H 8H", "9D"], "8H>2", {}, {"split_runs": False}, "split"),
        (["9H 8H", "TD"], "9H>2", {}, {"face_down": True}, "face down"),
        (["6C", "9H"], "6C>F 9H>1", {}, {"spaces": "top-rank"}, "top rank"),
        (["6C", "4H"], "6C>F 4H>1", {"spaces": "top-rank"}, {"spaces": "none"}, "cannot be filled"),
        (["6C", "9H 8H"], "6C>F 9H>1", {}, {"space_takes": "card"}, "single card"),
        (["6C", "9H"], "6C>F 9H>1", {}, {"late_spaces": True}, "before the first deal"),
        (["4H", "5D"], "4H>2", {"top_on_base": True}, {}, "does not pack"),
        (["5H 4H", "6D"], "5H>2", {"top_on_base": True}, {}, "not a run"),
        (["6S", "9H"], "5C>1", {"take_back": True}, {}, "not in play"),
        (
            ["9H 8H", "9D"],
            "8H>2",
            {"split_runs": False, "face_down": True},
            {"split_runs": False},
            "split",
        ),
    ],
)
def test_each_option_allows_and_refuses(columns, moves, allowed, refused, cause):
    last = Move.parse(moves.split()[-1])
    assert last.card in play(board_with(columns, **allowed), moves).columns[last.column - 1]
    with pytest.raises(IllegalMoveError, match=cause):
        play(board_with(columns, **refused), moves)


@pytest.mark.parametrize(
    ("move", "cause"),
    [("6C>F", "covered"), ("5S>9", "no column 9"), ("7C>F", "not next"), ("5S>1", "already")],
)
def test_a_refused_move_changes_nothing(move, cause):
    board = board_with(["6C 5S", "7C"], runs="packed")
    before = vars(board.copy())
    with pytest.raises(IllegalMoveError, match=cause):
        play(board, move)
    assert vars(board) == before


def test_a_king_packs_on_an_ace_above_the_base():
    assert deck_names(play(board_with(["KH", "AD"]), "KH>2").columns[1]) == ["AD", "KH"]


def test_the_last_two_cards_go_to_the_first_two_piles():
    columns = play(Board(resolve_rules("agnes"), tuple(range(52))), "deal " * 4)
    assert [len(pile) for pile in columns.columns] == [5, 6, 6, 7, 8, 9, 10]
    reserves = play(Board(resolve_rules("agnes-bernauer"), tuple(range(52))), "deal " * 3)
    assert [len(pile) for pile in reserves.reserves] == [4, 4, 3, 3, 3, 3, 3]
    with pytest.raises(IllegalMoveError, match="stock is empty"):
        play(reserves, "deal")


def test_only_the_top_of_the_waste_is_in_play():
    board = play(board_with(["9H"], front="6C 8H", stock="waste"), "deal deal")
    with pytest.raises(IllegalMoveError, match="not in play"):
        play(board, "6C>F")
    assert play(board, "8H>1 6C>F").waste == []


def test_a_deal_turns_its_cards_one_by_one_and_a_redeal_brings_them_in_the_same_order():
    board = board_with(["9H"], front="6C 8H 2D", stock="waste", draw=3, passes=2)
    stock = board.stock[:]
    assert deck_names(play(board, "deal").turned) == deck_names(board.waste) == ["6C", "8H", "2D"]
    with pytest.raises(IllegalMoveError, match="not empty yet"):
        play(board, "redeal")
    assert len(play(board, "deal " * 16).turned) == len(stock) % 3 == 2
    with pytest.raises(IllegalMoveError, match="redeal first"):
        play(board, "deal")
    assert (play(board, "redeal").stock, board.waste, board.turned) == (stock, [], ())
    with pytest.raises(IllegalMoveError, match="no redeal is left"):
        play(board, "deal " * 17 + "redeal")
