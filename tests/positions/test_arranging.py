import random

import pytest

from winnable.errors import InputError
from winnable.game.numbering import numbered_deck
from winnable.game.referee import Board, IllegalMoveError, Move, play_moves
from winnable.game.variants import VARIANTS, resolve_rules
from winnable.jobs.layout import Layout, board_of

EVERY_MOVE = [Move(), Move(redeal=True)]
EVERY_MOVE += [Move(card, column) for card in range(52) for column in (None, *range(1, 19))]
EVERY_MOVE += [Move(card, cell=True) for card in range(52)]


def positions_in_play(rules, deal, length):
    chance, board = random.Random(deal), Board(rules, numbered_deck(deal, rules))
    for _ in range(length):
        if not (legal := board.legal_moves()):
            return
        board = play_moves(board, [chance.choice(legal)])
        yield board


def is_accepted(board, move):
    try:
        board.copy().play(move)
    except IllegalMoveError:
        return False
    return True


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_position_of_real_play_can_be_arranged_and_lists_its_moves(variant):
    rules = resolve_rules(variant)
    for number, board in enumerate(positions_in_play(rules, 7, 40)):
        assert vars(board_of(Layout.of(board), rules)) == vars(board) | {"turned": ()}
        if number % 20 == 0:
            accepted = {move for move in EVERY_MOVE if is_accepted(board, move)}
            assert set(board.legal_moves()) == accepted


def move(source, target, count=1):
    def change(layout):
        piles = {"stock": layout.stock, "waste": layout.waste, "home": layout.foundations["C"]}
        piles |= dict(enumerate(layout.columns, 1)) | dict(zip("ab", layout.reserves, strict=False))
        for _ in range(count):
            piles[target].append(piles[source].pop())

    return change


@pytest.mark.parametrize(
    ("variant", "change", "cause"),
    [
        ("agnes", move("stock", "waste"), "it has a waste"),
        ("agnes", move("stock", 1), "dealt 7 at a time, never has 22 left"),
        ("agnes", move(7, "stock"), "the stock has 24 cards, and there were 23"),
        ("agnes", move(7, "home"), "out of order on a foundation"),
        ("agnes", move(7, 1, 2), "in column 1 does not pack"),
        ("agnes", lambda layout: layout.hidden.__setitem__(2, 1), "has 1 face down"),
        ("agnes", lambda layout: layout.stock.__setitem__(0, layout.stock[1]), "twice"),
        ("freecell", lambda layout: layout.cells.append([]), "it has 5 cells, and the game has 4"),
        ("eight-off", lambda layout: layout.cells[0].append(layout.cells[1].pop()), "only one"),
        ("freecell", move(8, 1), "in column 1 does not pack"),
        ("canfield", move(1, 2), "the reserve would have filled it"),
        ("king-albert", move(9, "a"), "reserve 1 has 2 cards, and was dealt 1"),
        ("beleaguered-castle", move("home", 1), "an ace is not on its foundation"),
        ("agnes-bernauer", move("a", "b"), "reserve 2 has 2 cards, and was dealt 1"),
        ("klondike", move("stock", "waste"), "never has 23 left in the first pass"),
        ("klondike", move(7, 1), "in column 1 does not pack"),
        ("klondike", lambda layout: layout.columns[0].__setitem__(0, "??"), "only face-down"),
        (
            "klondike-vegas",
            lambda layout: setattr(layout, "redeals", 3),
            "pass 4, and the game has 3",
        ),
    ],
)
def test_an_impossible_position_is_refused_with_the_cause(variant, change, cause):
    rules = resolve_rules(variant)
    layout = Layout.of(Board(rules, numbered_deck(1, rules)))
    change(layout)
    with pytest.raises(InputError, match=cause):
        board_of(layout, rules)
