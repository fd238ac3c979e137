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
from winnable.engines.agnes.lookahead.outlook import Lodging, never_shut, uncovered_by
from winnable.engines.agnes.lookahead.room import (
    Claims,
    Moment,
    Spaces,
    Style,
    count_spaces,
    lenient_claims,
    strict_claims,
    unmoved_links,
)
from winnable.engines.agnes.moves import liftable
from winnable.engines.kernel.compiler import Array, Record, inlined, lowest
from winnable.engines.kernel.splicing import spliced


class Findings(NamedTuple):
    """Whether a win is likely, and if not, what else could be tried."""

    is_hopeful: bool
    may_park: int
    in_twins_way: int
    in_hosts_way: int


class _Round(NamedTuple):
    on_top: int  # has not left, and has nothing but a run on it
    leaving: int
    going_home: int
    entering: int  # comes into the tableau from the talon or a foundation
    settling: int  # was parked, and gives its space back
    changing_floor: int  # leaves its floor, and so is parked at no cost


@inlined
def _going_home(style: Style, now: Moment) -> int:
    """Each suit goes as far as its cards have been bare. A base waits for its lodger."""
    waiting = twins(style.lodgers & ~now.home) >> TOP_LEVEL
    in_reach = now.home | now.bared & CARDS & ~waiting
    return in_reach & ~(in_reach + BASES) & ~now.home


@inlined
def _packing(now: Moment, claims: Claims, movers: int) -> int:
    """Of twins that want the same parent, a parked one goes first, or else the first suit's.

    That loses nothing. The other twin then finds the parent taken, so the one that went first is
    in its way, and another branch holds that one back.
    """
    packing = movers & claims.packable & ~(claims.taken | twins(now.parked) & claims.contested)
    return packing & ~((packing & claims.contested & FIRST_OF_EACH_COLOR) << TWIN)


@inlined
def _next_round(
    style: Style, position: Record, now: Moment, spaces: Spaces, claims: Claims, in_the_open: int
) -> _Round:
    on_first, on_second = unmoved_links(position, now)
    on_top = liftable(style, now.bared, on_first, on_second) & ~now.left
    movers = on_top & ~(claims.unmovable | claims.held)
    parkable = spaces.takers & ~claims.pinned
    parks_freely = parkable if style.parking_is_free else 0
    going_home = _going_home(style, now)

    # A packed card can come back to its parent, so it needs the space only for a moment.
    stepping_aside = movers & (parkable & (on_first | on_second) | parks_freely)
    changing_floor = movers & parkable & position.on_floor & ~(going_home | parks_freely)
    leaving = _packing(now, claims, movers) | stepping_aside | changing_floor
    leaving |= going_home & ~now.left
    entering = now.outside & now.bared & (claims.packable | parks_freely) & (now.left | leaving)

    # With no floor open, a parked card that a deal may have shut in stays, unless its twin can go.
    not_shut_in = CARDS if spaces.open_floors > 0 else in_the_open | twins(now.left | on_top)
    settling = now.parked & (claims.may_settle & not_shut_in | going_home)
    return _Round(on_top, leaving, going_home, entering, settling, changing_floor)


@inlined
def _after(
    style: Style, position: Record, under: Array, now: Moment, moves: _Round, strict: bool
) -> Moment:
    bared, moved = now.bared | uncovered_by(under, moves.leaving), now.moved
    if strict and style.suit_runs:
        moved |= with_runs(style, moves.leaving, position.on_first, position.on_second)
    return Moment(
        bared,
        now.left | moves.leaving,
        moved,
        now.home | moves.going_home,
        now.outside ^ moves.entering,
        now.parked ^ moves.settling | moves.changing_floor,
        now.cleared | bared & FLOORS,
    )


