"""The moves of the kinder game that are no choice, since they can only help."""

from typing import NamedTuple

from winnable.engines.agnes.cards import (
    BASES,
    CARDS,
    FIRST_OF_EACH_COLOR,
    FLOORS,
    TWIN,
    first_children,
    next_home,
    only,
    parents,
    twins,
    with_runs,
)
from winnable.engines.agnes.moves import liftable
from winnable.engines.agnes.outlook import never_shut, uncovered_by
from winnable.engines.kernel.compiler import Array, Record, count, inlined, lowest


class Findings(NamedTuple):
    """Whether a win is likely, and if not, what else could be tried."""

    is_hopeful: bool
    may_park: int
    in_twins_way: int
    in_hosts_way: int


class _Style(NamedTuple):
    """The fields of the game that most moves depend on. The helpers take it in the game's place."""

    color_step: int
    wrapping: int
    first_runs: int
    second_runs: int
    suit_runs: bool
    space_takes_runs: bool
    parking_is_free: bool


@inlined
def _fruitful_parks(under: Array, cards: int, wanted: int) -> int:
    fruitful = 0
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        fruitful |= only(card) if wanted & only(under[card]) else 0
    return fruitful


@inlined
def _play_out(
    game: Record, style: _Style, position: Record, under: Array, outlook: Record, strict: bool
) -> Findings:
    bared, left, moved, home = outlook.bared, outlook.left, outlook.moved, outlook.home
    outside, parked, cleared = outlook.outside, outlook.parked, outlook.cleared
    fillers = game.space_fillers if outlook.stage >= game.first_space_stage else 0
    in_the_open = never_shut(outlook)
    taken = crossed = pinned = unmovable = held = contested = 0
    while True:
        # 1. Where could each card go?
        cleared |= bared & FLOORS
        open_floors = count(bared & FLOORS) - count(parked & in_the_open)
        spaces = min(open_floors, count(cleared) - count(parked))
        if spaces >= game.plenty_of_spaces + strict:
            return Findings(True, 0, 0, 0)
        fits_space = fillers if spaces > 0 else 0
        if not style.space_takes_runs:
            fits_space &= bared | twins(left)
        first = first_children(style, bared & ~outside)
        packable = may_settle = first | twins(first)
        on_first, on_second = position.on_first & ~left, position.on_second & ~left

        # 2. A card that has left, and has had only one parent to go to, is on that parent. Its
        #    twin cannot go there, and a parent of another suit needs a space to get from under it.
        if strict:
            first = first_children(style, (bared | outlook.once_bared) & ~outside)
            one_parent = first ^ twins(first)
            sitting = left & one_parent & ~(home | parked | outlook.exempt)
            taken = twins(sitting)
            may_settle = (first | twins(first)) & ~taken
            contested = one_parent & ~outlook.exempt
            if style.suit_runs:
                crossed = sitting & ~(first | twins(parked))
                hosts = twins(crossed << 1) & ~moved
                spare = spaces if fillers == CARDS else 0
                pinned = liftable(style, hosts, on_first, on_second) if spare < 2 else 0
                unmovable = pinned if spare < 1 else 0
            held = outlook.after_twin & ~twins(left) | outlook.after_host & ~twins(moved >> 1)
        parkable = fits_space & ~pinned
        parks_freely = parkable if style.parking_is_free else 0

        # 3. Move. Of twins that want the same parent, a parked one goes first.
        on_top = liftable(style, bared, on_first, on_second) & ~left
        movers = on_top & ~(unmovable | held)
        in_reach = home | bared & CARDS
        going_home = in_reach & ~(in_reach + BASES) & ~home
        packing = movers & packable & ~(taken | twins(parked) & contested)
        packing &= ~((packing & contested & FIRST_OF_EACH_COLOR) << TWIN)
        stepping_aside = movers & (parkable & (on_first | on_second) | parks_freely)
        changing_floor = movers & parkable & position.on_floor & ~(going_home | parks_freely)
        leaving = packing | stepping_aside | changing_floor | going_home & ~left
        may_settle &= CARDS if open_floors > 0 else in_the_open | twins(left | on_top)
        settling = parked & (may_settle | going_home)
        left |= leaving
        entering = outside & bared & (packable | parks_freely) & left
        home |= going_home
        # A card that goes home gets out of the way, even if it had left before.
        if not leaving | entering | settling | (going_home if strict else 0):
            break
        outside ^= entering
        parked = parked ^ settling | changing_floor
        bared |= uncovered_by(under, leaving)
        if strict and style.suit_runs:
            moved |= with_runs(style, leaving, position.on_first, position.on_second)
    outlook.bared, outlook.left, outlook.moved, outlook.home = bared, left, moved, home
    outlook.outside, outlook.parked, outlook.cleared = outside, parked, cleared

    # 4. What could be parked? At the end, the last space must uncover a card that is of some use.
    may_park = parkable & (movers | outside & bared & left)
    if spaces == 1 and outlook.stage == game.last_stage and not held & outlook.after_host:
        wanted = with_runs(style, packable & ~left, on_first, on_second) | next_home(home) | FLOORS
        wanted |= parents(style, on_top | parked | outside & bared | crossed)
        doubtful = may_park & ~(outside | twins(left | outlook.after_twin))
        may_park ^= doubtful ^ _fruitful_parks(under, doubtful, wanted)

    # 5. Who is in the way?
    in_twins_way = in_hosts_way = 0
    if strict:
        on_top &= ~held
        in_twins_way = twins(taken & (on_top & packable | parked))
        stuck = on_top & (unmovable & packable | pinned & fits_space)
        stuck = with_runs(style, stuck, position.on_first, position.on_second) & ~moved
        in_hosts_way = twins(stuck >> 1) & crossed
    return Findings(home == CARDS, may_park, in_twins_way, in_hosts_way)


@inlined
def play_out(
    game: Record, position: Record, under: Array, outlook: Record, strict: bool
) -> Findings:
    """Make every move but parking and dealing."""
    if game.suit_runs and game.space_takes_runs and not game.parking_is_free:
        # Constants let the compiler make a leaner copy for the commonest games.
        style = _Style(0, 0, CARDS, 0, True, True, False)
        return _play_out(game, style, position, under, outlook, strict)
    style = _Style(
        game.color_step,
        game.wrapping,
        game.first_runs,
        game.second_runs,
        game.suit_runs,
        game.space_takes_runs,
        game.parking_is_free,
    )
    return _play_out(game, style, position, under, outlook, strict)
