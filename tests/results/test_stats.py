"""The statistics, against SciPy, published examples and seeded simulations."""

import doctest
import subprocess
import sys

import numpy as np
import pytest
from scipy import optimize
from scipy.stats import binom, binomtest

from winnable import stats

TRIALS = 4000

# 95%, less three standard errors of a simulation of TRIALS runs and a little for discreteness.
LEAST_COVERAGE = 0.935


def coverage(intervals, truth):
    """The share of the intervals that hold the true value. It is printed for docs/statistics.md."""
    share = np.mean([interval.low <= truth <= interval.high for interval in intervals])
    print(f" {share:.1%} of the intervals covered {truth:g}")
    return share


def test_the_docstring_example_holds():
    result = doctest.testmod(stats)
    assert result.attempted and not result.failed


@pytest.mark.parametrize(
    ("won", "deals"), [(0, 1), (1, 1), (0, 50), (50, 50), (664, 1000), (157, 40_000), (7, 10**9)]
)
def test_wilson_matches_scipy(won, deals):
    expected = binomtest(won, deals).proportion_ci(method="wilson")
    assert stats.wilson(won, deals) == pytest.approx(tuple(expected), rel=1e-9, abs=1e-15)


def test_unknown_deals_widen_the_interval_both_ways():
    rate = stats.win_rate(60, 30, 10)
    assert (rate.estimate, rate.low) == (0.6, stats.wilson(60, 100)[0])
    assert rate.high == stats.wilson(70, 100)[1]


def test_no_deals_say_nothing():
    assert stats.win_rate(0, 0, 0) == stats.WinRate(0, 0, 1)
    assert stats.paired_difference(0, 0, 0) == stats.Difference(0, -1, 1)
    assert stats.mcnemar_p(0, 0) == 1


def test_a_win_rate_loads_no_scipy():
    code = "import sys, winnable.stats as s; s.win_rate(1, 2, 3); sys.exit('scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    ("first", "second"), [(1, 7), (0, 5), (5, 6), (9, 9), (150, 86), (5_000_000, 5_004_000)]
)
def test_mcnemar_matches_scipy(first, second):
    expected = binomtest(first, first + second).pvalue
    assert stats.mcnemar_p(first, second) == pytest.approx(expected, rel=1e-6)


def tango_score(only_first, only_second, deals, difference):
    """The score statistic, with the likelihood maximized by SciPy in place of the formula."""

    def cost(second):
        shares = np.array([second + difference, second, 1 - 2 * second - difference])
        return -np.dot([only_first, only_second, deals - only_first - only_second], np.log(shares))

    bounds = (max(0, -difference), (1 - difference) / 2)
    second = optimize.minimize_scalar(cost, bounds=bounds, options={"xatol": 1e-13}).x
    variance = deals * (2 * second + difference * (1 - difference))
    return (only_first - only_second - deals * difference) / np.sqrt(variance)


@pytest.mark.parametrize("counts", [(1, 7, 21), (150, 86, 1600), (40, 0, 5000), (0, 0, 100)])
def test_the_paired_bounds_are_where_the_score_test_begins_to_reject(counts):
    difference = stats.paired_difference(*counts)
    assert tango_score(*counts, difference.low) == pytest.approx(stats.Z, abs=1e-4)
    assert tango_score(*counts, difference.high) == pytest.approx(-stats.Z, abs=1e-4)


def test_a_difference_stays_within_its_range():
    assert stats.paired_difference(10, 0, 10).high == 1
    assert stats.paired_difference(0, 10, 10).low == -1


def test_undecided_deals_widen_the_paired_interval_each_on_its_side():
    plain = stats.paired_difference(30, 10, 1000)
    wider = stats.paired_difference(30, 10, 1000, maybe_only_first=5)
    assert (wider.estimate, wider.low) == (plain.estimate, plain.low)
    assert wider.high == stats.paired_difference(35, 10, 1000).high > plain.high


