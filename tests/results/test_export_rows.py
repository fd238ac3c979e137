"""Exports: their rows, their filters and their solutions."""

import csv
import itertools
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from study_jobs import outcomes_of

from winnable.errors import InputError, WinnableError
from winnable.game.referee import Move
from winnable.outcomes import Solution, encode
from winnable.results.blocks import BLOCK_DEALS, even_blocks
from winnable.results.export import DealFilter, export_deals

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)
verdicts = st.sampled_from(["won", "lost", "unknown"])
node_counts = st.integers(0, 40) | st.integers(0, 400_000_000)


def text(*arguments, **options):
    return "".join(export_deals(*arguments, **options))


def rows(*arguments, **options):
    return list(csv.DictReader(text(*arguments, **options).splitlines()))


def test_csv_lists_the_finished_deals_in_order():
    assert text(5, [outcomes_of("WL"), outcomes_of("-?")]) == (
        "deal,verdict,min_nodes,max_nodes\n5,won,8,11\n6,lost,8,11\n8,unknown,8,11\n"
    )


def test_no_deals_give_only_a_header():
    assert text(1, []) == "deal,verdict,min_nodes,max_nodes\n"
    assert text(1, [], "jsonl") == ""


def test_json_gives_deal_numbers_as_strings_once_readers_would_round_them():
    lines = text(2**53 - 1, [outcomes_of("WL")], "jsonl").splitlines()
    assert list(map(json.loads, lines)) == [
        {"deal": 2**53 - 1, "verdict": "won", "min_nodes": 8, "max_nodes": 11},
        {"deal": str(2**53), "verdict": "lost", "min_nodes": 8, "max_nodes": 11},
    ]


def test_deal_numbers_stay_exact_beyond_64_bits_and_across_blocks():
    first = 10**20 - BLOCK_DEALS - 1
    outcomes = outcomes_of("L" * BLOCK_DEALS + "LW")
    assert [row["deal"] for row in rows(first, [outcomes], keep=DealFilter(["won"]))] == [
        str(10**20)
    ]


@seeded
@given(st.lists(st.integers(0, 2 * BLOCK_DEALS + 1), max_size=6))
def test_blocks_are_even_however_the_bytes_arrive(sizes):
    pieces = [bytes([index + 1]) * size for index, size in enumerate(sizes)]
    blocks = list(even_blocks(pieces))
    assert b"".join(block.tobytes() for block in blocks) == b"".join(pieces)
    assert all(len(block) == BLOCK_DEALS for block in blocks[:-1])


@seeded
@given(st.lists(st.tuples(verdicts, node_counts)), st.sets(verdicts), node_counts, node_counts)
def test_a_filter_drops_no_match_and_adds_only_near_misses(deals, wanted, one, other):
    least, most = sorted([one, other])
    outcomes = bytes(encode(*deal) for deal in deals)
    kept = {
        int(row["deal"]): row for row in rows(0, [outcomes], "csv", DealFilter(wanted, least, most))
    }
    for deal, (verdict, nodes) in enumerate(deals):
        right_verdict = not wanted or verdict in wanted
        if right_verdict and least <= nodes <= most:
            assert deal in kept
        if deal in kept:
            assert right_verdict and kept[deal]["verdict"] == verdict
            assert int(kept[deal]["min_nodes"]) <= nodes <= int(kept[deal]["max_nodes"])
            assert least / 1.42 - 1 <= nodes <= most * 1.42 + 1


@pytest.mark.parametrize("limit", [0, 3, BLOCK_DEALS // 2, BLOCK_DEALS])
def test_a_limit_counts_kept_rows_and_ends_the_reading(limit):
    endless = itertools.repeat(outcomes_of("LW" * 500))
    found = rows(1, endless, keep=DealFilter(["won"], limit=limit))
    assert [int(row["deal"]) for row in found] == list(range(2, 2 * limit + 1, 2))


@pytest.mark.parametrize("options", [{"min_nodes": 9, "max_nodes": 8}, {"limit": -1}])
def test_a_senseless_filter_is_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        DealFilter(**options)


def test_only_won_deals_that_are_kept_are_solved_again():
    asked = []

    def solutions(deals):
        for deal in deals:
            asked.append(deal)
            yield deal, Solution("won", 1, (Move.parse("deal"), Move.parse(f"{deal + 1}S>F")))

    options = {"keep": DealFilter(limit=3), "solutions": solutions}
    found = rows(1, [outcomes_of("WLWW")], **options)
    assert [row["moves"] for row in found] == ["deal 2S>F", "", "deal 4S>F"]
    assert asked == [1, 3]
    lines = text(1, [outcomes_of("WL")], "jsonl", **options).splitlines()
    assert [json.loads(line)["moves"] for line in lines] == [["deal", "2S>F"], []]


def test_a_win_that_is_not_found_again_stops_the_export():
    def solutions(deals):
        return ((deal, Solution("unknown", 1)) for deal in deals)

    with pytest.raises(WinnableError, match="Deal 2 is recorded as won"):
        text(1, [outcomes_of("LW")], solutions=solutions)
