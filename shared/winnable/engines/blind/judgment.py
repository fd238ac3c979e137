"""The expert's learned judgment: the odds of winning from a view at the end of a turn.

    log odds = bias + outputs · max(0, sum of the facts' rows) - disorder / 16

The bias and the outputs depend on the stage of the game. All of it is whole numbers, in steps of
1 / `ONE`, so that every machine makes the same choices.
"""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from winnable.engines.blind.disorder import disorder
from winnable.engines.blind.features import FEATURES, MAX_FEATURES, describe, unknown_cards
from winnable.engines.blind.survey import SURVEY
from winnable.engines.kernel.compiler import Array, Record, inlined, int64
from winnable.engines.kernel.splicing import spliced

UNITS = 32
STAGES = 8
ONE_BITS = 10
ONE = 1 << ONE_BITS
DISORDER_WEIGHT = ONE // 16

CERTAIN = 1 << 16
_ODDS_STEP_BITS = 4
_ODDS_LIMIT = 12 * ONE
_LOG_ODDS = np.arange(-_ODDS_LIMIT, _ODDS_LIMIT + 1, 1 << _ODDS_STEP_BITS) / ONE
_CHANCES = np.rint(CERTAIN / (1 + np.exp(-_LOG_ODDS))).astype(np.int32)

JUDGE = np.dtype(
    [
        ("rows", "i2", FEATURES * UNITS),
        ("outputs", "i2", STAGES * UNITS),
        ("biases", "i8", STAGES),
        ("survey", SURVEY),
        ("facts", "u2", MAX_FEATURES),
    ],
    align=True,
)
_CACHE_LINE = 64


def make_judge() -> Array:
    """An array of one record, with no weights yet. Each row will fill one line of the cache."""
    room = np.zeros(JUDGE.itemsize + _CACHE_LINE, np.uint8)
    start = -room.ctypes.data % _CACHE_LINE
    return room[start : start + JUDGE.itemsize].view(JUDGE)


def _emit_response(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Numba would keep the sum in memory. As one vector, it stays in a register."""
    narrow, wide = (ir.VectorType(ir.IntType(bits), UNITS) for bits in (16, 64))
    rows, facts, outputs = (
        context.make_array(signature.args[at])(context, builder, values[at]).data for at in range(3)
    )
    size, stage = values[3:]

    def row(table: Any, index: Any) -> Any:
        first = builder.gep(table, [builder.mul(index, index.type(UNITS))])
        return builder.load(builder.bitcast(first, narrow.as_pointer()), align=2)

    total = cgutils.alloca_once_value(builder, narrow(None))
    with cgutils.for_range(builder, size) as loop:
        fact = builder.zext(builder.load(builder.gep(facts, [loop.index])), size.type)
        builder.store(builder.add(builder.load(total), row(rows, fact)), total)
    sums = builder.load(total)
    active = builder.select(builder.icmp_signed(">", sums, narrow(None)), sums, narrow(None))
    products = builder.mul(builder.sext(active, wide), builder.sext(row(outputs, stage), wide))
    kind, name = ir.FunctionType(size.type, [wide]), f"llvm.vector.reduce.add.v{UNITS}i64"
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [products])


def _type_response(_context: Any, rows: Any, facts: Any, outputs: Any, _size: Any, _at: Any) -> Any:
    return types.int64(rows, facts, outputs, types.int64, types.int64), _emit_response


_response = cast(Callable[[Array, Array, Array, int, int], int], intrinsic(_type_response))


@inlined
def stage_of(game: Record, view: Record) -> int:
    return min(unknown_cards(game, view) // 3, STAGES - 1)


@spliced
def log_odds(game: Record, judge: Record, view: Record) -> int:
    size, stage = describe(game, view, judge.survey, judge.facts), stage_of(game, view)
    learned = _response(judge.rows, judge.facts, judge.outputs, size, stage) >> ONE_BITS
    return int(judge.biases[stage] + learned - DISORDER_WEIGHT * disorder(game, view))


@inlined
def chance(odds: int) -> int:
    """From log odds to a share of `CERTAIN`."""
    return int64(
        _CHANCES[(min(max(odds, -_ODDS_LIMIT), _ODDS_LIMIT) + _ODDS_LIMIT) >> _ODDS_STEP_BITS]
    )
