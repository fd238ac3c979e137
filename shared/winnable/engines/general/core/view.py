"""What a player sees in a position: its columns, its runs, and the talon's cards in play."""

import numpy as np

from winnable.engines.general.core.cards import first, has, size_of
from winnable.engines.general.core.game import TO_RESERVES, TO_WASTE
from winnable.engines.general.core.position import (
    CELL,
    FACE_DOWN,
    FLOOR,
    HOME,
    NAMED_FLOOR,
    PLACES,
    TALON,
    moves_with,
    named_columns,
)
from winnable.engines.kernel.compiler import Record, inlined, int64, kernel
from winnable.game.cards import DECK_SIZE
from winnable.game.tables import ALL

VIEW = np.dtype(
    [
        ("on", "i8", PLACES),  # the cards that lie on each card or other place
        ("bare", "i8"),  # the last card of each column
        ("loose", "i8"),  # the cards of the runs that end the columns
        ("heads", "i8"),  # the first card of each such run
        ("spaces", "i8"),  # a bit for `FLOOR` and for each named floor, from `FLOOR`, if it is free
        ("has_free_cell", "i8"),
        ("settled", "i8"),  # whether no deal can cover a column any more
        ("row_size", "i8"),
        ("row", "i8", DECK_SIZE),  # what is left of the start's row, in a game with a waste
    ]
)


@kernel
def survey(game: Record, start: Record, position: Record, view: Record) -> None:
    for place in range(PLACES):
        view.on[place] = 0
    covered = 0
    for card in range(DECK_SIZE):
        under = int64(position.under[card]) & ~FACE_DOWN
        view.on[under] |= 1 << card
        covered |= 1 << min(under, DECK_SIZE)
    view.bare = ALL & ~(view.on[HOME] | view.on[TALON] | view.on[CELL] | covered)
    _find_runs(game, position, view)
    _find_spaces(game, start, position, view)
    view.row_size = start.row_size
    if game.stock == TO_WASTE:
        size = 0
        for place in range(start.row_size):
            view.row[size] = start.row[place]
            size += has(view.on[TALON], start.row[place])
        view.row_size = size


@inlined
def _find_runs(game: Record, position: Record, view: Record) -> None:
    loose, heads, tops = 0, 0, int64(view.bare)
    while tops:
        card = first(tops)
        tops &= tops - 1
        while moves_with(game, position, card):
            loose |= 1 << card
            card = int64(position.under[card])
        heads |= 1 << card
    view.loose, view.heads = loose | heads, heads


@inlined
def _find_spaces(game: Record, start: Record, position: Record, view: Record) -> None:
    named = named_columns(game, start, position)
    view.settled, view.spaces = named == 0, 0
    for column in range(named):
        if not view.on[NAMED_FLOOR + column]:
            view.spaces |= 1 << NAMED_FLOOR + column - FLOOR
    view.spaces |= size_of(view.on[FLOOR]) < game.columns - named
    view.has_free_cell = size_of(view.on[CELL]) < game.cells


@inlined
def top_of(view: Record, place: int) -> int:
    """The last card of the column that holds this card or named floor, or else that floor."""
    while view.on[place]:
        place = first(view.on[place])
    return place


@inlined
def reserve_tops(game: Record, start: Record, talon: int, dealt: int) -> int:
    """The top card of each reserve, when these cards are left and so many have been dealt."""
    piled = int64(start.reserves & talon)
    if game.stock == TO_RESERVES:
        piled &= ~start.undealt[dealt]
    tops, rest = 0, piled
    while rest:
        if not start.above[first(rest)] & piled:
            tops |= 1 << first(rest)
        rest &= rest - 1
    return tops


@inlined
def talon_tops(game: Record, start: Record, view: Record, dealt: int) -> int:
    """The cards of the waste and the reserves that are in play once so many cards are dealt."""
    waste = 1 << view.row[dealt - 1] if game.stock == TO_WASTE and dealt else 0
    return int64(waste | reserve_tops(game, start, view.on[TALON], dealt))
