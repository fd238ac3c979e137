"""Gets the kernel ready: from the disk, or compiled if this machine has not done so before."""

import os
import subprocess
import sys
from contextlib import suppress
from threading import Thread
from typing import Any

import numba
import numpy as np

from winnable.engines.agnes.chunks import TALLY, solve_chunk
from winnable.engines.agnes.front import Control
from winnable.engines.agnes.game import Pruning, make_game
from winnable.engines.agnes.search import make_memory
from winnable.engines.kernel.compiler import is_kept_on_disk, load_cached
from winnable.engines.kernel.dealing import make_dealer
from winnable.game.rules import Rules


def _signature() -> tuple[Any, ...]:
    rules, cards = Rules(), np.zeros(0, np.uint8)
    examples = (
        make_game(rules, Pruning.ALL),
        make_memory(1),
        make_dealer(rules, 0, None),
        cards,
        Control().signals,
        cards,
        np.zeros(1, TALLY),
        np.zeros(0, np.uint16),
    )
    return tuple(map(numba.typeof, examples))


def is_compiled() -> bool:
    """Whether the kernel is ready without being compiled. If so, this loads it."""
    return load_cached(solve_chunk, _signature())


def warm_up() -> None:
    """Load the kernel, or compile it if this machine has not done so before."""
    if is_kept_on_disk(solve_chunk) and not is_compiled():
        _compile_in_a_child()
    solve_chunk.compile(_signature())


def _compile_in_a_child() -> None:
    """Numba never gives back the memory that compiling takes, and a search needs it.

    If the child fails, the caller compiles for itself, and so meets the cause.
    """
    program = f"from {__name__} import _compile_for_the_parent; _compile_for_the_parent()"
    with (
        suppress(OSError),
        subprocess.Popen(
            [sys.executable, "-P", "-c", program],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
        ) as child,
    ):
        child.wait()


def _compile_for_the_parent() -> None:
    def end_with_the_parent() -> None:
        os.read(0, 1)
        os._exit(1)

    Thread(target=end_with_the_parent, daemon=True).start()
    solve_chunk.compile(_signature())
