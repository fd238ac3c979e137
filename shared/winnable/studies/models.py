"""A study as users see it. The descriptions become the OpenAPI document."""

from typing import Any

from winnable.jobs.models import Answer, Job
from winnable.studies.plot import write_plot
from winnable.studies.rows import Claim, StudyResults
from winnable.studies.tables import records, write_table


class Study(StudyResults):
    """Several rule sets on the same deals, and their results so far."""

    def records(self) -> list[dict[str, Any]]:
        """The table as a flat record for each row, which a DataFrame takes."""
        return records(self)

    def table(self, format: str = "markdown") -> str:
        """The table as `csv`, `markdown` or `latex`."""
        return write_table(self, format)

    def plot(self) -> str:
        """The rates and their intervals as an SVG image."""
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
