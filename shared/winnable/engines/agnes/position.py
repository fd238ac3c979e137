"""A position, and what a move does to it.

Every card records what it lies on: a card, a floor, `HOME` or `TALON` (the stock, or the bottom
of the waste or a reserve). So a run moves by one change, to its head.
"""

import numpy as np

from winnable.engines.agnes.cards import (
    CARDS,
    FLOORS,
    HOME,
    TALON,
    TWIN,
    only,
    suit_below,
    with_runs,
)
from winnable.engines.kernel.compiler import Array, Record, count, inlined, int64, kernel, lowest
from winnable.engines.widths import NARROW_COLUMNS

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
        ("splits", "i8"),  # the cards that have left their run, for a purpose that is yet to come
        ("key", "i8"),
        ("stage", "u1"),  # unsigned, which spares each look-up by stage a test for negative places
        ("columns", "i8", NARROW_COLUMNS),  # the cards and floor of each that is yet to be dealt to
    ],
    align=True,
)

# A move is `64 * card + target`. Its target is a card, a floor or `HOME`.
DEAL = 64 * TALON + TALON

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
def column_under(position: Record, card: int) -> int:
    """A card of the tableau with all that is under it, the floor too."""
    column = only(card)
    while only(card) & CARDS:
        card = position.under[card]
        column |= only(card)
    return column


@inlined
def _key_of(game: Record, position: Record, card: int) -> int:
    under = int64(position.under[card])
    if (position.on_first | position.on_second) & only(card):
        under = int64(_ON_PARENT)
    elif game.like_floors[position.stage] & only(under):
        under = int64(_ON_LIKE_FLOOR)
    return int(_KEYS[under, card])


@inlined
def put(game: Record, position: Record, card: int, target: int) -> None:
    """Lay a card that has been lifted on a column or its foundation."""
    position.under[card] = target
    if target == HOME:
        position.home |= only(card)
        position.bare &= ~only(card)
    else:
        position.bare &= ~only(target)
        position.on_floor |= only(card) if FLOORS & only(target) else 0
        position.on_first |= only(card) if target == game.first_parents[card] else 0
        position.on_second |= only(card) if target ^ TWIN == game.first_parents[card] else 0
    position.key ^= _key_of(game, position, card)


@inlined
def put_on_face_down(position: Record, card: int, under: int) -> None:
    """The card is in no run with the face-down one for as long as it lies there."""
    position.under[card] = under
    position.key ^= _KEYS[under, card]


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
        for column in range(count(game.awaiting[position.stage])):
            cards = position.columns[column]
            position.columns[column] = cards | run if cards & only(target) else cards & ~run
    _lift(game, position, card)
    put(game, position, card, target)


@inlined
def note_blocking(position: Record, card: int, pile: int) -> None:
    if pile & suit_below(card):
        position.blocking |= only(card)


@inlined
def _deal_to_columns(game: Record, position: Record, first: int, size: int) -> None:
    now_alike = game.like_floors[position.stage + 1] & ~game.like_floors[position.stage]
    dealt = game.undealt[position.stage] ^ game.undealt[position.stage + 1]
    position.talon ^= dealt
    position.bare |= dealt
    for column in range(size):
        card, cards = int64(game.stock[first + column]), position.columns[column]
        put(game, position, card, lowest(cards & position.bare))
        note_blocking(position, card, cards)
        position.columns[column] = cards = cards | only(card)
        if cards & now_alike:
            floor, bottom = lowest(cards & FLOORS), lowest(cards & position.on_floor)
            position.key ^= _KEYS[floor, bottom] ^ _KEYS[_ON_LIKE_FLOOR, bottom]


@inlined
def _deal_to_talon(game: Record, position: Record, first: int, size: int) -> None:
    for pile in range(size):
        card = int64(game.stock[first + pile])
        covered = position.loose & game.pile_cards[pile]
        position.under[card] = lowest(covered) if covered else TALON
        position.loose ^= covered | only(card)
        waiting = position.talon & ~game.undealt[position.stage]
        note_blocking(position, card, waiting & game.pile_cards[pile])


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
