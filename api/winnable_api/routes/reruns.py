"""Running a manifest's job or study again, and checking the result."""

from http import HTTPStatus

from flask import Response, url_for
from pydantic import Field

from winnable.errors import ConflictError, InputError
from winnable.jobs.models import Request
from winnable.limits import MAX_DEALS
from winnable.results.manifest import Manifest, checksum_of
from winnable.studies.manifest import claim_of, read_any_manifest
from winnable.studies.models import Rerun
from winnable.studies.requests import RerunRequest
from winnable.studies.rows import Claim
from winnable_api.bodies import answer
from winnable_api.callers import caller
from winnable_api.context import service
from winnable_api.openapi import api_blueprint, refusals
from winnable_api.routes.jobs import JobPath, SubmitHeaders
from winnable_api.routes.results import job_data
from winnable_api.streams import long_read

blueprint = api_blueprint("reruns", "Run a cited result again.")


class ChecksumQuery(Request):
    deals: int = Field(ge=1, le=MAX_DEALS)
    """How many of the job's first deals it is over."""


@blueprint.post("/reruns", responses={202: Rerun, **refusals(409, 429, 503)})
def submit_rerun(body: RerunRequest, header: SubmitHeaders) -> Response:
    """Start the job or the study that a manifest describes"""
    try:
        manifest = read_any_manifest(body.manifest)
    except InputError as error:
        raise InputError(str(error), "manifest") from None
    ledger, key, owner = service().ledger, header.idempotency_key, caller().name
    if isinstance(manifest, Manifest):
        job = ledger.create(manifest.rerun_request(body.deal_file), key, owner)
        rerun, address = (
            Rerun(job=job, claim=claim_of(manifest)),
            url_for("jobs.get_job", id=job.id),
        )
    else:
        study = ledger.studies.start(manifest.rerun_plan(body.deal_file), body, key, owner)
        rerun, address = Rerun(study=study), url_for("studies.get_study", id=study.id)
    return answer(rerun, HTTPStatus.ACCEPTED, location=address)


@blueprint.get("/jobs/<id>/checksum", responses={200: Claim, **refusals(404, 409, 429, 503)})
def get_checksum(path: JobPath, query: ChecksumQuery) -> Response:
    """Get the checksum of a job's first deals, which extending the job does not change"""
    job = service().ledger.get(path.id)
    if job.unbroken < query.deals or job.retrying:
        raise ConflictError(f"The job has yet to finish its first {query.deals:,} deals.")
    with long_read():
        checksum = checksum_of(job_data(job), query.deals)
    # A retry that began meanwhile may have settled some of them with a larger budget.
    max_nodes = service().ledger.get(job.id).max_nodes
    return answer(Claim(deals=query.deals, max_nodes=max_nodes, checksum=checksum))
