"""A state of the relaxation, the easier game that the dead-end check plays.

Loose cards change places freely, and a stock card is fetched whenever a move needs it. Once fetched
it is *used*, and needs a place like any loose card.
docs/internals/klondike-engine.md has the argument.
"""

import numpy as np

from winnable.engines.kernel.compiler import Record, count, inlined, int64
from winnable.engines.klondike.cards import (
    either,
    first,
    next_up,
    roomy,
    scrambled,
    twins,
)
from winnable.engines.klondike.position import stock_of
from winnable.engines.klondike.stock import may_redeal
from winnable.game.cards import DECK_SIZE

STATE = np.dtype(
    [
        ("heads", "i8"),
        ("loose", "i8"),  # without those from the stock
        ("used", "i8"),
        ("held", "i8"),  # cards that are not home, and need a move of their own to get there
        ("ordered", "i8"),  # how many cards at the front of the stock still keep their order
        ("order", "i8"),  # those cards, marked if they lie in the waste for good
        ("key", "i8"),
        # While it is being searched.
        ("highest", "i8"),  # the cards that can be home
        ("conflict", "i8"),  # the loose and used cards that have been in the way
        ("earlier_attempts", "i8"),
        ("card", "i8"),  # the move that is being tried, and what it does
        ("fetched", "i8"),
        ("home", "i8"),
    ]
)

# A card's move, with the cards fetched for it so far and those that can still be home.
_ATTEMPT = np.dtype([("card", "i8"), ("fetched", "i8"), ("home", "i8")])

MAX_DEPTH = 2 * DECK_SIZE

# A state has at most a move for each card, and one of them a choice for each card and pair.
_MAX_ATTEMPTS = MAX_DEPTH * 3 * DECK_SIZE

_FOR_GOOD = 1 << DECK_SIZE

TRIAL = np.dtype(
    [
        # By the number of ordered cards: the last of them, all of them, and those within reach.
        ("last", "i8", DECK_SIZE + 1),
        ("front", "i8", DECK_SIZE + 1),
        ("in_reach", "i8", DECK_SIZE + 1),
        ("for_good", "i8"),
        ("attempt_count", "i8"),
        ("states", STATE, MAX_DEPTH + 1),
        ("attempts", _ATTEMPT, _MAX_ATTEMPTS),
    ]
)


@inlined
def cards_at_hand(start: Record, trial: Record, state: Record) -> int:
    """The cards that can be packed or sent home without a move of their own."""
    return int64(state.loose | start.stock & ~trial.front[state.ordered])


@inlined
def _stuck_cards(state: Record, at_hand: int, home: int) -> int:
    """The next cards that cannot be bared unless their twins, which are at hand, take over."""
    while True:
        packed, ready = (state.loose | state.used) & ~home, next_up(home) & at_hand
        going = ready & (~packed | roomy(packed, packed | state.heads))
        if not going:
            return ready & twins(either(at_hand & ~packed))
        home |= first(going)


@inlined
def complete(game: Record, start: Record, trial: Record, state: Record, home: int) -> None:
    """Fill in what follows from a state's cards. No card but those in `home` is home."""
    if state.ordered == 1:
        state.ordered = 0
    state.order = trial.front[state.ordered] | trial.for_good if state.ordered else 0
    state.key = scrambled(state.heads + 3 * state.order)
    at_hand = cards_at_hand(start, trial, state)
    state.held = _stuck_cards(state, at_hand, home) if game.held_cards else 0


@inlined
def _count_ordered(game: Record, start: Record, position: Record) -> int:
    """How many cards at the front of the row are dealt in just one way until one is taken."""
    if not game.stock_order:
        return 0
    if not may_redeal(game, position.passes) or not game.turned_up[0] >> position.waste & 1:
        return int64(position.waste)
    return count(stock_of(start, position)) if game.draw > 1 else 0


@inlined
def begin_trial(game: Record, start: Record, position: Record, trial: Record) -> None:
    """Make the first state, from a real position."""
    state = trial.states[0]
    state.heads, state.ordered = position.heads, _count_ordered(game, start, position)
    state.loose, state.used = position.loose & ~start.stock, position.loose & start.stock
    trial.for_good = 0 if may_redeal(game, position.passes) else _FOR_GOOD
    trial.attempt_count, place, turned_up = 0, 0, 0
    for length in range(1, state.ordered + 1):
        while start.stock_order[place] & position.loose:
            place += 1
        card, place = start.stock_order[place], place + 1
        if not trial.for_good and game.turned_up[0] >> length & 1:
            turned_up |= card
        trial.last[length], trial.in_reach[length] = card, turned_up | card
        trial.front[length] = trial.front[length - 1] | card
    complete(game, start, trial, state, position.home)
