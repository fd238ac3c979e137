"""Short lines, shortest lines, best scores and grades, in every game.

These searches run after a verdict, on the general engine's core but with an entrance of their own.
docs/internals/lines.md explains them.
"""

from pkgutil import resolve_name
from typing import Protocol


class Kernel(Protocol):
    """Compiled code, which is made ready as a solver's is."""

    def is_compiled(self) -> bool: ...

    def warm_up(self) -> None: ...


def kernel() -> Kernel:
    """By name, like a solver: it loads the compiler."""
    found: Kernel = resolve_name(f"{__name__}.front:LineSearch")
    return found
