"""What users send and get back. The descriptions become the OpenAPI document."""

from contextlib import suppress
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictBool, model_validator

from winnable.errors import InputError
from winnable.game.numbering import Numbering
from winnable.game.variants import split_variant
from winnable.jobs.fields import DealCount, DealNumber, Name, NodeBudget, with_shown_number
from winnable.jobs.question import Approach, Asking
from winnable.outcomes import Verdict
from winnable.stats import WinRate

JobState = Literal["queued", "running", "cancelling", "done", "cancelled", "failed"]
Priority = Literal["low", "normal", "high"]
FINISHED_STATES = ("done", "cancelled", "failed")


class Request(BaseModel):
    """A misspelled field is refused: ignoring it would answer another question."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class Answer(BaseModel):
    """Unknown fields are ignored, so that a client can talk to a newer server."""

    model_config = ConfigDict(
        use_attribute_docstrings=True, json_schema_serialization_defaults_required=True
    )


class RulesRequest(Request):
    """A variant, with any of its options changed."""

    variant: str = Field(max_length=100, examples=["agnes"])
    rules: dict[str, Any] = Field(default_factory=dict, examples=[{}])
    """The options that differ from the variant's."""

    @model_validator(mode="before")
    @classmethod
    def _split_variant(cls, fields: Any) -> Any:
        """Takes `agnes:spaces=none` apart. If it cannot, planning the request says why."""
        with suppress(InputError, TypeError, KeyError, AttributeError):
            if ":" in fields["variant"] and isinstance(fields.get("rules", {}), dict):
                variant, rules = split_variant(fields["variant"], fields.get("rules"))
                return {**fields, "variant": variant, "rules": rules}
        return fields


def require_one_of(request: Request, *names: str) -> str:
    given = [name for name in names if getattr(request, name) is not None]
    choices = f"{', '.join(names[:-1])} or {names[-1]}"
    if not given:
        raise InputError(f"Give one of {choices}.", names[0])
    if len(given) > 1:
        raise InputError(f"Give only one of {choices}, not {' and '.join(given)}.", given[-1])
    return given[0]


class JobRequest(Approach, RulesRequest):
    """A job to run. Give exactly one of `deals`, `precision` and `deal_file`."""

    model_config = ConfigDict(
        json_schema_extra={"examples": [{"variant": "agnes", "deals": 100_000}]}
    )

    deals: DealCount | None = None
    """How many numbered deals to solve."""
    precision: float | None = Field(default=None, strict=True, gt=0, lt=0.5)
    """Half the interval's width, as a fraction: 0.001 is ±0.1 point. A pilot fixes the size."""
    deal_file: str | None = None
    """The text of a file of decks, which are numbered from 1."""
    first_deal: DealNumber = 1
    numbering: Numbering = "winnable"
    verify: StrictBool = False
    """Replay every win in the referee. A win that does not replay fails the job."""
    name: Name | None = None
    priority: Priority = "normal"
    """On a server, higher work gets most of the fleet. Nothing starves."""

    @model_validator(mode="before")
    @classmethod
    def _as_pysolfc_shows_it(cls, fields: Any) -> Any:
        return with_shown_number(fields, "first_deal")


class ExtendRequest(Request):
    """More deals for a job. A cancelled or failed job resumes, even if the total stays the same."""

    deals: DealCount
    """The new total."""


class RetryRequest(Request):
    """Another try at a job's unknown deals."""

    max_nodes: NodeBudget
    """The new, larger budget."""


class Job(Asking, Answer):
    """A job and its result so far."""

    id: str
    name: str | None = None
    state: JobState
    variant: str
    numbering: Numbering = "winnable"
    decks_sha256: str | None = None
    """For a job over a file of decks, the SHA-256 of their cards at a byte each."""
    first_deal: DealNumber
    deals: int
    precision: float | None = None
    pilot: bool = False
    """True while `deals` is only the pilot, whose result will fix the job's size."""
    verify: bool = False
    priority: Priority = "normal"
    done: int
    won: int
    lost: int
    unknown: int
    unbroken: int
    """The finished deals from `first_deal` up to the first unfinished one."""
    win_rate: WinRate
    """Over the `unbroken` deals, since easy deals finish first. At the end that is all of them."""
    retrying: int = 0
    """Unknown deals that a retry has yet to try at `max_nodes`."""
    crashed: int = 0
    """Deals that crashed every worker that tried them. They are among the unknown."""
    crashed_deals: list[DealNumber] = Field(default_factory=list)
    nodes: int = 0
    cpu_seconds: float = 0
    elapsed_seconds: float = 0
    deals_per_second: float = 0
    """The recent speed while the job runs, and the average once it has ended."""
    eta_seconds: float | None = None
    solver_version: str
    created_at: datetime
    started_at: datetime | None = None
    finished_at: datetime | None = None
    error: str | None = None
    """Why the job failed."""
    notice: str | None = None
    """What an open job is waiting for, when it needs somebody's help."""

    @property
    def finished(self) -> bool:
        """Whether the counts have stopped changing."""
        return self.state in FINISHED_STATES


class JobPage(Answer):
    """Jobs, newest first."""

    jobs: list[Job]
    total: int
    next_cursor: int | None = None
    """Pass this as `cursor` for the next page. It is null on the last."""


class ConvergencePoint(Answer):
    """The win rate over a job's first `deals` deals."""

    deals: int
    estimate: float
    low: float
    high: float


class EffortBin(Answer):
    """The deals whose search took from `min_nodes` to `max_nodes` nodes, inclusive."""

    min_nodes: int
    max_nodes: int
    won: int
    lost: int
    unknown: int


class HardDeal(Answer):
    """One of a job's hardest deals."""

    deal: DealNumber
    verdict: Verdict
    min_nodes: int
    """Its search took at least this many nodes, and under 1.42 times as many."""
    nodes: int | None = None
    """The exact count, which is kept for the very hardest deal only."""


class Examples(Answer):
    """The first few deals of each verdict."""

    won: list[DealNumber]
    lost: list[DealNumber]
    unknown: list[DealNumber]


class PublishedFigure(Answer):
    """A win rate that somebody has published for the same rules."""

    source: str
    won: int
    deals: int
    estimate: float


class JobSummary(Answer):
    """What the charts of a job need. It has about the same size for any job."""

    convergence: list[ConvergencePoint]
    effort: list[EffortBin]
    examples: Examples
    hardest: list[HardDeal]
    published: list[PublishedFigure]


class Worker(Answer):
    """A live worker: one Celery node and its solver processes."""

    id: str
    host: str
    pid: int
    processes: int
    busy: int
    """The processes that hold a chunk or a solve."""
    deals: int
    """The deals it has solved since it started."""
    deals_per_second: float
    version: str
    solver_version: str
    started_at: datetime
    seen_at: datetime


class FleetStatus(Answer):
    """The whole service at a glance."""

    workers: int
    cores: int
    """The solver processes of all live workers."""
    busy_cores: int
    open_jobs: int
    open_solves: int
    deals_per_second: float
    backlog_deals: int
    backlog_seconds: float
    """The work that is owed, in seconds of one core. Divide by `cores` for the wait."""
