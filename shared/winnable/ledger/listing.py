"""Pages of jobs, newest first, with or without a filter."""

import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import get_args

from winnable.jobs.models import FINISHED_STATES, JobPage, JobState
from winnable.ledger.records import job_of, whole
from winnable.ledger.store import Store

# Few enough that a search through any number of jobs never holds Redis up.
JOBS_A_SCAN = 500


@dataclass(frozen=True)
class JobFilter:
    """Which jobs to list. No states means all, and `name` is any part of a name, in any case."""

    states: Collection[JobState] = ()
    name: str = ""

    def __bool__(self) -> bool:
        return bool(self.states or self.name)

    def keeps(self, spec: str) -> bool:
        return self.name.casefold() in (json.loads(spec)["name"] or "").casefold()


def list_jobs(store: Store, limit: int, cursor: int | None, keep: JobFilter | None) -> JobPage:
    """A job's cursor is its place in the order of submission."""
    if not keep:
        page = store.run("list", limit=limit, cursor=None if cursor is None else str(cursor))
        following = whole(page["next_cursor"]) if "next_cursor" in page else None
        return JobPage(
            jobs=list(map(job_of, page["jobs"])), total=page["total"], next_cursor=following
        )
    matches = sorted(_matches(store, keep), reverse=True)
    rest = [(place, job_id) for place, job_id in matches if cursor is None or place < cursor]
    jobs = map(job_of, store.run("get_all", ids=[job_id for _, job_id in rest[:limit]])["jobs"])
    return JobPage(
        # A state may have changed since the scan.
        jobs=[job for job in jobs if not keep.states or job.state in keep.states],
        total=len(matches),
        next_cursor=rest[limit - 1][0] if len(rest) > limit else None,
    )


def _matches(store: Store, keep: JobFilter) -> Iterator[tuple[int, str]]:
    states = dict.fromkeys(keep.states or get_args(JobState), True)
    only_open = not any(state in states for state in FINISHED_STATES)
    below = "+inf"
    while True:
        scan = store.run("scan", states=states, open=only_open, below=below, limit=JOBS_A_SCAN)
        for place, job_id, spec in scan["found"]:
            if keep.keeps(spec):
                yield whole(place), job_id
        if "last" not in scan:
            return
        below = f"({scan['last']}"
