"""Writing a file so that it is whole or as it was, whatever ends the process. Private."""

import contextlib
import hashlib
import os
import secrets
import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from winnable.errors import WinnableError

# Windows neither renames nor replaces a file that any process has open.
OPEN_FILES_ARE_FIXED = os.name == "nt"

# How long to wait there for a reader, such as a virus scanner, to close the file.
PATIENCE_SECONDS = 10


class Draft:
    """A hidden file beside `path`, which takes its place in one step once it is complete."""

    def __init__(self, path: Path) -> None:
        self._target = Path(os.path.realpath(path))
        self.path = hidden_beside(path, f"-{secrets.token_hex(4)}.part")
        self.file: IO[bytes] = self.path.open("x+b")

    def publish(self) -> None:
        self.file.flush()
        os.fsync(self.file.fileno())
        self.file.close()
        with contextlib.suppress(OSError):  # There may be no older file, or no modes on this disk.
            shutil.copymode(self._target, self.path)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            try:
                self.path.replace(self._target)
                return
            except PermissionError:
                if not OPEN_FILES_ARE_FIXED or time.monotonic() > deadline:
                    raise
                time.sleep(0.05)

    def close(self) -> None:
        """Drops the draft, unless it is published."""
        with contextlib.suppress(OSError):  # Closing flushes, which may be what has just failed.
            self.file.close()
        self.path.unlink(missing_ok=True)


def remove_drafts(path: Path) -> None:
    """Clears away what killed processes left. No other process may be writing `path`."""
    pattern = hidden_beside(path, "-*.part")
    for draft in pattern.parent.glob(pattern.name):
        draft.unlink(missing_ok=True)


@contextlib.contextmanager
def writing(path: Path, error_type: type[WinnableError] = WinnableError) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise error_type(f"Cannot write {path}: {error.strerror}.") from None


def hidden_beside(path: Path, ending: str) -> Path:
    """The path of a helper file. It holds a hash, as the file's name may be too long to add to."""
    target = Path(os.path.realpath(path))
    whose = hashlib.sha256(os.fsencode(target.name)).hexdigest()[:12]
    return target.with_name(f".winnable-{whose}{ending}")
