"""How hard a winnable deal is: how many lines of play a search must keep in mind to win it.

A beam that errs at random plays the deal again and again. After a loss the next is twice as wide,
and after a win half as wide, so the width settles where half of the games are won.
"""

import tomllib
from bisect import bisect
from functools import cache
from importlib.resources import files
from statistics import fmean

from winnable.engines.control import Control
from winnable.engines.lines.estimate import MOVE
from winnable.engines.lines.front import LineSearch
from winnable.game.referee import Board
from winnable.game.rules import Rules
from winnable.game.variants import resolve_rules

# A level is the logarithm of a width.
FIRST_LEVEL, TOP_LEVEL = 2, 9

# The games that count begin after the first win. Easy deals lie close together and cost little, so
# they get more games, until the widths add up to this.
FEWEST_GAMES, MOST_GAMES, WIDTH_IN_ALL = 12, 64, 500

# Each guess is off by up to this much.
NOISE = 2 * MOVE - 1

# It plays for a win, and hardly minds how long that takes.
GREED = 2

SCALES = "grades.toml"


def hardness_of(search: LineSearch, board: Board, control: Control) -> float:
    """The mean level of the games. One above the top counts as won, without being played."""
    search.start_from(board, control)

    def wins(level: int, seed: int) -> bool:
        return level > TOP_LEVEL or search.beam(1 << level, greed=GREED, noise=NOISE, seed=seed)

    level = FIRST_LEVEL
    while not wins(level, seed=MOST_GAMES + 1 + level):
        level += 2
    levels = [level - 1]
    while len(levels) <= FEWEST_GAMES or (
        len(levels) <= MOST_GAMES and sum(2**level for level in levels) < WIDTH_IN_ALL
    ):
        level = levels[-1]
        levels.append(level - 1 if level >= 0 and wins(level, len(levels)) else level + 1)
    return fmean(levels[1:])


def grade_of(search: LineSearch, board: Board, control: Control) -> int:
    return 1 + bisect(scale_for(board.rules), hardness_of(search, board, control))


@cache
def scale_for(rules: Rules) -> list[float]:
    """The hardness at which each grade but the first begins, in the nearest named variant."""
    scales: dict[str, list[float]] = tomllib.loads(files(__package__).joinpath(SCALES).read_text())

    def distance(variant: str) -> int:
        return sum(value != getattr(rules, name) for name, value in resolve_rules(variant, {}))

    return scales[min(scales, key=distance)]
