"""A result outlives its process: result files, signals, full disks and half-written outputs."""

import json
import os
import pty
import shutil
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from command_line import ENDLESS, PROGRAM, ROOT, Running, await_gone, refusal, winnable

import known
from support.fleet import compile_solver
from support.waiting import wait_until
from winnable.library.local import spool
from winnable.library.saving import open_result
from winnable.results.resultfile import write_result

AGNES = "".join(known.load("verdicts")[0]["verdicts"])
SAVE = ("--save", "r.winnable")
FILE = Path("r.winnable")


@pytest.fixture(autouse=True)
def compiled():
    compile_solver()


def run(*words, status=0):
    return winnable("run", *words, "--processes", 1, "--json", status=status).json


def saved(file=FILE):
    return winnable("job", file, "--json").json


def rows(*words):
    return winnable("run", *words, "--processes", 1, "--csv", "-").out


def rewrite(**changes):
    with open_result(FILE) as data:
        job = data.job.model_copy(update=changes)
        changed = b"".join(write_result(replace(data, job=job)))
    FILE.write_bytes(changed)


def limited(file_bytes, *statements):
    """The program, on a disk that takes no file above this size."""
    script = [
        "import resource",
        "from winnable_cli.main import main",
        *statements,
        f"resource.setrlimit(resource.RLIMIT_FSIZE, ({file_bytes}, {file_bytes}))",
        "main()",
    ]
    return [sys.executable, "-B", "-c", "\n".join(script)]


def test_a_killed_run_goes_on_from_its_file_and_ends_as_a_fresh_one(tmp_path):
    words = ["agnes-sorel", *SAVE]
    with Running(tmp_path, "run", *words, "--deals", ENDLESS, "--processes", 1) as first:
        wait_until(FILE.exists, 180)
        early = saved()["done"]
        wait_until(lambda: saved()["done"] > early, interval=0.2)
        assert "Another run is saving" in refusal("run", *words, "--deals", ENDLESS, status=1)
        first.process.kill()
    total = saved()["done"] + 50
    resumed, fresh = run(*words, "--deals", total), run("agnes-sorel", "--deals", total)
    for field in ("state", "done", "won", "lost", "nodes", "win_rate"):
        assert resumed[field] == fresh[field]
    assert winnable("export", FILE).out == rows("agnes-sorel", "--deals", total)
    assert not list(tmp_path.glob(".*"))


def test_only_new_deals_are_solved_and_a_finished_file_is_left_as_it_is():
    run("agnes", "--deals", 20, *SAVE)
    rewrite(nodes=0)
    before = FILE.read_bytes()
    assert run("agnes", "--deals", 20, *SAVE)["nodes"] == 0
    assert FILE.read_bytes() == before
    job = run("agnes", "--deals", 30, *SAVE)
    assert job["nodes"] == run("agnes", "--deals", 10, "--first-deal", 21)["nodes"]
    assert winnable("extend", FILE, "--deals", 40, "--json").json["won"] == AGNES[:40].count("W")
    assert saved()["done"] == 40


def test_a_precision_and_a_search_go_on_from_the_middle_of_a_stage():
    for goal in (["--precision", "8%"], ["--find", 40]):
        FILE.unlink(missing_ok=True)
        whole = run("agnes", *goal)
        run("agnes", "--deals", 9, *SAVE)
        terms = {name: whole[name] for name in ("precision", "find")}
        rewrite(deals=whole["find"] or 125, pilot=True, **terms)
        resumed = run("agnes", *goal, *SAVE)
        assert (resumed["deals"], resumed["nodes"]) == (whole["deals"], whole["nodes"])


def test_a_closed_terminal_still_leaves_every_file(tmp_path):
    screen, terminal = pty.openpty()
    words = ["--deals", ENDLESS, "--processes", "1", "--csv", "d.csv", "--manifest", "m.json"]
    login = "import os, sys; os.login_tty(0); os.execv(sys.argv[1], sys.argv[1:])"
    command = [sys.executable, "-c", login, *PROGRAM, "run", "agnes", *words, *SAVE]
    with subprocess.Popen(command, stdin=terminal, env={**os.environ, "TERM": "xterm"}) as process:
        try:
            os.close(terminal)
            while not FILE.exists():
                os.read(screen, 4096)
            os.close(screen)
            assert process.wait(60) != 0
        finally:
            process.kill()
    done = saved()["done"]
    assert json.loads(Path("m.json").read_text())["deals"] == done > 0
    assert len(Path("d.csv").read_text().splitlines()) == 1 + done


