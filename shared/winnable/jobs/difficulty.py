"""A deal's difficulty: the share of its tries that the casual player wins. High is easy."""

import re
from decimal import Decimal
from typing import Annotated, Any

from pydantic import BeforeValidator, WithJsonSchema

from winnable.errors import InputError
from winnable.limits import DEFAULT_TRIES

_SHARE = r"([0-9]{1,3}(?:\.[0-9]+)?|\.[0-9]+) ?(%?)"
_RANGE = re.compile(f"{_SHARE}(?: ?(?:-|–|to|\\.\\.) ?{_SHARE})?")
_ADVICE = "give the least and the most share of tries won, as in 10-30% or 0.1-0.3"


def read_difficulty(value: object) -> tuple[float, float]:
    """A range of shares, from a pair of fractions or from text. Both ends belong to it.

    >>> read_difficulty("10-30%")
    (0.1, 0.3)
    """
    if isinstance(value, str) and (typed := _RANGE.fullmatch(value.strip())):
        low, low_sign, high, high_sign = typed.groups()
        scale = 100 if low_sign or high_sign else 1
        value = [float(Decimal(end) / scale) for end in (low, high or low)]
    match value:
        case [int() | float() as least, int() | float() as most] if 0 <= least <= most <= 1:
            return float(least), float(most)
    raise InputError(f"difficulty is not valid: {_ADVICE}.", "difficulty")


def write_difficulty(difficulty: tuple[float, float]) -> str:
    """The text that is read back as the same range.

    >>> write_difficulty((0.07, 0.3))
    '7-30%'
    """
    return "{:f}-{:f}%".format(*(Decimal(repr(end)).scaleb(2) for end in difficulty))


def _as_field(value: object) -> tuple[float, float]:
    try:
        return read_difficulty(value)
    except InputError:  # A request names the field itself.
        raise ValueError(_ADVICE) from None


_FRACTION = {"type": "number", "minimum": 0, "maximum": 1}
_PAIR = {"type": "array", "items": _FRACTION, "minItems": 2, "maxItems": 2}

Difficulty = Annotated[
    tuple[float, float],
    BeforeValidator(_as_field),
    WithJsonSchema({"anyOf": [_PAIR, {"type": "string"}]}, mode="validation"),
]


def tries_won_at(difficulty: tuple[float, float] | None, tries: int) -> list[int]:
    """How many of its `tries` a deal of this difficulty can have won."""
    least, most = difficulty or (0, 1)
    return [won for won in range(tries + 1) if least <= won / tries <= most]


def with_grading(fields: dict[str, Any]) -> dict[str, Any]:
    """A request's fields, with the player and the tries that grade deals unless it has its own."""
    player = fields.get("player") or "casual"
    if player != "casual" or fields.get("tries") is not None:
        return {**fields, "player": player}
    return {**fields, "player": player, "tries": DEFAULT_TRIES}
