"""The pages' addresses. None needs Redis, so each can load and say so when Redis is down."""

from collections.abc import Mapping, Sequence
from http import HTTPStatus

from flask import Blueprint, Response, abort, render_template, request, send_file
from markupsafe import Markup

from winnable.game.dealfiles import MAX_DEAL_BYTES
from winnable.game.house import MAX_HOUSE_BYTES
from winnable.limits import (
    DEFAULT_EXPERT_NODES,
    DEFAULT_MAX_NODES,
    DEFAULT_TRIES,
    MAX_NODES,
    MAX_OWN_DECKS,
)
from winnable.outcomes import EFFORT_CLASSES, VERDICT_BITS
from winnable.results.selection import node_range
from winnable.version import VERSION
from winnable_api.context import service
from winnable_api.dashboard import manual

# No other host, and no inline script: markup that slipped into a page could not run.
CONTENT_POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

# The least and the most nodes of each class of effort. One class holds no whole number.
_RANGES = (node_range(effort << VERDICT_BITS) for effort in range(EFFORT_CLASSES))
EFFORT_RANGES = [(least, most) for least, most in _RANGES if least <= most]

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
    return _page("overview", rates=manual.rates())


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


@blueprint.get("/studies")
def studies() -> str:
    return _page("studies")


@blueprint.get("/study")
@blueprint.get("/studies/<study>")
def study(study: str = "") -> str:
    """With `jobs`, it shows those as a study that is not kept. The comma marks such a list."""
    if jobs := request.args.get("jobs"):
        study = study or f"{jobs},"
    return _page("study", study=study) if study else _page("new-study")


@blueprint.get("/manual/")
@blueprint.get("/manual/<path:name>")
def manual_page(name: str = manual.FRONT_PAGE) -> str | Response:
    if name not in manual.files():
        abort(HTTPStatus.NOT_FOUND)
    if not name.endswith(".md"):
        return send_file(manual.files()[name])
    title, text = manual.page(name)
    return _render("manual", title=title, text=Markup(text))


def not_found() -> Response:
    """For an address that is no page, and not under the API."""
    return add_policy(Response(_render("not-found"), HTTPStatus.NOT_FOUND))


def _page(name: str, rates: Sequence[manual.Rate] = (), **subject: str) -> str:
    """The page that `name`.html lays out and js/pages/`name`.js fills."""
    return _render(name, subject, has_script=True, rates=rates)


def _render(name: str, subject: Mapping[str, str] | None = None, **content: object) -> str:
    limits = {
        "defaultNodes": DEFAULT_MAX_NODES,
        "expertNodes": DEFAULT_EXPERT_NODES,
        "defaultTries": DEFAULT_TRIES,
        "effortClasses": EFFORT_RANGES,
        "maxNodes": MAX_NODES,
        "ownDecks": MAX_OWN_DECKS,
        "dealBytes": MAX_DEAL_BYTES,
        "resultBytes": service().settings.max_result_bytes,
        "houseBytes": MAX_HOUSE_BYTES,
        "bodyBytes": service().settings.max_body_bytes,
    }
    return render_template(
        f"dashboard/{name}.html",
        page=name,
        subject=subject or {},
        limits=limits,
        public_read=service().settings.public_read,
        version=VERSION,
        may_notify=bool(service().settings.hosts_to_notify),
        **content,
    )
