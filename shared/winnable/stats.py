"""Intervals, tests and sample sizes, all at 95% confidence. Private, like every module.

An unknown deal might be either won or lost, so each bound of an interval reads it in the way that
makes the interval wider. docs/statistics.md gives the methods.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, comb, sqrt
from statistics import NormalDist

CONFIDENCE = 0.95
Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)

# A pilot has this many deals for each 1 / precision: 10,000 for ±0.1 point. That is about 1% of
# the usual sample, and pins the rate well enough that the sample is only about 1% too large.
PILOT_FACTOR = 10

# Halving a range of 2 this often leaves less than a double can tell apart.
BISECTIONS = 60

REPLAYS = (1, 2, 5, 10)


@dataclass(frozen=True)
class WinRate:
    """The share of deals won, with its 95% interval, all as fractions."""

    estimate: float
    low: float
    high: float


@dataclass(frozen=True)
class Difference:
    """The first win rate minus the second, with its 95% interval, all as fractions."""

    estimate: float
    low: float
    high: float


@dataclass(frozen=True)
class WonWithin:
    """The share of deals won within so many tries, with its 95% interval, as fractions."""

    tries: int
    estimate: float
    low: float
    high: float


@dataclass(frozen=True)
class Mean:
    """A mean over deals, with its 95% interval."""

    estimate: float
    low: float
    high: float

    def scaled(self, factor: float, offset: float) -> "Mean":
        return Mean(*(factor * each + offset for each in (self.estimate, self.low, self.high)))


def mean_of(histogram: Sequence[int]) -> Mean | None:
    """The mean of the values 0, 1, 2 ..., given how many deals have each. None for no deals.

    Like Agresti and Coull's, the interval adds about two deals at each end of the range. So it
    holds when a rare win carries much of the mean.

    >>> mean = mean_of([50, 0, 50])
    >>> mean.estimate, round(mean.low, 2), round(mean.high, 2)
    (1.0, 0.81, 1.19)
    """
    if not any(histogram):
        return None
    most = len(histogram) - 1
    estimate = sum(value * count for value, count in enumerate(histogram)) / sum(histogram)
    padded = [*enumerate(histogram), (0, Z**2 / 2), (most, Z**2 / 2)]
    deals = sum(count for _, count in padded)
    center = sum(value * count for value, count in padded) / deals
    variance = sum((value - center) ** 2 * count for value, count in padded) / deals
    radius = Z * (variance / deals) ** 0.5
    return Mean(estimate, max(center - radius, 0.0), min(center + radius, most))


def wilson(won: float, deals: float) -> tuple[float, float]:
    """Wilson's score interval for `won` of `deals`. No deals give (0, 1)."""
    if deals == 0:
        return 0.0, 1.0
    center = (won + Z**2 / 2) / (deals + Z**2)
    radius = _wilson_radius(won / deals, deals)
    # Rounding would leave the ends a hair off 0 and 1, and so the estimate outside its interval.
    return (0.0 if won == 0 else center - radius), (1.0 if won == deals else center + radius)


def win_rate(won: int, lost: int, unknown: int = 0) -> WinRate:
    """The share of deals proved won. `low` counts unknown deals as lost, and `high` as won.

    No deals give an estimate of 0 in the interval from 0 to 1.

    >>> rate = win_rate(664, 336)
    >>> rate.estimate, round(rate.low, 4), round(rate.high, 4)
    (0.664, 0.6341, 0.6926)
    """
    deals = won + lost + unknown
    return WinRate(
        estimate=won / deals if deals else 0.0,
        low=wilson(won, deals)[0],
        high=wilson(won + unknown, deals)[1],
    )


def won_within(histogram: Sequence[int]) -> list[WonWithin]:
    """For each of REPLAYS that the tries allow. `histogram` counts deals by the tries they won.

    >>> [each.estimate for each in won_within([1, 2, 1])]
    [0.5, 0.75]
    """
    possible = [tries for tries in REPLAYS if tries < len(histogram)]
    return [_won_within(histogram, tries) for tries in possible] if any(histogram) else []


