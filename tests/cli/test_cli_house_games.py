"""A house game's file is taken wherever a variant is, and is not needed again."""

import json
from pathlib import Path

import httpx
import pytest
from command_line import refusal, winnable

from winnable import Position, variants

GAME = """name = "Gran’s Agnès"
based_on = "agnes-top-fill"

[rules]
runs = "packed"
"""
SAME = "agnes-top-fill:runs=packed"


@pytest.fixture(autouse=True)
def game(clean_surroundings):
    # As Notepad saves it.
    Path("my game.toml").write_text(GAME, "utf-8-sig", newline="\r\n")


def test_a_job_and_its_manifest_carry_the_whole_game():
    run = ("--deals", 20, "--processes", 1)
    said = winnable("run", "my game.toml", *run, "--save", "f.winnable", "--manifest", "m.json").out
    assert said.startswith("grans-agnes, deals 1 to 20\nA house game, with the rules of agnes-")
    Path("my game.toml").unlink()
    cited, same = json.loads(Path("m.json").read_text()), winnable("run", SAME, *run, "--json").json
    assert (cited["variant"], cited["rules"], cited["won"]) == (
        "grans-agnes",
        same["rules"],
        same["won"],
    )
    assert "matches" in winnable("rerun", "m.json").out
    assert (
        winnable("extend", "f.winnable", "--deals", 21, "--json").json["variant"] == "grans-agnes"
    )


def test_it_is_taken_for_single_deals_and_with_changes():
    assert Position(Path("my game.toml"), 1) == Position(SAME, 1)
    solved = winnable("solve", "my game.toml:spaces=none", "--deal", 1, "--json").json
    assert (solved["rules"]["spaces"], solved["rules"]["runs"]) == ("none", "packed")
    assert winnable("variants", "my game.toml").out.startswith("grans-agnes: Gran’s Agnès")


def test_a_study_sweeps_it_but_not_its_own_changes():
    command = (
        "study",
        "my game.toml",
        "my game.toml:spaces=none",
        "--sweep",
        "spaces=top-rank,any",
    )
    study = winnable(*command, "--deals", 2, "--json").json
    assert [job["rules"]["spaces"] for job in study["jobs"]] == ["top-rank", "any", "none"]
    assert {job["rules"]["runs"] for job in study["jobs"]} == {"packed"}
    assert "spaces=none" in study["rows"][2]["label"]
    rows = winnable(*command[:3], "--deals", 2, "--json").json["rows"]
    assert [row["label"] for row in rows] == [
        f"grans-agnes:spaces={to}" for to in ("top-rank", "none")
    ]


def test_a_server_runs_it_and_opens_no_path(service):
    job = winnable("run", "my game.toml", "--deals", 5, "--server", service.url, "--json").json
    assert (job["variant"], job["done"]) == ("grans-agnes", 5)
    with httpx.Client(base_url=service.url, trust_env=False) as api:
        asked = {"variant": str(Path("my game.toml").resolve()), "deals": 1}
        assert "unknown variant" in api.post("/api/v1/jobs", json=asked).json()["detail"]
        assert api.post("/api/v1/house-games", json={"text": GAME}).json()["rules"] == job["rules"]
        assert "grans-agnes" not in api.get("/metrics").text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("draw = 1", "needs a name"),
        ('name = "Klondike"', "name of a variant"),
        ('name = "a"\nspace = "none"', "Did you mean 'spaces'"),
        ('name = "a"\nspaces = none', "not TOML: Invalid value (at line 2"),
        ('name = "a"\ndraw = 3', "needs stock=waste"),
        ('name = "a"\nbased_on = "klondyke"', "Did you mean 'klondike'"),
        ('name = "a"\ncells = 1\n[rules]\ncells = 2', "given twice"),
        ("name = 5", "quotation marks"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(text, cause):
    Path("bad.toml").write_text(text)
    said = refusal("run", "bad.toml", "--deals", 1)
    assert "bad.toml: " in said
    assert cause in said


def test_the_variants_are_listed_by_family():
    listed = winnable("variants").out.split("\n\n")
    assert sum(len(block.splitlines()) - 1 for block in listed) == len(variants())
    assert next(block for block in listed if " freecell " in block).startswith("Cell games\n")
