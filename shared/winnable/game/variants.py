"""The named rule sets, overrides of their options, and the rates that others have published."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from importlib.resources import files

from pydantic import ValidationError

from winnable.errors import InputError
from winnable.game.rules import Rules

_DATA = tomllib.loads(files("winnable.game").joinpath("variants.toml").read_text("utf-8"))
_FLAGS = {"true": True, "yes": True, "false": False, "no": False}
# An error message quotes no more of a user's text than this.
_QUOTED = 60


@dataclass(frozen=True)
class Variant:
    name: str
    summary: str
    rules: Rules


@dataclass(frozen=True)
class PublishedRate:
    source: str
    won: int
    deals: int


VARIANTS = {
    name: Variant(name, entry["summary"], Rules(**entry["rules"]))
    for name, entry in _DATA["variants"].items()
}


def resolve_rules(variant: str, overrides: Mapping[str, object] | None = None) -> Rules:
    """A variant's rules with some options changed. Values may be text, as on a command line.

    >>> resolve_rules("agnes", {"split_runs": "false"}).split_runs
    False
    """
    if variant not in VARIANTS:
        raise InputError(_unknown("variant", variant, VARIANTS), "variant")
    options = VARIANTS[variant].rules.model_dump()
    for name, value in (overrides or {}).items():
        if name not in options:
            raise InputError(_unknown("option", name, options), "rules")
        options[name] = _from_text(name, value) if isinstance(value, str) else value
    try:
        return Rules(**options)
    except ValidationError as error:
        raise _impossible(error, options) from None


def published_rates(rules: Rules) -> list[PublishedRate]:
    """The figures that others give for exactly these rules."""
    return [
        PublishedRate(entry["source"], entry["won"], entry["deals"])
        for entry in _DATA["published"]
        if resolve_rules(entry["variant"], entry.get("rules")) == rules
    ]


def _unknown(kind: str, name: str, known: Iterable[str]) -> str:
    close = get_close_matches(name[:_QUOTED].lower(), known, n=1)
    suggestion = f" Did you mean {close[0]!r}?" if close else ""
    return f"unknown {kind} {name[:_QUOTED]!r}.{suggestion} The {kind}s are {', '.join(known)}."


def _from_text(name: str, text: str) -> object:
    """Text that fits no value is passed on as it is, for `Rules` to refuse."""
    word = text.strip().lower()
    if name == "columns":
        sizes = re.split(r"[\s,]+", word.strip("[]() "))
        numeric = all(re.fullmatch(r"-?[0-9]{1,9}", size) for size in sizes)
        return [int(size) for size in sizes] if numeric else text
    if Rules.model_fields[name].annotation is bool:
        return _FLAGS.get(word, text)
    return word


def _impossible(error: ValidationError, options: Mapping[str, object]) -> InputError:
    first = error.errors()[0]
    if not first["loc"]:
        return InputError(first["msg"].removeprefix("Value error, "), "rules.columns")
    name = str(first["loc"][0])
    if name == "columns":
        fix = "give 1 to 10 column sizes of 1 to 52 cards, as in 1,2,3,4,5,6,7"
    elif first["type"] == "bool_type":
        fix = "it should be true or false"
    else:
        fix = first["msg"].replace("Input", "it", 1)
    return InputError(f"{name} cannot be {repr(options[name])[:_QUOTED]}: {fix}", f"rules.{name}")
