"""What the charts and the examples of a job need."""

from typing import Self

from winnable.game.published import published_rates
from winnable.game.rules import Rules
from winnable.jobs.fields import DealNumber
from winnable.jobs.models import Answer
from winnable.outcomes import Verdict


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
    estimate: float
    margin: float
    """Half the width of its 95% interval, or a bound on that."""
    words: str
    """The figure as text, such as "63.63% of 100,000 deals" or "81.945% ± 0.084"."""
    won: int | None
    deals: int | None
    """Both are null if the source gives no counts."""

    @classmethod
    def all_for(cls, rules: Rules) -> list[Self]:
        return [cls(**vars(rate)) for rate in published_rates(rules)]


class JobSummary(Answer):
    """What the charts of a job need. It has about the same size for any job."""

    convergence: list[ConvergencePoint]
    effort: list[EffortBin]
    examples: Examples
    hardest: list[HardDeal]
    published: list[PublishedFigure]

    def __repr__(self) -> str:
        deals = sum(each.won + each.lost + each.unknown for each in self.effort)
        return f"<JobSummary of {deals:,} deals: {', '.join(type(self).model_fields)}>"

    __str__ = __repr__
