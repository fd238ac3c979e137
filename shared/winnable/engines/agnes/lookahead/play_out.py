"""The moves of the kinder game that are no choice. They are made in rounds, until none is left."""

from typing import NamedTuple

from winnable.engines.agnes.cards import CARDS, FIRST_OF_EACH_COLOR, FLOORS, TWIN, twins, with_runs
from winnable.engines.agnes.lookahead.findings import Findings, find_choices
from winnable.engines.agnes.lookahead.outlook import never_shut, uncovered_by
from winnable.engines.agnes.lookahead.room import (
    Claims,
    Spaces,
    Style,
    count_spaces,
    lenient_claims,
    strict_claims,
    unmoved_links,
    way_home,
)
from winnable.engines.agnes.moves import liftable
from winnable.engines.kernel.compiler import Array, Record, inlined


class _Round(NamedTuple):
    on_top: int  # has not left, and has nothing but a run on it
    leaving: int
    entering: int  # comes into the tableau from the talon or a foundation
    settling: int  # was parked, and gives its space back
    changing_floor: int  # leaves its floor, and so is parked at no cost


@inlined
def _packing(outlook: Record, claims: Claims, movers: int) -> int:
    """Of twins that want the same parent, a parked one goes first, or else the first suit's.

    That loses nothing. The other twin then finds the parent taken, so the one that went first is
    in its way, and another branch holds that one back.
    """
    packing = movers & claims.packable & ~(claims.taken | twins(outlook.parked) & claims.contested)
    return packing & ~((packing & claims.contested & FIRST_OF_EACH_COLOR) << TWIN)


@inlined
def _next_round(
    style: Style, position: Record, outlook: Record, spaces: Spaces, claims: Claims
) -> _Round:
    on_first, on_second = unmoved_links(position, outlook)
    on_top = liftable(style, outlook.bared, on_first, on_second) & ~outlook.left
    movers = on_top & ~(claims.unmovable | claims.held)
    parkable = spaces.takers & ~claims.pinned
    parks_freely = parkable if style.parking_is_free else 0

    # A packed card can come back to its parent, so it needs the space only for a moment.
    stepping_aside = movers & (parkable & (on_first | on_second) | parks_freely)
    changing_floor = movers & parkable & position.on_floor & ~(outlook.home | parks_freely)
    leaving = _packing(outlook, claims, movers) | stepping_aside | changing_floor
    leaving |= outlook.home & ~outlook.left
    entering = outlook.outside & outlook.bared & (claims.packable | parks_freely)
    entering &= outlook.left | leaving

    # With no floor open, a parked card that a deal may have shut in stays, unless its twin can go.
    not_shut_in = never_shut(outlook) | twins(outlook.left | on_top)
    may_settle = claims.may_settle & (CARDS if spaces.open_floors > 0 else not_shut_in)
    settling = outlook.parked & (may_settle | outlook.home)
    return _Round(on_top, leaving, entering, settling, changing_floor)


@inlined
def _make(
    style: Style, position: Record, under: Array, outlook: Record, moves: _Round, strict: bool
) -> None:
    outlook.bared |= uncovered_by(under, moves.leaving)
    outlook.left |= moves.leaving
    if strict and style.suit_runs:
        outlook.moved |= with_runs(style, moves.leaving, position.on_first, position.on_second)
    outlook.outside ^= moves.entering
    outlook.parked = outlook.parked ^ moves.settling | moves.changing_floor


@inlined
def play_out(
    game: Record, style: Style, position: Record, under: Array, outlook: Record, strict: bool
) -> Findings:
    """Make every move but parking and dealing. A lodger that goes home lets a base follow."""
    fillers = game.space_fillers if outlook.stage >= game.first_space_stage else 0
    while True:
        going_home = way_home(style, outlook, outlook.bared)
        outlook.home |= going_home
        outlook.cleared |= outlook.bared & FLOORS
        spaces = count_spaces(style, position, outlook, fillers)
        if spaces.free >= game.plenty_of_spaces + strict:
            return Findings(True, False, 0, 0, 0)
        if strict:
            claims = strict_claims(style, position, outlook, spaces)
        else:
            claims = lenient_claims(style, outlook)
        moves = _next_round(style, position, outlook, spaces, claims)
        if not moves.leaving | moves.entering | moves.settling | going_home & style.lodgers:
            break
        _make(style, position, under, outlook, moves, strict)
    return find_choices(game, style, position, under, outlook, spaces, claims, moves.on_top)
