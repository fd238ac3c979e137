"""Result files on this machine's disk: opening one, and keeping one up to date. Private."""

import contextlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Self

from winnable.errors import ConflictError, InputError
from winnable.jobs.models import Job
from winnable.library.inputs import FilePath
from winnable.library.outputs import Draft, remove_drafts, writing
from winnable.results.data import JobData
from winnable.results.resultfile import read_result
from winnable.results.resuming import require_same_job


@contextlib.contextmanager
def open_result(path: FilePath) -> Iterator[JobData]:
    """A file's job as it is now. A run that keeps the file up to date replaces it, unnoticed."""
    with _open(Path(path)) as file:
        yield read_result(file, str(path))


class KeptFile:
    """The sole right to write a result file. `held` is the job that was in it, if it was there.

    Each writing makes a whole new file, so the one at the path is never in need of repair.
    """

    def __init__(self, path: FilePath) -> None:
        self.path = Path(path)
        self.held: JobData | None = None
        self._files = contextlib.ExitStack()
        self._latest: Draft | None = None

    def __enter__(self) -> Self:
        with contextlib.ExitStack() as files:
            if self.path.exists():
                file = files.enter_context(_open(self.path))
                self._lock(file)
                if not os.path.samestat(os.fstat(file.fileno()), self.path.stat()):
                    raise self._in_use()
                self.held = read_result(file, str(self.path))
            with writing(self.path, InputError):
                remove_drafts(self.path)
                Draft(self.path).close()
            self._files = files.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        if self._latest is not None:
            self._latest.close()
        self._files.close()

    def require_room_for(self, job: Job) -> None:
        """Raises InputError if writing this job would lose any of what the file holds."""
        if self.held is not None:
            held = self.held.job
            if held.max_nodes < job.max_nodes and not held.is_blind:  # As a retry leaves it.
                held = held.model_copy(update={"max_nodes": job.max_nodes})
            require_same_job(held, job, str(self.path))
            if held.done > job.unbroken:
                raise InputError(f"{self.path} holds more of this job's deals. Name another file.")

    def write(self, pieces: Iterable[bytes], *, check: bool = False) -> None:
        """With `check`, bytes from elsewhere are read back before they replace the file."""
        if self.held is None and self._latest is None and self.path.exists():
            raise self._in_use()
        with writing(self.path), contextlib.ExitStack() as on_failure:
            draft = Draft(self.path)
            on_failure.callback(draft.close)
            draft.file.writelines(pieces)
            if check:
                read_result(draft.file, "The download")
            # A lock belongs to a file and not to its path, so each new one is locked in its turn.
            self._lock(draft.file)
            draft.publish()
            on_failure.pop_all()
        if self._latest is not None:
            self._latest.close()
        self._latest = draft

    def _lock(self, file: IO[bytes]) -> None:
        import fcntl  # Late: Windows lacks it, and can do all else.

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise self._in_use() from None
        except OSError:  # Some network disks have no locks. Two runs then cost time, and no more.
            pass

    def _in_use(self) -> ConflictError:
        return ConflictError(f"Another run is saving to {self.path}. Stop it, or wait for its end.")


def _open(path: Path) -> IO[bytes]:
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a plain file, so it cannot be a result file.")
        return path.open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
