"""Where the cards of the relaxation could go: home, the spaces that are left, and the parents."""

from typing import NamedTuple

from winnable.engines.agnes.cards import (
    BASES,
    CARDS,
    FLOORS,
    TOP_LEVEL,
    first_children,
    parents,
    twins,
)
from winnable.engines.agnes.moves import liftable
from winnable.engines.agnes.relaxation.state import never_shut
from winnable.engines.kernel.compiler import Record, count, inlined


class Style(NamedTuple):
    """The fields of the game that most moves depend on. The helpers take it in the game's place."""

    color_step: int
    wrapping: int
    first_runs: int
    second_runs: int
    suit_runs: bool
    space_takes_runs: bool
    parking_is_free: bool
    lodgers: int
    barred_tops: int


class Spaces(NamedTuple):
    free: int  # how many
    open_floors: int  # how many, if every card that a deal may have shut in is out of the way
    fillers: int  # the cards that the rules let into a space
    takers: int  # those that could go into one now


class Claims(NamedTuple):
    """The cards that have a parent to go to, and what the strict check holds against that."""

    packable: int
    may_settle: int  # could leave a space for a parent
    contested: int  # has had only one parent, like its twin
    taken: int  # its twin sits on that parent
    crossed: int  # sits on that parent, which is of the other suit
    pinned: int  # has a crossed card in its run, and too few spaces to be parked
    unmovable: int  # the same, and no space to move at all
    held: int  # is held back in this branch


@inlined
def way_home(style: Style, state: Record, bared: int) -> int:
    """Each suit goes as far as its cards are `bared`. A base waits for its lodger."""
    waiting = twins(style.lodgers & ~state.home) >> TOP_LEVEL
    in_reach = state.home | bared & CARDS & ~waiting
    return int(in_reach & ~(in_reach + BASES) & ~state.home)


@inlined
def unmoved_links(position: Record, state: Record) -> tuple[int, int]:
    """The cards that still lie on their first parent, and on their second."""
    return position.on_first & ~state.left, position.on_second & ~state.left


@inlined
def _burdened(style: Style, position: Record, state: Record) -> int:
    """The cards that can really be bare only while a child of theirs takes up a space.

    The child was packed to begin with. Its other parent has never been bare, or holds its twin.
    """
    packed = (position.on_first | position.on_second) & state.left
    packed &= ~(state.home | state.maybe_shut | twins(state.parked))
    has_no_other = parents(style, packed) & ~twins(state.bared | state.once_bared)
    return has_no_other | parents(style, packed & twins(packed))


@inlined
def count_spaces(style: Style, position: Record, state: Record, fillers: int) -> Spaces:
    open_floors = count(state.bared & FLOORS) - count(state.parked & never_shut(state))
    free = min(open_floors, count(state.cleared) - count(state.parked))
    takers = fillers if free > 0 else 0
    if not style.space_takes_runs:
        singles = state.bared & ~(_burdened(style, position, state) if free < 2 else 0)
        # A twin that has left for a parent may really be in the space, and this card on the parent.
        takers &= singles | twins(state.left & ~state.home)
    return Spaces(free, open_floors, fillers, takers)


@inlined
def lenient_claims(style: Style, state: Record) -> Claims:
    """A parent that has been bare has room for both its children."""
    first = first_children(style, state.bared & ~state.outside)
    has_parent = first | twins(first)
    return Claims(has_parent & ~style.barred_tops, has_parent, 0, 0, 0, 0, 0, 0)


@inlined
def strict_claims(style: Style, position: Record, state: Record, spaces: Spaces) -> Claims:
    """A card that has left, and has had only one parent to go to, *sits* on that parent.

    Its twin cannot go there, and a parent of another suit needs a space to get from under it.
    """
    first = first_children(style, (state.bared | state.once_bared) & ~state.outside)
    contested = (first ^ twins(first)) & ~state.exempt
    sitting = state.left & contested & ~(state.home | state.parked)
    crossed = pinned = unmovable = 0
    if style.suit_runs:
        crossed = sitting & ~(first | twins(state.parked))
        on_first, on_second = unmoved_links(position, state)
        spare = spaces.free if spaces.fillers == CARDS else 0
        if spare < 2:
            pinned = liftable(style, twins(crossed << 1) & ~state.moved, on_first, on_second)
            unmovable = pinned if spare < 1 else 0
    twin_stays, host_stays = ~twins(state.left), ~twins(state.moved >> 1)
    held = (state.after_twin | state.after_either & host_stays) & twin_stays
    held |= state.after_host & host_stays
    packable, taken = lenient_claims(style, state).packable, twins(sitting)
    may_settle = (first | twins(first)) & ~taken
    return Claims(packable, may_settle, contested, taken, crossed, pinned, unmovable, held)
