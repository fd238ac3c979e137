"""Sets of cards as bits. Each level has four, and twins are neighbors.

    bit     ... 11 10  9  8    7  6  5  4    3  2  1  0
    card    ... 3H 3D 3S 3C   2S 2C 2H 2D   AH AD AS AC

The colors change places from level to level, so a pair of twins lies four bits below the pair that
it packs on in Klondike. A *pair* is marked by its lower bit. A single card is a set of one.
"""

import numpy as np

from winnable.engines.kernel.compiler import count, inlined, int64, lowest
from winnable.game.cards import DECK_SIZE, SUIT_SIZE

LEVEL = 4  # the bits from one level to the next

ALL = (1 << DECK_SIZE) - 1
BASES = 0b1111
TOPS = BASES << DECK_SIZE - LEVEL

# These reach one level past the top, where the top rank's parents would be.
_PAIRS = int("5" * (SUIT_SIZE + 1), 16)
_LOW_PAIRS = int("3" * SUIT_SIZE, 16)

# Each suit's bit at the base level, in the order `CDHS`.
_BASE_BITS = (0, 2, 3, 1)


@inlined
def bit_of(level: int, suit: int) -> int:
    return LEVEL * level + (_BASE_BITS[suit] ^ 2 * (level & 1))


def _foundation(suit: int, height: int) -> int:
    return sum(1 << bit_of(level, suit) for level in range(height))


SUIT_CARDS = tuple(_foundation(suit, SUIT_SIZE) for suit in range(len(_BASE_BITS)))
_FOUNDATIONS = np.array(
    [
        [_foundation(suit, height) for height in range(SUIT_SIZE + 1)]
        for suit in range(len(SUIT_CARDS))
    ]
)
_SUIT_OF = np.array([suit for bit in range(DECK_SIZE) for suit in SUIT_CARDS if suit >> bit & 1])


@inlined
def first(cards: int) -> int:
    """The lowest of the cards, or none."""
    return cards & -cards


@inlined
def either(cards: int) -> int:
    """The pairs with at least one card in the set."""
    return (cards | cards >> 1) & _PAIRS


@inlined
def both(cards: int) -> int:
    return cards & cards >> 1 & _PAIRS


@inlined
def twins(pairs: int) -> int:
    """The cards of these pairs."""
    return pairs * 0b11


@inlined
def outnumber(cards: int, others: int) -> int:
    """The pairs with more cards in the first set than in the second."""
    return either(cards) & ~either(others) | both(cards) & ~both(others)


@inlined
def crowded(packed: int, holders: int) -> int:
    """The pairs that have fewer holders than packed children."""
    return outnumber(packed << LEVEL, holders) & ALL


@inlined
def roomy(packed: int, holders: int) -> int:
    """The cards of each pair with more holders than packed children, so that one is bare."""
    return twins(outnumber(holders, packed << LEVEL))


@inlined
def children(cards: int) -> int:
    return twins(either(cards)) >> LEVEL


@inlined
def next_up(home: int) -> int:
    """The cards that the foundations wait for."""
    successors = (home & _LOW_PAIRS) << LEVEL + 2 | (home >> 2 & _LOW_PAIRS) << LEVEL
    return (successors | BASES) & ALL & ~home


@inlined
def foundation_tops(home: int) -> int:
    above = home >> LEVEL
    return home & ~((above & _LOW_PAIRS) << 2 | above >> 2 & _LOW_PAIRS)


@inlined
def suit_of(card: int) -> int:
    """All the cards of a card's suit."""
    return int64(_SUIT_OF[lowest(card)])


@inlined
def and_above(card: int) -> int:
    """A card, and the higher ones of its suit."""
    return suit_of(card) & -card


@inlined
def highest_home(cards: int) -> int:
    """The highest foundations that can be built of these cards."""
    home = 0
    for suit in SUIT_CARDS:
        home |= suit & first(suit & ~cards) - 1
    return home


@inlined
def and_below(card: int) -> int:
    return suit_of(card) & 2 * card - 1


@inlined
def foundation(suit: int, height: int) -> int:
    return int64(_FOUNDATIONS[suit, height])


@inlined
def heights_of(home: int) -> int:
    """The foundations in 16 bits."""
    heights = 0
    for suit in range(len(SUIT_CARDS)):
        heights |= count(home & SUIT_CARDS[suit]) << 4 * suit
    return heights


@inlined
def home_of(heights: int) -> int:
    home = 0
    for suit in range(len(SUIT_CARDS)):
        home |= foundation(suit, heights >> 4 * suit & 0b1111)
    return home


@inlined
def scrambled(bits: int) -> int:
    """A hash in which every bit depends on all of those given."""
    mixed = np.uint64(bits) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> np.uint64(32)) * np.uint64(0xBF58476D1CE4E5B9)
    return int64(mixed ^ mixed >> np.uint64(32))
