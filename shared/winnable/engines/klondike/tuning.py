"""The numbers that order the search. Any values give sound verdicts.

They were chosen on deals from 1,000,000,000 up.
"""

import numpy as np

from winnable.engines.kernel.compiler import Array
from winnable.game.rules import Rules

# Each number for four kinds of game. With unlimited passes and take-back: by one card, and by more.
# Then unlimited passes without take-back, where a card that goes home may be missed. Then the rest.
_VALUES = {
    # What the estimate adds for each...
    "buried": (12, 4, 12, 4),  # head or buried card
    "deep": (2, 2, 2, 2),  # four in the square of their number in a column
    "stock": (0, 4, 0, 4),  # card of the stock or waste
    "away": (8, 12, 2, 6),  # card that is not home
    "waste": (0, 0, 0, 2),  # card of the waste
    "passes": (0, 0, 0, 104),  # pass that is over
    "like_tableau": (4, 0, 4, 0),  # doubling of the positions seen with the same heads
    "like_stock": (8, 8, 8, 8),  # and of those with the same front of the stock
    # What it takes off for...
    "room": (4, 4, 4, 4),  # each pair with a bare card
    "advice": (64, 80, 64, 48),  # a step that the dead-end check took too
    # The loose cards that make a stage. More than the deck has make it all one stage.
    "stage_size": (64, 1, 1, 1),
}
_BY_ONE, _BY_MORE, _NO_TAKE_BACK, _LIMITED = range(4)

TUNING = np.dtype([(name, "i8") for name in _VALUES])


def tuning_for(rules: Rules) -> Array:
    return np.array([tuple(values[_kind_of(rules)] for values in _VALUES.values())], TUNING)


def _kind_of(rules: Rules) -> int:
    if rules.passes != "unlimited":
        return _LIMITED
    if not rules.take_back:
        return _NO_TAKE_BACK
    return _BY_ONE if rules.draw == 1 else _BY_MORE