@inlined
def _worth_the_last_space(
    style: Style, position: Record, outlook: Record, claims: Claims, now: Moment, on_top: int
) -> int:
    """The cards and floors whose uncovering could lead to another move."""
    on_first, on_second = unmoved_links(position, now)
    could_move = with_runs(style, claims.packable & ~now.left, on_first, on_second)
    seeking = on_top | now.parked | now.outside & now.bared | claims.crossed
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
    style: Style, position: Record, now: Moment, spaces: Spaces, claims: Claims, on_top: int
) -> tuple[int, int]:
    """The cards that keep their twin from moving, and those that keep the run under them."""
    on_top &= ~claims.held
    in_twins_way = twins(claims.taken & (on_top & claims.packable | now.parked))
    stuck = on_top & (claims.unmovable & claims.packable | claims.pinned & spaces.takers)
    stuck = with_runs(style, stuck, position.on_first, position.on_second) & ~now.moved
    return in_twins_way, twins(stuck >> 1) & claims.crossed


@inlined
def _load(outlook: Record) -> Moment:
    bared, left, moved, home = outlook.bared, outlook.left, outlook.moved, outlook.home
    cleared = outlook.cleared | bared & FLOORS
    return Moment(bared, left, moved, home, outlook.outside, outlook.parked, cleared)


@inlined
def _store(outlook: Record, now: Moment, going_home: int) -> None:
    outlook.bared, outlook.left, outlook.moved = now.bared, now.left, now.moved
    outlook.outside, outlook.parked, outlook.cleared = now.outside, now.parked, now.cleared
    outlook.home = now.home | going_home


@inlined
def _play_out(
    game: Record, style: Style, position: Record, under: Array, outlook: Record, strict: bool
) -> Findings:
    fillers = game.space_fillers if outlook.stage >= game.first_space_stage else 0
    now, in_the_open = _load(outlook), never_shut(outlook)

    # 1. Move for as long as that changes anything. A card that had left changes something by going
    #    home only if it can be in the way, or is a lodger.
    while True:
        spaces = count_spaces(style, now, fillers, in_the_open)
        if spaces.free >= game.plenty_of_spaces + strict:
            return Findings(True, 0, 0, 0)
        if strict:
            claims = strict_claims(style, position, outlook, now, spaces)
        else:
            claims = lenient_claims(style, now)
        moves = _next_round(style, position, now, spaces, claims, in_the_open)
        making_way = moves.going_home & (CARDS if strict else style.lodgers)
        if not moves.leaving | moves.entering | moves.settling | making_way:
            break
        now = _after(style, position, under, now, moves, strict)
    _store(outlook, now, moves.going_home)

    # 2. What could be parked? At the end, the last space must uncover a card that is of some use.
    movers = moves.on_top & ~(claims.unmovable | claims.held)
    may_park = spaces.takers & ~claims.pinned & (movers | now.outside & now.bared & now.left)
    is_last_chance = spaces.free == 1 and outlook.stage == game.last_stage
    if is_last_chance and not claims.held & outlook.after_host:
        wanted = _worth_the_last_space(style, position, outlook, claims, now, moves.on_top)
        doubtful = may_park & ~(now.outside | twins(now.left | outlook.after_twin))
        may_park ^= doubtful ^ _lying_on(under, doubtful, wanted)

    # 3. Who is in the way? In the lenient look, nobody.
    in_twins_way, in_hosts_way = _in_the_way(style, position, now, spaces, claims, moves.on_top)
    return Findings(outlook.home == CARDS, may_park, in_twins_way, in_hosts_way)


@spliced
def play_out(
    game: Record, position: Record, under: Array, outlook: Record, lodging: Lodging, strict: bool
) -> Findings:
    """Make every move but parking and dealing."""
    if game.suit_runs and game.space_takes_runs and not game.parking_is_free:
        # Constants let the compiler make a leaner copy for the commonest games.
        style = Style(0, 0, CARDS, 0, True, True, False, 0, 0)
        return _play_out(game, style, position, under, outlook, strict)
    style = Style(
        game.color_step,
        game.wrapping,
        game.first_runs,
        game.second_runs,
        game.suit_runs,
        game.space_takes_runs,
        game.parking_is_free,
        lodging.lodgers,
        lodging.barred_tops,
    )
    return _play_out(game, style, position, under, outlook, strict)
