"""Rules in words."""

import textwrap

from winnable.game.published import published_rates
from winnable.game.rules import MAX_COLUMNS, Rules, option_values
from winnable.game.variants import VARIANTS, Variant, by_family, spell
from winnable.game.wording import describe
from winnable_cli.text import table

WIDTH = 90

# What the options that take lists can be.
LISTS = {
    "columns": f"the sizes of up to {MAX_COLUMNS} columns",
    "face_down": "false, true, or a count for each column",
    "reserve": "none, or the size of each pile",
}


def list_variants() -> list[str]:
    width = max(map(len, VARIANTS))
    lines = []
    for family, members in by_family().items():
        lines += ["", family, *(f"  {each.name:<{width}}  {each.summary}" for each in members)]
    return lines[1:]


def describe_game(variant: Variant, rules: Rules) -> list[str]:
    heading = f"{variant.name}: {variant.summary}"
    if changes := [
        f"{name}={spell(now)}" for name, now in rules if now != getattr(variant.rules, name)
    ]:
        heading = ":".join([variant.name, *changes])
    words = [
        textwrap.fill(point, WIDTH, initial_indent="- ", subsequent_indent="  ")
        for point in describe(rules)
    ]
    options = [(f"{name}={spell(value)}", _other_values(name, value)) for name, value in rules]
    lines = [heading, "", *words, "", *table([("--rule", "or"), *options], "<<")]
    published = describe_published(rules)
    return [*lines, "", *published] if published else lines


def game_as_json(variant: Variant, rules: Rules) -> dict[str, object]:
    return {**vars(variant), "rules": rules, "words": describe(rules)}


def describe_published(rules: Rules) -> list[str]:
    """A line with the figures that others give for these rules, if there are any."""
    figures = [f"{rate.source} {rate.words}" for rate in published_rates(rules)]
    return [f"Published for these rules: {'; '.join(figures)}"] if figures else []


def _other_values(name: str, value: object) -> str:
    if name in LISTS:
        return LISTS[name]
    values = option_values(name)
    return ", ".join(spell(other) for other in values if other != value)
