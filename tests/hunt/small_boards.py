"""Random rules, small boards under them, and small changes to those boards."""

from contextlib import suppress

from winnable.game.cards import DECK_SIZE, SUIT_SIZE, SUITS
from winnable.game.referee import Board, Move
from winnable.game.rules import MAX_COLUMNS, Rules, option_values
from winnable.game.variants import VARIANTS

OPTIONS = [name for name in Rules.model_fields if option_values(name)]
FEWEST_CARDS, MOST_CARDS = 14, 35

# Most pruning rules are argued for one way of packing, and must then be right for all of these.
DETAILS = ("spaces", "space_takes", "late_spaces", "take_back", "face_down", "draw", "passes")


def random_rules(chance):
    """A named variant with another layout and other details, and now and then other options too."""
    while True:
        options, share = dict(chance.choice(list(VARIANTS.values())).rules), chance.random() ** 4
        for name in OPTIONS:
            if chance.random() < (max(share, 0.7) if name in DETAILS else share):
                options[name] = chance.choice(option_values(name))
        if options["stock"] != "waste":
            options["draw"] = options["passes"] = 1
        if options["reserve"] or options["spaces"] == "reserve" or chance.random() < share / 2:
            piles = 1 if options["spaces"] == "reserve" else chance.randint(1, 8)
            options["reserve"] = _shares(chance, chance.choice([piles, 10]), piles)
        options["columns"] = (1,)
        try:
            most = Rules(**options | {"face_down": False}).stock_size + 1
        except ValueError:
            continue
        total = most if chance.random() < 0.1 else chance.randint(24, most)
        options["columns"] = _shares(chance, total, _column_count(chance))
        if isinstance(options["face_down"], tuple) or chance.random() < share / 2:
            options["face_down"] = tuple(map(chance.randrange, options["columns"]))
        with suppress(ValueError):
            return Rules(**options)


def _column_count(chance):
    """So few cards are seldom in doubt on many columns."""
    if chance.random() < 0.05:
        return chance.randint(1, MAX_COLUMNS)
    return round(chance.triangular(0.5, 10.5, 4))


def _shares(chance, total, count):
    """Uneven positive numbers with this sum."""
    cuts = sorted(chance.sample(range(1, total), count - 1))
    return tuple(end - start for start, end in zip([0, *cuts], [*cuts, total], strict=True))


def piles_in_play(board):
    """The board's own lists: the columns first, and the stock last."""
    return [*board.columns, *board.reserves, *board.cells, board.waste, board.stock]


def hidden_cards(rules, column, size):
    """How many cards of a column of this size lie face down, if as many as can do."""
    return min(max(size - 1, 0), rules.hidden_counts[column]) if rules.face_down else 0


def small_board(rules, chance):
    """A board with only the higher cards of each suit in play, and each column's largest size."""
    board = Board(rules, tuple(range(DECK_SIZE)))
    size = round(chance.triangular(FEWEST_CARDS, MOST_CARDS, FEWEST_CARDS))
    stock_size = chance.randint(0, size * 2 // 3)
    while len(board.stock) > stock_size:
        board.play(Move())
    if rules.passes != 1:
        board.redeals = chance.randrange(2 if rules.passes == "unlimited" else rules.passes)
    limits, piles = [len(column) for column in board.columns], piles_in_play(board)
    dealt = [pile for pile in piles[:-1] for _ in pile]
    for pile in chance.sample(dealt, max(len(dealt) + len(board.stock) - size, 0)):
        pile.pop()
    if _keeps_columns_filled(board):
        for column in board.columns:
            column[:] = column or [None]

    board.base_rank = chance.randrange(SUIT_SIZE) if rules.base == "dealt" else 0
    board.foundations = [
        sorted(range(SUIT_SIZE * suit, SUIT_SIZE * (suit + 1)), key=board.level)
        for suit in range(len(SUITS))
    ]
    cards = _take_from_home(board, sum(map(len, piles)), chance)
    for pile in piles:
        pile[:] = [cards.pop() for _ in pile]
    return with_piles(board, piles), limits


def _keeps_columns_filled(board):
    return board.rules.spaces == "reserve" and bool(board.reserves[0])


def _take_from_home(board, count, chance):
    """With `top_on_base` the suits come out unevenly, so that a base is often in play."""
    spread = 2 if board.rules.top_on_base else chance.choice([0, 0.3, 1])
    weights, cards = [chance.lognormvariate(0, spread) for _ in SUITS], []
    staying = board.rules.base == "aces-home" and not board.rules.take_back
    for _ in range(count):
        sizes = [len(foundation) - staying for foundation in board.foundations]
        odds = [weight * size for weight, size in zip(weights, sizes, strict=True)]
        cards.append(chance.choices(board.foundations, odds)[0].pop())
    chance.shuffle(cards)
    return cards


def with_piles(board, piles):
    """A copy of the board, with other cards in its piles."""
    board = board.copy()
    for pile, cards in zip(piles_in_play(board), piles, strict=True):
        pile[:] = cards
    board.hidden = [
        hidden_cards(board.rules, column, len(cards)) for column, cards in enumerate(board.columns)
    ]
    return board


class Changer:
    """Changes a card or two of a board's piles, which are `bytes`, and keeps the board legal."""

    def __init__(self, board, limits, chance):
        self._limits, self._random = limits, chance.random
        self._fewest = int(_keeps_columns_filled(board))
        self._cards = cards = [card for pile in piles_in_play(board) for card in pile]
        self._parents = {card: [on for on in cards if board.packs(card, on)] for card in cards}

    def changed(self, piles):
        piles = piles[:]
        for _ in range(1 if self._random() < 0.7 else 2):
            card, kind = self._any(self._cards), self._random()
            if kind < 0.25:
                self._shift(piles, card)
            elif kind < 0.5 and self._parents[card]:
                self._pack(piles, card, self._any(self._parents[card]))
            else:
                _swap(piles, card, self._any(self._cards))
        return piles

    def _any(self, choices):
        return choices[int(self._random() * len(choices))]

    def _shift(self, piles, card):
        """Move a card of the tableau to any place in it."""
        source, target = _pile_of(piles, card), self._any(range(len(self._limits)))
        may_leave = source < len(self._limits) and len(piles[source]) > self._fewest
        if may_leave and len(piles[target]) < self._limits[target]:
            piles[source] = piles[source].replace(bytes([card]), b"")
            place = self._any(range(len(piles[target]) + 1))
            piles[target] = piles[target][:place] + bytes([card]) + piles[target][place:]

    def _pack(self, piles, card, parent):
        """Put a card right after its parent, or the parent right before it. Else runs are rare."""
        for kept, moved, step in ((parent, card, 1), (card, parent, -1)):
            pile = piles[_pile_of(piles, kept)]
            if 0 <= (place := pile.index(kept) + step) < len(pile):
                _swap(piles, moved, pile[place])
                return


def _pile_of(piles, card):
    for index, pile in enumerate(piles):
        if card in pile:
            return index
    raise LookupError(card)


def _swap(piles, card, other):
    table = bytes.maketrans(bytes([card, other]), bytes([other, card]))
    for index in {_pile_of(piles, card), _pile_of(piles, other)}:
        piles[index] = piles[index].translate(table)