def paired_difference(
    only_first: int,
    only_second: int,
    deals: int,
    *,
    maybe_only_first: int = 0,
    maybe_only_second: int = 0,
) -> Difference:
    """Tango's score interval for the difference of two win rates over the same `deals`.

    `maybe_only_first` counts the undecided deals that could turn out to be won by the first rules
    alone, and `maybe_only_second` likewise. A deal that is unknown under both is in both counts.
    """
    if deals == 0:
        return Difference(estimate=0.0, low=-1.0, high=1.0)
    return Difference(
        estimate=(only_first - only_second) / deals,
        low=_tango_low(only_first, only_second + maybe_only_second, deals),
        high=-_tango_low(only_second, only_first + maybe_only_first, deals),
    )


def mcnemar_p(only_first: int, only_second: int) -> float:
    """The two-sided p-value of McNemar's exact test that two rule sets win equally often."""
    from scipy.special import betainc  # Late: SciPy takes longer to load than a small run takes.

    if only_first == only_second:
        return 1.0
    fewer, more = sorted((only_first, only_second))
    # The chance of at most `fewer` heads in `fewer + more` fair tosses.
    return min(1.0, 2 * float(betainc(more, fewer + 1, 0.5)))


def largest_sample(precision: float) -> int:
    """The deals that give an interval of ± `precision` whatever the rate."""
    return _deals_for(0.5, precision)


def pilot_size(precision: float) -> int:
    """How many deals to solve before `sample_size` fixes the whole sample."""
    return min(ceil(PILOT_FACTOR / precision), largest_sample(precision))


def sample_size(won: int, lost: int, unknown: int, precision: float) -> int:
    """The deals in all, the pilot's included, that give an interval of ± `precision`.

    The counts are those of exactly the pilot's deals. Call this once: sizing a sample again
    as its results come in is stopping when they look good, which biases the interval.
    """
    pilot = win_rate(won, lost, unknown)
    # Of the rates that the pilot allows, the one nearest a half needs the most deals.
    hardest_rate = min(max(0.5, pilot.low), pilot.high)
    return max(won + lost + unknown, _deals_for(hardest_rate, precision))


def _won_within(histogram: Sequence[int], tries: int) -> WonWithin:
    played, deals = len(histogram) - 1, sum(histogram)
    # The chance of a win among so many of a deal's games, drawn without putting any back.
    chances = [
        (1 - comb(played - won, tries) / comb(played, tries), count)
        for won, count in enumerate(histogram)
        if count
    ]
    rate = sum(chance * count for chance, count in chances) / deals
    variance = sum((chance - rate) ** 2 * count for chance, count in chances) / deals
    # Chances vary less than wins and losses do, so they are worth this many of those.
    worth = deals * rate * (1 - rate) / variance if variance > 1e-12 else deals
    return WonWithin(tries, rate, *wilson(rate * worth, worth))


def _wilson_radius(rate: float, deals: float) -> float:
    return Z * sqrt(deals * rate * (1 - rate) + Z**2 / 4) / (deals + Z**2)


def _deals_for(rate: float, precision: float) -> int:
    """The fewest deals for which `_wilson_radius` is at most `precision`: a quadratic's root."""
    variance, square = rate * (1 - rate), precision**2
    root = sqrt(variance**2 + square * (1 - 4 * variance))
    return max(1, ceil(Z**2 * (variance - 2 * square + root) / (2 * square)))


def _tango_low(only_first: int, only_second: int, deals: int) -> float:
    """The least difference that Tango's score test does not reject."""
    observed = (only_first - only_second) / deals
    rejected, accepted = -1.0, observed
    for _ in range(BISECTIONS):
        middle = (rejected + accepted) / 2
        variance = _tango_variance(only_first, only_second, deals, middle)
        if deals * (observed - middle) ** 2 > Z**2 * variance:
            rejected = middle
        else:
            accepted = middle
    return accepted


def _tango_variance(only_first: int, only_second: int, deals: int, difference: float) -> float:
    """One deal's variance under the likeliest shares of flips that have this `difference`."""
    linear = (2 * deals - only_first + only_second) * difference - only_first - only_second
    constant = -only_second * difference * (1 - difference)
    discriminant = max(linear**2 - 8 * deals * constant, 0.0)
    second_share = (sqrt(discriminant) - linear) / (4 * deals)
    return 2 * second_share + difference * (1 - difference)
