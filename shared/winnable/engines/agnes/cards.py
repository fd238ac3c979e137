"""Cards as the kernel numbers them, and sets of cards as the bits of one integer.

    bit    63 … 48    47 … 32    31 … 16    15 … 0
    suit   hearts     spades     diamonds   clubs

A card is `16 * suit + level`. Its twin, of the same level and color, is `card ^ 32`, so half a
turn of a set gives its twins, and a quarter gives the other color. The three spare numbers of each
suit name the floors of the columns, so that an empty column is just a floor with nothing on it.
"""

from winnable.engines.kernel.compiler import Record, inlined, rotated

SUIT_STEP = 16
TWIN = 32
OTHER_COLOR = 16
LEVEL_MASK = 15
TOP_LEVEL = 12

ONE_SUIT = 0x1FFF
BASES = 0x0001_0001_0001_0001
TOPS = BASES << TOP_LEVEL
CARDS = BASES * ONE_SUIT
BELOW_TOPS = CARDS & ~TOPS
FLOORS = 0x2000_E000_E000_E000
FIRST_OF_EACH_COLOR = 0x0000_0000_1FFF_1FFF
BLACK = 0x0000_1FFF_0000_1FFF
RED = CARDS ^ BLACK

# Where a card lies if not on a card or a floor.
HOME = 62
TALON = 63


@inlined
def only(card: int) -> int:
    """The set that holds just this card."""
    return 1 << card


@inlined
def suit_below(card: int) -> int:
    """The lower cards of this card's suit."""
    return only(card) - only(card & ~LEVEL_MASK)


@inlined
def floor_of(column: int) -> int:
    return SUIT_STEP * (column // 3) + TOP_LEVEL + 1 + column % 3


@inlined
def column_of(floor: int) -> int:
    return floor // SUIT_STEP * 3 + (floor & LEVEL_MASK) - TOP_LEVEL - 1


@inlined
def twins(cards: int) -> int:
    """Any spare bits turn into other spare bits."""
    return rotated(cards, TWIN)


@inlined
def with_twins(cards: int) -> int:
    return (cards | twins(cards)) & CARDS


@inlined
def next_home(home: int) -> int:
    """The cards that the foundations take next."""
    return (home + BASES) & CARDS


# A card packs on two parents, which are twins. When packing by color, the first is of its own suit.


@inlined
def first_parents(game: Record, cards: int) -> int:
    above = (cards << 1) & CARDS | (cards >> TOP_LEVEL) & game.wrapping
    return rotated(above, game.color_step)


@inlined
def first_children(game: Record, cards: int) -> int:
    """The cards whose first parent is one of these."""
    below = (cards >> 1) & BELOW_TOPS | (cards & game.wrapping) << TOP_LEVEL
    return rotated(below, -game.color_step)


@inlined
def parents(game: Record, cards: int) -> int:
    return with_twins(first_parents(game, cards))


@inlined
def children(game: Record, cards: int) -> int:
    return with_twins(first_children(game, cards))


@inlined
def with_runs(game: Record, heads: int, on_first: int, on_second: int) -> int:
    """These cards, and those that they carry."""
    on_first &= game.first_runs
    if game.suit_runs:
        # Each round doubles the length of the stretches of a run that are known.
        for stretch in (1, 2, 4, 8):
            heads |= heads >> stretch & on_first
            on_first &= on_first >> stretch
        return heads
    on_second &= game.second_runs
    cards = heads
    while heads:
        below = first_children(game, heads)
        heads = (below & on_first | twins(below) & on_second) & ~cards
        cards |= heads
    return cards
