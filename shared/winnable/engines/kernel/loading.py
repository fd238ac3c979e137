"""Gets a kernel ready: from the disk, or compiled if this machine has not done so before."""

import os
import subprocess
import sys
from contextlib import suppress
from pkgutil import resolve_name
from threading import Thread
from typing import Any

from numba.core import event


def is_kept_on_disk(function: Any) -> bool:
    return function.stats.cache_path is not None


class _NotCachedError(Exception):
    pass


class _RefuseToCompile(event.Listener):  # type: ignore[misc]
    def on_start(self, _: object) -> None:
        raise _NotCachedError

    def on_end(self, _: object) -> None:
        pass


def load_cached(function: Any, signature: tuple[Any, ...]) -> bool:
    """Load an `entry` from the disk, or return False if it would have to be compiled."""
    try:
        with event.install_listener("numba:compile", _RefuseToCompile()):
            function.compile(signature)
    except _NotCachedError:
        return False
    except Exception:  # A damaged file can make unpickling raise anything.
        function._cache.flush()
        return False
    return True


def compile_in_a_child(solver_class: type) -> None:
    """Numba never gives back the memory that compiling takes, and a search needs it.

    If the child fails, the caller compiles for itself, and so meets the cause.
    """
    program = f"from {__name__} import _compile_for_the_parent; _compile_for_the_parent()"
    with (
        suppress(OSError),
        subprocess.Popen(
            [
                sys.executable,
                "-P",
                "-c",
                program,
                f"{solver_class.__module__}:{solver_class.__name__}",
            ],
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
    resolve_name(sys.argv[1]).compile()
