"""A study as users see it. The descriptions become the OpenAPI document."""

from datetime import datetime
from typing import Any

from pydantic import Field

from winnable.jobs.models import FINISHED_STATES, Answer, Job, JobState, PublishedFigure
from winnable.results.compare import Comparison


class Claim(Answer):
    """What a manifest says that a rerun will give."""

    deals: int
    max_nodes: int
    checksum: str


class StudyRow(Answer):
    """One rule set of a study."""

    label: str
    """Its game, and its player and budget where the rows differ in those."""
    job: str | None = None
    """The id of its job, or null if there is none: `note` says why."""
    note: str | None = None
    """Why it has no job, or cannot be compared with the baseline."""
    published: list[PublishedFigure] = Field(default_factory=list)
    """What others give for the same rules and player."""
    claim: Claim | None = None
    """In a rerun, what the manifest says of this row."""


class Study(Answer):
    """Several rule sets on the same deals, and their results so far."""

    id: str
    name: str | None = None
    state: JobState
    """Open while any of its jobs is, and `done` once all that it still has are."""
    precision: float | None = None
    created_at: datetime | None = None
    """Null for jobs that are only being looked at together."""
    about: str
    """Which deals it is over and whose rates it gives, in sentences."""
    rows: list[StudyRow]
    jobs: list[Job]
    """Those that it still has, in the order of the rows. The first is the baseline."""
    comparisons: list[Comparison] = Field(default_factory=list)
    """Each later job as `first`, against the baseline as `second`."""

    @property
    def finished(self) -> bool:
        """Whether the counts have stopped changing."""
        return self.state in FINISHED_STATES

    def results(self) -> list[tuple[StudyRow, Job | None, Comparison | None]]:
        """Each row with its job and its comparison, where it has them."""
        jobs: dict[str | None, Job] = {job.id: job for job in self.jobs}
        pairs: dict[str | None, Comparison] = {
            pair.first: pair for pair in self.comparisons if pair.deals
        }
        return [(row, jobs.get(row.job), pairs.get(row.job)) for row in self.rows]

    # These are imported late, since they are written in terms of this class.

    def records(self) -> list[dict[str, Any]]:
        """The table as a flat record for each row, which a DataFrame takes."""
        from winnable.studies.tables import records

        return records(self)

    def table(self, format: str = "markdown") -> str:
        """The table as `csv`, `markdown` or `latex`."""
        from winnable.studies.tables import write_table

        return write_table(self, format)

    def plot(self) -> str:
        """The rates and their intervals as an SVG image."""
        from winnable.studies.plot import write_plot

        return write_plot(self)

    def _repr_markdown_(self) -> str:
        return self.table()

    def __repr__(self) -> str:
        name = f" ({self.name})" if self.name else ""
        rates = [
            f"{row.label} {job.win_rate.estimate:.2%}" if job and job.unbroken else row.label
            for row, job, _ in self.results()
        ]
        return f"<Study {self.id}{name}, {self.state}: {', '.join(rates)}>"

    __str__ = __repr__


class StudyPage(Answer):
    """Studies, newest first, without their comparisons."""

    studies: list[Study]
    total: int
    next_cursor: int | None = None
    """Pass this as `cursor` for the next page. It is null on the last."""


class Rerun(Answer):
    """What a manifest has started: a job with its claim, or a study whose rows have theirs."""

    job: Job | None = None
    claim: Claim | None = None
    study: Study | None = None
