"""Makes an engine ready when work first needs it, beside the work of those that are.

A process claims nothing for an engine that it has not made ready. So no lease waits for a
compiler, and neither does anybody who plays another game.
"""

import fcntl
import inspect
import logging
import threading
from collections.abc import Collection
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
    """The machine's processes take turns, by a lock on the engine's own file.

    The first one compiles, and the others then find its code on the disk.
    """
    with Path(inspect.getfile(engine.solver)).open("rb") as source:
        fcntl.flock(source, fcntl.LOCK_EX)
        if not engine.solver.is_compiled():
            log.info("Compiling an engine for this machine", extra={"engine": engine.name})
        engine.solver.warm_up()
