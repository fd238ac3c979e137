"""A result's figures and deals in words, alike in a terminal and in a study's tables."""

import math
from typing import Protocol

from winnable.game.numbering import deal_title
from winnable.jobs.models import Job

# Smaller p-values say nothing more, and soon underflow to a misleading 0.
SMALLEST_P = 1e-15

LOSSES_IN_DOUBT = (
    "Its losses are in doubt: the solver version that found them has a known fault under these"
    " rules, so some may be winnable."
)
UPLOADED = "It was uploaded as a result file, whose verdicts were taken on trust."


class Interval(Protocol):
    @property
    def estimate(self) -> float: ...
    @property
    def low(self) -> float: ...
    @property
    def high(self) -> float: ...


def decimals_for(width: float) -> int:
    """Enough decimals of a percentage to show a range of this width, as a fraction."""
    return max(2, math.ceil(-math.log10(max(width, 1e-8) * 100)) + 1)


def percentages(rate: Interval) -> tuple[str, str, str]:
    """A rate and its bounds, with the decimals that the interval deserves."""
    decimals = decimals_for(rate.high - rate.low)
    estimate, low, high = (f"{each:.{decimals}%}" for each in (rate.estimate, rate.low, rate.high))
    return estimate, low, high


def points(difference: Interval) -> tuple[str, str, str]:
    """A difference and its bounds, in percentage points with their signs."""
    decimals = decimals_for(difference.high - difference.low)
    values = difference.estimate, difference.low, difference.high
    estimate, low, high = (f"{each * 100:+z.{decimals}f}" for each in values)
    return estimate, low, high


def p_value(value: float) -> str:
    return f"< {SMALLEST_P:g}" if value < SMALLEST_P else f"{value:.2g}"


def cautions(job: Job) -> list[str]:
    """Why a job's verdicts may be wrong, in sentences. They go wherever its figures do."""
    refuted = len(job.audit.refuted) if job.audit else 0
    return [
        *[f"An audit refuted {refuted} of its verdicts."] * bool(refuted),
        *[LOSSES_IN_DOUBT] * job.losses_in_doubt,
        *[UPLOADED] * job.uploaded,
    ]


def describe_deals(job: Job, first: int | None = None, count: int | None = None) -> str:
    """A job's deals, or `count` of them from `first`."""
    first = job.first_deal if first is None else first
    count = job.deals if count is None else count
    span = f"deal {first}" if count == 1 else f"deals {first} to {first + count - 1}"
    if job.file_format == "numbers":
        return f"{count:,} listed {deal_title(job.numbering)}deal{'s' * (count != 1)}"
    if job.decks_sha256 is not None:
        return f"{span} of a file"
    return deal_title(job.numbering) + span
