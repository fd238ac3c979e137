"""JSON in and out: a request's body is checked for size, type and syntax before its fields."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from http import HTTPStatus
from tempfile import SpooledTemporaryFile
from typing import IO

from flask import Response, abort, current_app, request
from pydantic import BaseModel
from werkzeug.exceptions import BadRequest, ClientDisconnected, RequestEntityTooLarge

from winnable.errors import BusyError, InputError, UnavailableError
from winnable.jobs.jsontext import TooManyValuesError, read_json
from winnable_api.access import READING_METHODS
from winnable_api.clients import connection
from winnable_api.context import place_among, service

# Only a request that may bring a file of decks has any use for more.
MAX_SMALL_BODY_BYTES = 2**20

# The longest game, and the largest study with every option spelled out, both have fewer.
MAX_BODY_VALUES = 10_000

PIECE_BYTES = 2**18

# A client that sends nothing of its body for this long is cut off.
UPLOAD_STALL_SECONDS = 30

BROKEN_OFF = "The body broke off or stalled before its end. Send it again."


def check_query() -> None:
    """A route without parameters would pass over them, and do what `?dry_run=true` forbids."""
    if request.endpoint and request.method not in READING_METHODS and not _model_of("query"):
        for name in request.args:
            raise InputError(f"Unknown parameter {name!r}. This route takes none.", name)


def check_body() -> None:
    """Refuses a body that is too large or not a JSON object, if the route takes one."""
    model = _model_of("body")
    if model is None or request.method == "OPTIONS":
        return
    if not request.is_json:
        abort(
            HTTPStatus.UNSUPPORTED_MEDIA_TYPE,
            "Send the body as JSON, with the header 'Content-Type: application/json'.",
        )
    limit = service().settings.max_body_bytes
    data = _read(limit if "deal_file" in model.model_fields else min(limit, MAX_SMALL_BODY_BYTES))
    if not isinstance(_parse(data), dict):
        abort(HTTPStatus.UNPROCESSABLE_ENTITY, "The body must be a JSON object, in { and }.")


@contextmanager
def uploaded_file() -> Iterator[IO[bytes]]:
    """The body of a route that takes a result file. A large one is held on disk."""
    with SpooledTemporaryFile(PIECE_BYTES) as file:
        with _receiving(service().settings.max_result_bytes) as check_size:
            while piece := request.stream.read(PIECE_BYTES):
                try:
                    file.write(piece)
                except OSError as error:
                    message = (
                        f"The server's temporary folder cannot hold the file: {error.strerror}."
                    )
                    raise UnavailableError(message) from None
            check_size(file.tell())
        yield file


def answer(model: BaseModel, status: int = HTTPStatus.OK, location: str | None = None) -> Response:
    """A model as a JSON response."""
    response = Response(model.model_dump_json() + "\n", status, mimetype="application/json")
    if location is not None:
        response.headers["Location"] = location
    return response


def no_content() -> Response:
    response = Response(status=HTTPStatus.NO_CONTENT)
    del response.headers["Content-Type"]
    return response


def _model_of(part: str) -> type[BaseModel] | None:
    handler = current_app.view_functions.get(str(request.endpoint))
    model: type[BaseModel] | None = getattr(handler, "__annotations__", {}).get(part)
    return model


def _read(limit: int) -> bytes:
    with _receiving(limit) as check_size:
        data = request.get_data()
        check_size(len(data))
    return data


@contextmanager
def _receiving(limit: int) -> Iterator[Callable[[int], None]]:
    """Gives what checks the number of bytes that came."""
    # A body of undeclared length is silently cut at the maximum, so one more byte must be let in.
    request.max_content_length = limit + 1
    declared = request.content_length or 0
    too_large = RequestEntityTooLarge(f"The body is too large: this route takes {limit:,} bytes.")

    def check_size(size: int) -> None:
        if size > limit:
            raise too_large
        if size < declared:
            raise BadRequest(BROKEN_OFF)

    if declared > limit:
        raise too_large
    try:
        with _uploading(is_large=(request.content_length or limit) > MAX_SMALL_BODY_BYTES):
            yield check_size
    except (ClientDisconnected, TimeoutError):
        raise BadRequest(BROKEN_OFF) from None


@contextmanager
def _uploading(is_large: bool) -> Iterator[None]:
    line = connection()
    patience = line.gettimeout() if line else None
    with place_among(service().uploads) if is_large else nullcontext(True) as has_place:
        if not has_place:
            raise BusyError("Too many large uploads are under way. Try again in a moment.")
        if line:
            line.settimeout(UPLOAD_STALL_SECONDS)
        yield
        if line:
            line.settimeout(patience)


def _parse(data: bytes) -> object:
    # Flask's own parser would hide what is wrong, and where.
    try:
        return read_json(data, MAX_BODY_VALUES)
    except TooManyValuesError as error:
        raise InputError(f"The body is too large for any request: {error}.", "body") from None
    except InputError as error:
        raise BadRequest(f"The body is not valid JSON: {error}.") from None
