"""A winnable deal's grade, from 1 for the easiest fifth of a game's deals to 5 for the hardest."""

import re
from typing import Annotated

from pydantic import BeforeValidator, WithJsonSchema

from winnable.errors import InputError

GRADES = range(1, 6)

_RANGE = re.compile(r"([0-9])(?: ?(?:-|–|to|\.\.) ?([0-9]))?")
_ADVICE = "give one from 1 to 5, or a range such as 2-4"


def read_grades(value: object) -> tuple[int, int]:
    """The lowest and the highest grade, from one grade, a pair or text.

    >>> read_grades(3), read_grades("1-5")
    ((3, 3), (1, 5))
    """
    if isinstance(value, str) and (typed := _RANGE.fullmatch(value.strip())):
        value = int(typed[1]), int(typed[2] or typed[1])
    match (value, value) if isinstance(value, int) else value:
        case [low, high] if type(low) is type(high) is int and GRADES[0] <= low <= high in GRADES:
            return low, high
    raise InputError(f"grade is not valid: {_ADVICE}.", "grade")


def write_grades(grades: tuple[int, int]) -> str:
    low, high = grades
    return str(low) if low == high else f"{low}-{high}"


def _as_field(value: object) -> tuple[int, int]:
    try:
        return read_grades(value)
    except InputError:  # A request names the field itself.
        raise ValueError(_ADVICE) from None


_ONE = {"type": "integer", "minimum": GRADES[0], "maximum": GRADES[-1]}
_PAIR = {"type": "array", "items": _ONE, "minItems": 2, "maxItems": 2}

Grades = Annotated[
    tuple[int, int],
    BeforeValidator(_as_field),
    WithJsonSchema({"anyOf": [_ONE, _PAIR, {"type": "string"}]}, mode="validation"),
]


def shares_of(deals: int, grades: tuple[int, int]) -> dict[int, int]:
    """So many deals, split evenly among the grades. The easier ones get what is left over.

    >>> shares_of(7, (2, 4))
    {2: 3, 3: 2, 4: 2}
    """
    low, high = grades
    each, over = divmod(deals, high - low + 1)
    return {grade: each + (grade - low < over) for grade in range(low, high + 1)}
