"""Bad input gets a message that names its cause. An exception would fail these tests."""

import shlex
import socket
from pathlib import Path

import pytest
from command_line import DEAL_FILES, refusal, winnable

from support.processes import free_port

CASES = {
    "run agnse --deals 5": "Did you mean 'agnes'?",
    "run agnes": "exactly one of --deals, --precision and --decks",
    "run agnes --deals 5 --precision 1%": "exactly one of",
    "run agnes --deals 0": "--deals must be at least 1",
    "run agnes --deals -5": "--deals must be at least 1",
    "run agnes --deals 1e11": "--deals can be at most 10,000,000,000",
    "run agnes --deals 1.5": "not a whole number",
    "run agnes --deals 1,00": "not a whole number",
    "run agnes --precision 1": "write 0.1% or 0.001",
    "run agnes --precision nan": "write 0.1% or 0.001",
    "run agnes --precision 1e-9": "Ask for a wider interval",
    "run agnes --deals 5 --first-deal 0": "deal numbers go from 1",
    "run agnes --deals 5 --first-deal 9007199254740990": "past the last deal",
    "run agnes --deals 5 --max-nodes 0": "--max-nodes must be at least 1",
    "run agnes --deals 5 --processes 0": "--processes must be from 1",
    "run agnes --deals 5 --numbering pysol": "'pysolfc'",
    "run agnes --deals 5 --rule space=none": "Did you mean 'spaces'?",
    "run agnes --deals 5 --rule spaces=kings": "'top-rank'",
    "run agnes --deals 5 --rule spaces": "NAME=VALUE",
    "run agnes --deals 5 --rule spaces=any --rule spaces=none": "given twice",
    "run agnes --deals 5 --rule columns=30,30": "the deck has 52",
    "run agnes --deals 5 --csv missing/deals.csv": "Cannot write missing/deals.csv",
    "run agnes --deals 5 --csv same --manifest ./same": "named twice",
    "run agnes --deals 5 --csv - --json": "standard output",
    "run agnes --deals 5 --csv a --jsonl b": "not both",
    "run agnes --deals 5 --verdict won": "--csv or --jsonl",
    "run agnes --deals 5 --csv a --verdict win": "won, lost or unknown",
    "run agnes --deals 5 --csv a --min-effort 9 --max-effort 3": "--min-effort is above",
    "run agnes --deals 5 --detach": "--detach needs --server",
    "run agnes --deals 5 --server ftp://127.0.0.1": "should look like http://",
    "run agnes --decks broken.json --csv broken.json": "named twice",
    "run agnes --deals 5 --save -": "needs a name",
    "run agnes --deals 5 --save .": "not a plain file",
    "run agnes --deals 5 --save missing/r": "Cannot write missing/r",
    "run agnes --deals 5 --player human": "--player should be 'thoughtful', 'casual' or 'expert'",
    "run agnes --deals 5 --peek": "--peek is for a blind player",
    "run agnes --deals 5 --player casual --tries 256": "--tries can be at most 255",
    "run agnes --deals 1e9 --player expert --difficulty 5% --csv a": "casual player with tries",
    "run agnes --find 5 --difficulty hard": "--difficulty is not valid: give the least",
    "run agnes --deals 5 --priority urgent": "--priority should be 'low', 'normal' or 'high'",
    "export missing.winnable": "Cannot read missing.winnable",
    "extend missing.winnable": "Cannot read missing.winnable",
    "retry broken.json --max-nodes 9 --detach": "`winnable load broken.json` first",
    "jobs --state finished": "--state is one of queued",
    "run agnes --decks missing.txt": "Cannot read missing.txt",
    "run agnes --decks .": "Cannot read .",
    "solve agnes": "exactly one of --deal, --cards and FILE",
    "solve agnes --deal 0": "deal numbers go from 1",
    "solve agnes --cards 'AS KS'": "2 cards",
    "solve agnes broken.json": "JSON",
    "solve agnes /dev/zero": "too large",
    f"solve agnes '{DEAL_FILES}/bad-short.txt'": "31 cards",
    "deal agnes --deal 1 --format pdf": "sequence, quagnes, board, solvitaire",
    "deal agnes --deals 3": "--format",
    "deal agnes --deals 0 --format board": "at least 1",
    "study agnes --deals 5": "two rule sets",
    "study agnes agnes:spaces=any --deals 5": "twice",
    "study agnes whitehaed --deals 1e9": "Did you mean 'whitehead'?",
    "rerun broken.json": "not JSON",
    "variants bernauer": "Did you mean 'agnes-bernauer'?",
    "up --port 70000": "from 1 to 65535",
    "up --workers -1": "--workers",
    "up --data-dir broken.json": "as the data folder",
}


@pytest.mark.parametrize("command", CASES, ids=lambda command: command.replace(str(DEAL_FILES), ""))
def test_bad_input_names_its_cause(command):
    Path("broken.json").write_text('{"tableau piles": [["KS"], ')
    assert CASES[command] in refusal(*shlex.split(command))
    assert Path("broken.json").stat().st_size > 0


@pytest.mark.parametrize("command", ["jobs", "watch 1", "run agnes --deals 5", "workers"])
def test_an_absent_server_is_named(command):
    url = f"http://127.0.0.1:{free_port()}"
    message = refusal(*command.split(), "--server", url, status=1)
    assert f"Cannot reach a winnable server at {url}" in message


@pytest.mark.parametrize("command", ["up", "api"])
def test_a_busy_port_is_named(command):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        message = refusal(command, "--port", port, status=1)
    assert str(port) in message
    assert "already in use" in message


def test_a_missing_redis_is_explained(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("sys.executable", str(tmp_path / "python"))
    assert "needs redis-server or valkey-server" in refusal("up", status=1)


def test_a_newer_data_folder_is_left_alone():
    Path("data").mkdir()
    Path("data/format").write_text("2\n")
    assert "Upgrade winnable" in refusal("up", "--data-dir", "data")
    assert [each.name for each in Path("data").iterdir()] == ["format"]


def test_a_folder_of_somebody_elses_files_is_left_alone():
    Path("lock").write_text("mine")
    assert "would be overwritten" in refusal("up", "--data-dir", ".")
    assert Path("lock").read_text() == "mine"


def test_control_characters_do_not_reach_the_terminal():
    assert "\x1b" not in winnable("rerun", "\x1b[2J", status=2).err
