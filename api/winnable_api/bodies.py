"""JSON in and out: a request's body is checked for size, type and syntax before its fields."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from http import HTTPStatus

from flask import Response, abort, current_app, request
from pydantic import BaseModel
from werkzeug.exceptions import BadRequest, ClientDisconnected, RequestEntityTooLarge

from winnable.errors import BusyError
from winnable_api.clients import connection
from winnable_api.context import place_among, service

# Only a request that may bring a file of decks has any use for more.
MAX_SMALL_BODY_BYTES = 2**20

# A client that sends nothing of its body for this long is cut off.
UPLOAD_STALL_SECONDS = 30

BROKEN_OFF = "The body broke off or stalled before its end. Send it again."


def check_body() -> None:
    """Refuses a body that is too large or not a JSON object, if the route takes one."""
    handler = current_app.view_functions.get(str(request.endpoint))
    model = getattr(handler, "__annotations__", {}).get("body")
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


def read_upload() -> bytes:
    """The body of a route that takes a file as it is. It may be as large as a job's."""
    return _read(service().settings.max_body_bytes)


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


def _read(limit: int) -> bytes:
    # A body of undeclared length is silently cut at the maximum, so one more byte must be let in.
    request.max_content_length = limit + 1
    declared = request.content_length or 0
    is_large = MAX_SMALL_BODY_BYTES < (request.content_length or limit) <= limit
    try:
        with _uploading(is_large):
            data = request.get_data() if declared <= limit else b""
    except (ClientDisconnected, TimeoutError):
        raise BadRequest(BROKEN_OFF) from None
    if max(declared, len(data)) > limit:
        raise RequestEntityTooLarge(f"The body is too large: this route takes {limit:,} bytes.")
    if len(data) < declared:
        raise BadRequest(BROKEN_OFF)
    return data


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
        return json.loads(data)
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at line {error.lineno}, column {error.colno}"
    except UnicodeDecodeError:
        cause = "it is not UTF-8"
    except ValueError:
        cause = "a number has too many digits"
    except RecursionError:
        cause = "it is nested too deeply"
    raise BadRequest(f"The body is not valid JSON: {cause}.")
