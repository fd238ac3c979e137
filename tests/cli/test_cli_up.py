"""`winnable up`, and the script behind `make run`."""

import os
import re
import signal
import sys
from pathlib import Path

import pytest
from command_line import ROOT, Running, refusal, still_running
from redis import Redis

import winnable
from support.fleet import compile_solver
from support.waiting import wait_until
from winnable.resources import memory_bytes

DEMO = [sys.executable, ROOT / "scripts" / "demo.py"]
DATA = "my data"


@pytest.fixture(autouse=True)
def compiled():
    compile_solver()


def up(folder, workers, *flags):
    words = ["--port", 0, "--workers", workers, "--data-dir", DATA, *flags]
    return Running(folder, "up", *words, WINNABLE_API_PROCESSES="1")


def client_of(service):
    service.await_text("winnable is up")
    return winnable.Client(re.search(r"http://\S+", service.out)[0])


def test_a_service_locks_its_folder_mends_itself_and_stops_cleanly(tmp_path):
    with up(tmp_path, workers=2) as service, client_of(service) as client:
        assert len(client.workers()) == 2
        assert client.url in refusal("up", "--port", 0, "--data-dir", DATA, status=1)

        with Running(tmp_path, DATA, "--deals", 50, program=DEMO) as demo:
            assert demo.result().status == 0
        assert "running already" in demo.err
        (job,) = client.jobs()

        os.kill(int(Path(DATA, "redis", "redis.pid").read_text()), signal.SIGKILL)
        service.await_text("Redis ended, and starts again")
        wait_until(lambda: answers(client))
        assert client.wait(client.extend(job, 100)).done == 100

        family = service.descendants()
        password = re.search(r":(\w+)@", Path(DATA, "redis-url").read_text())[1]
        assert password not in "".join(family.values())
        assert service.press_ctrl_c().status == 0
    assert not still_running(family)


def test_a_service_caps_its_memory_and_starts_again_though_its_ledger_holds_tokens(tmp_path):
    with up(tmp_path, workers=0) as service, client_of(service) as client:
        token = client.tokens.add("ada", "admin").token
        redis = Redis.from_url(Path(DATA, "redis-url").read_text().strip())
        assert redis.info("memory")["maxmemory"] == memory_bytes() // 2
        assert service.press_ctrl_c().status == 0
    with up(tmp_path, workers=0) as service, client_of(service) as stranger:
        with pytest.raises(winnable.WinnableError, match="token"):
            list(stranger.jobs())
        with winnable.Client(stranger.url, token) as ada:
            assert list(ada.jobs()) == []


def test_the_demo_leaves_no_process_and_its_job_outlasts_a_killed_service(tmp_path):
    with Running(tmp_path, DATA, "--deals", 200, program=DEMO) as demo:
        family = {}

        def ended():
            family.update(demo.descendants())
            return demo.process.poll() is not None

        wait_until(ended, 180, interval=0.2)
        result = demo.result()
    assert result.status == 0
    assert "137 won, 63 lost" in result.out
    assert any("redis" in line or "valkey" in line for line in family.values())
    assert not still_running(family)

    with up(tmp_path, workers=0) as first, client_of(first) as client:
        queued = client.submit("agnes", 10)
        family = first.descendants()
        first.process.kill()
        first.process.wait()
        with up(tmp_path, workers=1) as second, client_of(second) as client:
            assert not still_running(pid for pid in family if "reaper" not in family[pid])
            assert client.wait(queued).done == 10
            assert [job.won for job in client.jobs()] == [5, 137]


def test_a_service_starts_by_itself_after_a_power_cut(tmp_path):
    with up(tmp_path, workers=0) as first, client_of(first) as client:
        job = client.submit("agnes", 10)
        assert first.press_ctrl_c().status == 0
    (log,) = Path(DATA, "redis").glob("appendonlydir/*.incr.aof")
    with log.open("ab") as file:
        file.write(b"*1\r\n$5\r\nMULTI\r\n*1\r\n$8\r\nFLUSHALL\r\n*1\r\n$4\r\nEX")
    with up(tmp_path, workers=0) as second, client_of(second) as client:
        assert [kept.id for kept in client.jobs()] == [job.id]
    assert b"FLUSHALL" not in log.read_bytes()


def test_a_part_that_cannot_start_gives_its_reason(tmp_path):
    Path(DATA, "redis", "appendonlydir").mkdir(parents=True)
    Path(DATA, "redis", "appendonlydir", "appendonly.aof.manifest").write_text("damaged\n")
    message = refusal("up", "--port", 0, "--data-dir", DATA, status=1)
    assert "Redis could not start" in message
    assert "manifest" in message


def answers(client):
    try:
        return client.status()
    except winnable.UnavailableError:
        return None
