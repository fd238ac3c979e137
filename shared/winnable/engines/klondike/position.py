"""A position under the rule of like parents: which cards are where, but not on which parent."""

import numpy as np

from winnable.engines.kernel.compiler import Record, count, inlined, int64, kernel, lowest
from winnable.engines.klondike.cards import BASES, LEVEL, both, first, next_up, roomy, twins
from winnable.engines.klondike.stock import place_of, places_in_this_pass, turn
from winnable.game.cards import DECK_SIZE

POSITION = np.dtype(
    [("loose", "i8"), ("heads", "i8"), ("home", "i8"), ("waste", "i8"), ("passes", "i8")]
)

# A step moves one card, after taking back those that are no longer in `home`. No card is a deal.
STEP = np.dtype([("card", "i8"), ("home", "i8")])

# The cards that went home by themselves after the last step, in order.
TRAIL = np.dtype([("length", "i8"), ("cards", "i8", DECK_SIZE)])

_TWO_LEVELS = BASES << LEVEL | BASES


@inlined
def stock_of(start: Record, position: Record) -> int:
    """The cards of the stock and the waste."""
    return int64(start.stock & ~position.loose)


@inlined
def count_spaces(game: Record, heads: int) -> int:
    """The floors that loose cards can fill, or do."""
    return int64(game.columns - count(heads)) if game.space_fillers else 0


@inlined
def _loosen(game: Record, start: Record, position: Record, card: int) -> None:
    if card & position.heads:
        position.heads ^= card | start.next_head[lowest(card)]
        position.loose |= start.loosened[lowest(card)]
    elif not card & position.loose:
        stock = stock_of(start, position)
        place = place_of(start, stock, card)
        if not places_in_this_pass(game, stock, position.waste) >> place & 1:
            position.passes += game.pass_step
        position.waste = place - 1
        position.loose |= card


@inlined
def _spare_cards(home: int) -> int:
    """The next cards whose children and grandchildren are all home or next."""
    ready = next_up(home)
    done = twins(both(home | ready))
    return ready & (done << LEVEL | BASES) & (done << 2 * LEVEL | _TWO_LEVELS)


@inlined
def _going_home(game: Record, start: Record, position: Record) -> int:
    """The cards that go home without a choice."""
    packed = position.loose & ~position.home
    holders = packed | position.heads
    bare = holders & roomy(packed, holders)
    going = bare & packed & next_up(position.home)
    if game.high_foundations and going:
        return int64(going)
    safe = bare if game.safe_home else 0
    if game.safe_stock:
        safe |= stock_of(start, position)
    return int64(safe & _spare_cards(position.home))


@kernel
def _settle(game: Record, start: Record, position: Record, trail: Record) -> None:
    trail.length = 0
    while True:
        card = first(_going_home(game, start, position))
        if not card:
            return
        _loosen(game, start, position, card)
        position.home |= card
        trail.cards[trail.length] = card
        trail.length += 1


@inlined
def set_up(game: Record, start: Record, position: Record, trail: Record) -> None:
    position.loose, position.heads, position.home = start.loose, start.heads, start.home
    position.waste, position.passes = start.waste, start.passes
    _settle(game, start, position, trail)


@inlined
def take_step(game: Record, start: Record, position: Record, step: Record, trail: Record) -> None:
    if step.card:
        _loosen(game, start, position, step.card)
    else:
        turn(game, stock_of(start, position), position)
    position.home = step.home
    _settle(game, start, position, trail)
