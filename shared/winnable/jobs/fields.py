"""The field types that requests and jobs share."""

import re
import unicodedata
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer, WithJsonSchema

from winnable.game.numbering import PYSOLFC_NUMBERINGS, read_shown_number
from winnable.limits import MAX_DEALS, MAX_NODES, MAX_TRIES

# JavaScript and spreadsheets round any integer above this.
LARGEST_JSON_INTEGER = 2**53 - 1
MAX_NAME_LENGTH = 200
# The longest numbers are those of `microsoft`, which has one for each order of the deck.
DIGITS = "^[0-9]{1,68}$"
DEAL_TEXT = "^(#|ms)?[0-9]{1,68}$"


def _whole_number(value: object) -> object:
    """Takes 1e6 for a million, as JSON Schema does, while it is certain to be exact."""
    if isinstance(value, float) and value.is_integer() and abs(value) <= LARGEST_JSON_INTEGER:
        return int(value)
    return value


def _deal_number(value: object) -> object:
    if isinstance(value, str) and re.fullmatch(DIGITS, value):
        return int(value)
    if isinstance(value, str) and (shown := read_shown_number(value)):
        raise ValueError(
            f"{value.strip()} is a number of the numbering {shown[1]}: choose that one"
        )
    return _whole_number(value)


def with_shown_number(fields: Any, name: str) -> Any:
    """A request's fields, where a deal given as `#123` or `ms24` has become PySolFC's number."""
    text = fields.get(name) if isinstance(fields, dict) else None
    shown = read_shown_number(text) if isinstance(text, str) else None
    if shown is None or fields.get("numbering", "pysolfc") not in PYSOLFC_NUMBERINGS:
        return fields
    return {**fields, name: shown[0], "numbering": shown[1]}


def deal_to_json(deal: int) -> int | str:
    """A deal number in the form that every JSON reader keeps exact."""
    return deal if deal <= LARGEST_JSON_INTEGER else str(deal)


def _one_line(name: str) -> str:
    if any(unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp") for letter in name):
        raise ValueError("a name must be one line, without control characters")
    return name


DealNumber = Annotated[
    int,
    Field(strict=True, ge=0),
    BeforeValidator(_deal_number),
    PlainSerializer(deal_to_json, when_used="json"),
    WithJsonSchema(
        {"anyOf": [{"type": "integer", "minimum": 0}, {"type": "string", "pattern": DEAL_TEXT}]}
    ),
]
DealCount = Annotated[int, Field(strict=True, ge=1, le=MAX_DEALS), BeforeValidator(_whole_number)]
NodeBudget = Annotated[int, Field(strict=True, ge=1, le=MAX_NODES), BeforeValidator(_whole_number)]
Tries = Annotated[int, Field(strict=True, ge=1, le=MAX_TRIES), BeforeValidator(_whole_number)]
Name = Annotated[str, Field(max_length=MAX_NAME_LENGTH), AfterValidator(_one_line)]
