"""Seeded games for the blind players' tests, and what a player has seen of one."""

import random

from winnable.engines.blind.front import BlindSolver
from winnable.game.notation import parse_moves
from winnable.game.numbering import numbered_deck
from winnable.game.referee import Board, replay
from winnable.game.rules import Rules, option_values
from winnable.game.variants import resolve_rules
from winnable.jobs.question import Question

PLAYERS = ("casual", "expert")

# Enough for trials in every profile, so that the expert's random numbers are tested too.
TRIAL_NODES = 48_000


def player(rules, name, **asked):
    rules = resolve_rules(rules) if isinstance(rules, str) else rules
    budget = {"max_nodes": 400} if name == "expert" else {}
    return BlindSolver(Question(rules=rules, player=name, **budget | asked))


def rule_mixes(seed, count):
    """Rules with every option chosen at random, each with its own source of random numbers."""
    chance = random.Random(seed)
    while count:
        # Half of the games keep to the usual packing and piles, so that runs and deals matter.
        left_alone = chance.choice([(), ("pack_up", "cells", "filled_cells")])
        options = {
            name: chance.choice(option_values(name))
            for name in Rules.model_fields
            if option_values(name) and name not in left_alone
        }
        options["passes"] = chance.choice([1, 2, 3, 9, "unlimited", "unlimited"])
        if options["stock"] != "waste":
            options |= {"draw": 1, "passes": 1}
        columns = [chance.randint(1, 4) for _ in range(chance.choice([1, 3, 5, 7, 8, 9, 10, 18]))]
        options["reserve"] = chance.choice([(), (), (5,), (2, 1, 3)])
        if chance.random() < 0.2:
            options["face_down"] = tuple(map(chance.randrange, columns))
        try:
            rules = Rules(columns=tuple(columns), **options)
        except ValueError:
            continue
        count -= 1
        yield rules, random.Random(chance.random())


def shuffled(chance):
    return tuple(chance.sample(range(52), 52))


def in_sight(board, peek=False):
    """All that a blind player can see of a board, the stock's size among it."""
    knows_stock = board.redeals or (peek and len(board.stock) <= 2)
    return (
        [(down, pile[down:]) for pile, down in zip(board.columns, board.hidden, strict=True)],
        [list(pile) for pile in (*board.foundations, *board.reserves, *board.cells, board.waste)],
        list(board.stock) if knows_stock else len(board.stock),
    )


def unseen_cards(board, peek=False):
    piles = [pile[:down] for pile, down in zip(board.columns, board.hidden, strict=True)]
    stock = board.stock if isinstance(in_sight(board, peek)[-1], int) else []
    return sorted(card for pile in (*piles, stock) for card in pile)


def swapping(cards, chance):
    """A map of all the cards that mixes these among themselves."""
    swaps = dict(zip(cards, chance.sample(cards, len(cards)), strict=True))
    return lambda pile: [swaps.get(card, card) for card in pile]


def wander(rules, chance, moves):
    """A position that random moves lead to. Half of them deal, if they can."""
    board = Board(rules, shuffled(chance))
    for _ in range(moves):
        legal = board.legal_moves()
        deals = [move for move in legal if move.card is None]
        if legal:
            board.play(chance.choice(deals if deals and chance.random() < 0.5 else legal))
    return board


def after(variant, number, moves):
    rules = resolve_rules(variant)
    return replay(rules, numbered_deck(number, rules), parse_moves(moves))
