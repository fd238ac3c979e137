"""A rule set's settings, and the settings that a sweep makes of them.

A setting is an option of the rules or a field of the player, since a study varies both alike.
"""

import itertools
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, get_args

from winnable.errors import InputError
from winnable.game.rules import Rules, option_values
from winnable.game.variants import resolve_rules, spell
from winnable.jobs.question import Approach, EngineChoice, Player
from winnable.studies.requests import MAX_ROWS

Settings = dict[str, Any]

# A study compares win rates, so it asks for no score and no grade.
APPROACH = tuple(name for name in Approach.model_fields if name not in ("score", "graded"))
SETTINGS = (*Rules.model_fields, *APPROACH)

# A setting that only some players have, and those players.
PLAYERS_WITH = {
    "peek": ("casual", "expert"),
    "tries": ("casual",),
    "max_nodes": ("thoughtful", "expert"),
    "pruning": ("thoughtful",),
    "engine": ("thoughtful",),
}

TOO_MANY_ROWS = f"A study can have {MAX_ROWS} rows. Sweep fewer values."
# Some of them may be impossible, or the same game.
MOST_MIXES = 2 * MAX_ROWS

_APPROACH_VALUES = {
    "player": get_args(Player),
    "peek": (False, True),
    "pruning": (True, False),
    "engine": get_args(EngineChoice),
}
_EXAMPLES = {
    "columns": "1,2,3,4,5,6,7/7,6,5,4,3,2,1",
    "reserve": "none/1,1",
    "max_nodes": "1000,1e6",
    "tries": "1,10",
}
_FLAGS = {"true": True, "yes": True, "false": False, "no": False}
_GROUPED = re.compile(r"[0-9]{1,3}(,[0-9]{3})+")


def write_sweep(name: str, values: Sequence[object]) -> str:
    """The text that `swept` reads.

    >>> write_sweep("spaces", ["any", "none"])
    'spaces=any,none'
    """
    texts = list(map(spell, values))
    return (
        f"{name}={_separator(name, any(',' in text for text in texts)).join(texts)}"
        if values
        else name
    )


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
        if name not in SETTINGS:
            known = ", ".join(SETTINGS)
            raise InputError(f"Cannot sweep {name[:60]!r}. Choose among {known}.", "sweep")
        typed: list[object] = [value.strip() for value in text.split(_separator(name, "/" in text))]
        choices[name] = typed if equals else _every_value(name, variant, common | own)
    varied = {name: values for name, values in choices.items() if name not in own}
    if math.prod(map(len, varied.values())) > MOST_MIXES:
        raise InputError(TOO_MANY_ROWS, "sweep")
    mixes = [
        own | dict(zip(varied, each, strict=True)) for each in itertools.product(*varied.values())
    ]
    typed_names = swept_names([sweep for sweep in sweeps if "=" in sweep])
    least = {
        name: len(set(map(spell, varied[name]))) if name in typed_names else 2 for name in varied
    }
    yield from _playable(variant, common, mixes, least) if varied.keys() - typed_names else mixes


def _playable(
    variant: str, common: Settings, mixes: list[Settings], least: dict[str, int]
) -> list[Settings]:
    """Of every value, some go with no other option: `spaces=reserve`, for one, needs a reserve.

    Such mixes are left out, as long as each setting keeps the `least` of its values.
    """
    kept, refusals = [], []
    for mix in mixes:
        try:
            resolve_rules(variant, rules_in(common | mix))
            kept.append(mix)
        except InputError as refusal:
            refusals.append(refusal)
    short = [name for name in least if len({spell(mix[name]) for mix in kept}) < least[name]]
    if short and refusals:
        raise next((each for each in refusals if each.field == f"rules.{short[0]}"), refusals[0])
    return kept


def swept_names(sweeps: Sequence[str]) -> list[str]:
    return [sweep.partition("=")[0].strip() for sweep in sweeps]


def lacks(player: object, name: str) -> bool:
    """Whether a setting is only for other players."""
    return name in PLAYERS_WITH and player not in PLAYERS_WITH[name]


def rules_in(settings: Mapping[str, Any]) -> Settings:
    return {name: value for name, value in settings.items() if name not in APPROACH}


def approach_in(settings: Mapping[str, Any]) -> Settings:
    """Text that fits no value is passed on as it is, for the job's request to refuse."""
    return {name: _from_text(settings[name]) for name in APPROACH if name in settings}


def _separator(name: str, has_lists: bool) -> str:
    """A list has commas in it, and `face_down` may be one."""
    return "/" if name in ("columns", "reserve") or (name == "face_down" and has_lists) else ","


def _every_value(name: str, variant: str, settings: Settings) -> list[object]:
    """The rule set's present value comes first, so that it is the baseline."""
    if name in _EXAMPLES:
        example = f"{name}={_EXAMPLES[name]}"
        raise InputError(f"Say which values of {name} to sweep, as in {example}.", "sweep")
    values: Sequence[object]
    if name in APPROACH:
        values, present = _APPROACH_VALUES[name], approach_in(settings).get(name)
    else:
        rules = resolve_rules(variant, rules_in(settings))
        values, present = option_values(name), getattr(rules, name)
    others = [value for value in values if value != present]
    return others if present is None else [present, *others]


def _from_text(value: object) -> object:
    if not isinstance(value, str):
        return value
    word = value.strip().lower()
    with suppress(ValueError):
        return float(word.replace(",", "") if _GROUPED.fullmatch(word) else word)
    return _FLAGS.get(word, word)
