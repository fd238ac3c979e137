"""The named rule sets, and overrides of their options."""

import re
import tomllib
from collections.abc import Iterable, Mapping, Sized
from dataclasses import dataclass
from difflib import get_close_matches
from importlib.resources import files

from pydantic import ValidationError

from winnable.errors import InputError
from winnable.game.rules import MAX_CELLS, MAX_COLUMNS, MAX_DRAW, MAX_PASSES, Rules

_DATA = tomllib.loads(files("winnable.game").joinpath("variants.toml").read_text("utf-8"))
_FLAGS = {"true": True, "yes": True, "false": False, "no": False}
# An error message quotes no more of a user's text than this.
_QUOTED = 60
# Far more than a variant with every option changed takes.
_LONGEST = 1000

# A name stands in file names, headers and commands as it is.
GAME_NAME = re.compile("[a-z0-9][a-z0-9-]{0,59}")


@dataclass(frozen=True)
class Variant:
    name: str
    summary: str
    rules: Rules
    family: str


VARIANTS = {
    name: Variant(name, entry["summary"], Rules(**entry["rules"]), entry["family"])
    for name, entry in _DATA["variants"].items()
}


def resolve_rules(variant: str, overrides: Mapping[str, object] | None = None) -> Rules:
    """A variant's rules with some options changed. Values may be text, as on a command line.

    >>> resolve_rules("agnes", {"split_runs": "false"}).split_runs
    False
    """
    named, changes = split_variant(variant, overrides)
    # A house game comes with all its options, so nothing has to be known of its name.
    is_house_game = GAME_NAME.fullmatch(named) and changes.keys() >= Rules.model_fields.keys()
    if named not in VARIANTS and not is_house_game:
        raise InputError(_unknown("variant", named, VARIANTS), "variant")
    options = dict(VARIANTS[named].rules if named in VARIANTS else Rules())
    for name, value in changes.items():
        if name not in options:
            raise InputError(_unknown("option", name, options), "rules")
        if isinstance(value, Sized) and len(value) > _LONGEST:
            raise InputError(f"{name} is far too long for an option.", f"rules.{name}")
        options[name] = _from_text(name, value) if isinstance(value, str) else value
    try:
        return Rules(**options)
    except ValidationError as error:
        raise _impossible(error, options) from None


def split_variant(
    variant: str, overrides: Mapping[str, object] | None = None
) -> tuple[str, dict[str, object]]:
    """The name in `whitehead:spaces=top-rank`, and its changes together with the `overrides`."""
    if len(variant) > _LONGEST:
        raise InputError(f"A variant with its changes has at most {_LONGEST:,} letters.", "variant")
    name, *pairs = variant.split(":")
    changes = dict(overrides or {})
    for pair in pairs:
        option, equals, value = (part.strip() for part in pair.partition("="))
        if not (option and equals):
            fault = f"Write a change as NAME=VALUE, such as spaces=none, not {pair[:_QUOTED]!r}."
            raise InputError(fault, "variant")
        if spell(changes.setdefault(option, value)) != spell(value):
            both = f"{spell(changes[option])[:_QUOTED]} and as {value}"
            raise InputError(f"The rule {option} is given twice, as {both}.", "rules")
    return name.strip(), changes


def changed_options(variant: str, rules: Rules) -> dict[str, object]:
    """The options that differ from the variant's. A house game has none."""
    usual = VARIANTS[variant].rules if variant in VARIANTS else rules
    return {name: value for name, value in rules if value != getattr(usual, name)}


def title(variant: str, rules: Rules) -> str:
    """A variant with its changed options, in the form that is read back: agnes:spaces=none."""
    changes = changed_options(variant, rules).items()
    return ":".join([variant, *(f"{name}={spell(value)}" for name, value in changes)])


def nearest_title(rules: Rules) -> str:
    """These rules as the fewest changes to a variant."""
    return title(min(VARIANTS, key=lambda name: len(changed_options(name, rules))), rules)


def by_family() -> dict[str, list[Variant]]:
    families: dict[str, list[Variant]] = {}
    for variant in VARIANTS.values():
        families.setdefault(variant.family, []).append(variant)
    return families


def spell(value: object) -> str:
    """An option's value as it is typed."""
    if isinstance(value, tuple | list):
        return ",".join(map(str, value)) or "none"
    return str(value).lower()


def _unknown(kind: str, name: str, known: Iterable[str]) -> str:
    close = get_close_matches(name[:_QUOTED].lower(), known, n=1)
    suggestion = f" Did you mean {close[0]!r}?" if close else ""
    return f"unknown {kind} {name[:_QUOTED]!r}.{suggestion} The {kind}s are {', '.join(known)}."


def _from_text(name: str, text: str) -> object:
    """Text that fits no value is passed on as it is, for `Rules` to refuse."""
    word = text.strip().lower()
    if name == "face_down" and word in _FLAGS:
        return _FLAGS[word]
    if name == "reserve" and word.strip("[]() ") in ("", "none"):
        return []
    if name in ("columns", "face_down", "reserve"):
        sizes = re.split(r"[\s,]+", word.strip("[]() "))
        numeric = all(re.fullmatch(r"-?[0-9]{1,9}", size) for size in sizes)
        return [int(size) for size in sizes] if numeric else text
    if Rules.model_fields[name].annotation is bool:
        return _FLAGS.get(word, text)
    return int(word) if re.fullmatch("[0-9]{1,9}", word) else word


def _impossible(error: ValidationError, options: Mapping[str, object]) -> InputError:
    first = error.errors()[0]
    if not first["loc"]:
        cause = first["ctx"]["error"]
        return InputError(str(cause), f"rules.{cause.field}")
    name = str(first["loc"][0])
    if name == "columns":
        fix = f"give 1 to {MAX_COLUMNS} column sizes of 1 to 52 cards, as in 1,2,3,4,5,6,7"
    elif name == "face_down":
        fix = "it should be true or false, or a count for each column"
    elif name == "reserve":
        fix = "give the size of each pile, as in 1,1,1, or none"
    elif name in ("cells", "filled_cells"):
        fix = f"it should be from 0 to {MAX_CELLS}"
    elif name == "draw":
        fix = f"it should be from 1 to {MAX_DRAW}"
    elif name == "passes":
        fix = f"it should be from 1 to {MAX_PASSES}, or unlimited"
    elif first["type"] == "bool_type":
        fix = "it should be true or false"
    else:
        fix = first["msg"].replace("Input", "it", 1)
    return InputError(f"{name} cannot be {repr(options[name])[:_QUOTED]}: {fix}", f"rules.{name}")
