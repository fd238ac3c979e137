"""Every error as `application/problem+json` (RFC 9457) that names the cause and the fix."""

import json
import logging
from http import HTTPStatus

from flask import Flask, Response, current_app, request
from pydantic import ValidationError
from pydantic_core import ErrorDetails
from werkzeug.exceptions import HTTPException, MethodNotAllowed, NotFound

from winnable.errors import (
    BusyError,
    ConflictError,
    InputError,
    NotFoundError,
    UnavailableError,
    WinnableError,
)
from winnable.jobs.models import MAX_FAULTS, Answer
from winnable.jobs.owners import ForbiddenError
from winnable.library.inputs import describe_fault
from winnable_api.dashboard.pages import not_found

MEDIA_TYPE = "application/problem+json"
RETRY_AFTER_SECONDS = 5

# Messages may repeat what the client sent, which can be of any length.
MAX_DETAIL_LENGTH = 2000
MAX_FIELD_LENGTH = 100

STATUS_OF_ERROR = (
    (InputError, HTTPStatus.UNPROCESSABLE_ENTITY),
    (ForbiddenError, HTTPStatus.FORBIDDEN),
    (NotFoundError, HTTPStatus.NOT_FOUND),
    (ConflictError, HTTPStatus.CONFLICT),
    (BusyError, HTTPStatus.TOO_MANY_REQUESTS),
    (UnavailableError, HTTPStatus.SERVICE_UNAVAILABLE),
)

log = logging.getLogger(__name__)


class Problem(Answer):
    """Why a request was refused."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str
    """The cause and the fix, fit to show to a user."""
    field: str | None = None
    """The field, parameter or header at fault, where there is a single one."""


def register_error_handlers(app: Flask) -> None:
    """Makes `app` answer every exception with a problem."""
    app.register_error_handler(HTTPException, _http_problem)
    app.register_error_handler(WinnableError, _own_problem)
    app.register_error_handler(ConnectionResetError, _nobody_listens)
    app.register_error_handler(Exception, _unexpected_problem)


def problem(status: int, detail: str, field: str | None = None) -> Response:
    """The response for a refused request."""
    body = Problem.model_construct(
        title=HTTPStatus(status).phrase,
        status=int(status),
        detail=detail[:MAX_DETAIL_LENGTH],
        field=field and field[:MAX_FIELD_LENGTH],
    )
    # Not pydantic's encoder, which fails on half a surrogate pair quoted from a request.
    response = Response(json.dumps(body.model_dump()) + "\n", status, mimetype=MEDIA_TYPE)
    if status == HTTPStatus.UNAUTHORIZED:
        response.headers["WWW-Authenticate"] = "Bearer"
    if status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE):
        response.headers["Retry-After"] = str(RETRY_AFTER_SECONDS)
    return response


def validation_problem(error: ValidationError) -> Response:
    """The response for a body, query or header that does not fit its model."""
    # A misspelled field also leaves the right one missing, and is the more helpful to hear of.
    faults = sorted(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
    known = _field_names(error.title)
    sentences = [describe_fault(fault, _field_of(fault), known) for fault in faults[:MAX_FAULTS]]
    return problem(HTTPStatus.UNPROCESSABLE_ENTITY, " ".join(sentences), _field_of(faults[0]))


def _field_of(fault: ErrorDetails) -> str:
    names = [step for step in fault["loc"] if isinstance(step, str)]
    return ".".join(names)[:MAX_FIELD_LENGTH] or "body"


def _field_names(model_name: str) -> list[str]:
    """The fields of the model with this name among those that the request's handler takes."""
    handler = current_app.view_functions[str(request.endpoint)]
    models = {model.__name__: model for model in handler.__annotations__.values()}
    return list(models[model_name].model_fields)


def _http_problem(error: HTTPException) -> Response:
    status = error.code or HTTPStatus.INTERNAL_SERVER_ERROR
    if isinstance(error, MethodNotAllowed):
        allowed = ", ".join(sorted(error.valid_methods or ()))
        response = problem(status, f"This route takes {allowed}, not {request.method}.")
        response.headers["Allow"] = allowed
        return response
    if isinstance(error, NotFound) and error.description == NotFound.description:
        if "text/html" in request.accept_mimetypes.values() and not request.path.startswith(
            "/api/"
        ):
            return not_found()
        return problem(status, "There is no such route. /openapi lists them all.")
    return problem(status, error.description or error.name)


def _own_problem(error: WinnableError) -> Response:
    for kind, status in STATUS_OF_ERROR:
        if isinstance(error, kind):
            return problem(status, str(error), getattr(error, "field", None))
    log.error("Request failed: %s", error, extra={"path": request.path})
    return problem(HTTPStatus.INTERNAL_SERVER_ERROR, str(error))


def _nobody_listens(_error: ConnectionResetError) -> Response:
    return problem(HTTPStatus.BAD_REQUEST, "The client hung up before the answer was ready.")


def _unexpected_problem(error: Exception) -> Response:
    log.error("Request failed", exc_info=error, extra={"path": request.path})
    detail = "The server failed on this request, which is a bug. Its log has the details."
    return problem(HTTPStatus.INTERNAL_SERVER_ERROR, detail)
