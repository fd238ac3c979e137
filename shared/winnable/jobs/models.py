"""What users send and get back. The descriptions become the OpenAPI document."""

from contextlib import suppress
from dataclasses import astuple
from datetime import datetime
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StrictBool, computed_field, model_validator

from winnable.errors import InputError
from winnable.game.dealfiles import InputFormat
from winnable.game.numbering import Numbering
from winnable.game.variants import split_variant, title
from winnable.jobs.audits import MAX_SAMPLE, Audit
from winnable.jobs.details import DetailCounts
from winnable.jobs.difficulty import Difficulty, tries_won_at, with_grading
from winnable.jobs.fields import DealCount, DealNumber, Name, NodeBudget, with_shown_number
from winnable.jobs.grades import GRADES, Grades, shares_of
from winnable.jobs.question import Approach, Asking, player_title
from winnable.stats import Mean, WinRate, WonWithin, mean_of, won_within

JobState = Literal["queued", "running", "cancelling", "done", "cancelled", "failed"]
Priority = Literal["low", "normal", "high"]
FINISHED_STATES = ("done", "cancelled", "failed")

# A Vegas game pays this for each card home, on this stake.
VEGAS_PRIZE, VEGAS_STAKE = 5, 52

# A refusal names no more of a request's faults than this.
MAX_FAULTS = 5


class Request(BaseModel):
    """A misspelled field is refused: ignoring it would answer another question."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _few_unknown_fields(cls, fields: Any) -> Any:
        """Each would cost an error of its own, and only the first few are told."""
        if not isinstance(fields, dict):
            return fields
        untold = set([name for name in fields if name not in cls.model_fields][MAX_FAULTS:])
        return {name: value for name, value in fields.items() if name not in untold}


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
    """A job to run. Give `find`, or exactly one of `deals`, `precision` and `deal_file`."""

    model_config = ConfigDict(
        json_schema_extra={"examples": [{"variant": "agnes", "deals": 100_000}]}
    )

    deals: DealCount | None = None
    """How many numbered deals to solve. With `find`, the most to look through."""
    precision: float | None = Field(default=None, strict=True, gt=0, lt=0.5)
    """Half the interval's width, as a fraction: 0.001 is ±0.1 point. A pilot fixes the size."""
    deal_file: str | None = None
    """The text of a file of decks, which are numbered from 1, or of deal numbers."""
    format: InputFormat | None = None
    """That file's format. Without this, it is told from the text."""
    find: DealCount | None = None
    """Stop once this many deals are won."""
    difficulty: Difficulty | None = None
    """With `find`, the least and the most share of its tries that a deal must win: [0.1, 0.3] or
    "10-30%". The player is then the casual one, with 100 tries unless `tries` is given."""
    grade: Grades | None = None
    """With `find`, the grade that a deal must have: 3, or a range such as "1-5", whose grades
    share the deals evenly. The job is then `graded`."""
    first_deal: DealNumber = 1
    numbering: Numbering = "winnable"
    verify: StrictBool = False
    """Replay every win in the referee. A win that does not replay fails the job."""
    name: Name | None = None
    priority: Priority = "normal"
    """On a server, higher work gets most of the fleet. Nothing starves."""
    notify_url: str | None = Field(default=None, max_length=2000)
    """On a server, the job is posted here whenever it ends. An admin must have listed the host."""

    @model_validator(mode="before")
    @classmethod
    def _as_pysolfc_shows_it(cls, fields: Any) -> Any:
        return with_shown_number(fields, "first_deal")

    @model_validator(mode="before")
    @classmethod
    def _graded_by_the_casual_player(cls, fields: Any) -> Any:
        is_graded = isinstance(fields, dict) and fields.get("difficulty") is not None
        return with_grading(fields) if is_graded else fields

    @model_validator(mode="after")
    def _graded_to_find_a_grade(self) -> Self:
        self.graded |= self.grade is not None
        return self


class ExtendRequest(Request):
    """More deals for a job. A cancelled or failed job resumes, even if the total stays the same."""

    deals: DealCount
    """The new total."""


class RetryRequest(Request):
    """Another try at a job's unknown deals."""

    max_nodes: NodeBudget
    """The new, larger budget."""


class AuditRequest(Request):
    """A second opinion on a job's verdicts."""

    sample: int | None = Field(default=None, strict=True, ge=1, le=MAX_SAMPLE)
    """Check only this many deals, drawn at random."""


class JobTerms(Asking):
    """What a job was asked, spelled out."""

    name: str | None = None
    variant: str
    numbering: Numbering = "winnable"
    decks_sha256: str | None = None
    """For a job over a file of decks, the SHA-256 of their cards at a byte each."""
    file_format: InputFormat | None = None
    """That file's format, if it was named. It is always `numbers` for a list of deal numbers."""
    skipped: list[str] = Field(default_factory=list)
    """What the reader of that file passed over, in sentences."""
    first_deal: DealNumber
    precision: float | None = None
    find: int | None = None
    """The job stops once it has this many won deals, of any `difficulty` or `grade` given."""
    difficulty: Difficulty | None = None
    grade: Grades | None = None
    most_deals: int | None = None
    """How far it may go to find them."""
    verify: bool = False
    priority: Priority = "normal"


