"""The search for every mix of options. docs/internals/general-engine.md explains it."""

from winnable.engines import agnes, klondike
from winnable.engines.protocol import Engine

# The signature test ties the version to the search.
ENGINE = Engine(
    "general",
    "general-3",
    f"{__name__}.front:GeneralSolver",
    carries_on=(
        "general-1",
        "general-2",
        *agnes.ENGINE.carries_on,
        agnes.ENGINE.version,
        *klondike.ENGINE.carries_on,
        klondike.ENGINE.version,
    ),
)
