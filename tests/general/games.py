"""Seeded small games over every option, and a search that uses only the referee."""

import random
from contextlib import suppress
from itertools import chain

from pydantic import ValidationError

from winnable.game.cards import DECK_SIZE, SUIT_SIZE, parse_card
from winnable.game.referee import Board, play_moves
from winnable.game.rules import Rules, option_values
from winnable.game.variants import resolve_rules

OPTIONS = [name for name in Rules.model_fields if name != "columns"]
CHOICES = {name: option_values(name) for name in OPTIONS} | {
    "draw": (1, 1, 1, 2, 3),
    "passes": (1, 1, 1, 2, "unlimited"),
    "cells": (0, 0, 0, 1, 2),
    "filled_cells": (0, 0, 0, 1),
    "reserve": ((), (), (), (3,), (1, 2)),
}


def mix(chance, **fixed):
    while True:
        sizes = tuple(chance.randint(1, 4) for _ in range(chance.randint(2, 5)))
        options = {name: chance.choice(values) for name, values in CHOICES.items()} | fixed
        if options["stock"] != "waste":
            options |= {"draw": 1, "passes": 1}
        with suppress(ValidationError):
            return Rules(**{"columns": sizes} | options)


def ending(rules, chance, fewest=8, most=18):
    """A position with only a few cards that are not home."""
    board = Board(rules, tuple(chance.sample(range(DECK_SIZE), DECK_SIZE)))
    left = [0] * 4
    for _ in range(chance.randint(fewest, most)):
        left[chance.choice([suit for suit in range(4) if left[suit] < SUIT_SIZE - 1])] += 1
    cards = []
    for suit, count in enumerate(left):
        ranks = [SUIT_SIZE * suit + (board.base_rank + up) % SUIT_SIZE for up in range(SUIT_SIZE)]
        board.foundations[suit] = ranks[: SUIT_SIZE - count]
        cards += ranks[SUIT_SIZE - count :]
    chance.shuffle(cards)
    board.stock = [cards.pop() for _ in range(chance.randint(0, len(cards) // 2))]
    board.columns = [[] for _ in board.columns]
    board.reserves = [[] for _ in board.reserves]
    piles = board.columns * 3 + board.reserves + [board.waste] * (rules.stock == "waste")
    board.cells = [[cards.pop()] if chance.random() < 0.7 else [] for _ in board.cells]
    for card in cards:
        chance.choice(piles).append(card)
    for column in board.columns if rules.spaces == "reserve" else ():
        if not column and board.reserves[0]:
            column.append(board.reserves[0].pop())
    if rules.face_down:
        board.hidden = [chance.randrange(len(pile) or 1) for pile in board.columns]
    return board


def endings(seed, count, fewest=8, most=18, **fixed):
    chance = random.Random(seed)
    return [ending(mix(chance, **fixed), chance, fewest, most) for _ in range(count)]


def positions_from(start, most):
    """Every position that the referee allows, with like columns as one; None if there are more."""
    seen, boards = {}, [start]
    while boards:
        board = boards.pop()
        columns = list(zip(map(tuple, board.columns), board.hidden, strict=True))
        reached = len(board.stock) if board.rules.stock == "columns" else 0
        closed = board.rules.late_spaces and not board.has_dealt
        talon = board.waste, board.stock, board.reserves, sorted(board.cells), board.redeals_left
        key = str((columns[:reached], sorted(columns[reached:]), talon, closed))
        if key not in seen:
            if len(seen) == most:
                return None
            seen[key] = board
            boards.extend(play_moves(board, [move]) for move in board.legal_moves())
    return list(seen.values())


def drawn(variant, columns, stock="", waste="", reserves="", has_stock=True):
    """Piles from their first card, with `/` between them. Cards that are not shown are home."""

    def piles(text):
        return [[parse_card(name) for name in pile.split()] for pile in text.split("/") if text]

    columns, reserves = piles(columns), piles(reserves)
    sizes = {"columns": [4] * len(columns), "reserve": [len(pile) for pile in reserves]}
    if not has_stock:
        sizes["columns"][0] += resolve_rules(variant, sizes).stock_size
    board = Board(resolve_rules(variant, sizes), tuple(range(DECK_SIZE)))
    board.columns, board.hidden, board.reserves = columns, [0] * len(columns), reserves
    board.stock, board.waste = ([parse_card(n) for n in text.split()] for text in (stock, waste))
    shown = set(chain(board.stock, board.waste, *columns, *reserves))
    for suit in range(4):
        board.foundations[suit] = sorted(set(range(13 * suit, 13 * suit + 13)) - shown)
        assert board.foundations[suit] == [
            13 * suit + n for n in range(len(board.foundations[suit]))
        ]
    return board
