"""What is kept of a study, and how that and its jobs become the `Study` that users see."""

from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Self

from pydantic import BaseModel

from winnable.errors import ConflictError, NotFoundError
from winnable.jobs.models import Job, JobState, JobTerms
from winnable.jobs.summaries import PublishedFigure
from winnable.results.compare import Comparison
from winnable.studies.grid import grid_of
from winnable.studies.labels import (
    describe_all_deals,
    describe_players,
    labels_of,
    rule_sets_of,
    swept_settings,
)
from winnable.studies.models import Study
from winnable.studies.plans import StudyPlan
from winnable.studies.rows import Claim, StudyRow

# Format 1 lacks the owner, `swept` and labels. Its rules leave out a `draw` or `passes` of 1.
FORMAT_VERSION = 2

DELETED = "Its job was deleted."
NOT_RUN = "It was not run."

# A study is in the first of these states that any of its jobs is in.
PRECEDENCE: tuple[JobState, ...] = (
    "running",
    "queued",
    "cancelling",
    "failed",
    "cancelled",
    "done",
)


class KeptRow(BaseModel):
    job: str | None
    terms: JobTerms
    """They name the row once its job is gone."""
    claim: Claim | None = None
    label: str | None = None


class KeptStudy(BaseModel):
    """The ledger stores this as JSON, so stored studies depend on its fields."""

    format_version: int = FORMAT_VERSION
    id: str
    name: str | None = None
    owner: str | None = None
    precision: float | None = None
    created_at: datetime | None = None
    swept: list[str] = []
    rows: list[KeptRow]

    @classmethod
    def planned(cls, study_id: str, plan: StudyPlan, jobs: Sequence[Job]) -> Self:
        """The rows past the last of the `jobs` were not run."""
        ids = (job.id for job in jobs)
        rows = [
            KeptRow(job=next(ids, None), terms=row.terms, claim=row.claim, label=row.label)
            for row in plan.rows
        ]
        now = datetime.now(UTC)
        return cls(
            id=study_id,
            name=plan.name,
            precision=plan.precision,
            created_at=now,
            swept=list(plan.swept),
            rows=rows,
        )

    @classmethod
    def of_jobs(cls, study_id: str, name: str | None, jobs: Sequence[Job]) -> Self:
        rows = [KeptRow(job=job.id, terms=JobTerms.model_validate(dict(job))) for job in jobs]
        return cls(id=study_id, name=name, created_at=datetime.now(UTC), rows=rows)

    @property
    def job_ids(self) -> list[str]:
        return [row.job for row in self.rows if row.job]


def assemble(
    kept: KeptStudy,
    found: Mapping[str, Job],
    compare: Callable[[Job, Job], Comparison] | None = None,
) -> Study:
    """`found` has the jobs that are still there. Without `compare`, no deal is read."""
    jobs = [found[job_id] for job_id in kept.job_ids if job_id in found]
    # A retry changes a job's budget, so a job speaks for itself while it can.
    terms = [found.get(row.job or "", row.terms) for row in kept.rows]
    comparisons = []
    refusals: dict[str | None, str] = {}
    for job in jobs[1:]:
        try:
            comparisons += [compare(job, jobs[0])] if compare else []
        except (ConflictError, NotFoundError) as error:
            refusals[job.id] = f"It cannot be compared deal by deal. {error}"
    given = [row.label for row in kept.rows]
    rows = [
        StudyRow(
            label=label,
            given_label=row.label,
            settings=swept_settings(asked, kept.swept),
            job=row.job if row.job in found else None,
            note=refusals.get(row.job) if row.job in found else DELETED if row.job else NOT_RUN,
            published=_published(asked),
            claim=row.claim,
        )
        for row, asked, label in zip(
            kept.rows, terms, labels_of(terms, kept.swept, given), strict=True
        )
    ]
    states = {job.state for job in jobs} | (
        {"cancelled"} if len(kept.job_ids) < len(rows) else set()
    )
    return Study(
        **kept.model_dump(include={"id", "name", "owner", "precision", "created_at", "swept"}),
        state=next((state for state in PRECEDENCE if state in states), "cancelled"),
        about=f"{_deals(jobs)} {describe_players(terms)}",
        rows=rows,
        grid=grid_of(rows, rule_sets_of(terms, kept.swept, given), kept.swept),
        jobs=jobs,
        comparisons=comparisons,
    )


def _deals(jobs: Sequence[Job]) -> str:
    if not jobs:
        return "None of its jobs is left."
    deals = describe_all_deals(jobs) or "the jobs are not all on the same deals"
    return f"{deals[0].upper()}{deals[1:]}."


def _published(terms: JobTerms) -> list[PublishedFigure]:
    """All published figures are for a player who knows every card."""
    return [] if terms.is_blind else PublishedFigure.all_for(terms.rules)
