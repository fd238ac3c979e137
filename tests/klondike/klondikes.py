"""Seeded games that are small enough to search unpruned, and positions drawn as text."""

import random

from winnable.game.arranging import arrange
from winnable.game.cards import parse_card
from winnable.game.referee import Board
from winnable.game.variants import resolve_rules

CHOICES = {
    "draw": [1, 1, 2, 3, 3, 3, 4, 5, 6, 7],
    "passes": [1, 2, 3, 9, "unlimited", "unlimited", "unlimited"],
    "face_down": [True, True, False],
    "take_back": [True, True, False],
    "base": ["ace", "dealt"],
    "spaces": ["top-rank"] * 4 + ["any", "none"],
}


def mixes(seed, count, columns=(2, 4), depths=(5, 7), **fixed):
    """Rules, each with a source of chance."""
    chance = random.Random(seed)
    for _ in range(count):
        sizes = [chance.randint(*depths) for _ in range(chance.randint(*columns))]
        options = {name: chance.choice(values) for name, values in CHOICES.items()}
        yield resolve_rules("klondike", {"columns": sizes} | options | fixed), chance


def opening(rules, chance):
    """A deal whose cards come to hand roughly as they go home, which keeps it in doubt."""
    blur = chance.uniform(0.3, 2)
    base = [13 * chance.randrange(4)] if rules.base == "dealt" else []
    cards = sorted(set(range(52)) - set(base), key=lambda card: card % 13 + chance.gauss(0, blur))
    tableau = [cards.pop(chance.randrange(len(cards))) for _ in range(sum(rules.columns))]
    tableau.sort(key=lambda card: -(card % 13) + chance.gauss(0, blur))
    return Board(rules, tuple(base + tableau + cards))


def ending(rules, chance, heights=(6, 11)):
    """A position with only high cards left, at any point of any pass."""
    base = chance.randrange(13) if rules.base == "dealt" else 0
    suits = [[13 * suit + (base + level) % 13 for level in range(13)] for suit in range(4)]
    homes = [suit[: chance.randint(*heights)] for suit in suits]
    cards = [card for suit, home in zip(suits, homes, strict=True) for card in suit[len(home) :]]
    chance.shuffle(cards)
    columns = [
        [cards.pop() for _ in range(min(chance.randint(0, size), len(cards)))]
        for size in rules.columns
    ]
    redeals = chance.randrange(2 if rules.passes == "unlimited" else rules.passes)
    lefts = [
        left
        for left in range(len(cards) + 1)
        if redeals or not left or (rules.stock_size - left) % rules.draw == 0
    ]
    left = chance.choice(lefts)
    return arrange(
        rules,
        columns=columns,
        hidden=[max(len(column) - 1, 0) * rules.face_down for column in columns],
        foundations=homes,
        stock=cards[:left],
        waste=cards[left:],
        base_rank=base,
        redeals=redeals,
    )


def stray(board, chance, moves):
    """The board after some random legal moves."""
    board = board.copy()
    for _ in range(moves):
        if legal := board.legal_moves():
            board.play(chance.choice(legal))
    return board


def drawn(drawing, **options):
    """A line for each column, with `<7H>` face down and `-` for a space. Other cards are home.

    A line with `|` is the waste from its bottom, and then the stock from its front.
    """
    lines = [line.split() for line in drawing.strip().splitlines()]
    row = next((line for line in lines if "|" in line), ["|"])
    columns = [[name for name in line if name != "-"] for line in lines if "|" not in line]
    waste, stock = row[: row.index("|")], row[row.index("|") + 1 :]

    def cards(names):
        return [parse_card(name.strip("<>")) for name in names]

    sizes = [max(len(column), 4) for column in columns]
    rules = resolve_rules("klondike", {"columns": sizes} | options)
    shown = {card for pile in (*columns, waste, stock) for card in cards(pile)}
    return arrange(
        rules,
        columns=[cards(column) for column in columns],
        hidden=[sum(name.startswith("<") for name in column) for column in columns],
        foundations=[sorted(set(range(ace, ace + 13)) - shown) for ace in range(0, 52, 13)],
        stock=cards(stock),
        waste=cards(waste),
        base_rank=0,
        redeals=int(rules.passes != 1),
    )


def letters(result):
    return "".join(".WL?"[outcome & 3] for outcome in result.outcomes)


def contradictions(first, second):
    return [n for n, pair in enumerate(zip(first, second, strict=True)) if set(pair) == {"W", "L"}]
