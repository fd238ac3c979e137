"""The players who cannot see the hidden cards. docs/blind-play.md explains how they play."""

from winnable.engines.protocol import Engine

# The signature test ties this to the players' moves, and so to the expert's weights too.
BLIND_VERSION = "blind-1"

ENGINE = Engine("blind", BLIND_VERSION, f"{__name__}.front:BlindSolver")
