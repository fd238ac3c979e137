"""Sets of cards, a bit for each, numbered as in `winnable.game.tables`."""

from numba.extending import overload

from winnable.engines.kernel import compiler
from winnable.engines.kernel.compiler import inlined
from winnable.game.cards import DECK_SIZE, SUIT_SIZE
from winnable.game.tables import ALL

BASES = sum(1 << card for card in range(0, DECK_SIZE, SUIT_SIZE))


def first(cards: int) -> int:
    """The first card of a set that is not empty."""
    return int(cards & -cards).bit_length() - 1


def size_of(cards: int) -> int:
    return int(cards).bit_count()


# Plain Python runs those two as they stand, and a kernel runs one instruction.
overload(size_of, jit_options={"forceinline": True})(
    lambda cards: lambda cards: compiler.count(cards)
)
overload(first, jit_options={"forceinline": True})(
    lambda cards: lambda cards: compiler.lowest(cards)
)


@inlined
def has(cards: int, card: int) -> bool:
    return bool(cards >> card & 1)


@inlined
def next_up(home: int) -> int:
    """The cards that the foundations take next."""
    return (home << 1 | BASES) & ALL & ~home


@inlined
def foundation_tops(home: int) -> int:
    return home & ~((home & ~BASES) >> 1)
