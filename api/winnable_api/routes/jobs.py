"""Submitting, following, sharpening and ending jobs."""

from http import HTTPStatus

from flask import Response, url_for
from pydantic import BaseModel, Field

from winnable.jobs.models import (
    ExtendRequest,
    Job,
    JobPage,
    JobRequest,
    JobSummary,
    Request,
    RetryRequest,
)
from winnable_api.bodies import answer
from winnable_api.context import service
from winnable_api.openapi import api_blueprint, refusals

DEFAULT_PAGE = 50
MAX_PAGE = 500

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


@blueprint.post("/jobs", responses={202: Job, **refusals(409, 429, 503)})
def submit_job(body: JobRequest, header: SubmitHeaders) -> Response:
    """Submit a job

    The answer comes at once, whatever the size. Follow the job at its `Location`.
    """
    return _accepted(service().ledger.create(body, header.idempotency_key))


@blueprint.get("/jobs", responses={200: JobPage, **refusals(503)})
def list_jobs(query: PageQuery) -> Response:
    """List the jobs, newest first"""
    return answer(service().ledger.list_jobs(query.limit, query.cursor))


@blueprint.get("/jobs/<id>", responses={200: Job, **refusals(404, 503)})
def get_job(path: JobPath) -> Response:
    """Get a job and its result so far"""
    return answer(service().ledger.get(path.id))


@blueprint.get("/jobs/<id>/summary", responses={200: JobSummary, **refusals(404, 503)})
def get_summary(path: JobPath) -> Response:
    """Get a job's convergence, search effort and example deals"""
    return answer(service().ledger.summary(path.id))


@blueprint.post("/jobs/<id>/cancel", responses={200: Job, **refusals(404, 409, 503)})
def cancel_job(path: JobPath) -> Response:
    """Stop a job and keep its partial result

    The job is `cancelling` until the workers have handed in their finished deals.
    """
    return answer(service().ledger.cancel(path.id))


@blueprint.post("/jobs/<id>/extend", responses={202: Job, **refusals(404, 409, 429, 503)})
def extend_job(path: JobPath, body: ExtendRequest) -> Response:
    """Extend a job to more deals, or resume it

    Only the deals that are not finished yet are solved.
    """
    return _accepted(service().ledger.extend(path.id, body.deals))


@blueprint.post("/jobs/<id>/retry", responses={202: Job, **refusals(404, 409, 429, 503)})
def retry_job(path: JobPath, body: RetryRequest) -> Response:
    """Solve a job's unknown deals again with a larger budget"""
    return _accepted(service().ledger.retry(path.id, body.max_nodes))


@blueprint.delete("/jobs/<id>", responses={204: None, **refusals(404, 409, 503)})
def delete_job(path: JobPath) -> Response:
    """Forget a job and all its results"""
    service().ledger.delete(path.id)
    response = Response(status=HTTPStatus.NO_CONTENT)
    del response.headers["Content-Type"]
    return response


def _accepted(job: Job) -> Response:
    return answer(job, HTTPStatus.ACCEPTED, location=url_for("jobs.get_job", id=job.id))
