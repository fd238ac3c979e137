"""The engine for games whose stock is dealt once. docs/internals/agnes-engine.md explains it."""

from winnable.engines.protocol import Engine
from winnable.game.rules import Rules

# The signature test ties this to the search.
SOLVER_VERSION = "7"

ENGINE = Engine(
    "agnes",
    SOLVER_VERSION,
    f"{__name__}.front:AgnesSolver",
    carries_on=("1", "2", "3", "4", "5", "6"),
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
        "draw": (1,),
        "passes": (1,),
        "pack_up": (False,),
        "cells": (0,),
        "filled_cells": (0,),
        "reserve": ((),),
    },
)


def doubts(version: str, rules: Rules) -> bool:
    """Whether a pruned search by this version may have called a winnable deal lost.

    Versions 2 to 6 applied twin runs where a top-rank card fills a space only when it is bare.
    """
    whole_runs = (rules.pack, rules.runs) == ("color", "suit") and rules.split_runs
    return (
        version in ("2", "3", "4", "5", "6")
        and whole_runs
        and not rules.top_on_base
        and (rules.spaces, rules.space_takes) == ("top-rank", "card")
    )
