"""Openings and positions in thousands of styles: read as meant or refused, never another deal."""

import random
from collections import defaultdict

import pytest
from styles import Writer

from winnable.errors import InputError
from winnable.game.dealfiles import read_start
from winnable.game.referee import Board
from winnable.game.variants import resolve_rules

VARIANTS = ["klondike", "klondike-vegas", "klondike-draw-1", "agnes", "agnes-bergholt"]
VARIANTS += ["whitehead", "agnes-bernauer-closed", "freecell", "eight-off", "canfield", "yukon"]
VARIANTS += ["beleaguered-castle", "fan"]


def positions(rng, games):
    """Each game's opening, with its deck, and two positions after random moves."""
    for game in range(games):
        deck = tuple(rng.sample(range(52), 52))
        board = Board(resolve_rules(VARIANTS[game % len(VARIANTS)]), deck)
        yield board, deck
        for _ in range(2):
            before, board = board, board.copy()
            for _ in range(rng.randint(3, 12)):
                if moves := board.legal_moves():
                    board.play(rng.choice(moves))
            if seen(board) != seen(before):
                yield board, None


def seen(board, unknown=()):
    columns = [["??" if card in unknown else card for card in pile] for pile in board.columns]
    piles = columns, board.hidden, board.foundations, board.stock, board.waste, board.reserves
    return *piles, sorted(board.cells), board.base_rank, board.redeals_left


def check_styles(games, seed):
    rng, found = random.Random(seed), defaultdict(list)
    for board, deck in positions(rng, games):
        for _ in range(120 if deck else 40):
            writer = Writer(board, deck, rng)
            text = writer.text()
            try:
                read = read_start(text, board.rules).board
            except InputError as error:
                found["usual, yet refused" if writer.usual else "refused"].append(
                    f"{error}\n{text}"
                )
                continue
            is_meant = seen(read, read.unknown) == seen(board, writer.unknown)
            found["read" if is_meant and not writer.states_other_rules else "misread"].append(text)
    counts = {outcome: len(texts) for outcome, texts in found.items()}
    for fault in ("misread", "usual, yet refused"):
        assert not found[fault], f"{counts}\n{min(found[fault], key=len)}"
    assert min(counts["read"], counts["refused"]) > sum(counts.values()) / 4, counts


def test_no_style_is_read_as_another_deal():
    check_styles(games=26, seed=1)


@pytest.mark.long
def test_no_style_of_100_000_is_read_as_another_deal():
    check_styles(games=510, seed=2)
