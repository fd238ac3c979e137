"""The compiled search and its typed front. Private: docs/solver.md explains the method."""

from winnable.solver.front import (
    Control,
    Solver,
    Stopped,
    WrongSolutionError,
)
from winnable.solver.game import Pruning
from winnable.solver.loading import is_compiled, warm_up

__all__ = [
    "Control",
    "Pruning",
    "Solver",
    "Stopped",
    "WrongSolutionError",
    "is_compiled",
    "warm_up",
]
