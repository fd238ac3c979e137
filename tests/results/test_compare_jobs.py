"""Comparing two jobs, against a plain count."""

import itertools
from collections import Counter

import pytest
from scipy.stats import binomtest
from study_jobs import random_letters, study

from winnable import stats
from winnable.errors import ConflictError
from winnable.results.blocks import BLOCK_DEALS
from winnable.results.compare import compare_jobs, export_flips


def compare(first, second, **options):
    return compare_jobs(first[0], second[0], first[1], second[1], **options)


def test_counts_and_flips_equal_a_plain_count_over_the_overlap():
    one, other = random_letters(1, 3 * BLOCK_DEALS), random_letters(2, 3 * BLOCK_DEALS)
    first, second = study(one), study(other, "whitehead", first_deal=1235)
    pairs = dict(enumerate(map("".join, zip(one[1234:], other, strict=False)), start=1235))
    counts = Counter(pairs.values())

    result = compare(first, second, flips=10**6)

    assert (result.first_deal, result.deals, result.complete) == (1235, len(pairs), True)
    assert (result.both_won, result.both_lost) == (counts["WW"], counts["LL"])
    assert (result.only_first, result.only_second) == (counts["WL"], counts["LW"])
    assert result.undecided == sum(count for pair, count in counts.items() if "?" in pair)
    assert result.first_rate == stats.win_rate(*map(one[1234:].count, "WL?"))
    assert result.second_rate == stats.win_rate(*map(other[: len(pairs)].count, "WL?"))
    assert result.flips.only_first == [deal for deal, pair in pairs.items() if pair == "WL"]
    assert result.flips.only_second == [deal for deal, pair in pairs.items() if pair == "LW"]
    flips = counts["WL"] + counts["LW"]
    assert result.p_value == pytest.approx(binomtest(counts["WL"], flips).pvalue)

    cells = {"WL": "won,lost", "LW": "lost,won"}
    expected = [f"{deal},{cells[pair]}" for deal, pair in pairs.items() if pair in cells]
    lines = "".join(export_flips(first[0], second[0], first[1], second[1])).splitlines()
    assert lines == ["deal,first,second", *expected]


def test_the_difference_is_first_minus_second_and_the_list_of_flips_is_capped():
    result = compare(study("WWWWL"), study("LLLWW"), flips=2)
    assert result.difference == stats.paired_difference(3, 1, 5)
    assert result.difference.estimate == 0.4
    assert (result.flips.only_first, result.flips.only_second) == ([1, 2], [5])


def test_the_interval_spans_every_way_that_the_unknown_deals_could_end():
    one, other = "WWWLL" * 4 + "??WL?W", "WLLWL" * 4 + "WL????"

    def endings(letters):
        choices = ["WL" if letter == "?" else letter for letter in letters]
        return [study("".join(ending)) for ending in itertools.product(*choices)]

    ends = [compare(a, b).difference for a in endings(one) for b in endings(other)]
    difference = compare(study(one), study(other)).difference
    assert difference.low == pytest.approx(min(end.low for end in ends))
    assert difference.high == pytest.approx(max(end.high for end in ends))


def test_deals_past_a_gap_are_left_out():
    result = compare(study("WL-WWW"), study("LLLLLL"))
    assert (result.deals, result.only_first, result.complete) == (2, 1, False)


def test_jobs_that_have_not_reached_their_overlap_say_nothing_yet():
    result = compare(study("W---"), study("LL", first_deal=3))
    assert (result.deals, result.complete, result.p_value) == (0, False, 1)
    assert (result.difference.low, result.difference.high) == (-1, 1)


@pytest.mark.parametrize(
    ("first", "second", "cause"),
    [
        ({}, {"first_deal": 3}, "share no deals"),
        ({}, {"numbering": "pysolfc"}, "same numbering"),
        ({}, {"decks_sha256": "a"}, "not over the same decks"),
        ({"decks_sha256": "b"}, {"decks_sha256": "a"}, "not over the same decks"),
        (
            {"numbering": "pysolfc", "variant": "pysolfc-whitehead"},
            {"numbering": "pysolfc", "variant": "pysolfc-agnes-sorel"},
            "different orders",
        ),
    ],
)
def test_different_decks_are_never_compared(first, second, cause):
    with pytest.raises(ConflictError, match=cause):
        compare(study("WL", **first), study("WL", **second))


@pytest.mark.parametrize("fields", [{"decks_sha256": "a"}, {"numbering": "pysolfc"}])
def test_the_same_own_or_pysolfc_decks_are_compared(fields):
    first, second = (
        study("WL", "whitehead-aces", **fields),
        study("WW", "pysolfc-whitehead", **fields),
    )
    assert compare(first, second).only_second == 1
