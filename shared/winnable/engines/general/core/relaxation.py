"""The relaxation: an easier game that needs no search. What is lost in it is lost.

Every card that can go home or to a parent *gets away*, and stays in reach for good. A bare card
takes any number of children, and a space any number of cards. A deal covers only what could not get
away.
"""

import numpy as np

from winnable.engines.general.core.cards import first, has, next_up
from winnable.engines.general.core.game import TO_COLUMNS, TO_WASTE
from winnable.engines.general.core.position import (
    CELL,
    FACE_DOWN,
    FLOOR,
    HOME,
    NAMED_FLOOR,
    TALON,
    named_columns,
)
from winnable.engines.general.core.view import reserve_tops, top_of
from winnable.engines.kernel.compiler import Record, inlined, int64, kernel
from winnable.game.cards import DECK_SIZE
from winnable.game.rules import MAX_COLUMNS
from winnable.game.tables import ALL

RELAXED = np.dtype(
    [
        ("home", "i8"),
        ("away", "i8"),  # the cards that have left their places
        ("placed", "i8"),  # those that have found a parent or a space
        ("bare", "i8"),  # the cards that nothing lies on
        ("reach", "i8"),  # those that can move, with a run or alone
        ("parents", "i8"),  # the bare cards that are in a column, or could be
        ("spaces", "i8"),  # as in a `VIEW`
        ("wanted", "i8"),  # the cards that those parents and spaces take
        ("face_down", "i8"),
        ("under", "i8", DECK_SIZE),
        ("tops", "i8", MAX_COLUMNS),  # the last card dealt to each named column, or that lay there
    ]
)


@kernel
def is_dead_end(
    game: Record, start: Record, position: Record, view: Record, easy: Record, excused: int
) -> bool:
    """Play the relaxation to its end. The `excused` cards get away as soon as they are in reach."""
    if view.has_free_cell or (game.carries_all and not view.settled):
        return False
    _begin(game, start, position, view, easy)
    _find_wanted(game, easy, excused)
    dealt = int64(position.dealt)
    while easy.wanted != ALL:
        if _move_on(game, easy) or _reach_talon(game, start, position, view, easy, dealt):
            continue
        if dealt == view.row_size or position.redeals:
            return bool(easy.home != ALL)
        size = min(game.deal_size, view.row_size - dealt)
        if game.stock == TO_COLUMNS:
            for column in range(size):
                _deal_to_column(game, easy, column, start.row[dealt + column])
            _find_wanted(game, easy, excused)
        else:
            covered = view.on[TALON] & ~easy.away
            easy.bare &= ~covered
            easy.reach &= ~covered
        dealt += size
    return False


@inlined
def _begin(game: Record, start: Record, position: Record, view: Record, easy: Record) -> None:
    face_down = 0
    for card in range(DECK_SIZE):
        easy.under[card] = int64(position.under[card]) & ~FACE_DOWN
        face_down |= int64(position.under[card] >= FACE_DOWN) << card
    easy.home = easy.away = view.on[HOME]
    easy.face_down, easy.placed, easy.bare = face_down, 0, view.bare | view.on[CELL]
    easy.reach = view.loose | view.on[CELL] | (view.on[HOME] if game.take_back else 0)
    easy.parents, easy.spaces = view.bare, view.spaces
    for column in range(named_columns(game, start, position)):
        easy.tops[column] = top_of(view, NAMED_FLOOR + column)


@inlined
def _find_wanted(game: Record, easy: Record, excused: int) -> None:
    easy.wanted, parents = excused | (game.fillers if easy.spaces else 0), int64(easy.parents)
    while parents:
        easy.wanted |= game.children[first(parents)]
        parents &= parents - 1


@inlined
def _move_on(game: Record, easy: Record) -> bool:
    """Move every card that can move, and say whether any did."""
    going_home, placed = next_up(easy.home) & easy.bare, easy.reach & easy.wanted & ~easy.placed
    leaving, parents = (going_home | placed) & ~easy.away, placed & (easy.bare | easy.home)
    easy.home |= going_home
    easy.placed |= placed
    easy.away |= leaving
    easy.parents |= parents
    while parents:
        easy.wanted |= game.children[first(parents)]
        parents &= parents - 1
    while leaving:
        _uncover(game, easy, easy.under[first(leaving)])
        leaving &= leaving - 1
    return bool(going_home | placed)


@inlined
def _uncover(game: Record, easy: Record, place: int) -> None:
    if place >= FLOOR:
        easy.spaces |= 1 << place - FLOOR
        easy.wanted |= game.fillers
    elif place == CELL:
        easy.wanted = ALL
    elif place < DECK_SIZE:
        easy.bare |= 1 << place
        easy.parents |= 1 << place
        easy.face_down &= ~(1 << place)
        easy.wanted |= game.children[place]
        easy.reach |= 1 << place
        while easy.under[place] < DECK_SIZE:
            if not has(game.carriers[place] & ~easy.face_down, easy.under[place]):
                break
            place = easy.under[place]
            easy.reach |= 1 << place


@inlined
def _deal_to_column(game: Record, easy: Record, column: int, card: int) -> None:
    """The card lands on what is left under the lowest card that got away."""
    place = top = easy.tops[column]
    covered = 0
    while place < DECK_SIZE:
        covered |= 1 << place
        if has(easy.away, place):
            top, covered = easy.under[place], 0
        place = easy.under[place]
    easy.bare &= ~covered
    easy.reach &= ~covered
    easy.parents &= ~covered
    easy.spaces &= ~(1 << NAMED_FLOOR + column - FLOOR)
    easy.under[card], easy.tops[column] = top, card
    _uncover(game, easy, card)


@inlined
def _reach_talon(
    game: Record, start: Record, position: Record, view: Record, easy: Record, dealt: int
) -> bool:
    """Bring the talon's cards into reach that can be in play by now, and say if any was not."""
    tops = reserve_tops(game, start, view.on[TALON] & ~easy.away, dealt)
    if game.stock == TO_WASTE and position.redeals:
        tops |= ever_on_top(game, view, easy.away, dealt)
    elif game.stock == TO_WASTE:
        while dealt and has(easy.away, view.row[dealt - 1]):
            dealt -= 1
        tops |= 1 << view.row[dealt - 1] if dealt else 0
    tops &= ~easy.reach
    easy.bare |= tops
    easy.reach |= tops
    return bool(tops)


@inlined
def ever_on_top(game: Record, view: Record, away: int, dealt: int) -> int:
    """The cards that this pass or a later one could bring to the top of the waste."""
    tops, gone, surplus, turned_up = 0, 0, 0, dealt or int64(game.deal_size)
    for place in range(1, view.row_size + 1):
        surplus = 0 if surplus + 1 == game.deal_size else surplus + 1
        is_last = place == view.row_size or has(away, view.row[place])
        if is_last or place == turned_up or surplus <= gone:
            tops |= 1 << view.row[place - 1]
        if place == turned_up:
            turned_up += game.deal_size
        gone += has(away, view.row[place - 1])
    return tops
