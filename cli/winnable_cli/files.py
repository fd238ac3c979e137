"""The files that a command reads and writes."""

import contextlib
import io
import os
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO, cast, overload

from winnable.errors import InputError
from winnable.jobs.difficulty import read_difficulty
from winnable.jobs.grades import read_grades
from winnable.jobs.models import Job
from winnable.jobs.question import LineKind
from winnable.library.inputs import FilePath
from winnable.library.outputs import Draft, writing
from winnable.library.runner import Runner
from winnable.library.streams import STANDARD_INPUT
from winnable.outcomes import VERDICT_CODES, Verdict
from winnable.results.export import Export
from winnable.results.selection import DealFilter
from winnable_cli.terminal import as_json, raising_on_signal, show, tell

STANDARD_STREAM = Path("-")


@dataclass(frozen=True)
class ExportFile:
    path: Path
    export: Export


def plan_export(
    csv: Path | None,
    jsonl: Path | None,
    verdicts: list[str] | None,
    effort: tuple[int | None, int | None],
    difficulty: str | None,
    grade: str | None,
    limit: int | None,
    solutions: bool,
    line: str | None,
    cards: bool,
) -> ExportFile | None:
    """The export that the flags ask for, if they ask for one."""
    if csv is not None and jsonl is not None:
        raise InputError("Give --csv or --jsonl, not both.")
    for verdict in verdicts or ():
        if verdict not in VERDICT_CODES:
            raise InputError(f"--verdict is won, lost or unknown, not {verdict!r}.")
    shares = None if difficulty is None else read_difficulty(difficulty)
    grades = None if grade is None else read_grades(grade)
    try:
        keep = DealFilter(
            cast(tuple[Verdict, ...], tuple(verdicts or ())), *effort, limit, shares, grades
        )
    except InputError as error:
        message = str(error).replace("min_nodes", "--min-effort")
        raise InputError(message.replace("max_nodes", "--max-effort"), error.field) from None
    if path := csv or jsonl:
        kind, solutions = cast(LineKind, line or "short"), solutions or line is not None
        return ExportFile(path, Export("csv" if csv else "jsonl", keep, solutions, cards, kind))
    if solutions or line or cards or keep != DealFilter():
        raise InputError(
            "Filters, --line, --solutions and --cards shape the rows of --csv or --jsonl: give one."
        )
    return None


@overload
def source(path: Path) -> FilePath: ...
@overload
def source(path: None) -> None: ...
def source(path: Path | None) -> FilePath | None:
    """The file to read for an argument, where - is standard input."""
    return STANDARD_INPUT if path == STANDARD_STREAM else path


def result_file(path: Path | None) -> Path | None:
    if path == STANDARD_STREAM:
        raise InputError("A result file is read and replaced, so it needs a name, and not -.")
    return path


def check_outputs(
    outputs: Sequence[Path | None], json: bool = False, inputs: Iterable[Path | None] = ()
) -> Callable[..., None]:
    """Refuse now, without touching them, the files that could not be written after a long run.

    Gives what prints the report: it yields standard output to a file that is sent there.
    """
    if outputs.count(STANDARD_STREAM) + json > 1:
        raise InputError("Only one output can go to standard output. Give the others a file name.")
    read = [path for path in inputs if path is not None]
    taken = {os.path.realpath(path) for path in read if path != STANDARD_STREAM}
    for path in outputs:
        if path is None or path == STANDARD_STREAM:
            continue
        if os.path.realpath(path) in taken or (STANDARD_STREAM in read and _feeds_input(path)):
            raise InputError(f"{path} is named twice, so one use would overwrite the other.")
        taken.add(os.path.realpath(path))
        with writing(path, InputError):
            _try_opening(path)
    return tell if STANDARD_STREAM in outputs else show


def write_results(
    runner: Runner, job: Job, export: ExportFile | None, manifest: Path | None
) -> None:
    """What a run was asked to write. The manifest goes first, as solutions can take long."""
    if not job.finished:
        if export or manifest:
            tell("No file was written. Use `winnable export` and `winnable manifest` later.")
        return
    try:
        if manifest and job.state != "failed":
            write(manifest, [as_json(runner.manifest(job))])
    finally:
        if export:
            write_export(runner, job, export)


def write_export(runner: Runner, job: Job, file: ExportFile) -> None:
    write(file.path, runner.export_rows(job, file.export))


def write(path: Path, pieces: Iterable[str]) -> None:
    """Write text as it comes. An older file stays as it is until the new one is whole."""
    with writing(path), raising_on_signal():
        if path == STANDARD_STREAM:
            if isinstance(sys.stdout, io.TextIOWrapper):  # The same bytes as a file would get.
                sys.stdout.reconfigure(encoding="utf-8", newline="")
            _pour(pieces, sys.stdout)
        elif _is_stream(path):
            with path.open("a", encoding="utf-8", newline="") as stream:
                _pour(pieces, stream)
        else:
            with contextlib.closing(Draft(path)) as draft:
                draft.file.writelines(piece.encode() for piece in pieces)
                draft.publish()


def _pour(pieces: Iterable[str], stream: TextIO) -> None:
    for piece in pieces:
        stream.write(piece)
        stream.flush()


def _feeds_input(path: Path) -> bool:
    """Whether standard input comes from this file."""
    try:
        return path.is_file() and os.path.samestat(os.fstat(0), path.stat())
    except OSError:
        return False


def _is_stream(path: Path) -> bool:
    """A pipe, a device or an open file such as /dev/stdout, none of which can be replaced."""
    is_open_file = re.match("/dev/(std|fd/)|/proc/", str(path.absolute()))
    return bool(is_open_file) or (path.exists() and not path.is_file())


def _try_opening(path: Path) -> None:
    if not os.path.lexists(path):
        path.touch()
        path.unlink()
    elif not path.is_fifo():  # Its reader would take our closing it for the end.
        path.open("a").close()
        if not _is_stream(path):
            Draft(path).close()
