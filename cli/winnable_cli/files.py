"""The files that a command reads and writes."""

import contextlib
import itertools
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import cast, overload

from winnable.errors import InputError, WinnableError
from winnable.jobs.models import Job
from winnable.library.runner import Runner
from winnable.outcomes import VERDICT_CODES, Verdict
from winnable.results.export import DealFilter, ExportFormat
from winnable_cli.terminal import show, tell

STANDARD_STREAM = Path("-")


@dataclass(frozen=True)
class Export:
    """Which of a job's deals to write, where and how."""

    path: Path
    format: ExportFormat
    keep: DealFilter
    solutions: bool


def plan_export(
    csv: Path | None,
    jsonl: Path | None,
    verdicts: list[str] | None,
    effort: tuple[int | None, int | None],
    limit: int | None,
    solutions: bool,
) -> Export | None:
    """The export that the flags ask for, if they ask for one."""
    if csv is not None and jsonl is not None:
        raise InputError("Give --csv or --jsonl, not both.")
    for verdict in verdicts or ():
        if verdict not in VERDICT_CODES:
            raise InputError(f"--verdict is won, lost or unknown, not {verdict!r}.")
    try:
        keep = DealFilter(cast(tuple[Verdict, ...], tuple(verdicts or ())), *effort, limit)
    except InputError as error:
        message = str(error).replace("min_nodes", "--min-effort")
        raise InputError(message.replace("max_nodes", "--max-effort"), error.field) from None
    if path := csv or jsonl:
        return Export(path, "csv" if csv else "jsonl", keep, solutions)
    if solutions or keep != DealFilter():
        raise InputError("Filters and --solutions shape the rows of --csv or --jsonl: give one.")
    return None


@overload
def source(path: Path) -> Path: ...
@overload
def source(path: None) -> None: ...
def source(path: Path | None) -> Path | None:
    """The file to read for an argument, where - is standard input."""
    return Path("/dev/stdin") if path == STANDARD_STREAM else path


def check_outputs(
    outputs: Sequence[Path | None], json: bool = False, inputs: Iterable[Path | None] = ()
) -> Callable[..., None]:
    """Refuse now, without touching them, the files that could not be written after a long run.

    Gives what prints the report: it yields standard output to a file that is sent there.
    """
    if outputs.count(STANDARD_STREAM) + json > 1:
        raise InputError("Only one output can go to standard output. Give the others a file name.")
    taken = {os.path.realpath(source(path)) for path in inputs if path is not None}
    for path in outputs:
        if path is None or path == STANDARD_STREAM:
            continue
        if os.path.realpath(path) in taken:
            raise InputError(f"{path} is named twice, so one use would overwrite the other.")
        taken.add(os.path.realpath(path))
        with _writing(path, InputError):
            _try_opening(path)
    return tell if STANDARD_STREAM in outputs else show


def write_export(runner: Runner, job: Job, export: Export) -> None:
    write(export.path, runner.export_filtered(job, export.format, export.keep, export.solutions))


def write(path: Path, pieces: Iterable[str]) -> None:
    """Write text as it comes. An older file stays as it is until the first piece has come."""
    pieces = iter(pieces)
    first = next(pieces, "")
    with _writing(path, WinnableError), contextlib.ExitStack() as stack:
        file = sys.stdout
        if path != STANDARD_STREAM:
            file = stack.enter_context(path.open("w", encoding="utf-8", newline=""))
        for piece in itertools.chain([first], pieces):
            file.write(piece)
            file.flush()


def _try_opening(path: Path) -> None:
    if not os.path.lexists(path):
        path.touch()
        path.unlink()
    elif not path.is_fifo():  # Its reader would take our closing it for the end.
        path.open("a").close()


@contextlib.contextmanager
def _writing(path: Path, error_type: type[WinnableError]) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise error_type(f"Cannot write {path}: {error.strerror}.") from None
