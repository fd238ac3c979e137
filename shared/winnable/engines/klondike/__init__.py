"""The search for games with a waste and any `draw` or `passes`. docs/klondike.md explains it."""

from winnable.engines.protocol import Engine
from winnable.errors import InputError
from winnable.game.rules import Rules

# The signature test ties the version to the search.
ENGINE = Engine("klondike", "klondike-1", f"{__name__}.front:KlondikeSolver")


def check(rules: Rules) -> None:
    """Raises InputError, naming the option, for a game that this engine cannot play."""
    if rules.stock != "waste":
        raise InputError("the Klondike engine needs stock=waste", "rules.stock")
