"""What an audit finds: a second opinion on a job's verdicts."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from winnable.jobs.fields import DealNumber
from winnable.jobs.question import Question
from winnable.limits import DEFAULT_MAX_NODES
from winnable.outcomes import Verdict

AuditResult = Literal["confirmed", "refuted", "open"]

# An audit ends early once it has refuted so many verdicts.
MAX_REFUTED = 100
MAX_SAMPLE = 1_000_000


class Refutation(BaseModel):
    """A verdict that is wrong, and the evidence."""

    model_config = ConfigDict(use_attribute_docstrings=True)

    deal: DealNumber
    verdict: Literal["won", "lost"]
    """What the job says."""
    moves: list[str] = Field(default_factory=list)
    """Against a loss: a line that wins in the referee. A job keeps only the first few lines."""
    nodes: int = 0
    """Against a win: the positions in which the core proved the deal lost."""


class Audit(BaseModel):
    """The outcome of replaying a job's wins, and of proving its losses again."""

    model_config = ConfigDict(use_attribute_docstrings=True)

    sample: int | None = None
    """How many deals were to be drawn at random. Null for all of them."""
    deals: int = 0
    """The deals that were checked. Unknown deals are not, nor a blind player's losses."""
    replayed: int = 0
    """Wins whose line the referee accepted."""
    unreplayed: int = 0
    """Wins for which no line was found within the budget, nor a proof against them."""
    confirmed: int = 0
    """Losses that the core proved again."""
    open: int = 0
    """Losses that it could neither prove nor refute within its budget."""
    refuted: list[Refutation] = Field(default_factory=list, max_length=MAX_REFUTED)
    solver_version: str
    """That of the general engine, whose core did the proofs."""
    finished_at: datetime | None = None
    """Null while it is under way, or if it was broken off."""


def audit_question(question: Question) -> Question:
    """What is asked of the core about a position. It has at least the default budget."""
    max_nodes = DEFAULT_MAX_NODES if question.is_blind else question.max_nodes
    return Question(
        rules=question.rules, engine="core", max_nodes=max(max_nodes, DEFAULT_MAX_NODES)
    )


def audit_of_a_loss(second_opinion: Verdict) -> AuditResult:
    results: dict[Verdict, AuditResult] = {"lost": "confirmed", "won": "refuted", "unknown": "open"}
    return results[second_opinion]
