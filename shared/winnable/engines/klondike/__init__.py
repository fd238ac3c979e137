"""The engine for games that pack like Klondike. docs/internals/klondike-engine.md explains it."""

from winnable.engines.protocol import Engine

# The signature test ties the version to the search.
ENGINE = Engine(
    "klondike",
    "klondike-2",
    f"{__name__}.front:KlondikeSolver",
    carries_on=("klondike-1",),
    plays={
        "face_down": (False, True),
        "base": ("dealt", "ace"),
        "pack": ("alternate",),
        "runs": ("packed",),
        "split_runs": (True,),
        "spaces": ("any", "top-rank", "none"),
        "space_takes": ("run",),
        "late_spaces": (False,),
        "stock": ("waste",),
        "top_on_base": (False,),
        "take_back": (False, True),
        "draw": (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13),
        "passes": (1, 2, 3, 4, 5, 6, 7, 8, 9, "unlimited"),
        "pack_up": (False,),
        "cells": (0,),
        "filled_cells": (0,),
        "reserve": ((),),
    },
)
