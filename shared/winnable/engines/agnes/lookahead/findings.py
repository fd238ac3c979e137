"""What is left to try in the kinder game, once its moves have run out."""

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
from winnable.engines.agnes.lookahead.room import Claims, Spaces, Style, unmoved_links, way_home
from winnable.engines.kernel.compiler import Array, Record, inlined, lowest


class Findings(NamedTuple):
    """Whether a win is likely, and if not, what else could be tried."""

    is_hopeful: bool
    may_deal: bool
    may_park: int
    in_twins_way: int
    in_hosts_way: int


@inlined
def _seeking(outlook: Record, claims: Claims, on_top: int) -> int:
    """The cards for which one more parent could make a difference."""
    return int(on_top | outlook.parked | outlook.outside & outlook.bared | claims.crossed)


@inlined
def _needs_last_deal(
    game: Record, style: Style, position: Record, outlook: Record, seeking: int
) -> bool:
    """Whether its cards would give another card a parent or a way home, or end a suit."""
    stock = game.undealt[outlook.stage]
    if not style.space_takes_runs:
        # A packed card that has left may burden its parent for want of the other one.
        seeking |= (position.on_first | position.on_second) & outlook.left & ~outlook.home
    going_home = way_home(style, outlook, outlook.bared | stock)
    return bool(stock & parents(style, seeking) | going_home & (~stock | TOPS))


@inlined
def _worth_the_last_space(
    style: Style, position: Record, outlook: Record, claims: Claims, on_top: int
) -> int:
    """The cards and floors whose uncovering could lead to another move."""
    on_first, on_second = unmoved_links(position, outlook)
    could_move = with_runs(style, claims.packable & ~outlook.left, on_first, on_second)
    wanted = parents(style, _seeking(outlook, claims, on_top))
    return could_move | next_home(outlook.home) | FLOORS | wanted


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
def find_choices(
    game: Record,
    style: Style,
    position: Record,
    under: Array,
    outlook: Record,
    spaces: Spaces,
    claims: Claims,
    on_top: int,
) -> Findings:
    # 1. What could be parked? At the end, the last space must uncover a card that is of some use.
    movers = on_top & ~(claims.unmovable | claims.held)
    movers |= outlook.outside & outlook.bared & outlook.left
    may_park = movers & spaces.takers & ~claims.pinned
    may_deal = outlook.stage < game.last_stage
    waits_for_a_host = claims.held & (outlook.after_host | outlook.after_either)
    if spaces.free == 1 and not may_deal and not waits_for_a_host:
        wanted = _worth_the_last_space(style, position, outlook, claims, on_top)
        doubtful = may_park & ~(outlook.outside | twins(outlook.left | outlook.after_twin))
        may_park ^= doubtful ^ _lying_on(under, doubtful, wanted)

    # 2. The last deal to the columns is put off until it is needed.
    if outlook.stage == game.last_deal_stage:
        seeking = _seeking(outlook, claims, on_top)
        may_deal = _needs_last_deal(game, style, position, outlook, seeking)

    # 3. Who is in the way? In the lenient look, nobody.
    in_twins_way, in_hosts_way = _in_the_way(style, position, outlook, spaces, claims, on_top)
    return Findings(outlook.home == CARDS, may_deal, may_park, in_twins_way, in_hosts_way)
