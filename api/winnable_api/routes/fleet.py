"""The state of the service: workers, status, health and metrics."""

from typing import Literal

from flask import Response
from prometheus_client import generate_latest
from pydantic import Field

from winnable.engines.choice import ENGINES
from winnable.jobs.fleet import FleetStatus, Worker
from winnable.jobs.history import EventList, History, Span
from winnable.jobs.models import Answer, Request
from winnable.jobs.owners import Role
from winnable.ledger.history import MAX_EVENTS
from winnable.limits import DEFAULT_MAX_NODES, MAX_DEALS, MAX_NODES, MAX_OWN_DECKS
from winnable.version import VERSION
from winnable_api.access import is_authorized, needs_token
from winnable_api.bodies import answer
from winnable_api.callers import caller
from winnable_api.context import service
from winnable_api.metrics import LedgerCollector
from winnable_api.openapi import api_blueprint, refusals, text_file

# The format that every Prometheus reads.
METRICS_TYPE = "text/plain; version=0.0.4; charset=utf-8"

blueprint = api_blueprint("fleet", "The workers, and the service as a whole.")
probes = api_blueprint("probes", "For supervisors and Prometheus.", prefix=None)


class WorkerList(Answer):
    """The live workers."""

    workers: list[Worker]


class Limits(Answer):
    """What this server accepts."""

    max_deals: int
    """Deals in one job."""
    max_nodes: int
    """The largest budget for one deal."""
    default_max_nodes: int
    max_own_decks: int
    """Decks in one job's file."""
    max_body_bytes: int
    max_result_bytes: int
    max_open_jobs: int
    max_open_solves: int
    notify_hosts: list[str]
    """Those that a job's `notify_url` may name."""


class Status(FleetStatus):
    """The whole service at a glance."""

    token_required: bool
    authorized: bool
    """Whether this request could submit a job."""
    owner: str | None
    """The name of this request's token."""
    role: Role | None
    limits: Limits
    version: str
    solver_version: str
    """That of the Agnes engine."""
    solver_versions: dict[str, str]
    """By engine."""


class HistoryQuery(Request):
    span: Span = "hour"


class EventsQuery(Request):
    limit: int = Field(default=50, ge=1, le=MAX_EVENTS)


class Health(Answer):
    """The API is up and can use Redis."""

    status: Literal["ok"] = "ok"


@blueprint.get("/workers", responses={200: WorkerList, **refusals(503)})
def list_workers() -> Response:
    """List the live workers"""
    return answer(WorkerList(workers=service().ledger.workers()))


@blueprint.get("/status", responses={200: Status, **refusals(503)})
def get_status() -> Response:
    """Get the fleet's size, speed and backlog, and the server's limits"""
    settings = service().settings
    limits = Limits(
        max_deals=MAX_DEALS,
        max_nodes=MAX_NODES,
        default_max_nodes=DEFAULT_MAX_NODES,
        max_own_decks=MAX_OWN_DECKS,
        max_body_bytes=settings.max_body_bytes,
        max_result_bytes=settings.max_result_bytes,
        max_open_jobs=settings.max_open_jobs,
        max_open_solves=settings.max_open_solves,
        notify_hosts=settings.hosts_to_notify,
    )
    status = Status(
        **dict(service().ledger.status()),
        token_required=needs_token(),
        authorized=is_authorized(),
        owner=caller().name,
        role=caller().role,
        limits=limits,
        version=VERSION,
        solver_version=ENGINES[0].version,
        solver_versions={engine.name: engine.version for engine in ENGINES},
    )
    return answer(status)


@blueprint.get("/history", responses={200: History, **refusals(503)})
def get_history(query: HistoryQuery) -> Response:
    """Get the speed, the cores and the backlog over an hour, a day or a week"""
    return answer(service().ledger.history(query.span))


@blueprint.get("/events", responses={200: EventList, **refusals(503)})
def list_events(query: EventsQuery) -> Response:
    """List the jobs that ended, the workers that came and went, and the work taken back"""
    return answer(EventList(events=service().ledger.events(query.limit)))


@probes.get("/healthz", responses={200: Health, **refusals(503)})
def check_health() -> Response:
    """Check that the API can use Redis"""
    service().ledger.ping()
    return answer(Health())


@probes.get("/metrics", responses=text_file("text/plain", "Prometheus's text format."))
def get_metrics() -> Response:
    """Get the whole service's metrics

    This answers even while Redis is down, with `winnable_redis_up 0`.
    """
    return Response(generate_latest(LedgerCollector(service().ledger)), content_type=METRICS_TYPE)
