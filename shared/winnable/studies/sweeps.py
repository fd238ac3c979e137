"""A rule set's settings, and the settings that a sweep makes of them.

A setting is an option of the rules or a field of the player, since a study varies both alike.
"""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, get_args

from winnable.errors import InputError
from winnable.game.rules import Rules, option_values
from winnable.game.variants import resolve_rules, spell
from winnable.jobs.question import Approach, EngineChoice, Player

Settings = dict[str, Any]

APPROACH = tuple(Approach.model_fields)

_APPROACH_VALUES = {
    "player": get_args(Player),
    "peek": (False, True),
    "pruning": (True, False),
    "engine": get_args(EngineChoice),
}
_EXAMPLES = {"columns": "1,2,3,4,5,6,7/7,6,5,4,3,2,1", "max_nodes": "1000,1e6", "tries": "1,10"}
_FLAGS = {"true": True, "yes": True, "false": False, "no": False}
_GROUPED = re.compile(r"[0-9]{1,3}(,[0-9]{3})+")


def write_sweep(name: str, values: Sequence[object]) -> str:
    """The text that `swept` reads.

    >>> write_sweep("spaces", ["any", "none"])
    'spaces=any,none'
    """
    return f"{name}={_separator(name).join(map(spell, values))}" if values else name


def swept(
    variant: str, common: Settings, own: Settings, sweeps: Sequence[str]
) -> Iterator[Settings]:
    """A rule set's `own` settings with each mix of the swept values. Its own are not swept."""
    choices: dict[str, list[object]] = {}
    for sweep in sweeps:
        name, equals, text = (part.strip() for part in sweep.partition("="))
        if name in choices:
            raise InputError(
                f"The study sweeps {name} twice. Give all its values at once.", "sweep"
            )
        if name not in (*Rules.model_fields, *APPROACH):
            known = ", ".join((*Rules.model_fields, *APPROACH))
            raise InputError(f"Cannot sweep {name[:60]!r}. Choose among {known}.", "sweep")
        typed: list[object] = [value.strip() for value in text.split(_separator(name))]
        choices[name] = typed if equals else _every_value(name, variant, common | own)
    varied = {name: values for name, values in choices.items() if name not in own}
    for values in itertools.product(*varied.values()):
        yield own | dict(zip(varied, values, strict=True))


def rules_in(settings: Mapping[str, Any]) -> Settings:
    return {name: value for name, value in settings.items() if name not in APPROACH}


def approach_in(settings: Mapping[str, Any]) -> Settings:
    """Text that fits no value is passed on as it is, for the job's request to refuse."""
    return {name: _from_text(settings[name]) for name in APPROACH if name in settings}


def _separator(name: str) -> str:
    return "/" if name == "columns" else ","


def _every_value(name: str, variant: str, settings: Settings) -> list[object]:
    """The rule set's present value comes first, so that it is the baseline."""
    if name in _EXAMPLES:
        example = f"{name}={_EXAMPLES[name]}"
        raise InputError(f"Say which values of {name} to sweep, as in {example}.", "sweep")
    values: Sequence[object]
    if name in APPROACH:
        values, present = _APPROACH_VALUES[name], approach_in(settings).get(name)
    else:
        values = option_values(name)
        present = getattr(resolve_rules(variant, rules_in(settings)), name)
    return sorted(values, key=lambda value: value != present)


def _from_text(value: object) -> object:
    if not isinstance(value, str):
        return value
    word = value.strip().lower()
    with suppress(ValueError):
        return float(word.replace(",", "") if _GROUPED.fullmatch(word) else word)
    return _FLAGS.get(word, word)
