"""The weights of the estimate, which were fitted on deals from 1,000,000,000 up."""

import numpy as np

from winnable.game.rules import Rules

# Each weight has a value for each kind of game: see `weights_for`.
_TABLE = {
    # For a card that lies on another,
    "unpacked": (14, 39, 20, 17, 13),
    "packed": (0, -8, 0, 14, 0),  # on a parent that does not carry it
    # and more if a lower card is in its column under it,
    "blocks": (5, 17, 4, 14, 5),
    "packed_blocks": (25, 64, 18, 32, 10),
    "run_blocks": (2, 4, 1, 1, 3),
    "blocks_suit": (9, 7, 2, 12, 11),
    # and for each card under it that a foundation takes next.
    "blocks_next": (7, 15, 9, 3, 7),
    # For each card that is not home, in the talon, or in a cell.
    "away": (33, 15, 25, 14, 27),
    "talon": (7, 16, 36, 17, 4),
    "cell": (8, 16, 12, 16, 10),
    # For each column in use, and more if its first card could not fill a space, or the lower it is.
    "column": (10, 2, 0, 14, 7),
    "floor": (10, 18, 2, 18, 6),
    "low_floor": (0, 10, 0, 0, 0),
    # With limited passes, for each card of the waste and each redeal made.
    "waste": (8, 8, 13, 9, 8),
    "redeal": (16, 16, 16, 16, 16),
    # As more positions are seen with the same unpacked cards, and with the same talon too.
    "same_tableau": (4, 4, 1, 3, 12),
    "same_talon": (1, 1, 2, 1, 0),
    # For a position that was seen before but for its parents, and for each doubling of such.
    "repeat": (60, 60, 60, 60, 31),
    "repeats": (30, 30, 30, 30, 39),
}

WEIGHTS = np.dtype([(name, "i8") for name in _TABLE])


def weights_for(rules: Rules) -> tuple[int, ...]:
    moves_singly = rules.runs == "single" or (rules.runs, rules.pack) == ("suit", "alternate")
    if rules.cells > 1:
        kind = 1
    elif not moves_singly:
        kind = 2
    elif rules.stock_size:
        kind = 3
    else:
        kind = 4 if rules.pack == "any" and rules.reserve else 0
    return tuple(values[kind] for values in _TABLE.values())