def test_sighup_prints_the_result_so_far(tmp_path):
    with Running(tmp_path, "run", "agnes", "--deals", ENDLESS, "--processes", 1, "--json") as job:
        job.await_text("% won")
        job.process.send_signal(signal.SIGHUP)
        result = job.result()
    assert (result.status, result.json["state"]) == (130, "cancelled")
    assert result.json["done"] > 0


def test_a_killed_solver_leaves_the_result_so_far(tmp_path):
    words = ["--deals", ENDLESS, "--processes", 2, "--json", "--csv", "d.csv", *SAVE]
    with Running(tmp_path, "run", "agnes-sorel", *words) as job:
        (child,) = wait_until(job.descendants, 180)
        # A solver that dies before it is ready is done without. Once it is, it has read a task.
        wait_until(lambda: "wchar: 0" not in Path(f"/proc/{child}/io").read_text(), 180)
        os.kill(child, signal.SIGKILL)
        await_gone([child])
        result = job.result()
    assert result.status == 1
    assert "A solver process ended unexpectedly" in result.err
    assert result.json["done"] == saved()["done"] == len(Path("d.csv").read_text().split()) - 1 > 0


def test_a_full_temporary_folder_loses_nothing():
    program = limited(100, "from winnable.library.local import spool", "spool.SPILL_BYTES = 64")
    words = ["agnes-sorel", "--deals", "500", "--processes", "1", "--csv", "-"]
    assert subprocess.check_output([*program, "run", *words], text=True) == rows(*words[:3])


def test_a_run_with_no_room_left_anywhere_gives_its_result_so_far(monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", "missing")
    monkeypatch.setattr(spool, "SPILL_BYTES", 64)
    monkeypatch.setattr(spool, "MOST_IN_MEMORY", 200)
    result = winnable("run", "agnes-sorel", "--deals", ENDLESS, "--csv", "-", status=1)
    done = len(result.out.splitlines()) - 1
    assert "Cannot keep more verdicts" in result.err
    assert done >= 200
    monkeypatch.setattr(spool, "SPILL_BYTES", 10**6)
    assert result.out == rows("agnes-sorel", "--deals", done)


def test_a_full_disk_leaves_the_older_files_whole(tmp_path):
    run("agnes-sorel", "--deals", 5, *SAVE, "--csv", "d.csv")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    words = ["run", "agnes-sorel", "--deals", "900", "--json", "--csv", "d.csv", *SAVE]
    result = subprocess.run([*limited(60), *words], capture_output=True, text=True, timeout=180)
    assert result.returncode == 1
    assert "Cannot write r.winnable" in result.stderr
    assert "Cannot write d.csv" in result.stderr
    assert json.loads(result.stdout)["done"] > 5
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_an_interrupted_export_leaves_the_older_file_and_no_other(tmp_path):
    run("agnes", "--deals", 300, *SAVE)
    Path("d.csv").write_text("kept")
    with Running(tmp_path, "export", FILE, "--solutions", "--csv", "d.csv") as export:
        wait_until(lambda: any(each.stat().st_size for each in tmp_path.glob(".*")), 180)
        assert export.press_ctrl_c().status == 130
    assert Path("d.csv").read_text() == "kept"
    assert not list(tmp_path.glob(".*"))


def test_an_output_keeps_its_link_and_its_mode():
    Path("real.csv").touch(mode=0o600)
    Path("link.csv").symlink_to("real.csv")
    run("agnes", "--deals", 2, "--csv", "link.csv")
    assert Path("link.csv").is_symlink()
    assert Path("real.csv").read_text().startswith("deal,")
    assert Path("real.csv").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("whitehead --deals 20", "its game is agnes, not whitehead"),
        ("agnes:spaces=none --deals 20", "not agnes:spaces=none"),
        ("agnes --deals 20 --first-deal 2", "first_deal is 1, not 2"),
        ("agnes --deals 20 --max-nodes 9", "max_nodes is 12000000, not 9"),
        ("agnes --deals 20 --numbering pysolfc", "numbering is winnable"),
        ("agnes --deals 20 --verify", "verify is false"),
        ("agnes --deals 20 --player casual", "player is thoughtful"),
        ("agnes --deals 9", "10 deals already"),
        ("agnes --precision 9%", "sized only once"),
        ("agnes --decks decks", "other decks"),
        ("agnes --deals 20 --csv r.winnable", "named twice"),
    ],
)
def test_a_file_of_another_job_is_refused_and_left_as_it_is(words, cause):
    run("agnes", "--deals", 10, *SAVE)
    before = FILE.read_bytes()
    Path("decks").write_text(winnable("deal", "agnes", "--deals", 20, "--format", "board").out)
    assert cause in refusal("run", *words.split(), *SAVE)
    assert FILE.read_bytes() == before


