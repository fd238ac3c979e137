"""The Flask application: its routes, and what happens before and after every request."""

import logging
import time
from functools import partial

from flask import Flask, Response, g, request

from winnable.ledger.ledger import Ledger
from winnable.settings import Settings
from winnable_api import dashboard
from winnable_api.access import READING_METHODS, check_access, host_names
from winnable_api.bodies import check_body, check_query
from winnable_api.context import EXTENSION, AppContext, service
from winnable_api.openapi import PREFIX, Application
from winnable_api.problems import register_error_handlers
from winnable_api.routes import (
    audits,
    deals,
    estimates,
    fleet,
    games,
    jobs,
    reruns,
    results,
    solves,
    studies,
    tokens,
)

SAFETY_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    # In a frame, another site could steer a click onto Cancel.
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "same-origin",
}

# A client chooses the method and the path, so only known ones may become a metric's labels.
KNOWN_METHODS = (*READING_METHODS, "POST", "PUT", "PATCH", "DELETE")
OTHER = "other"

log = logging.getLogger(__name__)


def create_app(settings: Settings, *own_names: str) -> Flask:
    """The API and the dashboard. It connects to Redis only when a request needs it.

    `own_names` are host names to answer to, besides those in the settings.
    """
    app = Application()
    names = host_names(settings, *own_names)
    app.extensions[EXTENSION] = AppContext(settings, Ledger(settings), names)
    register_error_handlers(app)
    for step in (_start_clock, check_access, check_query, check_body):
        app.before_request(step)
    app.after_request(_add_headers)
    app.after_request(_record)
    for routes in (
        jobs,
        estimates,
        results,
        audits,
        studies,
        reruns,
        deals,
        solves,
        games,
        fleet,
        tokens,
    ):
        app.register_api(routes.blueprint)
    app.register_api(fleet.probes)
    app.finish_document()
    app.register_blueprint(dashboard.blueprint)
    return app


def _start_clock() -> None:
    g.started = time.perf_counter()


def _add_headers(response: Response) -> Response:
    for name, value in SAFETY_HEADERS.items():
        response.headers.setdefault(name, value)
    if request.path.startswith(PREFIX):
        response.headers.setdefault("Cache-Control", "no-store")
    return response


def _record(response: Response) -> Response:
    """Counts the request, and logs it. Reads are polled every second, so they are debug lines."""
    seconds = time.perf_counter() - g.started
    method = request.method if request.method in KNOWN_METHODS else OTHER
    route = request.url_rule.rule if request.url_rule else OTHER
    # Once the answer is sent, so that it never waits for a slow Redis to count it.
    count = partial(service().ledger.count_request, method, route, response.status_code, seconds)
    response.call_on_close(count)
    # A file that is passed straight to the server would skip that call.
    response.direct_passthrough = False
    fields = {
        "method": method,
        "route": route,
        "status": response.status_code,
        "seconds": round(seconds, 4),
        "client": request.remote_addr,
    }
    if "caller" in g and g.caller.name:
        fields["owner"] = g.caller.name
    if job := _job_id(response):
        fields["job"] = job
    log.log(logging.DEBUG if method in READING_METHODS else logging.INFO, "Request", extra=fields)
    return response


def _job_id(response: Response) -> str:
    """The job that the request made or was about, if any."""
    path = response.headers.get("Location", request.path)
    return path.partition(f"{PREFIX}/jobs/")[2].partition("/")[0]
