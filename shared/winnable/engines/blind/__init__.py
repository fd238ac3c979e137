"""The players who cannot see the hidden cards. docs/blind-play.md explains how they play."""

from winnable.engines.protocol import Engine

# The signature test ties this to the players' moves, and so to the expert's weights too.
BLIND_VERSION = "blind-1"

ENGINE = Engine(
    "blind",
    BLIND_VERSION,
    f"{__name__}.front:BlindSolver",
    plays={
        "face_down": (False, True),
        "base": ("dealt", "ace"),
        "pack": ("color", "alternate"),
        "runs": ("suit", "packed"),
        "split_runs": (True, False),
        "spaces": ("any", "top-rank", "none"),
        "space_takes": ("run", "card"),
        "late_spaces": (False, True),
        "stock": ("columns", "waste", "reserve"),
        "top_on_base": (False, True),
        "take_back": (False, True),
        "draw": (1, 2, 3, 4, 5, 6, 7),
        "passes": (1, 2, 3, 4, 5, 6, 7, 8, 9, "unlimited"),
        "pack_up": (False,),
        "cells": (0,),
        "filled_cells": (0,),
        "reserve": ((),),
    },
)