@pytest.mark.parametrize(
    "command",
    [
        "run agnes --deals 20 --save",
        "export",
        "manifest",
        "extend",
        "retry --max-nodes 1e8",
        "load",
    ],
)
def test_a_damaged_file_is_refused_and_left_as_it_is(command):
    run("agnes", "--deals", 10, *SAVE)
    for damaged in (FILE.read_bytes()[:-80], b"my notes", b""):
        FILE.write_bytes(damaged)
        assert "r.winnable is" in refusal(*command.split(), FILE)
        assert FILE.read_bytes() == damaged


def test_files_are_retried_cited_and_compared_with_no_server(monkeypatch):
    monkeypatch.setattr(spool, "SPILL_BYTES", 32)  # Some verdicts on disk, and some in memory.
    quick = winnable("run", "agnes", "--deals", 40, "--max-nodes", 200, *SAVE)
    assert "winnable retry r.winnable --max-nodes 800" in quick.err
    Path("before").write_bytes(FILE.read_bytes())
    assert "larger" in refusal("retry", FILE, "--max-nodes", 200)
    assert winnable("retry", FILE, "--max-nodes", "12e6", "--json").json["unknown"] == 0
    assert winnable("export", FILE).out == rows("agnes", "--deals", 40)
    Path("m.json").write_text(winnable("manifest", FILE).out)
    assert "matches" in winnable("rerun", "m.json").out
    pair = winnable("compare", "before", FILE, "--json").json
    assert pair["undecided"] == saved("before")["unknown"] > 0


def test_an_unfinished_retry_says_so_and_goes_on_with_the_deals_that_it_owes():
    unknown = run("agnes", "--deals", 40, "--max-nodes", 200, *SAVE)["unknown"]
    rewrite(max_nodes=10**7, retrying=2, previous_max_nodes=200)
    assert "is unfinished: it did not reach 2 unknown deals" in winnable("job", FILE).out
    assert "middle of a retry" in refusal("manifest", FILE, status=1)
    job = winnable("extend", FILE, "--json").json
    assert (job["state"], job["unknown"], job["retrying"]) == ("done", unknown - 2, 0)


def test_an_engine_goes_on_only_with_the_versions_that_it_knows():
    run("agnes", "--deals", 5, *SAVE)
    rewrite(solver_version="99", solver_versions=["99"])
    assert "cannot go on" in refusal("extend", FILE, "--deals", 9, status=1)


def test_a_stored_job_says_that_its_losses_are_in_doubt_until_it_is_resumed():
    shutil.copy(ROOT / "tests" / "data" / "results" / "1.5-doubtful.winnable", "old.winnable")
    shown = winnable("job", "old.winnable")
    assert "losses are in doubt" in shown.out
    assert "`winnable extend old.winnable` solves the lost deals again" in shown.err
    assert "in doubt" in winnable("compare", "old.winnable", "old.winnable").out
    assert "in doubt" not in winnable("extend", "old.winnable").out
    assert winnable("manifest", "old.winnable").json["losses_in_doubt"] is False
