"""Writing a file so that it is whole or as it was, whatever ends the process. Private."""

import contextlib
import hashlib
import os
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from winnable.errors import WinnableError


class Draft:
    """A hidden file beside `path`, which takes its place in one step once it is complete."""

    def __init__(self, path: Path) -> None:
        self._target = Path(os.path.realpath(path))
        self.path = _draft_of(self._target, secrets.token_hex(4))
        self.file: IO[bytes] = self.path.open("x+b")

    def publish(self) -> None:
        self.file.flush()
        os.fsync(self.file.fileno())
        with contextlib.suppress(OSError):  # There may be no older file, or no modes on this disk.
            shutil.copymode(self._target, self.path)
        self.path.replace(self._target)

    def close(self) -> None:
        """Drops the draft, unless it is published."""
        with contextlib.suppress(OSError):  # Closing flushes, which may be what has just failed.
            self.file.close()
        self.path.unlink(missing_ok=True)


def remove_drafts(path: Path) -> None:
    """Clears away what killed processes left. No other process may be writing `path`."""
    target = Path(os.path.realpath(path))
    for draft in target.parent.glob(_draft_of(target, "*").name):
        draft.unlink(missing_ok=True)


@contextlib.contextmanager
def writing(path: Path, error_type: type[WinnableError] = WinnableError) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise error_type(f"Cannot write {path}: {error.strerror}.") from None


def _draft_of(target: Path, token: str) -> Path:
    """The file's own name may be too long to add to."""
    whose = hashlib.sha256(os.fsencode(target.name)).hexdigest()[:12]
    return target.with_name(f".winnable-{whose}-{token}.part")
