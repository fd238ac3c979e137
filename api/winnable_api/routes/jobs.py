"""Submitting, following, sharpening and ending jobs."""

from http import HTTPStatus

from flask import Response, url_for
from pydantic import BaseModel, Field

from winnable.jobs.fields import MAX_NAME_LENGTH
from winnable.jobs.models import (
    Answer,
    ExtendRequest,
    Job,
    JobPage,
    JobRequest,
    JobState,
    Request,
    RetryRequest,
)
from winnable.jobs.owners import OwnerName
from winnable.jobs.summaries import JobSummary
from winnable.ledger.listing import JobFilter
from winnable.limits import MAX_DEALS
from winnable_api.access import require_own
from winnable_api.bodies import answer, no_content
from winnable_api.callers import caller
from winnable_api.context import service
from winnable_api.deal_pages import DealPage, page_of_deals
from winnable_api.openapi import api_blueprint, refusals

DEFAULT_PAGE = 50
MAX_PAGE = 500
DEFAULT_DEALS = 100
MAX_DEALS_A_PAGE = 1000

blueprint = api_blueprint("jobs", "Solve many deals of one game.")


class JobPath(BaseModel):
    id: str = Field(description="The job's id.")


class SubmitHeaders(BaseModel):
    idempotency_key: str | None = Field(
        default=None,
        alias="Idempotency-Key",
        min_length=1,
        max_length=255,
        description="Any unique text. The same request sent again with it gives the same job.",
    )


class PageQuery(Request):
    limit: int = Field(default=DEFAULT_PAGE, ge=1, le=MAX_PAGE)
    cursor: int | None = Field(default=None, ge=0, le=2**53 - 1)
    """The `next_cursor` of the page before."""
    state: list[JobState] = Field(default_factory=list)
    """Only jobs in this state. Repeat it for several."""
    name: str = Field(default="", max_length=MAX_NAME_LENGTH)
    """Only jobs whose name has this text in it, in any case."""
    owner: OwnerName | None = None
    """Only this owner's jobs."""


class DealsQuery(Request):
    start: int = Field(default=0, ge=0, le=MAX_DEALS)
    """How many of the job's deals to pass over."""
    limit: int = Field(default=DEFAULT_DEALS, ge=1, le=MAX_DEALS_A_PAGE)


class DownloadPath(BaseModel):
    id: str = Field(description="The `Download-Id` header of the download.")


class Breakage(Answer):
    """Why a download broke off after it had begun."""

    error: str


@blueprint.post("/jobs", responses={202: Job, **refusals(409, 429, 503)})
def submit_job(body: JobRequest, header: SubmitHeaders) -> Response:
    """Submit a job

    The answer comes at once, whatever the size. Follow the job at its `Location`.
    """
    return _accepted(service().ledger.create(body, header.idempotency_key, caller().name))


@blueprint.get("/jobs", responses={200: JobPage, **refusals(503)})
def list_jobs(query: PageQuery) -> Response:
    """List the jobs, newest first"""
    keep = JobFilter(query.state, query.name, query.owner)
    return answer(service().ledger.list_jobs(query.limit, query.cursor, keep))


@blueprint.get("/jobs/<id>", responses={200: Job, **refusals(404, 503)})
def get_job(path: JobPath) -> Response:
    """Get a job and its result so far"""
    return answer(service().ledger.get(path.id))


@blueprint.get("/jobs/<id>/summary", responses={200: JobSummary, **refusals(404, 503)})
def get_summary(path: JobPath) -> Response:
    """Get a job's convergence, search effort and example deals"""
    return answer(service().ledger.summary(path.id))


@blueprint.get("/jobs/<id>/deals", responses={200: DealPage, **refusals(404, 503)})
def list_deals(path: JobPath, query: DealsQuery) -> Response:
    """List a page of a job's deals, finished or not, in deal order"""
    ledger = service().ledger
    return answer(page_of_deals(ledger, ledger.get(path.id), query.start, query.limit))


@blueprint.get("/downloads/<id>", responses={200: Breakage, **refusals(404, 503)})
def get_breakage(path: DownloadPath) -> Response:
    """Learn why a download broke off"""
    return answer(Breakage(error=service().ledger.cause_of(path.id)))


@blueprint.post("/jobs/<id>/cancel", responses={200: Job, **refusals(404, 409, 503)})
def cancel_job(path: JobPath) -> Response:
    """Stop a job and keep its partial result

    The job is `cancelling` until the workers have handed in their finished deals.
    """
    return answer(service().ledger.cancel(own_job(path)))


@blueprint.post("/jobs/<id>/extend", responses={202: Job, **refusals(404, 409, 429, 503)})
def extend_job(path: JobPath, body: ExtendRequest) -> Response:
    """Extend a job to more deals, or resume it

    Only the deals that are not finished yet are solved.
    """
    return _accepted(service().ledger.extend(own_job(path), body.deals))


@blueprint.post("/jobs/<id>/retry", responses={202: Job, **refusals(404, 409, 429, 503)})
def retry_job(path: JobPath, body: RetryRequest) -> Response:
    """Solve a job's unknown deals again with a larger budget

    A job that was stopped early solves no new deals meanwhile, and is `cancelled` again after.
    """
    return _accepted(service().ledger.retry(own_job(path), body.max_nodes))


@blueprint.delete("/jobs/<id>", responses={204: None, **refusals(404, 409, 503)})
def delete_job(path: JobPath) -> Response:
    """Forget a job and all its results"""
    service().ledger.delete(own_job(path))
    return no_content()


def own_job(path: JobPath) -> str:
    """The id of a job that the caller may change."""
    require_own("job", service().ledger.owner_of(path.id))
    return path.id


def _accepted(job: Job) -> Response:
    return answer(job, HTTPStatus.ACCEPTED, location=url_for("jobs.get_job", id=job.id))
