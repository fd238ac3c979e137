"""What shows only in a real process: start-up, signals, pipes and terminals."""

import contextlib
import json
import os
import pty
import signal
import subprocess
import sys

import pytest
from command_line import ENDLESS, PROGRAM, Running, await_gone, still_running

from support.fleet import compile_solver
from support.processes import free_port
from support.waiting import wait_until


@pytest.fixture(autouse=True)
def compiled():
    compile_solver()


def imported_by(*words):
    command = [sys.executable, "-X", "importtime", *PROGRAM[1:], *words]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return {line.rpartition("|")[2].strip() for line in log.splitlines()}


def test_help_loads_nothing_slow():
    modules = imported_by("--help")
    assert "typer" in modules
    assert not modules & {"numba", "numpy", "pydantic", "httpx", "flask", "celery", "rich"}


def test_a_local_run_loads_nothing_of_the_service():
    modules = imported_by("run", "agnes", "--deals", "1")
    assert "numba" in modules
    assert not modules & {"redis", "celery", "flask", "httpx", "scipy.stats"}


def test_the_first_compilation_is_announced_and_can_be_interrupted(tmp_path):
    with Running(tmp_path, "run", "agnes", "--deals", 1, NUMBA_CACHE_DIR=str(tmp_path)) as run:
        run.await_text("Compiling the solver")
        assert run.press_ctrl_c().status == -signal.SIGINT


def test_the_process_that_compiles_ends_with_its_parent(tmp_path):
    with Running(tmp_path, "run", "agnes", "--deals", 1, NUMBA_CACHE_DIR=str(tmp_path)) as run:
        run.await_text("Compiling the solver")
        children = wait_until(run.descendants)
        run.process.kill()
        await_gone(children)
    assert not list(tmp_path.rglob("*.nbc")), "it went on to the end"


def test_ctrl_c_prints_the_result_so_far_and_leaves_no_process(tmp_path):
    words = ["--deals", ENDLESS, "--processes", 2, "--json", "--csv", "deals.csv"]
    with Running(tmp_path, "run", "agnes", *words, "--manifest", "result.json") as run:
        run.await_text("% won")
        children = wait_until(run.descendants)
        result = run.press_ctrl_c()
    job = result.json
    assert (result.status, job["state"]) == (130, "cancelled")
    assert "Compiling" not in result.err
    assert 0 < job["done"] == job["won"] + job["lost"] + job["unknown"]
    assert len((tmp_path / "deals.csv").read_text().splitlines()) == 1 + job["done"]
    assert json.loads((tmp_path / "result.json").read_text())["deals"] == job["done"]
    assert not still_running(children)


def test_ctrl_c_in_a_study_of_hard_deals_prints_the_table_so_far(tmp_path):
    words = ["agnes-bernauer", "whitehead", "--deals", ENDLESS, "--no-pruning"]
    with Running(tmp_path, "study", *words) as study:
        study.await_text("/1,000,000,000")
        result = study.press_ctrl_c()
    assert result.status == 130
    assert "cancelled at" in result.out


def test_a_killed_run_takes_its_solvers_with_it(tmp_path):
    with Running(tmp_path, "run", "agnes", "--deals", ENDLESS, "--processes", 2) as run:
        children = wait_until(run.descendants)
        run.process.kill()
        await_gone(children)


def test_a_terminal_gets_a_bar():
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        [*PROGRAM, "run", "agnes", "--deals", "100", "--json"],
        env={**os.environ, "TERM": "xterm", "PYTHONIOENCODING": "utf-8"},
        stdout=subprocess.PIPE,
        stderr=terminal,
    ) as run:
        os.close(terminal)
        drawn = b""
        # Linux reports the end of a terminal's output as an error.
        with contextlib.suppress(OSError):
            while piece := os.read(screen, 4096):
                drawn += piece
        os.close(screen)
        assert json.load(run.stdout)["done"] == 100
    assert "━" in drawn.decode()
    assert "100/100" in drawn.decode()


def test_a_closed_pipe_ends_a_command_quietly():
    words = ["deal", "agnes", "--deals", ENDLESS, "--format", "sequence"]
    with subprocess.Popen(
        [*PROGRAM, *words], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as run:
        assert len(run.stdout.readline().split()) == 52
        run.stdout.close()
        assert run.stderr.read() == b""


def test_an_unreachable_redis_is_named_without_its_password(tmp_path):
    address = f"127.0.0.1:{free_port()}"
    redis = {"WINNABLE_REDIS_URL": f"redis://:hush@{address}/0"}
    with (
        Running(tmp_path, "worker", **redis) as worker,
        Running(tmp_path, "api", "--port", 0, **redis) as api,
    ):
        for result in (worker.result(), api.result()):
            assert result.status == 1
            assert f"Redis at {address} cannot be reached" in result.err
            assert "hush" not in result.err
