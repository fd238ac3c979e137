"""`run`, `study` and `rerun` on this machine."""

import csv
import hashlib
import json
from pathlib import Path

import pytest
from command_line import DEAL_FILES, refusal, winnable

import known
from winnable.game.numbering import numbered_deck
from winnable.game.referee import Board, Move, replay
from winnable.game.variants import resolve_rules

AGNES = "".join(known.load("verdicts")[0]["verdicts"])
LETTERS = {"won": "W", "lost": "L", "unknown": "?"}


def rows_of(text):
    return list(csv.DictReader(text.splitlines()))


def letters(text):
    return "".join(LETTERS[row["verdict"]] for row in rows_of(text))


def test_a_thousand_deals_of_agnes():
    result = winnable("run", "agnes", "--deals", "1,000")
    assert "664 won, 336 lost, 0 unknown" in result.out
    assert "Win rate 66.40% (95% interval 63.41% to 69.26%)" in result.out
    assert "1,000/1,000" in result.err
    assert "1,000/1,000" not in result.out


def test_json_is_the_job_and_csv_has_each_deal():
    words = "run agnes --deals 50 --first-deal 101 --verify --json --csv deals.csv --name mine"
    job = winnable(*words.split()).json
    assert (job["state"], job["first_deal"], job["done"], job["name"]) == ("done", 101, 50, "mine")
    assert job["won"] == AGNES[100:150].count("W")
    assert job["verify"]
    assert job["win_rate"]["low"] < job["win_rate"]["estimate"] == job["won"] / 50
    text = Path("deals.csv").read_text()
    assert text.startswith("deal,verdict,")
    assert [row["deal"] for row in rows_of(text)] == [str(deal) for deal in range(101, 151)]
    assert letters(text) == AGNES[100:150]


def test_a_changed_rule_is_played_and_named():
    changed = winnable("run", "agnes", "--rule", "spaces=none", "--deals", 60, "--csv", "-")
    assert changed.out == winnable("run", "agnes-sorel", "--deals", 60, "--csv", "-").out
    assert "agnes:spaces=none, deals 1 to 60" in changed.err


def test_no_pruning_searches_more_for_the_same_verdicts():
    words = ["run", "agnes-sorel", "--deals", 20, "--max-nodes", 20_000, "--json"]
    pruned, plain = winnable(*words).json, winnable(*words, "--no-pruning").json
    assert not plain["pruning"]
    assert plain["nodes"] > pruned["nodes"]
    assert 0 < plain["lost"] <= pruned["lost"]


def test_verify_fails_a_run_when_the_referee_refuses_a_win(monkeypatch):
    monkeypatch.setattr(Board, "is_won", False)
    words = ["run", "agnes", "--deals", 10, "--processes", 1]
    assert "5 won" in winnable(*words).out
    assert "referee" in refusal(*words, "--verify", status=1)


def test_unknown_deals_widen_the_interval_and_get_advice():
    result = winnable("run", "agnes", "--deals", 40, "--max-nodes", 5, "--json")
    job = result.json
    assert job["unknown"] > 0
    assert job["win_rate"]["high"] >= (job["won"] + job["unknown"]) / 40
    assert "--max-nodes" in result.err


def test_a_precision_sizes_the_sample():
    job = winnable("run", "agnes", "--precision", "5%", "--json").json
    assert (job["precision"], job["pilot"], job["state"]) == (0.05, False, "done")
    assert job["done"] == job["deals"] > 200
    assert 0.09 < job["win_rate"]["high"] - job["win_rate"]["low"] <= 0.1


def test_a_filtered_export_has_solutions_that_replay():
    words = "run agnes --deals 30 --jsonl - --verdict won --limit 4 --solutions"
    rows = [json.loads(line) for line in winnable(*words.split()).out.splitlines()]
    assert [row["deal"] for row in rows] == [5, 6, 8, 9]
    rules = resolve_rules("agnes")
    for row in rows:
        assert replay(
            rules, numbered_deck(row["deal"], rules), map(Move.parse, row["moves"])
        ).is_won


def test_an_export_is_filtered_by_effort():
    words = ["run", "agnes", "--deals", 60, "--csv", "-"]
    every = rows_of(winnable(*words).out)
    middle = sorted(int(row["min_nodes"]) for row in every)[30]
    hard = rows_of(winnable(*words, "--min-effort", middle).out)
    easy = rows_of(winnable(*words, "--max-effort", middle - 1).out)
    assert hard == [row for row in every if int(row["min_nodes"]) >= middle]
    assert easy == [row for row in every if row not in hard]


@pytest.mark.parametrize("format", ["sequence", "quagnes", "board", "solvitaire"])
def test_own_decks_get_the_verdicts_of_their_numbers(format):
    Path("decks").write_text(winnable("deal", "agnes", "--deals", 12, "--format", format).out)
    assert letters(winnable("run", "agnes", "--decks", "decks", "--csv", "-").out) == AGNES[:12]


