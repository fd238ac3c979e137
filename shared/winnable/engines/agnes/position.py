"""A position, and what a move does to it.

Every card records what it lies on: a card, a floor, `HOME` or `TALON` (the stock, or the bottom
of the waste or a reserve). So a run moves by one change, to its head.
"""

import numpy as np

from winnable.engines.agnes.cards import (
    CARDS,
    FLOORS,
    HOME,
    LEVEL_MASK,
    SUIT_STEP,
    TALON,
    first_parents,
    floor_of,
    only,
    twins,
    with_runs,
)
from winnable.engines.agnes.columns import DIGITS, column_cards, column_number, put_in_column
from winnable.engines.kernel.compiler import Array, Record, inlined, int64, kernel, lowest
from winnable.game.cards import DECK_SIZE, SUIT_SIZE

POSITION = np.dtype(
    [
        ("under", "u1", 64),
        ("bare", "i8"),  # the last card of each column, or its floor
        ("on_first", "i8"),  # the cards that lie on their first parent, face up
        ("on_second", "i8"),
        ("on_floor", "i8"),
        ("home", "i8"),
        ("talon", "i8"),  # the stock, the waste and the reserves
        ("loose", "i8"),  # the top cards of the waste and the reserves
        ("blocking", "i8"),  # the cards that were dealt over a lower card of their suit
        ("digits", "i8", DIGITS),  # each card's column: see `columns.py`
        ("key", "i8"),
        ("stage", "i8"),
    ],
    align=True,
)

# A move is `64 * card + target`. Its target is a card, a floor or `HOME`.
DEAL = 64 * TALON + TALON

# The kernel's place for each of the suits CDHS, which puts twins side by side.
_SUIT_PLACES = np.array([0, 2, 3, 1])

# A position's key is the xor of one random number for each card and what it lies on. Both parents
# share one number, as do the floors of like columns. Spare rows and columns hold those.
_ON_PARENT, _ON_LIKE_FLOOR, _STAGE = 64, 65, 66


