"""How the beam guesses in each kind of game. docs/internals/lines.md says how this was fitted."""

from dataclasses import dataclass

from winnable.engines.lines.beam import STAGES
from winnable.game.rules import Rules

# In the order of `estimate.WEIGHTS`, and in sixteenths of a move.
_ROUNDS_BY_ONES = (1, 1, 18, 0, 0, 2, 10, 16, 3, -3)
_ROUNDS = (6, 9, 6, 1, -1, 0, 16, 16, 6, 0)
_ONE_PASS = (-5, 11, 3, 2, 7, 11, 15, 16, 6, 2)
_DEALT_IN_ROWS = (5, 14, 3, 1, 1, 12, 6, 16, 16, 2)
_NO_STOCK = (11, 6, 21, 1, -4, 32, 0, 28, 30, 15)


@dataclass(frozen=True)
class Guide:
    weights: tuple[int, ...]
    stages: int
    checks: bool
    """Whether the relaxation is worth its time."""


def guide_for(rules: Rules) -> Guide:
    if not rules.stock_size:
        return Guide(_NO_STOCK, stages=1, checks=False)
    if rules.stock != "waste":
        return Guide(_DEALT_IN_ROWS, STAGES, checks=True)
    if rules.passes == 1:
        return Guide(_ONE_PASS, STAGES, checks=True)
    stages = 1 if rules.passes == "unlimited" else STAGES
    return Guide(_ROUNDS if rules.draw > 1 else _ROUNDS_BY_ONES, stages, checks=True)
