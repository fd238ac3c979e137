"""Reads JSON that others wrote, at a cost in proportion to its size."""

import json
import re
from itertools import islice
from typing import Any

from winnable.errors import InputError

# Passes over a string, or finds a mark that comes before a value. A string that never ends is
# passed over too, so that no part of the text is looked at twice.
_STRING_OR_MARK = re.compile(r'"(?:[^"\\]++|\\.)*+"?|([,\[{])', re.DOTALL)


class TooManyValuesError(InputError):
    """The text may be sound JSON, but no request or file has as many values."""


def read_json(data: bytes | str, max_values: int) -> Any:
    """Raises InputError, whose message is the cause alone.

    Values are counted first, since one of three bytes takes some seventy once it is parsed.
    """
    try:
        text = data if isinstance(data, str) else data.decode(json.detect_encoding(data))
        _count_values(text, max_values)
        return json.loads(text)
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at line {error.lineno}, column {error.colno}"
    except UnicodeDecodeError:
        cause = "it is not UTF-8"
    except InputError:
        raise
    except ValueError:
        cause = "a number has too many digits"
    except RecursionError:
        cause = "it is nested too deeply"
    raise InputError(cause)


def _count_values(text: str, max_values: int) -> None:
    # A value has a mark, and at most a name and a string of its own.
    tokens, marks = _STRING_OR_MARK.finditer(text), 0
    for token in islice(tokens, 3 * max_values):
        marks += token.lastindex is not None
    if marks > max_values or next(tokens, None):
        raise TooManyValuesError(f"it holds more than {max_values:,} values")