def _random_keys() -> Array:
    """SplitMix64's output, which no release of NumPy can change."""
    keys = np.arange(1, 67 * 64 + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    keys = (keys ^ keys >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    keys = (keys ^ keys >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    keys = (keys ^ keys >> np.uint64(31)).view(np.int64).reshape(67, 64)
    keys[TALON] = 0
    return keys


_KEYS = _random_keys()


@inlined
def move_of(card: int, target: int) -> int:
    return card << 6 | target


@inlined
def card_of(move: int) -> int:
    return move >> 6 & 63


@inlined
def target_of(move: int) -> int:
    return move & 63


@inlined
def links(game: Record, position: Record) -> int:
    """The cards that form a run with the card under them."""
    return int(position.on_first & game.first_runs | position.on_second & game.second_runs)


@inlined
def like_floors(game: Record, stage: int) -> int:
    """The floors of the columns that nothing tells apart any more."""
    return int(FLOORS & ~game.awaiting[stage]) if game.like_columns else 0


@inlined
def _key_of(game: Record, position: Record, card: int) -> int:
    under = int64(position.under[card])
    if (position.on_first | position.on_second) & only(card):
        under = int64(_ON_PARENT)
    elif like_floors(game, position.stage) & only(under):
        under = int64(_ON_LIKE_FLOOR)
    return int(_KEYS[under, card])


@inlined
def _put(game: Record, position: Record, card: int, target: int) -> None:
    """Lay a card that has been lifted on a column or its foundation."""
    position.under[card] = target
    if target == HOME:
        position.home |= only(card)
        position.bare &= ~only(card)
    else:
        position.bare &= ~only(target)
        position.on_floor |= only(card) if FLOORS & only(target) else 0
        parent = first_parents(game, only(card))
        position.on_first |= only(card) if parent == only(target) else 0
        position.on_second |= only(card) if twins(parent) == only(target) else 0
    position.key ^= _key_of(game, position, card)


@inlined
def _lift(game: Record, position: Record, card: int) -> None:
    under = int64(position.under[card])
    if position.talon & only(card):
        position.talon ^= only(card)
        position.loose ^= only(card) | only(under) & CARDS
        position.bare |= only(card)
    elif under == HOME:
        position.key ^= _KEYS[HOME, card]
        position.home ^= only(card)
        position.bare |= only(card)
    else:
        position.key ^= _key_of(game, position, card)
        position.bare |= only(under)
        position.on_first &= ~only(card)
        position.on_second &= ~only(card)
        position.on_floor &= ~only(card)
    position.blocking &= ~only(card)


@inlined
def move_card(game: Record, position: Record, card: int, target: int) -> None:
    """Move a card with the run on it. The move must be legal."""
    if game.awaiting[position.stage]:
        run = with_runs(game, only(card), position.on_first, position.on_second)
        put_in_column(position, run, column_number(position, target))
    _lift(game, position, card)
    _put(game, position, card, target)


@inlined
def _note_blocking(position: Record, card: int, pile: int) -> None:
    if pile & (only(card) - only(card & ~LEVEL_MASK)):
        position.blocking |= only(card)


@inlined
def _deal_to_columns(game: Record, position: Record, first: int, size: int) -> None:
    now_alike = like_floors(game, position.stage + 1) & ~like_floors(game, position.stage)
    for column in range(size):
        card, floor = int64(game.stock[first + column]), floor_of(column)
        cards = column_cards(position, column)
        position.talon ^= only(card)
        position.bare |= only(card)
        put_in_column(position, only(card), column)
        _put(game, position, card, lowest(cards & position.bare))
        _note_blocking(position, card, cards)
        if now_alike & only(floor):
            bottom = lowest((cards | only(card)) & position.on_floor)
            position.key ^= _KEYS[floor, bottom] ^ _KEYS[_ON_LIKE_FLOOR, bottom]


@inlined
def _deal_to_talon(game: Record, position: Record, first: int, size: int) -> None:
    for pile in range(size):
        card = int64(game.stock[first + pile])
        covered = position.loose & game.pile_cards[pile]
        position.under[card] = lowest(covered) if covered else TALON
        position.loose ^= covered | only(card)
        waiting = position.talon & ~game.undealt[position.stage]
        _note_blocking(position, card, waiting & game.pile_cards[pile])


@kernel
def deal(game: Record, position: Record) -> None:
    """Deal from the stock, which must not be empty."""
    first = position.stage * game.deal_width
    size = min(game.deal_width, game.stock_size - first)
    if game.deals_to_columns:
        _deal_to_columns(game, position, first, size)
    else:
        _deal_to_talon(game, position, first, size)
    position.key ^= _KEYS[_STAGE, position.stage]
    position.stage += 1


@kernel
def play(game: Record, position: Record, move: int) -> None:
    if move == DEAL:
        deal(game, position)
    else:
        move_card(game, position, card_of(move), target_of(move))


@inlined
def _renumber(name: int, base_rank: int) -> int:
    rank = name % SUIT_SIZE
    level = rank - base_rank if rank >= base_rank else rank - base_rank + SUIT_SIZE
    return int(SUIT_STEP * _SUIT_PLACES[name // SUIT_SIZE] + level)


@inlined
def _stack_stock(game: Record, position: Record, deck: Array, base_rank: int) -> None:
    for pile in range(game.deal_width):
        game.pile_cards[pile] = 0
    game.undealt[game.last_stage] = game.awaiting[game.last_stage] = 0
    awaiting = 0
    for stage in range(game.last_stage - 1, -1, -1):
        first = stage * game.deal_width
        for pile in range(min(game.deal_width, game.stock_size - first)):
            card = _renumber(deck[DECK_SIZE - game.stock_size + first + pile], base_rank)
            game.stock[first + pile] = card
            game.pile_cards[pile] |= only(card)
            position.under[card] = TALON
            position.talon |= only(card)
            awaiting |= only(floor_of(pile))
        game.undealt[stage] = position.talon
        game.awaiting[stage] = awaiting if game.deals_to_columns else 0


@kernel
def lay_out(game: Record, position: Record, deck: Array) -> None:
    """Begin a deal, from a deck in the order and the numbering of `winnable.game`."""
    position.on_first = position.on_second = position.home = position.key = position.stage = 0
    position.talon = position.loose = position.blocking = position.bare = position.on_floor = 0
    base_rank = deck[0] % SUIT_SIZE if game.base_dealt else 0
    for name in range(DECK_SIZE):
        game.names[_renumber(name, base_rank)] = name
    _stack_stock(game, position, deck, base_rank)
    if game.base_dealt:
        _put(game, position, _renumber(deck[0], base_rank), int64(HOME))
    for column in range(game.columns):
        top, pile = floor_of(column), 0
        for place in range(game.tableau_size):
            if game.tableau_order[place] == column:
                card = _renumber(deck[place + game.base_dealt], base_rank)
                if game.face_down and pile:
                    # This card is in no run with the face-down one for as long as it lies here.
                    position.under[card] = top
                    position.key ^= _KEYS[top, card]
                else:
                    _put(game, position, card, top)
                _note_blocking(position, card, pile)
                top, pile = card, pile | only(card)
        position.bare |= only(top)
        put_in_column(position, pile | only(floor_of(column)), column)
    if game.first_stage:
        deal(game, position)
