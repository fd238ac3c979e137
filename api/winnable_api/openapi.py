"""The OpenAPI document: what flask-openapi reads from the models, and the refusals besides."""

from http import HTTPStatus
from typing import Any

from flask import redirect
from flask_openapi.blueprint import APIBlueprint
from flask_openapi.openapi import OpenAPI

from winnable.version import VERSION
from winnable_api.problems import MEDIA_TYPE, Problem, validation_problem

PREFIX = "/api/v1"

DESCRIPTION = """\
Count how many deals of Klondike, Whitehead, Agnes and Agnes Bernauer can be won.

Submit a job, follow it at its `Location`, then export, compare or cite its result.
Rates are fractions with 95% intervals. Deal numbers above 2^53 − 1 are strings.
Once the server has a token, every route but the probes needs one. With public reading on, a GET
needs none, unless it is for tokens or for an export with solutions.
"""

REFUSALS = {
    400: "The body is not valid JSON.",
    401: "The API token is missing or wrong.",
    403: "The request comes from another site or names an unknown host, or the token may not.",
    404: "There is no such job, study, deal, solve, review, download or token.",
    409: "This cannot be done with the job as it is.",
    413: "The body is too large.",
    415: "The body is not of the type that the route takes.",
    422: "A field or parameter is not valid.",
    429: "Too much work is open. Try again later.",
    503: "Redis is down or full, or there is no worker for the task.",
}

Responses = dict[str | int | HTTPStatus, Any]


def api_blueprint(name: str, description: str, prefix: str | None = PREFIX) -> APIBlueprint:
    """A group of routes, which is also a section of the OpenAPI page."""
    return APIBlueprint(
        name,
        __name__,
        url_prefix=prefix,
        abp_tags=[{"name": name, "description": description}],
        operation_id_callback=lambda name, **_: name,
    )


def refusals(*statuses: int) -> Responses:
    """A route's own refusals. Those of access, of bodies and of validation are added to all."""
    return {status: _refusal(status) for status in statuses}


def text_file(media_type: str, description: str) -> Responses:
    """The response of a route that gives text."""
    content = {media_type: {"schema": {"type": "string"}}}
    return {200: {"description": description, "content": content}}


class Application(OpenAPI):
    """Flask, with an OpenAPI document and its page under /openapi."""

    def __init__(self) -> None:
        super().__init__(
            "winnable_api",
            info={"title": "winnable", "version": VERSION, "description": DESCRIPTION},
            security_schemes={"token": {"type": "http", "scheme": "bearer"}},
            validation_error_model=Problem,
            validation_error_callback=validation_problem,
            static_folder=None,
        )
        # The document uses nothing newer, and few client generators read 3.2.
        self.openapi_version = "3.1.0"
        # Fields and routes in the order in which they are written.
        self.json.sort_keys = False  # type: ignore[attr-defined]
        # The default layout shows a badge that it fetches from another host.
        self.config["SWAGGER_CONFIG"] = {"layout": "BaseLayout", "validatorUrl": None}
        # /jobs/ is /jobs.
        self.url_map.strict_slashes = False
        # In place of a page that offers a choice of one viewer.
        self.view_functions["openapi.openapi"] = lambda: redirect("swagger")

    def finish_document(self) -> None:
        """Adds what all routes have in common. Call it once they are registered."""
        for path, methods in self.api_doc["paths"].items():
            for operation in methods.values():
                _add_common_parts(path, operation)


def _refusal(status: int) -> dict[str, Any]:
    schema = {"$ref": f"#/components/schemas/{Problem.__name__}"}
    return {"description": REFUSALS[status], "content": {MEDIA_TYPE: {"schema": schema}}}


def _add_common_parts(path: str, operation: dict[str, Any]) -> None:
    responses = operation["responses"]
    statuses = [403, 422]
    if "requestBody" in operation:
        statuses += [400, 413, 415]
    if path.startswith(PREFIX):
        statuses += [401, 503]
        # The empty choice stands for a server without a token.
        operation["security"] = [{"token": []}, {}]
    responses.update({str(status): _refusal(status) for status in statuses})
    if "description" in operation:
        operation["description"] = operation["description"].replace("<br/>", "\n").strip()
