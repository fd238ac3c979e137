"""Release 1.1's worker and client, beside a new server that holds work of new kinds."""

import json
from pathlib import Path

import httpx
import pytest

import winnable
from support.fleet import Fleet
from support.releases import FOLDER
from support.waiting import wait_until

OLD_CLIENT = Path(__file__).with_name("old_client_program.py")
NEW_JOBS = {
    "klondike": {"variant": "klondike", "max_nodes": 10_000},
    "draw": {"variant": "whitehead", "rules": {"draw": 2}, "max_nodes": 10_000},
    "blind": {"variant": "agnes", "player": "casual", "tries": 3},
    "priority": {"variant": "agnes", "priority": "high"},
}
# The moves throw the win away, so an answer for the opening would be a wrong one.
GAME = {"variant": "agnes", "deal": 56}
LOSING_MOVES = ["deal"] * 4
DEALS = 20


class Server:
    """A new API with a job of each new kind, a solve from a position and a review, all waiting."""

    def __init__(self, fleet):
        self.fleet, self.url = fleet, fleet.start_api().url
        self.jobs = {
            name: self._post("jobs", **job, name=name, deals=DEALS)
            for name, job in NEW_JOBS.items()
        }
        self.solve = self._post("solves", **GAME, after=LOSING_MOVES)
        self.review = self._post("reviews", **GAME, moves=LOSING_MOVES)

    def get(self, path, **headers):
        answer = httpx.get(self.url + path, headers=headers, timeout=60, trust_env=False)
        return answer.raise_for_status().json()

    def states(self):
        return {self.get(path)["state"] for path in (*self.jobs.values(), self.solve, self.review)}

    def _post(self, route, **body):
        answer = httpx.post(f"{self.url}/api/v1/{route}", json=body, timeout=60, trust_env=False)
        assert answer.is_success, answer.text
        return f"/api/v1/{route}/{answer.json()['id']}"


@pytest.fixture
def server(tmp_path):
    with Fleet(tmp_path / "fleet", api_processes=1, lease_seconds=5) as fleet:
        yield Server(fleet)


def test_new_work_is_not_where_an_old_worker_looks_nor_listed_to_an_old_client(server):
    stored = json.loads((FOLDER / "1.1.0.json").read_text())
    assert "winnable:ready:2" in stored["redis"]
    assert not server.fleet.redis.exists("winnable:ready:2", "winnable:solves:2")

    # Its `Rules` forbids unknown fields, and it would take a blind job for a thoughtful one.
    old_client = {"User-Agent": "winnable/1.1.0"}
    known = stored["answers"]["settled"]["job"]["rules"].keys()
    (job,) = server.get("/api/v1/jobs", **old_client)["jobs"]
    assert (job["name"], job["rules"].keys()) == ("priority", known)
    assert len(server.get("/api/v1/jobs")["jobs"]) == len(NEW_JOBS)


@pytest.mark.long
def test_an_old_worker_does_its_own_work_and_takes_nothing_new(old, server):
    fleet = server.fleet
    old.start_worker(fleet)
    with winnable.Client(old.start_api(fleet).url) as old_api:
        # Each of these makes the worker look for work, and it finds the new work waiting longer.
        for _ in range(3):
            assert old_api.run("agnes", 200).won == 137
            assert old_api.solve("agnes", 56).verdict == "won"
    assert server.states() == {"queued"}

    fleet.start_worker()
    wait_until(lambda: server.states() == {"done"}, 900, fleet.last_logs, interval=0.5)
    assert server.get(server.solve)["verdict"] == "lost"
    assert server.get(server.review)["first_losing_move"] is not None
    with winnable.Local(1) as local, winnable.Client(server.url) as client:
        for name, path in server.jobs.items():
            clean = local.manifest(local.run(deals=DEALS, **NEW_JOBS[name]))
            assert client.manifest(server.get(path)["id"]).checksum == clean.checksum


@pytest.mark.long
def test_an_old_worker_does_not_take_up_the_chunk_of_a_new_one_that_died(old, server):
    fleet = server.fleet
    new_worker = fleet.start_worker()
    wait_until(lambda: server.states() == {"done"}, 900, fleet.last_logs, interval=0.5)
    job = fleet.submit(deals=10**9, player="casual")
    fleet.wait_for(job.id, lambda job: job.done and fleet.leases())
    new_worker.kill()
    before = fleet.ledger.get(job.id).done

    old.start_worker(fleet)
    # Once the dead worker is no longer listed, its lease has run out too.
    wait_until(lambda: new_worker.pid not in {worker.pid for worker in fleet.ledger.workers()})
    with winnable.Client(old.start_api(fleet).url) as old_api:
        assert old_api.run("agnes", 200).won == 137
    assert fleet.ledger.get(job.id).done == before

    fleet.start_worker()
    fleet.wait_for(job.id, lambda job: job.unbroken > before)
    fleet.ledger.cancel(job.id)
    with winnable.Local(1) as local, winnable.Client(server.url) as client:
        manifest = client.manifest(client.wait(job.id))
        assert local.rerun(manifest).checksum == manifest.checksum


@pytest.mark.long
def test_an_old_client_and_command_work_with_a_new_server(old, server):
    server.fleet.start_worker()
    wait_until(lambda: server.states() == {"done"}, 900, server.fleet.last_logs, interval=0.5)
    assert json.loads(old.output(*old.python, OLD_CLIENT, server.url)) == {
        "release": "1.1.0",
        "listed": ["priority"],
        "counts": [137, 63],
        "first wins": [5, 6, 8, 9],
        "solved": True,
        "rows": 201,
        "flips": 0,
        "flip rows": True,
        "borne out": True,
        "examples": [5, 6, 8, 9],
        "cancelled": "cancelled",
        "verdict": "won",
        "workers": [1, 1],
    }
    on_the_server = ["--server", server.url]
    assert "priority" in old.output(*old.command, "jobs", *on_the_server)
    assert "137 won" in old.output(*old.command, "run", "agnes", "--deals", 200, *on_the_server)
