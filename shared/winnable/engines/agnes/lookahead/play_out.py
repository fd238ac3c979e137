"""The moves of the kinder game that are no choice. They are made in rounds, until none is left."""

from typing import NamedTuple

from winnable.engines.agnes.cards import (
    BASES,
    CARDS,
    FIRST_OF_EACH_COLOR,
    FLOORS,
    TOP_LEVEL,
    TWIN,
    next_home,
    only,
    parents,
    twins,
    with_runs,
)
from winnable.engines.agnes.lookahead.outlook import never_shut, uncovered_by
from winnable.engines.agnes.lookahead.room import (
    Claims,
    Spaces,
    Style,
    count_spaces,
    lenient_claims,
    strict_claims,
    unmoved_links,
)
from winnable.engines.agnes.moves import liftable
from winnable.engines.kernel.compiler import Array, Record, inlined, lowest


class Findings(NamedTuple):
    """Whether a win is likely, and if not, what else could be tried."""

    is_hopeful: bool
    may_park: int
    in_twins_way: int
    in_hosts_way: int


class _Round(NamedTuple):
    on_top: int  # has not left, and has nothing but a run on it
    leaving: int
    entering: int  # comes into the tableau from the talon or a foundation
    settling: int  # was parked, and gives its space back
    changing_floor: int  # leaves its floor, and so is parked at no cost


@inlined
def _going_home(style: Style, outlook: Record) -> int:
    """Each suit goes as far as its cards have been bare. A base waits for its lodger."""
    waiting = twins(style.lodgers & ~outlook.home) >> TOP_LEVEL
    in_reach = outlook.home | outlook.bared & CARDS & ~waiting
    return int(in_reach & ~(in_reach + BASES) & ~outlook.home)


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
def _worth_the_last_space(
    style: Style, position: Record, outlook: Record, claims: Claims, on_top: int
) -> int:
    """The cards and floors whose uncovering could lead to another move."""
    on_first, on_second = unmoved_links(position, outlook)
    could_move = with_runs(style, claims.packable & ~outlook.left, on_first, on_second)
    seeking = on_top | outlook.parked | outlook.outside & outlook.bared | claims.crossed
    return could_move | next_home(outlook.home) | FLOORS | parents(style, seeking)


@inlined
def _lying_on(under: Array, cards: int, wanted: int) -> int:
    found = 0
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        found |= only(card) if wanted & only(under[card]) else 0
    return found


@inlined
def _in_the_way(
    style: Style, position: Record, outlook: Record, spaces: Spaces, claims: Claims, on_top: int
) -> tuple[int, int]:
    """The cards that keep their twin from moving, and those that keep the run under them."""
    on_top &= ~claims.held
    in_twins_way = twins(claims.taken & (on_top & claims.packable | outlook.parked))
    stuck = on_top & (claims.unmovable & claims.packable | claims.pinned & spaces.takers)
    stuck = with_runs(style, stuck, position.on_first, position.on_second) & ~outlook.moved
    return in_twins_way, twins(stuck >> 1) & claims.crossed


@inlined
def play_out(
    game: Record, style: Style, position: Record, under: Array, outlook: Record, strict: bool
) -> Findings:
    """Make every move but parking and dealing."""
    fillers = game.space_fillers if outlook.stage >= game.first_space_stage else 0

    # 1. Move for as long as that changes anything. A lodger that goes home lets a base follow.
    while True:
        going_home = _going_home(style, outlook)
        outlook.home |= going_home
        outlook.cleared |= outlook.bared & FLOORS
        spaces = count_spaces(style, position, outlook, fillers)
        if spaces.free >= game.plenty_of_spaces + strict:
            return Findings(True, 0, 0, 0)
        if strict:
            claims = strict_claims(style, position, outlook, spaces)
        else:
            claims = lenient_claims(style, outlook)
        moves = _next_round(style, position, outlook, spaces, claims)
        if not moves.leaving | moves.entering | moves.settling | going_home & style.lodgers:
            break
        _make(style, position, under, outlook, moves, strict)

    # 2. What could be parked? At the end, the last space must uncover a card that is of some use.
    movers = moves.on_top & ~(claims.unmovable | claims.held)
    movers |= outlook.outside & outlook.bared & outlook.left
    may_park = movers & spaces.takers & ~claims.pinned
    is_last_chance = spaces.free == 1 and outlook.stage == game.last_stage
    if is_last_chance and not claims.held & outlook.after_host:
        wanted = _worth_the_last_space(style, position, outlook, claims, moves.on_top)
        doubtful = may_park & ~(outlook.outside | twins(outlook.left | outlook.after_twin))
        may_park ^= doubtful ^ _lying_on(under, doubtful, wanted)

    # 3. Who is in the way? In the lenient look, nobody.
    in_twins_way, in_hosts_way = _in_the_way(style, position, outlook, spaces, claims, moves.on_top)
    return Findings(outlook.home == CARDS, may_park, in_twins_way, in_hosts_way)
