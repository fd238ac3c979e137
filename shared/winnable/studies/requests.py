"""What users send to start a study. The descriptions become the OpenAPI document."""

from typing import Annotated, Any

from pydantic import ConfigDict, Field, StrictBool, model_validator

from winnable.game.dealfiles import InputFormat
from winnable.game.numbering import Numbering
from winnable.game.rules import Rules
from winnable.jobs.fields import (
    DealCount,
    DealNumber,
    Name,
    NodeBudget,
    Tries,
    with_shown_number,
)
from winnable.jobs.models import Priority, Request, RulesRequest
from winnable.jobs.question import EngineChoice, Player
from winnable.limits import MAX_MANIFEST_BYTES

MAX_ROWS = 200
MAX_SWEEPS = 20

Phrase = Annotated[str, Field(max_length=1000)]


class ApproachChanges(Request):
    """The fields of a job that say how its deals are played. Each is left to its default."""

    player: Player | None = None
    peek: StrictBool | None = None
    tries: Tries | None = None
    max_nodes: NodeBudget | None = None
    pruning: StrictBool | None = None
    engine: EngineChoice | None = None


class Labelled(Request):
    label: Name | None = None
    """What tables and plots call it."""


class RuleSet(Labelled, ApproachChanges, RulesRequest):
    """One row of a study. It may be given as text: `agnes:spaces=none:player=expert`."""

    house_rules: Rules | None = None
    """For a house game, all its options. The study's `rules` and sweeps change them."""


class StudyRequest(ApproachChanges):
    """A study to run. Give `rule_sets` with one of `deals`, `precision` and `deal_file`, or `jobs`.

    `rules` and the fields of the player hold for each rule set that does not set them itself.
    """

    model_config = ConfigDict(
        json_schema_extra={"examples": [{"rule_sets": ["agnes", "agnes-sorel"], "deals": 10_000}]}
    )

    rule_sets: list[Any] = Field(
        default_factory=list,
        max_length=MAX_ROWS,
        json_schema_extra={"items": {"anyOf": [{"type": "string"}, {"type": "object"}]}},
    )
    """Each is a text such as "agnes:spaces=none:player=expert", or an object with `variant` and any
    of `rules`, `player`, `peek`, `tries`, `max_nodes`, `pruning`, `engine` and `label`. The first
    is the baseline."""
    sweep: list[Phrase] = Field(default_factory=list, max_length=MAX_SWEEPS, fail_fast=True)
    """Options to run each rule set with: "spaces" for all its values, or "spaces=any,none"."""
    rules: dict[str, Any] = Field(default_factory=dict, examples=[{}])
    deals: DealCount | None = None
    precision: float | None = Field(default=None, strict=True, gt=0, lt=0.5)
    """As many deals as give every rate an interval of at most ± this fraction."""
    deal_file: str | None = None
    """The text of a file of decks, or of deal numbers."""
    format: InputFormat | None = None
    """That file's format. Without this, it is told from the text."""
    first_deal: DealNumber = 1
    numbering: Numbering = "winnable"
    same_decks: StrictBool = False
    """Refuse rule sets that would make other decks of these deals, and so could not be paired."""
    verify: StrictBool = False
    priority: Priority = "normal"
    name: Name | None = None
    jobs: list[Phrase] = Field(default_factory=list, max_length=MAX_ROWS, fail_fast=True)
    """The ids of jobs that are there already, to keep as a study. Only `name` goes with them."""

    @model_validator(mode="before")
    @classmethod
    def _as_pysolfc_shows_it(cls, fields: Any) -> Any:
        return with_shown_number(fields, "first_deal")


class RerunRequest(Request):
    """A job or a study to run again."""

    manifest: str = Field(max_length=MAX_MANIFEST_BYTES)
    """The text of its manifest."""
    deal_file: str | None = None
    """The text of its file of decks, if it was over one."""
