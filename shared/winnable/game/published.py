"""The win rates that others have published, all for a player who knows every card."""

import math
import tomllib
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from statistics import NormalDist
from typing import Any

from winnable.game.rules import Rules
from winnable.game.variants import resolve_rules

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class PublishedRate:
    """`margin` is half the width of its 95% interval. Some sources give no counts."""

    source: str
    estimate: float
    margin: float
    words: str
    won: int | None = None
    deals: int | None = None


def published_rates(rules: Rules) -> list[PublishedRate]:
    """The figures that others give for exactly these rules."""
    return list(_by_rules().get(rules, ()))


@cache
def _by_rules() -> dict[Rules, list[PublishedRate]]:
    text = files("winnable.game").joinpath("published.toml").read_text("utf-8")
    rates = defaultdict(list)
    for source, figures in tomllib.loads(text).items():
        for game, figure in figures.items():
            rates[resolve_rules(game)].append(_rate(source, figure))
    return rates


def _rate(source: str, figure: dict[str, Any]) -> PublishedRate:
    if "won" in figure:
        won, deals = figure["won"], figure["deals"]
        rate = won / deals
        margin = _Z * math.sqrt(rate * (1 - rate) / deals)
        return PublishedRate(source, rate, margin, f"{rate:.2%} of {deals:,} deals", won, deals)
    percent, points = figure["percent"], figure.get("margin") or figure["within"]
    words = f"{percent}% ± {points}" + " or less" * ("within" in figure)
    return PublishedRate(source, float(f"{percent}e-2"), float(f"{points}e-2"), words)
