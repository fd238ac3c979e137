"""A study's rows and their results, which its tables and its plot are made from."""

from datetime import datetime

from pydantic import Field

from winnable.jobs.models import FINISHED_STATES, Answer, Job, JobState
from winnable.jobs.summaries import PublishedFigure
from winnable.results.compare import Comparison


class Claim(Answer):
    """What a manifest says that a rerun will give."""

    deals: int
    max_nodes: int
    checksum: str


class StudyRow(Answer):
    """One rule set of a study."""

    label: str
    """The one that it was given, or else its game, with its player and budget where the rows differ
    in those. It states every swept setting."""
    given_label: str | None = None
    """The label that its rule set was given."""
    settings: dict[str, str] = Field(default_factory=dict)
    """Its value of each swept setting that its player has, as it is typed."""
    job: str | None = None
    """The id of its job, or null if there is none: `note` says why."""
    note: str | None = None
    """Why it has no job, or cannot be compared with the baseline."""
    published: list[PublishedFigure] = Field(default_factory=list)
    """What others give for the same rules and player."""
    claim: Claim | None = None
    """In a rerun, what the manifest says of this row."""


class GridRow(Answer):
    """One value of the setting that runs down a grid's side."""

    value: str
    cells: list[int | None]
    """For each heading, an index into the study's `rows`, or null if there is no such row."""


class Grid(Answer):
    """The rows of a study that sweeps two settings, by the values of both."""

    title: str | None
    """The rule set, if all the rows come from one."""
    setting: str
    """The one with more values, which runs down the side."""
    headings: list[str]
    rows: list[GridRow]


class StudyResults(Answer):
    """All the fields of a `Study`."""

    id: str
    name: str | None = None
    owner: str | None = None
    """The name of the token that made it. Null if there was none."""
    state: JobState
    """Open while any of its jobs is, and `done` once all that it still has are."""
    precision: float | None = None
    created_at: datetime | None = None
    """Null for jobs that are only being looked at together."""
    about: str
    """Which deals it is over and whose rates it gives, in sentences."""
    swept: list[str] = Field(default_factory=list)
    """The settings that it sweeps."""
    rows: list[StudyRow]
    grid: Grid | None = None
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
