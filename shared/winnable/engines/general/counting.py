"""Counted parents: an easier game, whose position is how many cards each column has left in place.

The cards that have left go home if they can. The others need parents, which are only counted, and
shared out afresh in each position. What is lost in this game is lost.
"""

import numpy as np

from winnable.engines.general.core.cards import first, next_up, size_of
from winnable.engines.general.core.position import FLOOR, HOME, TALON, moves_with
from winnable.engines.general.core.relaxation import ever_on_top
from winnable.engines.general.core.view import reserve_tops
from winnable.engines.kernel.compiler import Array, Record, inlined, int64, kernel
from winnable.game.cards import DECK_SIZE, SUIT_SIZE
from winnable.game.rules import MAX_COLUMNS, Rules
from winnable.game.tables import ALL, TOP_LEVEL, tables_of
from winnable.outcomes import LOST, UNKNOWN

_REACHED = 1 << DECK_SIZE

COUNTING = np.dtype(
    [
        # A chain has a set of like cards for each level from the top, each packing on the last.
        ("chain_count", "i8"),
        ("chains", "i8", (2, SUIT_SIZE)),
        ("columns", "i8"),
        ("sizes", "i8", MAX_COLUMNS),
        ("cards", "i8", (MAX_COLUMNS, DECK_SIZE)),  # each column from its floor
        ("strides", "i8", MAX_COLUMNS),  # what a card of the column adds to a position's number
        ("heights", "i8", MAX_COLUMNS),
        ("wanted", "i8"),  # the cards for which a parent is to spare
    ]
)


def parents_can_be_counted(rules: Rules) -> bool:
    are_alike = rules.pack in ("color", "alternate", "any")
    packs_downward = not (rules.pack_up or rules.top_on_base)
    has_few_places = rules.spaces in ("none", "top-rank") and not rules.cells
    is_plain = rules.runs != "any" and rules.stock == "waste"
    return are_alike and packs_downward and has_few_places and is_plain


def lay_chains(rules: Rules, counting: Array) -> None:
    tables = tables_of(rules)
    tops = sorted({tables.parents[card] for card in range(TOP_LEVEL - 1, DECK_SIZE, SUIT_SIZE)})
    counting["chain_count"] = len(tops)
    for chain, like in enumerate(tops):
        for place in range(SUIT_SIZE):
            counting["chains"][0, chain, place] = like
            like = tables.children[first(like)]


@kernel
def search_by_counts(
    game: Record, desk: Record, position: Record, counting: Record, room: Array, budget: int
) -> tuple[int, int]:
    """Return LOST or UNKNOWN for a surveyed position, and the positions reached.

    `room` gets an entry for each position: the talon cards that may have left on some way to it.
    """
    positions = _read_columns(desk.here, counting, min(budget, len(room)))
    if not positions:
        return UNKNOWN, 0
    for number in range(positions):
        room[number] = 0
    room[positions - 1], reached = _REACHED, 0
    for number in range(positions - 1, -1, -1):
        if room[number]:
            reached += 1
            if _expand(game, desk, position, counting, room, number):
                return UNKNOWN, reached
    return LOST, reached


@inlined
def _read_columns(view: Record, counting: Record, most: int) -> int:
    """Return how many positions there are, or 0 if that is more than `most`."""
    floored, column, positions = int64(view.on[FLOOR]), 0, 1
    while floored:
        above, size = floored & -floored, 0
        while above:
            counting.cards[column, size] = first(above)
            above, size = int64(view.on[first(above)]), size + 1
        counting.sizes[column], counting.strides[column] = size, positions
        floored, column, positions = floored & floored - 1, column + 1, positions * (size + 1)
        if positions > most:
            return 0
    counting.columns = column
    return positions


@inlined
def _expand(
    game: Record, desk: Record, position: Record, counting: Record, room: Array, number: int
) -> bool:
    """Mark the positions that follow this one. Say whether it is won."""
    view, left, heads, spaces = desk.here, 0, 0, int64(game.columns)
    for column in range(counting.columns):
        height = number // counting.strides[column] % (counting.sizes[column] + 1)
        counting.heights[column] = height
        for place in range(height, counting.sizes[column]):
            left |= 1 << counting.cards[column, place]
        if height:
            heads, spaces = heads | 1 << counting.cards[column, height - 1], spaces - 1
    spaces = spaces if game.fillers else 0

    # 1. Let every talon card leave that can.
    home, away, more = int64(view.on[HOME]), room[number] & ALL, -1
    free = left | (home if game.take_back else 0)
    while more:
        home = _home_with(home, left | away)
        _has_parents(counting, left & ~home, free | away, heads, spaces)
        tops = reserve_tops(game, desk.start, view.on[TALON] & ~away, 0)
        tops |= ever_on_top(game, view, away, int64(position.dealt))
        more = tops & ~away & (counting.wanted | next_up(home))
        away |= more

    # 2. Let each column's last card leave. What it uncovers is no parent yet, unless it carries it.
    for column in range(counting.columns):
        if counting.heights[column]:
            card = int64(counting.cards[column, counting.heights[column] - 1])
            moved = 1 << card
            bound = (left | moved) & ~home & ~(moved & next_up(home))
            fits = _has_parents(counting, bound, free | away | moved, heads & ~moved, spaces)
            if fits or moves_with(game, position, card):
                room[number - counting.strides[column]] |= _REACHED | away
    return bool(home == ALL)


@inlined
def _home_with(home: int, cards: int) -> int:
    while next_up(home) & cards:
        home |= next_up(home) & cards
    return home


@inlined
def _has_parents(counting: Record, bound: int, free: int, heads: int, spaces: int) -> bool:
    """Whether each `bound` card has a parent, if as many `free` cards as can are packed too."""
    wanted, fits = 0, True
    for chain in range(counting.chain_count):
        parents = spaces
        for place in range(SUIT_SIZE):
            like = int64(counting.chains[chain, place])
            fits &= size_of(like & bound) <= parents
            wanted |= like if size_of(like & bound) < parents else 0
            parents = min(parents, size_of(like & free)) + size_of(like & heads)
    counting.wanted = wanted
    return fits
