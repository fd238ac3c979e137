"""The engine for games that pack like Klondike. docs/internals/klondike-engine.md explains it."""

from winnable.engines.protocol import Engine

# The signature test ties the version to the search.
ENGINE = Engine("klondike", "klondike-1", f"{__name__}.front:KlondikeSolver")
