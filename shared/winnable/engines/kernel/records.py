"""Records that live in the processor's registers, for the loops that change them most."""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from winnable.engines.kernel.compiler import Record

_WORD = ir.IntType(64)


def _words(builder: Any, record: Any, kind: Any) -> list[Any]:
    start = builder.bitcast(record, _WORD.as_pointer())
    return [builder.gep(start, [_WORD(place)]) for place in range(kind.size // 8)]


def _local_like(_context: Any, kind: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, _values: Any) -> Any:
        room = cgutils.alloca_once(builder, ir.ArrayType(_WORD, kind.size // 8))
        return builder.bitcast(room, context.get_value_type(kind))

    return kind(kind), emit


def _overwrite(_context: Any, kind: Any, _same_kind: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> None:
        targets, sources = (_words(builder, record, kind) for record in values)
        for target, source in zip(targets, sources, strict=True):
            builder.store(builder.load(source), target)

    return types.void(kind, kind), emit


# Room for a record like this one, which must be made of 64-bit fields. It lasts until the calling
# function returns, and the compiler keeps it in registers if only `inlined` functions are given it.
local_like = cast(Callable[[Record], Record], intrinsic(_local_like))

# Copies the second record over the first, a field at a time. A plain assignment reads several
# fields at once, which stalls the processor if they have just been written.
overwrite = cast(Callable[[Record, Record], None], intrinsic(_overwrite))
