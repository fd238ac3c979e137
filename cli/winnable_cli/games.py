"""Rules in words."""

import textwrap

from winnable.game.published import published_rates
from winnable.game.rules import Rules, option_values
from winnable.game.variants import VARIANTS, spell, title
from winnable.game.wording import describe
from winnable_cli.text import table

WIDTH = 90


def list_variants() -> list[str]:
    return table([(name, variant.summary) for name, variant in VARIANTS.items()], "<<")


def describe_game(variant: str, rules: Rules) -> list[str]:
    changed = rules != VARIANTS[variant].rules
    heading = title(variant, rules) if changed else f"{variant}: {VARIANTS[variant].summary}"
    words = [
        textwrap.fill(point, WIDTH, initial_indent="- ", subsequent_indent="  ")
        for point in describe(rules)
    ]
    options = [(f"{name}={spell(value)}", _other_values(name, value)) for name, value in rules]
    lines = [heading, "", *words, "", *table([("--rule", "or"), *options], "<<")]
    published = describe_published(rules)
    return [*lines, "", *published] if published else lines


def game_as_json(variant: str, rules: Rules) -> dict[str, object]:
    summary = VARIANTS[variant].summary
    return {"name": variant, "summary": summary, "rules": rules, "words": describe(rules)}


def describe_published(rules: Rules) -> list[str]:
    """A line with the figures that others give for these rules, if there are any."""
    figures = [f"{rate.source} {rate.words}" for rate in published_rates(rules)]
    return [f"Published for these rules: {'; '.join(figures)}"] if figures else []


def _other_values(name: str, value: object) -> str:
    if isinstance(value, tuple):
        return "the sizes of up to ten columns"
    values = option_values(name)
    return ", ".join(spell(other) for other in values if other != value)
