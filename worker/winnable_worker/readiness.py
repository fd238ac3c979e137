"""Makes an engine ready when work first needs it, beside the work of those that are.

A process claims nothing for an engine that it has not made ready. So no lease waits for a
compiler, and neither does anybody who plays another game.

The searches for lines serve every engine, and so does the general one in a solve with an audit.
Only claimed work shows that it needs them. If they are not ready it is given back, and its engine
counts as unready until they are.
"""

import fcntl
import hashlib
import logging
import os
import tempfile
import threading
from collections import defaultdict
from collections.abc import Collection
from contextlib import ExitStack
from pathlib import Path

from winnable.engines import general, lines
from winnable.engines.choice import ENGINES, engine_for
from winnable.ledger.assignments import Chunk, Task

log = logging.getLogger(__name__)

# Versions, of this process. One that is forked has what its parent had loaded.
_ready: set[str] = set()
_begun: set[str] = set()
_awaited: defaultdict[str, set[str]] = defaultdict(set)

# It stands among the versions.
_LINES = "lines"


def load_compiled() -> None:
    """Loads the engines that this machine has compiled before. It compiles none."""
    _ready.update(engine.version for engine in ENGINES if engine.solver.is_compiled())
    if lines.kernel().is_compiled():
        _ready.add(_LINES)


def unready() -> list[str]:
    versions = (engine.version for engine in ENGINES)
    return [version for version in versions if not {version, *_awaited[version]} <= _ready]


def prepare(versions: Collection[str]) -> None:
    """Starts to make these engines ready, and returns at once."""
    for engine in ENGINES:
        if engine.version in versions:
            _begin(engine.name, engine.version, engine.solver)


def must_wait(work: Chunk | Task) -> bool:
    """Whether the work needs another kernel that is not ready. That is then begun."""
    needed = set()
    if work.spec.needs_lines(work.spec.line if isinstance(work, Task) else "quick"):
        needed.add(_LINES)
    if isinstance(work, Task) and work.spec.audit:
        needed.add(general.ENGINE.version)
    needed -= _ready
    if _LINES in needed:
        _begin(_LINES, _LINES, lines.kernel())
    prepare(needed)
    _awaited[engine_for(work.spec.question).version] |= needed
    return bool(needed)


def _begin(name: str, version: str, kernel: lines.Kernel) -> None:
    if version not in _begun:
        _begun.add(version)
        threading.Thread(target=_prepare, args=(name, version, kernel), daemon=True).start()


def _prepare(name: str, version: str, kernel: lines.Kernel) -> None:
    try:
        _compile_once(name, kernel)
    except Exception:
        # Its work then meets the same fault and fails, which is better than waiting for ever.
        log.exception("An engine could not be made ready", extra={"engine": name})
    _ready.add(version)


def _compile_once(name: str, kernel: lines.Kernel) -> None:
    """The first of a machine's processes compiles, and the others find its code on the disk."""
    with ExitStack() as turn:
        try:
            _await_turn(name, turn)
        except OSError as error:
            log.warning("Processes cannot take turns to compile, so each does: %s", error)
        if not kernel.is_compiled():
            log.info("Compiling an engine for this machine", extra={"engine": name})
        kernel.warm_up()


def _await_turn(engine: str, turn: ExitStack) -> None:
    """The lock is on a file that is open for writing, as NFS requires."""
    # Two installations have nothing to wait for in each other.
    name = hashlib.sha256(f"{__file__} {os.getuid()} {engine}".encode()).hexdigest()[:16]
    path = Path(tempfile.gettempdir(), f"winnable-{name}.lock")
    lock = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)
    turn.callback(os.close, lock)
    fcntl.flock(lock, fcntl.LOCK_EX)
