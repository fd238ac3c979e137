"""Blind players and searches for deals, on this machine."""

import csv
from pathlib import Path

import pytest
from command_line import refusal, winnable

from winnable import Position

GRADED = ("--player", "casual", "--tries", 10, "--processes", 1)


def rows(*words):
    return list(csv.DictReader(winnable(*words, "--csv", "-").out.splitlines()))


@pytest.mark.parametrize(
    ("words", "whose"),
    [
        ("", "thoughtful player's rate"),
        ("--player casual", "casual player's rate: it sees no hidden card,"),
        (
            "--player expert --peek --max-nodes 500",
            "expert player's rate: it sees no hidden card b",
        ),
    ],
)
def test_a_report_says_whose_rate_it_is(words, whose):
    report = winnable("run", "agnes", "--deals", 4, *words.split()).out
    assert whose in report
    assert ("Published" in report) == (not words)
    assert ("may be winnable" in report) == bool(words)


@pytest.mark.parametrize(
    ("numbering", "words"), [("greenfelt", "Green Felt deals"), ("pysolfc", "PySolFC deals")]
)
def test_a_report_says_whose_numbers_it_has(numbering, words):
    game = ["klondike", "--player", "casual", "--numbering", numbering]
    assert f"klondike, {words} 1 to 2" in winnable("run", *game, "--deals", 2).out


def test_the_rates_within_some_tries_follow_from_the_rows():
    words = ["run", "whitehead", "--deals", 40, *GRADED]
    job, tries_won = winnable(*words, "--json").json, [int(r["tries_won"]) for r in rows(*words)]
    assert job["tries_histogram"] == [tries_won.count(won) for won in range(11)]
    within = {each["tries"]: each["estimate"] for each in job["won_within"]}
    assert within[1] == pytest.approx(sum(tries_won) / 400)
    assert within[1] < within[2] < within[5] < within[10] == pytest.approx(job["won"] / 40)
    report = winnable(*words).out
    assert "Win rate within 10 tries" in report
    assert f"Won within 1 try: {within[1]:.2%}" in report


def test_rows_carry_games_that_replay_from_their_cards_won_or_lost():
    found = rows("run", "whitehead", "--deals", 25, "--player", "casual", "--solutions", "--cards")
    assert {row["verdict"] for row in found} == {"won", "lost"}
    for row in found:
        end = Position("whitehead", cards=row["cards"], after=row["moves"])
        assert row["moves"]
        assert end.is_won == (row["verdict"] == "won")


def test_a_search_gives_the_first_deals_of_its_difficulty_and_then_stops():
    search = ["run", "whitehead", *GRADED, "--difficulty", "0-50%"]
    job = winnable(*search, "--find", 5, "--json").json
    every = rows("run", "whitehead", *GRADED, "--deals", job["deals"])
    wanted = [row for row in every if 1 <= int(row["tries_won"]) <= 5]
    assert rows(*search, "--find", 5) == wanted[:5]
    assert 5 <= job["found"] == len(wanted) < 8
    report = winnable(*search, "--find", 5).out
    assert "Found the 5 winnable deals of difficulty 0-50%." in report
    assert f"Deals: {' '.join(row['deal'] for row in wanted[:5])}\n" in report


def test_a_search_that_falls_short_says_so():
    report = winnable("run", "agnes-sorel", "--find", 20, "--deals", 30, status=1).out
    assert "deals 1 to 30" in report
    assert "Found only" in report


def test_a_blind_job_is_saved_extended_cited_and_compared():
    words = ["run", "agnes", *GRADED, "--peek"]
    winnable(*words, "--deals", 10, "--save", "blind")
    winnable(*words, "--deals", 25, "--save", "blind", "--manifest", "result.json")
    assert rows("export", "blind") == rows(*words, "--deals", 25)
    assert '"format_version": 3' in Path("result.json").read_text()
    assert "matches" in winnable("rerun", "result.json").out
    assert "nothing to retry" in refusal("retry", "blind", "--max-nodes", "1e8", status=1)

    winnable("run", "agnes", "--deals", 25, "--save", "thoughtful")
    assert winnable("compare", "blind", "thoughtful", "--json").json["only_first"] == 0
    report = winnable("compare", "blind", "thoughtful").out
    for words in ("casual player with peek, 10 tries", "thoughtful player", "may be winnable"):
        assert words in report
