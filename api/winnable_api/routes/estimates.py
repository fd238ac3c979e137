"""What a job would cost on this fleet."""

import time

from flask import Response

from winnable.errors import UnavailableError
from winnable.jobs.models import Job, JobRequest
from winnable.jobs.plans import JobPlan, plan_job
from winnable.results.estimates import Estimate, estimate
from winnable_api.bodies import answer
from winnable_api.callers import caller
from winnable_api.clients import presence_check
from winnable_api.context import service
from winnable_api.openapi import api_blueprint, refusals
from winnable_api.streams import long_read

LOOK_SECONDS = 0.05

blueprint = api_blueprint("estimates", "Learn what a job would cost before you submit it.")


@blueprint.post("/estimates", responses={200: Estimate, **refusals(429)})
def estimate_job(body: JobRequest) -> Response:
    """Estimate a job's CPU time, its time on this fleet and its storage

    The workers solve a pilot of a few CPU-seconds, of which nothing is kept.
    """
    plan, cores = plan_job(body), service().ledger.status().cores
    if not cores:
        raise UnavailableError("No worker is running. Start one with `winnable worker`.")
    with long_read():
        return answer(estimate(plan, _run_stage, cores))


def _run_stage(plan: JobPlan, deadline: float) -> Job:
    ledger, check_client = service().ledger, presence_check()
    job = ledger.start(plan, owner=caller().name)
    try:
        while not job.finished and time.monotonic() < deadline:
            check_client()
            time.sleep(LOOK_SECONDS)
            job = ledger.get(job.id)
        if job.notice and not job.done:
            raise UnavailableError(job.notice)
        return ledger.cancel(job.id)
    finally:
        ledger.delete(job.id)
