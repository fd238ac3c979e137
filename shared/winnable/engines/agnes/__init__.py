"""The search for games whose stock only advances. docs/solver.md explains the method."""

from winnable.engines.protocol import Engine

# The signature test ties this to the search.
SOLVER_VERSION = "2"

ENGINE = Engine("agnes", SOLVER_VERSION, f"{__name__}.front:AgnesSolver")
