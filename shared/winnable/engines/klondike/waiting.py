"""The nodes that wait their turn: for each stage, a stack for each value of the estimate."""

import numpy as np

from winnable.engines.kernel.compiler import Array, Record, inlined, int64, lowest
from winnable.game.cards import DECK_SIZE

_STAGES = DECK_SIZE + 1
_WORD = 64
_WORDS = 16
_VALUES = _WORD * _WORDS

WAITING = np.dtype(
    [
        ("stage", "i8"),  # whose turn it is
        ("stages", "i8"),  # a bit for each that has nodes
        ("words", "i8", _STAGES),  # a bit for each word of `values` that is in use
        ("values", "i8", (_STAGES, _WORDS)),  # a bit for each stack that is in use
        ("tops", "u4", (_STAGES, _VALUES)),
    ],
    align=True,
)

_BOTTOM = 0xFFFF_FFFF


@inlined
def clear(waiting: Record) -> None:
    waiting.stage = waiting.stages = 0
    for stage in range(_STAGES):
        waiting.words[stage] = 0


@inlined
def push(waiting: Record, links: Array, node: int, stage: int, estimate: int) -> None:
    value = min(max(estimate, 0), _VALUES - 1)
    word, bit = value // _WORD, 1 << value % _WORD
    in_use = waiting.values[stage, word] if waiting.words[stage] >> word & 1 else 0
    links[node] = int64(waiting.tops[stage, value]) if in_use & bit else _BOTTOM
    waiting.tops[stage, value] = node
    waiting.values[stage, word] = in_use | bit
    waiting.words[stage] |= 1 << word
    waiting.stages |= 1 << stage


@inlined
def pop(waiting: Record, links: Array) -> int:
    """The newest of the best nodes of the stage whose turn it is, or of the next that has any."""
    stage = waiting.stage = lowest(
        waiting.stages >> waiting.stage << waiting.stage or waiting.stages
    )
    word = lowest(waiting.words[stage])
    value = _WORD * word + lowest(waiting.values[stage, word])
    node = int64(waiting.tops[stage, value])
    waiting.tops[stage, value] = links[node]
    if links[node] == _BOTTOM:
        waiting.values[stage, word] &= waiting.values[stage, word] - 1
        if not waiting.values[stage, word]:
            waiting.words[stage] ^= 1 << word
            if not waiting.words[stage]:
                waiting.stages ^= 1 << stage
    return node


@inlined
def end_turn(waiting: Record) -> None:
    waiting.stage += 1
