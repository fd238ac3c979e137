"""The studies that a server keeps. Their jobs are ordinary ones, and may go their own ways."""

import hashlib
import json
import re
import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Protocol

from winnable.errors import ConflictError, FormatError, NotFoundError, WinnableError
from winnable.jobs.models import Job, JobRequest, Request
from winnable.ledger.records import job_of, whole
from winnable.ledger.store import Reply, Store, refusal
from winnable.results.compare import Comparison
from winnable.studies.assembly import FORMAT_VERSION, KeptStudy, assemble
from winnable.studies.models import Study, StudyPage
from winnable.studies.plans import StudyPlan, ids_to_keep, plan_study
from winnable.studies.requests import MAX_ROWS, StudyRequest

ID_LETTERS = 12
ID = re.compile(f"[0-9a-f]{{{ID_LETTERS}}}")


class JobKeeper(Protocol):
    """What a study needs of the ledger."""

    def create(self, request: JobRequest, idempotency_key: str | None = None) -> Job: ...
    def get(self, job_id: str) -> Job: ...
    def cancel(self, job_id: str) -> Job: ...
    def delete(self, job_id: str) -> None: ...


class KeptStudies:
    """In place of a study's id, the ids of jobs with commas between them are shown as a study."""

    def __init__(self, store: Store, jobs: JobKeeper) -> None:
        self._store, self._jobs = store, jobs

    def create(self, request: StudyRequest, idempotency_key: str | None = None) -> Study:
        """Starts or gathers its jobs. The same key and request give the same study again."""
        if not request.jobs:
            return self.start(plan_study(request), request, idempotency_key)
        jobs = [self._jobs.get(job_id) for job_id in ids_to_keep(request)]
        kept = KeptStudy.of_jobs(_new_id(idempotency_key), request.name, jobs)
        return self._keep(kept, _digest(request))

    def start(self, plan: StudyPlan, request: Request, idempotency_key: str | None) -> Study:
        """Submits all the jobs of a plan that was made from `request`, or else none."""
        study_id, digest = _new_id(idempotency_key), _digest(request)
        with suppress(NotFoundError):
            return self._same_again(self._store.run("get_study", id=study_id), digest)
        jobs: list[Job] = []
        try:
            for number, row in enumerate(plan.rows):
                # With these keys, a request that is sent again finds the jobs that it has made.
                jobs.append(self._jobs.create(row.request, f"study {study_id} {digest} {number}"))
            return self._keep(KeptStudy.planned(study_id, plan, jobs), digest)
        except WinnableError:
            with suppress(WinnableError):
                for job in jobs:
                    self._jobs.delete(job.id)
            raise

    def get(self, study_id: str, compare: Callable[[Job, Job], Comparison] | None = None) -> Study:
        kept = self._find(study_id)
        return assemble(kept, self._still_there(kept.job_ids), compare)

    def page(self, limit: int, cursor: int | None = None) -> StudyPage:
        """Studies, newest first."""
        below = None if cursor is None else str(cursor)
        page = self._store.run("list_studies", limit=limit, cursor=below)
        return StudyPage(
            studies=[self._as_it_stands(_read(record)) for record in page["records"]],
            total=page["total"],
            next_cursor=whole(page["next_cursor"]) if "next_cursor" in page else None,
        )

    def cancel(self, study_id: str) -> Study:
        # From the last, so that workers are not sent on to jobs that are about to be cancelled.
        for job in reversed(self.get(study_id).jobs):
            with suppress(NotFoundError):
                self._jobs.cancel(job.id)
        return self.get(study_id)

    def delete(self, study_id: str, with_jobs: bool) -> None:
        if not ID.fullmatch(study_id):
            raise refusal("no_study")
        kept = self._find(study_id)
        for job_id in kept.job_ids if with_jobs else ():
            with suppress(NotFoundError):
                self._jobs.delete(job_id)
        self._store.run("delete_study", id=study_id)

    def _find(self, study_id: str) -> KeptStudy:
        if ID.fullmatch(study_id):
            return _read(self._store.run("get_study", id=study_id)["record"])
        ids = list(dict.fromkeys(filter(ID.fullmatch, study_id.split(","))))
        jobs = list(self._still_there(ids).values()) if len(ids) <= MAX_ROWS else []
        if not jobs:
            raise refusal("no_study")
        names = {job.name for job in jobs}
        kept = KeptStudy.of_jobs(study_id, names.pop() if len(names) == 1 else None, jobs)
        return kept.model_copy(update={"created_at": None})

    def _keep(self, kept: KeptStudy, digest: str) -> Study:
        record = kept.model_dump_json().encode()
        return self._same_again(
            self._store.run("keep_study", record, id=kept.id, digest=digest), digest
        )

    def _same_again(self, stored: Reply, digest: str) -> Study:
        if stored["digest"] != digest:
            raise ConflictError("That Idempotency-Key was used for another study. Use a new key.")
        return self._as_it_stands(_read(stored["record"]))

    def _as_it_stands(self, kept: KeptStudy) -> Study:
        return assemble(kept, self._still_there(kept.job_ids))

    def _still_there(self, ids: Sequence[str]) -> dict[str, Job]:
        return {job.id: job for job in map(job_of, self._store.run("get_all", ids=ids)["jobs"])}


def _new_id(idempotency_key: str | None) -> str:
    seed = (
        idempotency_key.encode(errors="surrogatepass") if idempotency_key else secrets.token_bytes()
    )
    return hashlib.sha256(seed).hexdigest()[:ID_LETTERS]


def _digest(request: Request) -> str:
    return hashlib.sha256(json.dumps(request.model_dump()).encode()).hexdigest()


def _read(record: str) -> KeptStudy:
    fields = json.loads(record)
    if fields["format_version"] > FORMAT_VERSION:
        raise FormatError("A newer release stored this study. Upgrade winnable.")
    return KeptStudy.model_validate(fields)
