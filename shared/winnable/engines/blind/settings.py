"""The player settings: who plays and how the expert spends its budget, with working memory."""

import numpy as np

from winnable.game.cards import DECK_SIZE

MAX_CANDIDATES = 64

# A turn has at most 250 steps, and each may take back a card that then goes home again.
_MAX_PLAN = 1024

SETTINGS = np.dtype(
    [
        ("is_expert", "?"),
        ("tries", "i8"),
        ("counts_home", "?"),  # a deal's detail is its cards home, and not its tries won
        ("budget", "i8"),  # of the search of each real turn
        ("patience", "i8"),
        ("is_keen", "?"),  # in real turns, and in the trials with two cards left
        ("trial_nodes", "i8"),  # for all the trials of a turn
        ("trial_budget", "i8"),  # of the search of each imagined turn
        ("trial_patience", "i8"),
        ("last_patience", "i8"),  # of the trials with two cards left, which are far fewer
        ("trial_turns", "i8"),
        ("width", "i8"),  # the stops that go on trial
        ("trust", "i8"),  # a stop's own judgment counts as this many trials
        ("margin", "i8"),  # how far below the best one's chance a stop may be and still be tried
        ("nodes", "i8"),  # the views that were looked at in this deal
        ("candidates", "i8", MAX_CANDIDATES),
        ("totals", "i8", MAX_CANDIDATES),
        ("pack", "u1", DECK_SIZE),
        ("plan", "i4", _MAX_PLAN),
    ],
    align=True,
)
