"""The moves of the relaxation that are no choice. They are made in rounds, until none is left."""

from typing import NamedTuple

from winnable.engines.agnes.cards import CARDS, FIRST_OF_EACH_COLOR, FLOORS, TWIN, twins, with_runs
from winnable.engines.agnes.moves import liftable
from winnable.engines.agnes.relaxation.findings import Findings, find_choices
from winnable.engines.agnes.relaxation.room import (
    Claims,
    Spaces,
    Style,
    count_spaces,
    lenient_claims,
    strict_claims,
    unmoved_links,
    way_home,
)
from winnable.engines.agnes.relaxation.state import never_shut, uncovered_by
from winnable.engines.kernel.compiler import Array, Record, inlined


class _Round(NamedTuple):
    on_top: int  # has not left, and has nothing but a run on it
    leaving: int
    entering: int  # comes into the tableau from the talon or a foundation
    settling: int  # was parked, and gives its space back
    changing_floor: int  # leaves its floor, and so is parked at no cost


@inlined
def _packing(state: Record, claims: Claims, movers: int) -> int:
    """Of twins that want the same parent, a parked one goes first, or else the first suit's.

    That loses nothing. The other twin then finds the parent taken, so the one that went first is
    in its way, and another branch holds that one back.
    """
    packing = movers & claims.packable & ~(claims.taken | twins(state.parked) & claims.contested)
    return packing & ~((packing & claims.contested & FIRST_OF_EACH_COLOR) << TWIN)


@inlined
def _next_round(
    style: Style, position: Record, state: Record, spaces: Spaces, claims: Claims
) -> _Round:
    on_first, on_second = unmoved_links(position, state)
    on_top = liftable(style, state.bared, on_first, on_second) & ~state.left
    movers = on_top & ~(claims.unmovable | claims.held)
    parkable = spaces.takers & ~claims.pinned
    parks_freely = parkable if style.parking_is_free else 0

    # A packed card can come back to its parent, so it needs the space only for a moment.
    stepping_aside = movers & (parkable & (on_first | on_second) | parks_freely)
    changing_floor = movers & parkable & position.on_floor & ~(state.home | parks_freely)
    leaving = _packing(state, claims, movers) | stepping_aside | changing_floor
    leaving |= state.home & ~state.left
    entering = state.outside & state.bared & (claims.packable | parks_freely)
    entering &= state.left | leaving

    # With no floor open, a parked card that a deal may have shut in stays, unless its twin can go.
    not_shut_in = never_shut(state) | twins(state.left | on_top)
    may_settle = claims.may_settle & (CARDS if spaces.open_floors > 0 else not_shut_in)
    settling = state.parked & (may_settle | state.home)
    return _Round(on_top, leaving, entering, settling, changing_floor)


@inlined
def _make(
    style: Style, position: Record, under: Array, state: Record, moves: _Round, strict: bool
) -> None:
    state.bared |= uncovered_by(under, moves.leaving)
    state.left |= moves.leaving
    if strict and style.suit_runs:
        state.moved |= with_runs(style, moves.leaving, position.on_first, position.on_second)
    state.outside ^= moves.entering
    state.parked = state.parked ^ moves.settling | moves.changing_floor


@inlined
def play_out(
    game: Record, style: Style, position: Record, under: Array, state: Record, strict: bool
) -> Findings:
    """Make every move but parking and dealing. A lodger that goes home lets a base follow."""
    fillers = game.space_fillers if state.stage >= game.first_space_stage else 0
    while True:
        going_home = way_home(style, state, state.bared)
        state.home |= going_home
        state.cleared |= state.bared & FLOORS
        spaces = count_spaces(style, position, state, fillers)
        if spaces.free >= game.plenty_of_spaces + strict:
            return Findings(True, False, 0, 0, 0)
        if strict:
            claims = strict_claims(style, position, state, spaces)
        else:
            claims = lenient_claims(style, state)
        moves = _next_round(style, position, state, spaces, claims)
        if not moves.leaving | moves.entering | moves.settling | going_home & style.lodgers:
            break
        _make(style, position, under, state, moves, strict)
    return find_choices(game, style, position, under, state, spaces, claims, moves.on_top)
