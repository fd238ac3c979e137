"""The search for games whose stock only advances. docs/solver.md explains the method."""

from winnable.engines.protocol import Engine
from winnable.game.rules import Rules

# The signature test ties this to the search.
SOLVER_VERSION = "6"

ENGINE = Engine(
    "agnes", SOLVER_VERSION, f"{__name__}.front:AgnesSolver", carries_on=("1", "2", "3", "4", "5")
)


def plays(rules: Rules) -> bool:
    """The search leans on a stock that is dealt only once, and a waste card by card."""
    return rules.draw == rules.passes == 1
