"""The pages' addresses. None needs Redis, so each can load and say so when Redis is down."""

from flask import Blueprint, Response, render_template, request

from winnable.engines.agnes import SOLVER_VERSION
from winnable.game.dealfiles import FORMATS, MAX_DEAL_BYTES
from winnable.limits import DEFAULT_MAX_NODES, MAX_NODES, MAX_OWN_DECKS
from winnable.version import VERSION
from winnable_api.context import service

# No other host, and no inline script: markup that slipped into a page could not run.
CONTENT_POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

blueprint = Blueprint(
    "dashboard",
    __name__,
    template_folder="templates",
    static_folder="static",
    static_url_path="/assets",
)


@blueprint.after_request
def add_policy(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = CONTENT_POLICY
    return response


@blueprint.get("/")
def overview() -> str:
    return _page("overview")


@blueprint.get("/new")
def new_job() -> str:
    return _page("new-job")


@blueprint.get("/jobs/<job>")
def job(job: str) -> str:
    return _page("job", job=job)


@blueprint.get("/deal")
@blueprint.get("/jobs/<job>/deals/<number>")
def deal(job: str = "", number: str = "") -> str:
    return _page("deal", job=job, number=number)


@blueprint.get("/compare")
def compare() -> str:
    return _page("compare")


@blueprint.get("/study")
def study() -> str:
    return _page("study" if request.args.get("jobs") else "new-study")


def _page(name: str, **subject: str) -> str:
    """The page that `name`.html lays out and js/pages/`name`.js fills."""
    limits = {
        "defaultNodes": DEFAULT_MAX_NODES,
        "maxNodes": MAX_NODES,
        "ownDecks": MAX_OWN_DECKS,
        "dealBytes": MAX_DEAL_BYTES,
        "bodyBytes": service().settings.max_body_bytes,
    }
    return render_template(
        f"dashboard/{name}.html",
        page=name,
        subject=subject,
        limits=limits,
        formats=FORMATS,
        version=VERSION,
        solver_version=SOLVER_VERSION,
    )
