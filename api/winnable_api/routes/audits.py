"""A second opinion on a job's verdicts, by the workers."""

import time
from collections import deque
from collections.abc import Iterable, Iterator

from flask import Response

from winnable.jobs.audits import Audit
from winnable.jobs.models import AuditRequest, Request
from winnable.jobs.question import Question
from winnable.outcomes import Solution
from winnable.results.audit import audit_job, keeping
from winnable_api.bodies import answer
from winnable_api.callers import caller
from winnable_api.clients import presence_check
from winnable_api.context import service
from winnable_api.openapi import api_blueprint, refusals
from winnable_api.routes.jobs import JobPath, own_job
from winnable_api.routes.results import MEDIA_TYPES, job_data
from winnable_api.streams import download, long_read

PROGRESS_SECONDS = 0.5

blueprint = api_blueprint("audits", "Check a job's verdicts again.")


class AuditQuery(Request):
    progress: bool = False
    """Answer in JSON Lines: the audit so far, about twice a second, and last at its end."""


AUDIT = {"schema": {"$ref": f"#/components/schemas/{Audit.__name__}"}}
ANSWERS = {"application/json": AUDIT, MEDIA_TYPES["jsonl"]: {"schema": {"type": "string"}}}


@blueprint.post(
    "/jobs/<id>/audit",
    responses={200: {"description": "The audit.", "content": ANSWERS}, **refusals(404, 409, 429)},
)
def audit(path: JobPath, query: AuditQuery, body: AuditRequest) -> Response:
    """Replay a job's wins, and prove its losses again

    The answer comes at the end, and is kept with the job. The audit stops if its client leaves.
    """
    ledger, check_client, owner = service().ledger, presence_check(), caller().name
    job = ledger.get(own_job(path))
    ledger.require_workers(job)

    def solve(question: Question, deals: Iterable[int]) -> Iterator[tuple[int, Solution]]:
        return ledger.solutions(job, deals, check_client, owner, question)

    def keep(audit: Audit) -> None:
        ledger.set_audit(job.id, audit.model_dump_json())

    steps = keeping(audit_job(job_data(job), body.sample, solve), keep)
    if query.progress:
        return download(_now_and_then(steps), MEDIA_TYPES["jsonl"], f"audit-{job.id}.jsonl")
    with long_read():
        return answer(deque(steps, maxlen=1).pop())


def _now_and_then(steps: Iterable[Audit]) -> Iterator[str]:
    due = 0.0
    for audit in steps:
        if audit.finished_at or time.monotonic() >= due:
            due = time.monotonic() + PROGRESS_SECONDS
            yield audit.model_dump_json() + "\n"
