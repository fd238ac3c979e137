"""The steps that the search takes from a position."""

from winnable.engines.kernel.compiler import Array, Record, count, inlined, int64, kernel
from winnable.engines.klondike.cards import (
    LEVEL,
    TOPS,
    and_above,
    both,
    children,
    crowded,
    either,
    first,
    foundation_tops,
    next_up,
    outnumber,
    twins,
)
from winnable.engines.klondike.position import count_spaces, stock_of
from winnable.engines.klondike.stock import can_turn, place_of, places_in_reach
from winnable.game.cards import DECK_SIZE

# Making room for a card has at most one choice in each color.
MAX_STEPS = 4 * DECK_SIZE + 1


@inlined
def _add(steps: Array, length: int, card: int, home: int) -> int:
    steps[length].card, steps[length].home = card, home
    return length + 1


@inlined
def _stock_in_play(game: Record, start: Record, position: Record, wanted: int) -> int:
    """Those of the wanted cards that can be taken from the waste."""
    stock, places = stock_of(start, position), 1 << position.waste
    if game.late_deals:
        places = places_in_reach(game, stock, position.waste, position.passes)
    in_play, untried = 0, wanted & stock
    while untried:
        card = first(untried)
        untried ^= card
        in_play |= card * (places >> place_of(start, stock, card) & 1)
    return in_play


@kernel
def _make_room(
    steps: Array, length: int, card: int, loose: int, heads: int, home: int, spaces: int
) -> int:
    """Add a step for each least way to take cards back until every loose card has a place."""
    tried, waiting = length, _add(steps, length, card, home)
    while tried < waiting:
        home = int64(steps[tried].home)
        tried += 1
        while count(loose & ~home & TOPS) <= spaces:
            short = crowded(loose & ~home, loose & ~home | heads)
            if not short:
                length = _add(steps, length, card, home)
                break
            parents = twins(first(short)) & home
            if not parents:
                break
            other = parents ^ first(parents)
            if other:
                waiting = _add(steps, waiting, card, home & ~and_above(other))
            home &= ~and_above(first(parents))
    return length


@inlined
def _lasting_steps(game: Record, start: Record, position: Record, steps: Array) -> int:
    """Under high foundations: loosen a card, or send one home in place of its twin."""
    loose, heads, home = int64(position.loose), int64(position.heads), int64(position.home)
    ready, spaces, length = next_up(home), count_spaces(game, heads), 0
    wanted = ready | children(loose | heads) | TOPS
    untried = wanted & heads | _stock_in_play(game, start, position, wanted)
    while untried:
        card = first(untried)
        untried ^= card
        hoped = home | card & ready
        length = _make_room(steps, length, card, loose | card, heads & ~card, hoped, spaces)
    untried = ready & loose & twins(either(home))
    while untried:
        card = first(untried)
        untried ^= card
        lowered, earlier = home & ~and_above(twins(either(card)) ^ card), length
        length = _make_room(steps, length, card, loose, heads, lowered, spaces)
        for place in range(earlier, length):
            steps[place].home |= card
    return length


@kernel
def _fit(game: Record, packed: int, holders: int, spaces: int) -> bool:
    """Whether each packed card has a parent among the holders, or else a space."""
    short = outnumber(packed << LEVEL, holders)
    two_short = both(packed << LEVEL) & ~either(holders)
    return not short >> LEVEL & ~game.space_fillers and count(short) + count(two_short) <= spaces


@kernel
def _single_steps(game: Record, start: Record, position: Record, steps: Array) -> int:
    """Move one card to or from its foundation, or loosen it."""
    home, packed = int64(position.home), int64(position.loose & ~position.home)
    holders, ready = packed | position.heads, next_up(home)
    spaces, length = count_spaces(game, position.heads), 0
    wanted = ready | children(holders) | game.space_fillers
    untried = holders | _stock_in_play(game, start, position, wanted)
    if game.take_back:
        untried |= foundation_tops(home)
    untried &= wanted
    while untried:
        card = first(untried)
        untried ^= card
        if card & ready and _fit(game, packed, holders & ~card, spaces):
            length = _add(steps, length, card, home | card)
        if not card & packed and _fit(game, packed | card, holders, spaces):
            length = _add(steps, length, card, home & ~card)
    return length


@kernel
def list_steps(game: Record, start: Record, position: Record, steps: Array) -> int:
    """Fill `steps`, and return their number."""
    if game.high_foundations:
        length = _lasting_steps(game, start, position, steps)
    else:
        length = _single_steps(game, start, position, steps)
    stock = stock_of(start, position)
    if not game.late_deals and can_turn(game, stock, position.waste, position.passes):
        length = _add(steps, length, 0, position.home)
    return length