@pytest.mark.parametrize(("rate", "deals"), [(0.653, 1000), (0.004, 10_000), (0.91, 200)])
def test_win_rate_intervals_cover(rate, deals):
    wins = np.random.default_rng(1).binomial(deals, rate, TRIALS).tolist()
    intervals = [stats.win_rate(won, deals - won) for won in wins]
    assert LEAST_COVERAGE < coverage(intervals, rate) < 0.975


def test_intervals_cover_when_only_wins_go_unknown():
    counts = np.random.default_rng(2).multinomial(5000, [0.84, 0.13, 0.03], TRIALS).tolist()
    intervals = [stats.win_rate(*count) for count in counts]
    assert coverage(intervals, 0.87) > 0.95


@pytest.mark.parametrize(("first", "second"), [(0.1, 0.08), (0.008, 0.0), (0.003, 0.003)])
def test_paired_intervals_cover(first, second):
    shares = [first, second, 1 - first - second]
    counts = np.random.default_rng(3).multinomial(2000, shares, TRIALS).tolist()
    intervals = [stats.paired_difference(a, b, 2000) for a, b, _ in counts]
    assert LEAST_COVERAGE < coverage(intervals, first - second) < 0.975


@pytest.mark.parametrize("rate", [0.004, 0.15, 0.5, 0.653, 0.91])
@pytest.mark.parametrize("precision", [0.02, 0.001])
def test_a_sample_sized_by_its_pilot_covers_and_is_as_precise_as_asked(rate, precision):
    random = np.random.default_rng(4)
    pilot = stats.pilot_size(precision)
    intervals = []
    for pilot_won in random.binomial(pilot, rate, TRIALS).tolist():
        deals = stats.sample_size(pilot_won, pilot - pilot_won, 0, precision)
        won = pilot_won + int(random.binomial(deals - pilot, rate))
        intervals.append(stats.win_rate(won, deals - won))
    assert coverage(intervals, rate) > LEAST_COVERAGE
    # The sample falls short only when the pilot's own interval missed the rate, and then barely.
    assert np.mean([i.high - i.low <= 2 * precision for i in intervals]) > LEAST_COVERAGE
    assert max(i.high - i.low for i in intervals) < 2.5 * precision


@pytest.mark.parametrize("precision", [0.1, 0.01, 0.001])
def test_the_largest_sample_is_the_least_that_does_for_a_rate_of_a_half(precision):
    def radius(deals):
        low, high = stats.wilson(deals / 2, deals)
        return (high - low) / 2

    deals = stats.largest_sample(precision)
    assert radius(deals) <= precision < radius(deals - 1)
    assert stats.pilot_size(precision) <= deals


def test_a_rare_win_needs_fewer_deals():
    assert stats.sample_size(40, 9960, 0, 0.001) < 25_000
    assert 870_000 < stats.sample_size(6530, 3470, 0, 0.001) < 890_000


def test_the_share_won_within_some_tries_is_unbiased():
    """Each way that 12 tries of one deal can go is weighted by its chance."""
    chance = 0.3
    weights = binom.pmf(range(13), 12, chance)
    estimates = [
        [each.estimate for each in stats.won_within([int(won == each) for each in range(13)])]
        for won in range(13)
    ]
    assert weights @ estimates == pytest.approx([1 - (1 - chance) ** k for k in (1, 2, 5, 10)])


def test_won_within_all_the_tries_is_the_win_rate():
    (one, two) = stats.won_within([30, 15, 5])
    rate = stats.win_rate(20, 30)
    assert (two.estimate, two.low, two.high) == pytest.approx((rate.estimate, rate.low, rate.high))
    assert (one.tries, one.estimate, two.tries) == (1, 0.25, 2)
    assert stats.won_within([0, 0, 0]) == stats.won_within([]) == []


def test_intervals_for_replayed_deals_cover():
    """Half of the deals are hopeless, and the others' chances are spread evenly."""
    shares = np.full(21, 0.5 / 21)
    shares[0] += 0.5
    histograms = np.random.default_rng(5).multinomial(300, shares, TRIALS).tolist()
    for intervals in zip(*map(stats.won_within, histograms), strict=True):
        tries = intervals[0].tries
        assert LEAST_COVERAGE < coverage(intervals, 0.5 * tries / (tries + 1)) < 0.975
