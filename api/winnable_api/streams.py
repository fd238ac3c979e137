"""Reading whole jobs: a limit on how many requests do so at once, and streamed downloads."""

import errno
import itertools
import logging
import secrets
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import TypeVar

from flask import Response

from winnable.errors import BusyError, UnavailableError, WinnableError
from winnable.jobs.models import Job
from winnable.jobs.question import LineKind
from winnable.ledger.ledger import Ledger
from winnable.results.blocks import ReadOutcomes
from winnable.results.export import FindSolutions
from winnable_api.callers import caller
from winnable_api.clients import presence_check
from winnable_api.context import place_among, service

# A header and the first rows. A failure up to there still gets a status code and a message.
PIECES_BEFORE_ANSWERING = 2

Piece = TypeVar("Piece", str, bytes)

log = logging.getLogger(__name__)


@contextmanager
def long_read() -> Iterator[None]:
    """Takes one of this process's places for reading a whole job, or raises BusyError."""
    with place_among(service().long_reads) as has_place:
        if not has_place:
            raise BusyError("Too many exports and comparisons are running. Try again in a moment.")
        yield


def reader(job: Job) -> ReadOutcomes:
    """Reads the job's outcome bytes from the ledger, for as long as this request's client stays."""
    ledger, check_client = service().ledger, presence_check()

    def read(start: int, count: int) -> Iterator[bytes]:
        for piece in ledger.outcomes(job, start, count):
            check_client()
            yield piece

    return read


def finder(job: Job, line: LineKind) -> FindSolutions:
    """Has the workers find the job's moves, for as long as this request's client stays.

    Raises UnavailableError if there is no worker for them.
    """
    service().ledger.require_workers(job)
    owner = caller().name
    return partial(
        service().ledger.solutions, job, check_reader=presence_check(), owner=owner, line=line
    )


def download(pieces: Iterator[Piece], media_type: str, file_name: str) -> Response:
    """A file that is sent as it is made."""
    download_id = secrets.token_hex(8)
    with ExitStack() as place:
        place.enter_context(long_read())
        if isinstance(pieces, Generator):
            # Which withdraws any batches that it has asked for.
            place.callback(pieces.close)
        head = list(itertools.islice(pieces, PIECES_BEFORE_ANSWERING))
        rest = _send(service().ledger, pieces, file_name, download_id)
        response = Response(itertools.chain(head, rest), mimetype=media_type)
        response.headers.set("Content-Disposition", "attachment", filename=file_name)
        response.headers["Download-Id"] = download_id
        response.call_on_close(place.pop_all().close)
    return response


def _send(
    ledger: Ledger, pieces: Iterator[Piece], file_name: str, download_id: str
) -> Iterator[Piece]:
    try:
        yield from pieces
    except WinnableError as error:
        log.warning("Download broken off: %s", error, extra={"file": file_name})
        with suppress(UnavailableError):
            ledger.note_cause(download_id, str(error))
        # It is too late for a status code. On this error gunicorn drops the connection without
        # the closing chunk, so that no client takes the part that it has for the whole.
        raise ConnectionResetError(errno.ECONNRESET, str(error)) from error
