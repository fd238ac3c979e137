"""How the kernel is compiled and cached, and the machine instructions that it needs by name."""

from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic, register_jitable

from winnable.engines.kernel.sources import fingerprint

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

# A NumPy record or array inside the kernel. Its fields are drawn where its dtype is made.
Record = Any
Array = Any

# Widens a small or unsigned number. Numba makes a float of a variable that holds both kinds.
int64 = cast(Callable[[Any], int], np.int64)

# The kernel allocates nothing, so it needs no reference counts, and it divides only by constants.
_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Compile a function that only other compiled functions call."""
    compiled = register_jitable(**_OPTIONS)(function)
    return cast(Callable[_Arguments, _Result], compiled)


def inlined(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Like `kernel`, for a function that costs less than a call to it."""
    compiled = register_jitable(forceinline=True, **_OPTIONS)(function)
    return cast(Callable[_Arguments, _Result], compiled)


def entry(function: Callable[..., Any]) -> Any:
    """Compile a function that Python calls, and keep its machine code on disk.

    Numba notices edits to the function's own file only. It names cache files after the function,
    so a name that holds a hash of all that it imports from this package makes it notice the rest.
    """
    function.__qualname__ += f"_{fingerprint(function.__module__)[:16]}"
    try:
        return njit(function, cache=True, **_OPTIONS)
    except RuntimeError:  # No folder can be written to, so each process compiles for itself.
        return njit(function, **_OPTIONS)


def _instruction(emit: Callable[[Any, Any], Any]) -> Callable[[int], int]:
    def typer(_context: Any, _bits: Any) -> Any:
        return types.int64(types.int64), lambda _c, builder, _s, values: emit(builder, values[0])

    return cast(Callable[[int], int], intrinsic(typer))


_CACHE_LINE = 64
_NEVER_ZERO = ir.Constant(ir.IntType(1), 1)

# The lowest and the highest bit of a number that is not zero, and the number of its bits.
lowest = _instruction(lambda builder, bits: builder.cttz(bits, _NEVER_ZERO))
highest = _instruction(
    lambda builder, bits: builder.xor(builder.ctlz(bits, _NEVER_ZERO), bits.type(63))
)
count = _instruction(lambda builder, bits: builder.ctpop(bits))


def _rotated(_context: Any, _bits: Any, _places: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        bits, places = values
        kind = ir.FunctionType(bits.type, [bits.type] * 3)
        shift = cgutils.get_or_insert_function(builder.module, kind, "llvm.fshl.i64")
        return builder.call(shift, [bits, bits, places])

    return types.int64(types.int64, types.int64), emit


# Shifts a number to the left, and brings the bits that fall off back in at the right.
rotated = cast(Callable[[int, int], int], intrinsic(_rotated))


def _address(context: Any, builder: Any, array: Any, values: Any) -> Any:
    return builder.gep(context.make_array(array)(context, builder, values[0]).data, [values[1]])


def _prefetch(_context: Any, array: Any, _index: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> None:
        pointer, word = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, word, word, word])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        address = builder.bitcast(_address(context, builder, array, values), pointer)
        for_reading, into_every_cache, as_data = word(0), word(3), word(1)
        size = context.get_abi_sizeof(context.get_data_type(array.dtype))
        for offset in sorted({*range(0, size, _CACHE_LINE), size - 1 if size > 8 else 0}):
            line = builder.gep(address, [word(offset)])
            builder.call(function, [line, for_reading, into_every_cache, as_data])

    return types.void(array, types.int64), emit


def _read_afresh(_context: Any, array: Any, _index: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.load_atomic(_address(context, builder, array, values), "monotonic", 8)

    return types.int64(array, types.int64), emit


# Starts fetching all of an element that will be needed soon.
prefetch = cast(Callable[[Array, int], None], intrinsic(_prefetch))

# Reads a number that another thread writes. A plain read may be lifted out of its loop.
read_afresh = cast(Callable[[Array, int], int], intrinsic(_read_afresh))
