"""Pages of jobs, newest first, with or without a filter. No call reads more than a few."""

import json
import logging
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from winnable.jobs.models import FINISHED_STATES, Job, JobPage, JobState
from winnable.ledger.records import DAMAGE, job_of, whole
from winnable.ledger.store import Store, in_parts

log = logging.getLogger(__name__)

JOBS_A_SCAN = 500
JOBS_A_READ = 50


@dataclass(frozen=True)
class JobFilter:
    """Which jobs to list. No states means all, and `name` is any part of a name, in any case."""

    states: Collection[JobState] = ()
    name: str = ""
    owner: str | None = None

    def keeps(self, spec: str) -> bool:
        try:
            return self.name.casefold() in (json.loads(spec)["name"] or "").casefold()
        except DAMAGE:
            return not self.name


@dataclass(frozen=True)
class IdPage:
    """A cursor is a place in the order of submission."""

    ids: list[str]
    total: int
    next_cursor: int | None


def page_of_ids(
    store: Store, of: Literal["jobs", "studies"], owner: str | None, limit: int, cursor: int | None
) -> IdPage:
    below = None if cursor is None else str(cursor)
    page = store.run("page", list=of, owner=owner, limit=limit, cursor=below)
    following = whole(page["next_cursor"]) if "next_cursor" in page else None
    return IdPage(list(page["ids"]), page["total"], following)


def read_jobs(store: Store, ids: Sequence[str]) -> tuple[list[Job], list[str]]:
    """Those that are still there, and the ids of any whose records are damaged."""
    jobs, unreadable = [], []
    for some in in_parts(ids, JOBS_A_READ):
        for record in store.run("get_all", ids=some)["jobs"]:
            try:
                jobs.append(job_of(record))
            except DAMAGE as error:
                log.warning("A job cannot be read: %s", error, extra={"job": record["id"]})
                unreadable.append(record["id"])
    return jobs, unreadable


def list_jobs(store: Store, limit: int, cursor: int | None, keep: JobFilter) -> JobPage:
    if keep.states or keep.name:
        matches = sorted(_matches(store, keep), reverse=True)
        rest = [(place, job_id) for place, job_id in matches if cursor is None or place < cursor]
        following = rest[limit - 1][0] if len(rest) > limit else None
        page = IdPage([job_id for _, job_id in rest[:limit]], len(matches), following)
    else:
        page = page_of_ids(store, "jobs", keep.owner, limit, cursor)
    jobs, unreadable = read_jobs(store, page.ids)
    return JobPage(
        # A state may have changed since the scan.
        jobs=[job for job in jobs if not keep.states or job.state in keep.states],
        unreadable=unreadable,
        total=page.total,
        next_cursor=page.next_cursor,
    )


def _matches(store: Store, keep: JobFilter) -> Iterator[tuple[int, str]]:
    states = dict.fromkeys(keep.states or get_args(JobState), True)
    for ids in _candidates(store, keep.owner, only_open=not states.keys() & set(FINISHED_STATES)):
        for place, job_id, spec in store.run("scan", ids=ids, states=states)["found"]:
            if keep.keeps(spec):
                yield whole(place), job_id


def _candidates(store: Store, owner: str | None, only_open: bool) -> Iterator[list[str]]:
    if only_open:
        yield from in_parts(list(store.run("open_ids", owner=owner)["ids"]), JOBS_A_SCAN)
        return
    page = page_of_ids(store, "jobs", owner, JOBS_A_SCAN, None)
    yield page.ids
    while page.next_cursor is not None:
        page = page_of_ids(store, "jobs", owner, JOBS_A_SCAN, page.next_cursor)
        yield page.ids
