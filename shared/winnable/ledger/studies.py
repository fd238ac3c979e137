"""The studies that a server keeps. Their jobs are ordinary ones, and may go their own ways."""

import json
import re
import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Protocol

from winnable.errors import ConflictError, FormatError, NotFoundError
from winnable.jobs.models import Job, Request
from winnable.ledger.decks import stage_decks
from winnable.ledger.listing import page_of_ids, read_jobs
from winnable.ledger.records import digest_of, new_job
from winnable.ledger.refusals import refusal
from winnable.ledger.store import Reply, Store
from winnable.results.compare import Comparison
from winnable.studies.assembly import FORMAT_VERSION, KeptStudy, assemble
from winnable.studies.models import Study, StudyPage
from winnable.studies.plans import StudyPlan, ids_to_keep, plan_study
from winnable.studies.requests import MAX_ROWS, StudyRequest

ID_LETTERS = 12
ID = re.compile(f"[0-9a-f]{{{ID_LETTERS}}}")


class JobKeeper(Protocol):
    """What a study needs of the ledger."""

    def get(self, job_id: str) -> Job: ...
    def cancel(self, job_id: str) -> Job: ...
    def delete(self, job_id: str) -> None: ...


class KeptStudies:
    """In place of a study's id, the ids of jobs with commas between them are shown as a study."""

    def __init__(self, store: Store, jobs: JobKeeper, max_open_jobs: int) -> None:
        self._store, self._jobs, self._max_open = store, jobs, max_open_jobs

    def create(
        self, request: StudyRequest, idempotency_key: str | None = None, owner: str | None = None
    ) -> Study:
        """Starts or gathers its jobs. The same key and request give the same study again."""
        if not request.jobs:
            return self.start(plan_study(request), request, idempotency_key, owner)
        jobs = [self._jobs.get(job_id) for job_id in ids_to_keep(request)]
        kept = KeptStudy.of_jobs(_new_id(idempotency_key, owner), request.name, jobs)
        return self._keep(kept, _digest(request), owner, [])

    def start(
        self,
        plan: StudyPlan,
        request: Request,
        idempotency_key: str | None,
        owner: str | None = None,
    ) -> Study:
        """Keeps the study of a plan that was made from `request`, and starts its jobs: one step."""
        study_id, digest = _new_id(idempotency_key, owner), _digest(request)
        with suppress(NotFoundError):
            return self._same_again(self._store.run("get_study", id=study_id), digest)
        plans = [row.plan for row in plan.rows]
        # The rows read one file, so the same cards have the same names.
        files = {each.decks_sha256: each for each in plans}
        decks = {
            sha: stage_decks(self._store, each.decks, each.names) for sha, each in files.items()
        }
        jobs = [new_job(each, owner, decks[each.decks_sha256], study=study_id) for each in plans]
        kept = KeptStudy.planned(study_id, plan, [])
        for row, job in zip(kept.rows, jobs, strict=True):
            row.job = job["id"]
        return self._keep(kept, digest, owner, jobs)

    def owner_of(self, study_id: str) -> str | None:
        if not ID.fullmatch(study_id):
            raise refusal("no_study")
        return self._store.run("get_study", id=study_id).get("owner")

    def get(self, study_id: str, compare: Callable[[Job, Job], Comparison] | None = None) -> Study:
        kept = self._find(study_id)
        return assemble(kept, self._still_there(kept.job_ids), compare)

    def page(self, limit: int, cursor: int | None = None, owner: str | None = None) -> StudyPage:
        """Studies, newest first."""
        page, studies = page_of_ids(self._store, "studies", owner, limit, cursor), []
        for study_id in page.ids:
            with suppress(NotFoundError):
                studies.append(self.get(study_id))
        return StudyPage(studies=studies, total=page.total, next_cursor=page.next_cursor)

    def cancel(self, study_id: str) -> Study:
        ids = self._find(study_id).job_ids
        # All are told before any is waited for, so that workers do not go on to the next.
        for cancel in (lambda job_id: self._store.run("cancel", id=job_id), self._jobs.cancel):
            for job_id in ids:
                with suppress(NotFoundError):
                    cancel(job_id)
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

    def _keep(self, kept: KeptStudy, digest: str, owner: str | None, jobs: list[Reply]) -> Study:
        stored = self._store.run(
            "keep_study",
            kept.model_copy(update={"owner": owner}).model_dump_json().encode(),
            id=kept.id,
            digest=digest,
            owner=owner,
            jobs=jobs,
            max_open=self._max_open,
        )
        return self._same_again(stored, digest)

    def _same_again(self, stored: Reply, digest: str) -> Study:
        if stored["digest"] != digest:
            raise ConflictError("That Idempotency-Key was used for another study. Use a new key.")
        return self._as_it_stands(_read(stored["record"]))

    def _as_it_stands(self, kept: KeptStudy) -> Study:
        return assemble(kept, self._still_there(kept.job_ids))

    def _still_there(self, ids: Sequence[str]) -> dict[str, Job]:
        return {job.id: job for job in read_jobs(self._store, ids)[0]}


def _new_id(idempotency_key: str | None, owner: str | None) -> str:
    return (digest_of(idempotency_key, owner) or secrets.token_hex(ID_LETTERS))[:ID_LETTERS]


def _digest(request: Request) -> str:
    return str(digest_of(json.dumps(request.model_dump())))


def _read(record: str) -> KeptStudy:
    fields = json.loads(record)
    if fields["format_version"] > FORMAT_VERSION:
        raise FormatError("A newer release stored this study. Upgrade winnable.")
    return KeptStudy.model_validate(fields)
