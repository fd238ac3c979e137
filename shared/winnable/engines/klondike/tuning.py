"""The numbers that order the search. Any values give sound verdicts.

They were chosen on deals from 1,000,000,000 up.
"""

import numpy as np

from winnable.engines.kernel.compiler import Array
from winnable.game.rules import Rules

# Each number for unlimited passes by one card, unlimited passes by more, and limited passes.
_VALUES = {
    # What the estimate adds for each...
    "buried": (12, 4, 4),  # head or buried card
    "deep": (2, 2, 2),  # four in the square of their number in a column
    "stock": (0, 4, 4),  # card of the stock or waste
    "away": (8, 12, 6),  # card that is not home
    "waste": (0, 0, 2),  # card of the waste
    "passes": (0, 0, 104),  # pass that is over
    "like_tableau": (4, 0, 0),  # doubling of the positions seen with the same heads
    "like_stock": (8, 8, 8),  # and of those with the same front of the stock
    # What it takes off for...
    "room": (4, 4, 4),  # each pair with a bare card
    "advice": (64, 80, 48),  # a step that the dead-end check took too
    # The loose cards that make a stage. More than the deck has make it all one stage.
    "stage_size": (64, 1, 1),
}

TUNING = np.dtype([(name, "i8") for name in _VALUES])


def tuning_for(rules: Rules) -> Array:
    kind = 2 if rules.passes != "unlimited" else 0 if rules.draw == 1 else 1
    return np.array([tuple(values[kind] for values in _VALUES.values())], TUNING)
