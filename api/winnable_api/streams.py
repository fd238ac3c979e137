"""Reading whole jobs: a limit on how many requests do so at once, and streamed downloads."""

import errno
import itertools
import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

from flask import Response

from winnable.errors import BusyError, WinnableError
from winnable.jobs.models import Job
from winnable.results.blocks import ReadOutcomes
from winnable_api.context import service

# A header and the first rows. A failure up to there still gets a status code and a message.
PIECES_BEFORE_ANSWERING = 2

log = logging.getLogger(__name__)


@contextmanager
def long_read() -> Iterator[None]:
    """Takes one of this process's places for reading a whole job, or raises BusyError."""
    places = service().long_reads
    if not places.acquire(blocking=False):
        raise BusyError("Too many exports and comparisons are running. Try again in a moment.")
    try:
        yield
    finally:
        places.release()


def reader(job: Job) -> ReadOutcomes:
    """Reads the job's outcome bytes from the ledger, also after the request has been answered."""
    return partial(service().ledger.outcomes, job)


def download(pieces: Iterator[str], media_type: str, file_name: str) -> Response:
    """A file that is sent as it is made."""
    with ExitStack() as place:
        place.enter_context(long_read())
        head = list(itertools.islice(pieces, PIECES_BEFORE_ANSWERING))
        response = Response(_send(head, pieces, file_name), mimetype=media_type)
        response.headers.set("Content-Disposition", "attachment", filename=file_name)
        response.call_on_close(place.pop_all().close)
    return response


def _send(head: list[str], rest: Iterator[str], file_name: str) -> Iterator[str]:
    yield from head
    try:
        yield from rest
    except WinnableError as error:
        log.warning("Download broken off: %s", error, extra={"file": file_name})
        # It is too late for a status code. On this error gunicorn drops the connection without
        # the closing chunk, so that no client takes the part that it has for the whole.
        raise ConnectionResetError(errno.ECONNRESET, str(error)) from error
