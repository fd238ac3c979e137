"""What a real API does between requests: it calls the URLs of jobs, and gives disk back."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
import pytest

from support.clerk import Clerk
from support.fleet import Fleet
from support.stand_in import commit_at, skip_solving
from support.waiting import wait_until


class Listener(HTTPServer):
    """Notes what is posted to it, and answers with the next of its `statuses`, or 204."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.host, self.posts, self.statuses = f"127.0.0.1:{self.server_port}", [], []
        threading.Thread(target=self.serve_forever, daemon=True).start()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(self.server.statuses.pop(0) if self.server.statuses else 204)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.server.posts.append((self.path, json.loads(body)))


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with Listener() as listed, Listener() as other, Fleet(tmp_path_factory.mktemp("api")) as fleet:
        fleet.listed, fleet.other = listed, other
        fleet.server = fleet.start_api(notify_hosts=listed.host, NO_PROXY="127.0.0.1")
        with httpx.Client(base_url=f"{fleet.url}/api/v1", timeout=60, trust_env=False) as fleet.api:
            yield fleet
        listed.shutdown(), other.shutdown()


def submit(served, url):
    return served.api.post("/jobs", json={"variant": "agnes", "deals": 10, "notify_url": url})


def test_a_listed_url_is_told_of_each_end_until_it_has_heard_and_is_kept_secret(served):
    listed = served.listed
    listed.statuses.append(307)
    job = submit(served, f"http://{listed.host}/hook?key=hunter2").json()
    Clerk(served.settings).drain()
    wait_until(lambda: "notify_url failed" in served.server.log)
    served.redis.zadd("winnable:notifications", {job["id"]: 0}, xx=True)
    wait_until(lambda: not served.redis.exists("winnable:notifications"))

    served.ledger.extend(job["id"], 20), served.ledger.cancel(job["id"])
    wait_until(lambda: not served.redis.exists("winnable:notifications"))
    assert [(path, body["id"], body["state"]) for path, body in listed.posts] == [
        ("/hook?key=hunter2", job["id"], state) for state in ("done", "done", "cancelled")
    ]
    assert "hunter2" not in served.api.get("/jobs").text + served.server.log


@pytest.mark.parametrize(
    "form", ["http://{other}/", "http://{listed}@{other}/", "http://{other}#@{listed}", "{listed}"]
)
def test_any_other_url_is_refused_with_its_job(served, form):
    before = served.ledger.list_jobs().total
    answer = submit(served, form.format(listed=served.listed.host, other=served.other.host))
    assert (answer.status_code, "notify_url" in answer.text) == (422, True)
    assert (served.ledger.list_jobs().total, served.other.posts) == (before, [])


def test_no_host_is_listed_by_default(served, api):
    body = {"variant": "agnes", "deals": 1, "notify_url": f"http://{served.listed.host}/"}
    assert "WINNABLE_NOTIFY_HOSTS" in api.post("/jobs", json=body).text


def test_the_history_and_the_events_are_served(served):
    job = served.ledger.cancel(served.submit(deals=10).id)
    (event,) = served.api.get("/events?limit=1").json()["events"]
    assert (event["kind"], event["job"]) == ("job_cancelled", job.id)
    history = wait_until(
        lambda: (day := served.api.get("/history?span=day").json())["points"] and day
    )
    assert (history["step_seconds"], history["points"][0]["cores"]) == (300, 0)


def test_deleting_a_large_job_gives_its_disk_back(served):
    def disk_bytes():
        return served.redis.info("persistence")["aof_current_size"]

    clerk, job = Clerk(served.settings, speed=10**6), served.submit(deals=4 * 10**6)
    while chunk := clerk.take():
        commit_at(clerk.speed, clerk, chunk, skip_solving(chunk))
    assert disk_bytes() > job.deals
    assert served.api.delete(f"/jobs/{job.id}").status_code == 204
    wait_until(lambda: disk_bytes() < job.deals / 20)
