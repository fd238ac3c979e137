"""A third way to compile a function, beside `kernel` and `inlined`."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar, cast

from numba import njit

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def spliced(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Compile a function as part of its one caller, and never by itself.

    Numba optimizes all that a function calls once more for that function. So this saves seconds
    for each function that stands above the search.
    """
    return cast(Callable[_Arguments, _Result], njit(function, inline="always"))
