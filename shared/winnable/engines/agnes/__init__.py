"""The compiled search and its typed front. Private: docs/solver.md explains the method."""

from winnable.engines.agnes.front import (
    Control,
    Solver,
    Stopped,
    WrongSolutionError,
)
from winnable.engines.agnes.game import Pruning
from winnable.engines.kernel.loading import is_compiled, warm_up

__all__ = [
    "Control",
    "Pruning",
    "Solver",
    "Stopped",
    "WrongSolutionError",
    "is_compiled",
    "warm_up",
]
