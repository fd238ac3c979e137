"""What is left to try in the relaxation, once its moves have run out."""

from typing import NamedTuple

from winnable.engines.agnes.cards import (
    CARDS,
    FLOORS,
    TOPS,
    next_home,
    only,
    parents,
    twins,
    with_runs,
)
from winnable.engines.agnes.relaxation.room import Claims, Spaces, Style, unmoved_links, way_home
from winnable.engines.kernel.compiler import Array, Record, inlined, lowest


class Findings(NamedTuple):
    """Whether a win is likely, and if not, what else could be tried."""

    is_hopeful: bool
    may_deal: bool
    may_park: int
    in_twins_way: int
    in_hosts_way: int


@inlined
def _seeking(state: Record, claims: Claims, on_top: int) -> int:
    """The cards for which one more parent could make a difference."""
    return int(on_top | state.parked | state.outside & state.bared | claims.crossed)


@inlined
def _needs_last_deal(
    game: Record, style: Style, position: Record, state: Record, seeking: int
) -> bool:
    """Whether its cards would give another card a parent or a way home, or end a suit."""
    stock = game.undealt[state.stage]
    if not style.space_takes_runs:
        # A packed card that has left may burden its parent for want of the other one.
        seeking |= (position.on_first | position.on_second) & state.left & ~state.home
    going_home = way_home(style, state, state.bared | stock)
    return bool(stock & parents(style, seeking) | going_home & (~stock | TOPS))


@inlined
def _worth_the_last_space(
    style: Style, position: Record, state: Record, claims: Claims, on_top: int
) -> int:
    """The cards and floors whose uncovering could lead to another move."""
    on_first, on_second = unmoved_links(position, state)
    could_move = with_runs(style, claims.packable & ~state.left, on_first, on_second)
    wanted = parents(style, _seeking(state, claims, on_top))
    return could_move | next_home(state.home) | FLOORS | wanted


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
    style: Style, position: Record, state: Record, spaces: Spaces, claims: Claims, on_top: int
) -> tuple[int, int]:
    """The cards that keep their twin from moving, and those that keep the run under them."""
    on_top &= ~claims.held
    in_twins_way = twins(claims.taken & (on_top & claims.packable | state.parked))
    stuck = on_top & (claims.unmovable & claims.packable | claims.pinned & spaces.takers)
    stuck = with_runs(style, stuck, position.on_first, position.on_second) & ~state.moved
    return in_twins_way, twins(stuck >> 1) & claims.crossed


@inlined
def find_choices(
    game: Record,
    style: Style,
    position: Record,
    under: Array,
    state: Record,
    spaces: Spaces,
    claims: Claims,
    on_top: int,
) -> Findings:
    # 1. What could be parked? At the end, the last space must uncover a card that is of some use.
    movers = on_top & ~(claims.unmovable | claims.held)
    movers |= state.outside & state.bared & state.left
    may_park = movers & spaces.takers & ~claims.pinned
    may_deal = state.stage < game.last_stage
    waits_for_a_host = claims.held & (state.after_host | state.after_either)
    if spaces.free == 1 and not may_deal and not waits_for_a_host:
        wanted = _worth_the_last_space(style, position, state, claims, on_top)
        doubtful = may_park & ~(state.outside | twins(state.left | state.after_twin))
        may_park ^= doubtful ^ _lying_on(under, doubtful, wanted)

    # 2. The last deal to the columns is put off until it is needed.
    if state.stage == game.last_deal_stage:
        seeking = _seeking(state, claims, on_top)
        may_deal = _needs_last_deal(game, style, position, state, seeking)

    # 3. Who is in the way? In the lenient check, nobody.
    in_twins_way, in_hosts_way = _in_the_way(style, position, state, spaces, claims, on_top)
    return Findings(state.home == CARDS, may_deal, may_park, in_twins_way, in_hosts_way)
