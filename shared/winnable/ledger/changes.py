"""Carries out what `lifecycle` decides for a job, provided that the job is still as it was read."""

import secrets
from collections.abc import Callable

from winnable.jobs.models import Job
from winnable.ledger.records import job_of
from winnable.ledger.store import Reply, Store
from winnable.results.lifecycle import Change

# What a decision rests on. A job may go on counting deals meanwhile, unless they are to be retried.
DECIDED_ON = ("state", "version", "deals", "max_nodes", "pilot", "parked", "losses_in_doubt")
RETRY_DECIDED_ON = ("done", "lost", "unknown", "retrying")


def change_job(
    store: Store, job_id: str, decide: Callable[[Job], Change | None], max_open: int
) -> Job:
    """Decides again for as long as somebody else changes the job in between."""
    while True:
        record = store.run("get", id=job_id)
        job = job_of(record)
        change = decide(job)
        if change is None:
            return job
        reply = apply_change(store, record, change, max_open)
        if "stale" not in reply:
            return job_of(reply)


def apply_change(store: Store, record: Reply, change: Change, max_open: int | None) -> Reply:
    """The job's new record, or else `stale`. Without `max_open`, no limit or cap holds."""
    fields = DECIDED_ON + RETRY_DECIDED_ON * change.new_pass
    retry = change.job.model_dump(include={"max_nodes", "retrying", "previous_max_nodes"})
    new_retry = {name: str(value) for name, value in retry.items() if value is not None}
    return store.run(
        "change",
        id=record["id"],
        call=secrets.token_hex(8),
        expected={name: record.get(name, "") for name in fields},
        version=change.version,
        deals=change.job.deals,
        only_retry=change.only_retry,
        new_retry=new_retry if change.new_pass else None,
        max_open=max_open,
    )
