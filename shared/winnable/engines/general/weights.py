"""The weights of the estimate, which were fitted on deals from 1,000,000,000 up."""

import numpy as np

from winnable.game.rules import Rules

# Each weight has a value for each kind of game: see `weights_for`.
_TABLE = {
    # For a card that lies on another,
    "unpacked": (14, 30, 20, 17),
    "packed": (0, 0, 0, 14),  # on a parent that does not carry it
    # and more if a lower card is in its column under it,
    "blocks": (5, 15, 4, 14),
    "packed_blocks": (25, 46, 18, 32),
    "run_blocks": (2, 4, 1, 1),
    "blocks_suit": (9, 9, 2, 12),
    # and for each card under it that a foundation takes next.
    "blocks_next": (7, 13, 9, 3),
    # For each card that is not home, in the talon, or in a cell.
    "away": (33, 27, 25, 14),
    "talon": (7, 16, 36, 17),
    "cell": (8, 14, 12, 16),
    # For each column in use, and more if its first card could not fill a space.
    "column": (10, 0, 0, 14),
    "floor": (10, 18, 2, 18),
    # With limited passes, for each card of the waste and each redeal made.
    "waste": (8, 8, 13, 9),
    "redeal": (16, 16, 16, 16),
    # As more positions are seen with the same unpacked cards, and with the same talon too.
    "same_tableau": (4, 1, 1, 3),
    "same_talon": (1, 1, 2, 1),
    # For a position that was seen before but for its parents, and for each doubling of such.
    "repeat": (60, 60, 60, 60),
    "repeats": (30, 30, 30, 30),
}

WEIGHTS = np.dtype([(name, "i8") for name in _TABLE])


def weights_for(rules: Rules) -> tuple[int, ...]:
    moves_singly = rules.runs == "single" or (rules.runs, rules.pack) == ("suit", "alternate")
    if rules.cells > 1:
        kind = 1
    elif not moves_singly:
        kind = 2
    else:
        kind = 3 if rules.stock_size else 0
    return tuple(values[kind] for values in _TABLE.values())
