"""Outcome bytes as arrays of a bounded size, however their source happens to cut them."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

Block = NDArray[np.uint8]

# Given an offset from a job's first deal and a count, gives those deals' bytes in pieces.
ReadOutcomes = Callable[[int, int], Iterable[bytes]]

# Enough that NumPy's cost per call vanishes, few enough that a block's rows take about a megabyte.
BLOCK_DEALS = 1 << 13


def even_blocks(pieces: Iterable[bytes], size: int = BLOCK_DEALS) -> Iterator[Block]:
    """The same bytes in blocks of one `size`, the last of which may be shorter."""
    rest = b""
    for piece in pieces:
        outcomes = np.frombuffer(rest + piece, dtype=np.uint8)
        whole = len(outcomes) - len(outcomes) % size
        for start in range(0, whole, size):
            yield outcomes[start : start + size]
        rest = outcomes[whole:].tobytes()
    if rest:
        yield np.frombuffer(rest, dtype=np.uint8)


def reader_of(outcomes: bytes | bytearray) -> ReadOutcomes:
    """A reader of outcome bytes that are already in memory."""

    def read(start: int, count: int) -> Iterator[bytes]:
        for offset in range(start, start + count, BLOCK_DEALS):
            yield bytes(outcomes[offset : min(offset + BLOCK_DEALS, start + count)])

    return read
