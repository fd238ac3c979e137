"""The compiled search and its typed front. Private: docs/solver.md explains the method."""

from winnable.solver.front import (
    Control,
    Solver,
    Stopped,
    WrongSolutionError,
    is_compiled,
    warm_up,
)
from winnable.solver.game import Pruning

__all__ = [
    "Control",
    "Pruning",
    "Solver",
    "Stopped",
    "WrongSolutionError",
    "is_compiled",
    "warm_up",
]
