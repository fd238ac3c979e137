"""Where a command finds the jobs that it is given: on a server, or in result files."""

import contextlib
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

import winnable
from winnable.jobs.models import Job
from winnable.library.runner import Runner

SERVER_ID = re.compile("[0-9a-f]{12}")


def file_of(argument: str) -> Path | None:
    """The result file that an argument names. An id stays one, whatever files lie about."""
    if SERVER_ID.fullmatch(argument):
        return None
    is_path = "." in argument or "/" in argument or (argument and Path(argument).exists())
    return Path(argument) if is_path else None


@contextlib.contextmanager
def open_jobs(server: str | None, *arguments: str) -> Iterator[tuple[Runner, list[Job]]]:
    """The jobs, and one runner that has them all. Files alone need no server."""
    if not any(map(file_of, arguments)):
        with winnable.Client(server) as client:
            yield client, [client.job(each) for each in arguments]
        return
    with contextlib.ExitStack() as stack:
        paths = [file_of(each) or _fetch(server, each, stack) for each in arguments]
        local = stack.enter_context(winnable.Local())
        yield local, [local.load(path) for path in paths]


def _fetch(server: str | None, job: str, stack: contextlib.ExitStack) -> Path:
    path = Path(stack.enter_context(tempfile.TemporaryDirectory()), "job")
    with winnable.Client(server) as client:
        client.save(job, path)
    return path