class Job(DetailCounts, JobTerms, Answer):
    """A job and its result so far."""

    id: str
    owner: str | None = None
    """The name of the token that submitted it. Null if there was none."""
    study: str | None = None
    """The id of the study that started it."""
    uploaded: bool = False
    """It came from a result file, so its verdicts were taken on trust."""
    state: JobState
    deals: int
    pilot: bool = False
    """True while `deals` is not final: a `precision` or a `find` may yet ask for more."""
    done: int
    won: int
    lost: int
    unknown: int
    unbroken: int
    """The finished deals from `first_deal` up to the first unfinished one."""
    win_rate: WinRate
    """Over the `unbroken` deals, since easy deals finish first. At the end that is all of them."""
    losses_in_doubt: bool = False
    """A solver version with a known fault under these rules found its losses, so some may be
    winnable. Extending, resuming or retrying the job solves them again."""
    audit: Audit | None = None
    """The latest audit. If it refuted any verdict, the counts are wrong."""
    retrying: int = 0
    """Deals that a retry has yet to try at `max_nodes`: unknown ones, and losses in doubt."""
    previous_max_nodes: int | None = None
    """The budget that those deals have had."""
    used_max_nodes: int | None = None
    """The largest budget that any finished deal has had."""
    crashed: int = 0
    """Deals that crashed every worker that tried them. They are among the unknown."""
    crashed_deals: list[DealNumber] = Field(default_factory=list)
    nodes: int = 0
    cpu_seconds: float = 0
    elapsed_seconds: float = 0
    deals_per_second: float = 0
    """The recent speed while the job runs, and the average once it has ended."""
    eta_seconds: float | None = None
    stalled_since: datetime | None = None
    """When a running job last advanced, if no worker is at work or none can take it."""
    solver_version: str
    solver_versions: list[str] = Field(default_factory=list)
    """Every engine version that took part, the oldest first. `solver_version` is the last."""
    created_at: datetime
    started_at: datetime | None = None
    finished_at: datetime | None = None
    error: str | None = None
    """Why the job failed, or what cut a local run short."""
    notice: str | None = None
    """What an open job is waiting for, when it needs somebody's help."""

    @model_validator(mode="after")
    def _name_the_only_version(self) -> Self:
        self.solver_versions = self.solver_versions or [self.solver_version]
        return self

    @computed_field  # type: ignore[prop-decorator]
    @property
    def won_within(self) -> list[WonWithin]:
        """With `tries`, the share of deals won within 1, 2, 5 and 10 of them."""
        return won_within(self.tries_histogram)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def mean_score(self) -> Mean | None:
        """With `score`, the cards home in a finished deal. Unproved scores can only make it low."""
        return mean_of(self.score_histogram)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def vegas_return(self) -> Mean | None:
        """In a Vegas game, what that gains a deal at 5 a card, after the stake of 52."""
        score = self.mean_score if "vegas" in self.variant.split("-") else None
        return score and score.scaled(VEGAS_PRIZE, -VEGAS_STAKE)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def found(self) -> int | None:
        """With `find`, how many such deals there are so far. It may end a little above `find`."""
        if self.find is None:
            return None
        if self.grade is not None:
            has = dict(zip(GRADES, self.grade_histogram, strict=False))
            shares = shares_of(self.find, self.grade)
            return sum(min(has.get(grade, 0), share) for grade, share in shares.items())
        if not self.tries_histogram:
            return self.won
        wanted = tries_won_at(self.difficulty, len(self.tries_histogram) - 1)
        return sum(self.tries_histogram[won] for won in wanted if won)

    @property
    def finished(self) -> bool:
        """Whether the counts have stopped changing."""
        return self.state in FINISHED_STATES

    @property
    def is_complete(self) -> bool:
        """Whether no deal is owed."""
        return self.done == self.deals and not self.pilot and not self.retrying

    def __repr__(self) -> str:
        counts = f"{self.won:,} won, {self.lost:,} lost, {self.unknown:,} unknown"
        counts += ", refuted" * bool(self.audit and self.audit.refuted)
        counts += ", losses in doubt" * self.losses_in_doubt
        estimate, low, high = (f"{100 * each:.5g}%" for each in astuple(self.win_rate))
        return (
            f"<Job {self.id}: {title(self.variant, self.rules)}, {player_title(self)},"
            f" {self.state}, {counts}, {estimate} ({low} to {high})>"
        )

    __str__ = __repr__


class JobPage(Answer):
    """Jobs, newest first."""

    jobs: list[Job]
    unreadable: list[str] = Field(default_factory=list)
    """The ids of this page's jobs whose records are damaged. They can still be deleted."""
    total: int
    next_cursor: int | None = None
    """Pass this as `cursor` for the next page. It is null on the last."""
