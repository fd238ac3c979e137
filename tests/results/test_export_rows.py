"""Exports: their rows, their filters and their solutions."""

import csv
import itertools
import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from study_jobs import data_of, graded, outcomes_of

from winnable.errors import InputError, WinnableError
from winnable.game.cards import parse_deck
from winnable.game.dealfiles import read_decks
from winnable.game.numbering import numbered_deck
from winnable.game.referee import Move
from winnable.game.rules import Rules
from winnable.outcomes import Solution, encode
from winnable.results.blocks import BLOCK_DEALS, even_blocks
from winnable.results.export import Export, export_deals
from winnable.results.selection import DealFilter

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)
verdicts = st.sampled_from(["won", "lost", "unknown"])
node_counts = st.integers(0, 40) | st.integers(0, 400_000_000)


def text(first_deal, pieces, format="csv", keep=DealFilter(), solutions=None):  # noqa: B008
    data = replace(data_of("", first_deal=first_deal), outcomes=lambda start, count: pieces)
    return "".join(export_deals(data, Export(format, keep, solutions is not None), solutions))


def exported(data, *, find=None, **options):
    lines = "".join(export_deals(data, Export(**options), find)).splitlines()
    return list(csv.DictReader(lines) if "format" not in options else map(json.loads, lines))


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


@pytest.mark.parametrize(
    ("difficulty", "deals"),
    [(None, "12345"), ((0.1, 0.3), "23"), ((0.3, 0.3), "3"), ((0, 0), "1"), ((0.35, 1), "45")],
)
def test_a_difficulty_is_a_share_of_tries_won_with_both_its_ends(difficulty, deals):
    tries_won = [0, 1, 3, 4, 10]
    found = exported(graded(tries_won), keep=DealFilter(difficulty=difficulty))
    assert [(row["deal"], int(row["tries_won"])) for row in found] == [
        (deal, tries_won[int(deal) - 1]) for deal in deals
    ]


def test_a_job_without_tries_has_no_difficulty():
    with pytest.raises(InputError, match="casual player with tries"):
        exported(data_of("WL"), keep=DealFilter(difficulty=(0, 1)))


def test_a_search_gives_the_deals_that_it_looked_for_unless_others_are_asked_for():
    data = graded([0, 9, 2, 0, 1, 2], find=2, difficulty=(0, 0.2))

    def deals(**keep):
        return "".join(row["deal"] for row in exported(data, keep=DealFilter(**keep)))

    assert deals() == deals(verdicts=["won"], difficulty=(0, 0.2)) == "35"
    assert deals(limit=9) == "356"
    assert deals(verdicts=["won", "lost"]) == deals(difficulty=(0, 1)) == "123456"


def test_a_lost_blind_game_has_its_moves():
    def find(deals):
        for deal in deals:
            yield deal, Solution("won" if deal == 1 else "lost", 1, (Move(),) * deal)

    found = exported(graded([4, 0]), find=find, format="jsonl", solutions=True)
    assert [(row["tries_won"], row["moves"]) for row in found] == [(4, ["deal"]), (0, ["deal"] * 2)]


def own_decks(names):
    decks = [numbered_deck(deal, Rules()) for deal in range(7, 7 + len(names))]
    cards = b"".join(map(bytes, decks))
    return decks, data_of("W" * len(names), decks=cards, names=names, decks_sha256="a")


def test_rows_with_cards_are_a_file_of_the_same_decks_with_the_same_names():
    decks, data = own_decks(['Åsa\'s, "best"', "", "AS", "12"])
    file = read_decks("".join(export_deals(data, Export(cards=True))), Rules())
    assert (file.decks, file.names) == (decks, data.names)
    (row,) = exported(data_of("L", first_deal=7), format="jsonl", cards=True)
    assert parse_deck(row["cards"]) == decks[0]


def test_a_name_stays_text_in_a_spreadsheet_and_whole_in_json():
    names = ["=1+1", "+A1", "-2", "@x", "a;=b", '"=c', "a-b"]
    _, data = own_decks(names)
    cells = ["'=1+1", "'+A1", "'-2", "'@x", "a;'=b", "'\"=c", "a-b"]
    assert [row["name"] for row in exported(data)] == cells
    assert [row["name"] for row in exported(data, format="jsonl")] == names
