"""Result files on this machine's disk: opening one, and keeping one up to date. Private."""

import contextlib
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO, Self

from winnable.errors import ConflictError, InputError
from winnable.jobs.models import Job
from winnable.library import outputs
from winnable.library.inputs import FilePath
from winnable.library.outputs import Draft, hidden_beside, remove_drafts, writing
from winnable.results.data import JobData
from winnable.results.resultfile import read_result
from winnable.results.resuming import require_same_job


@contextlib.contextmanager
def open_result(path: FilePath) -> Iterator[JobData]:
    """A file's job as it is now. A run that keeps the file up to date replaces it, unnoticed."""
    with _open(Path(path)) as file:
        yield read_result(file, str(path))


def closed_result(path: FilePath) -> JobData:
    """A file's job, whose readers open the file only while they read. Any number can be held."""
    with open_result(path) as data:
        job = data.job

    def read(source: str, start: int, count: int) -> Iterator[bytes]:
        with open_result(path) as again:
            if again.job != job:
                raise ConflictError(f"{path} changed while it was being read. Wait for its run.")
            yield from getattr(again, source)(start, count)

    return replace(data, outcomes=partial(read, "outcomes"), tries_won=partial(read, "tries_won"))


class KeptFile:
    """The sole right to write a result file. `held` is the job that was in it, if it was there.

    Each writing makes a whole new file, so the one at the path is never in need of repair.
    """

    def __init__(self, path: FilePath) -> None:
        self.path = Path(path)
        self.held: JobData | None = None
        self._files = contextlib.ExitStack()
        self._has_written = False

    def __enter__(self) -> Self:
        with contextlib.ExitStack() as files:
            files.enter_context(self._lock())
            if self.path.exists():
                file = files.enter_context(_open(self.path, self.path.parent))
                self.held = read_result(file, str(self.path))
            with writing(self.path, InputError):
                remove_drafts(self.path)
                Draft(self.path).close()
            self._files = files.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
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
        if self.held is None and not self._has_written and self.path.exists():
            raise self._in_use()
        with writing(self.path), contextlib.closing(Draft(self.path)) as draft:
            draft.file.writelines(pieces)
            if check:
                read_result(draft.file, "The download")
            draft.publish()
        self._has_written = True

    @contextlib.contextmanager
    def _lock(self) -> Iterator[None]:
        """The lock is a file apart, since the result file is replaced at each writing."""
        from filelock import FileLock, Timeout  # Late: it would slow the start of every command.

        path = hidden_beside(self.path, ".lock")
        # The soft kind of lock would outlast a killed run.
        lock = FileLock(path, mode=0o666, thread_local=False, fallback_to_soft=False)
        try:
            if path.parent.is_dir():  # Or the lock would make the folder.
                lock.acquire(blocking=False)
        except Timeout:
            raise self._in_use() from None
        except OSError:  # Some network disks have no locks. Two runs then cost time, and no more.
            pass
        try:
            yield
        finally:
            # Removed while it is held, so that it is never taken from under the next run.
            with contextlib.suppress(OSError):
                path.unlink()
            lock.release()

    def _in_use(self) -> ConflictError:
        return ConflictError(f"Another run is saving to {self.path}. Stop it, or wait for its end.")


def _open(path: Path, folder: Path | None = None) -> IO[bytes]:
    """Where an open file could not be replaced, this gives a temporary copy in `folder`."""
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a plain file, so it cannot be a result file.")
        if not outputs.OPEN_FILES_ARE_FIXED:
            return path.open("rb")
        with path.open("rb") as file, contextlib.ExitStack() as on_failure:
            copy = on_failure.enter_context(tempfile.TemporaryFile(dir=folder))
            shutil.copyfileobj(file, copy)
            on_failure.pop_all()
            return copy
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
