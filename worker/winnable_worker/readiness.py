"""Makes an engine ready when work first needs it, beside the work of those that are.

A process claims nothing for an engine that it has not made ready. So no lease waits for a
compiler, and neither does anybody who plays another game.
"""

import fcntl
import hashlib
import logging
import os
import tempfile
import threading
from collections.abc import Collection
from contextlib import ExitStack
from pathlib import Path

from winnable.engines.choice import ENGINES
from winnable.engines.protocol import Engine

log = logging.getLogger(__name__)

# Versions, of this process. One that is forked has what its parent had loaded.
_ready: set[str] = set()
_begun: set[str] = set()


def load_compiled() -> None:
    """Loads the engines that this machine has compiled before. It compiles none."""
    _ready.update(engine.version for engine in ENGINES if engine.solver.is_compiled())


def unready() -> list[str]:
    return [engine.version for engine in ENGINES if engine.version not in _ready]


def prepare(versions: Collection[str]) -> None:
    """Starts to make these engines ready, and returns at once."""
    for engine in ENGINES:
        if engine.version in versions and engine.version not in _begun:
            _begun.add(engine.version)
            threading.Thread(target=_prepare, args=(engine,), daemon=True).start()


def _prepare(engine: Engine) -> None:
    try:
        _compile_once(engine)
    except Exception:
        # Its work then meets the same fault and fails, which is better than waiting for ever.
        log.exception("An engine could not be made ready", extra={"engine": engine.name})
    _ready.add(engine.version)


def _compile_once(engine: Engine) -> None:
    """The first of a machine's processes compiles, and the others find its code on the disk."""
    with ExitStack() as turn:
        try:
            _await_turn(engine, turn)
        except OSError as error:
            log.warning("Processes cannot take turns to compile, so each does: %s", error)
        if not engine.solver.is_compiled():
            log.info("Compiling an engine for this machine", extra={"engine": engine.name})
        engine.solver.warm_up()


def _await_turn(engine: Engine, turn: ExitStack) -> None:
    """The lock is on a file that is open for writing, as NFS requires."""
    # Two installations have nothing to wait for in each other.
    name = hashlib.sha256(f"{__file__} {os.getuid()} {engine.name}".encode()).hexdigest()[:16]
    path = Path(tempfile.gettempdir(), f"winnable-{name}.lock")
    lock = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)
    turn.callback(os.close, lock)
    fcntl.flock(lock, fcntl.LOCK_EX)