def test_a_bad_deck_is_reported_by_its_line_and_nothing_is_written():
    good = winnable("deal", "agnes", "--deals", 2, "--format", "sequence").out
    Path("decks").write_text(good + (DEAL_FILES / "bad-twice.txt").read_text())
    Path("old.csv").write_text("kept")
    message = refusal("run", "agnes", "--decks", "decks", "--csv", "old.csv")
    assert "Line 3" in message
    assert "QS" in message
    assert Path("old.csv").read_text() == "kept"


def test_pysolfc_numbers_beyond_64_bits():
    first = 10**20 - 4
    deals = ["--numbering", "pysolfc", "--deals", 5]
    run = winnable("run", "agnes", *deals, "--first-deal", first, "--csv", "-")
    assert [row["deal"] for row in rows_of(run.out)] == [str(first + step) for step in range(5)]
    written = winnable("deal", "agnes", *deals, "--deal", first, "--format", "board")
    Path("decks").write_text(written.out)
    again = winnable("run", "agnes", "--decks", "decks", "--csv", "-")
    assert [line.partition(",")[2] for line in again.out.splitlines()] == [
        line.partition(",")[2] for line in run.out.splitlines()
    ]


def test_a_rerun_gives_the_manifests_checksum():
    winnable("run", "agnes", "--deals", 80, "--manifest", "result.json")
    checksum = f"sha256:{hashlib.sha256(AGNES[:80].encode()).hexdigest()}"
    assert json.loads(Path("result.json").read_text())["checksum"] == checksum
    assert f"matches the manifest: {checksum}" in winnable("rerun", "result.json").out
    assert winnable("rerun", "result.json", "--json").json["checksum"] == checksum


@pytest.mark.parametrize("change", [{"first_deal": 2}, {"won": 1}])
def test_a_rerun_exposes_a_manifest_that_is_wrong(change):
    winnable("run", "agnes", "--deals", 20, "--manifest", "result.json")
    Path("wrong.json").write_text(json.dumps(json.loads(Path("result.json").read_text()) | change))
    assert "does NOT match" in winnable("rerun", "wrong.json", status=1).out


def test_a_rerun_over_own_decks_needs_those_decks():
    decks = DEAL_FILES / "sequence.txt"
    winnable("run", "agnes", "--decks", decks, "--manifest", "result.json")
    assert "--decks" in refusal("rerun", "result.json")
    Path("other").write_text(winnable("deal", "agnes", "--deal", 1, "--format", "board").out)
    assert "not the decks" in refusal("rerun", "result.json", "--decks", "other")
    assert "matches" in winnable("rerun", "result.json", "--decks", decks).out


def test_a_study_pairs_each_rule_set_with_the_first():
    words = ["study", "agnes", "agnes:columns=7,6,5,4,3,2,1", "agnes-sorel", "--deals", 60]
    study = winnable(*words, "--json", "--flips", "flips.csv").json
    other = letters(winnable("run", "agnes-bergholt", "--deals", 60, "--csv", "-").out)
    pairs = [*map(str.__add__, other, AGNES)]
    book = study["comparisons"][0]
    assert [job["won"] for job in study["jobs"][:2]] == [AGNES[:60].count("W"), other.count("W")]
    assert (book["only_first"], book["only_second"]) == (pairs.count("WL"), pairs.count("LW"))
    flips = [row for row in rows_of(Path("flips.csv").read_text()) if "7,6" in row["rule_set"]]
    assert {int(row["deal"]): row["verdict"] for row in flips} == {
        deal: "won" if pair == "WL" else "lost"
        for deal, pair in enumerate(pairs, 1)
        if pair in ("WL", "LW")
    }


def test_a_study_shows_a_table_and_a_plot_of_rates_and_of_differences():
    lines = winnable("study", "agnes", "agnes-sorel", "--deals", 100).out.splitlines()
    rate, rate_plot = (line for line in lines if line.startswith("agnes "))
    _, sorel_plot, difference, difference_plot = (each for each in lines if "agnes-sorel" in each)
    assert rate.split()[1:4] == [str(AGNES[:100].count(letter)) for letter in "WL?"]
    assert rate_plot.rindex("[") > sorel_plot.rindex("]")
    assert float(difference.split()[5]) < -50
    assert difference_plot.index("]") < difference_plot.index("|")


def test_a_study_keeps_its_rates_when_the_decks_cannot_be_paired():
    games = ["whitehead-aces", "agnes-sorel"]
    result = winnable("study", *games, "--numbering", "pysolfc", "--deals", 3, "--json")
    assert [job["done"] for job in result.json["jobs"]] == [3, 3]
    assert result.json["comparisons"] == []
    assert "cannot be compared" in result.err
