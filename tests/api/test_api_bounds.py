"""No request costs much more than its size. The API runs under a cap on its memory."""

import hashlib
import json
import re
import resource
import socket
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from api_calls import JOB, Api, accepted, deal_file, id_of, refused

from support.waiting import wait_until
from winnable.results.resultfile import MEDIA_TYPE

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

MIB = 2**20
SIZE = 4 * MIB
SMALL = MIB - 1000
MOST_TIMES_THE_BODY = 12
MOST_CPU_SECONDS = 3
SPARE_ADDRESS_SPACE = 700 * MIB


class Capped:
    """An API of one process, whose memory and CPU time can be read."""

    def __init__(self, fleet):
        self.process = fleet.start_api(api_processes=1, MALLOC_ARENA_MAX=1)
        (self.pid,) = self.process.children()
        most = self._bytes("VmSize") + SPARE_ADDRESS_SPACE
        resource.prlimit(self.pid, resource.RLIMIT_AS, (most, most))
        self.api = Api(self.process.url)
        self.api.post("/jobs", json={})

    def _bytes(self, name):
        status = Path(f"/proc/{self.pid}/status").read_text()
        return 1024 * int(re.search(rf"{name}:\s*(\d+)", status)[1])

    def cpu_seconds(self):
        fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / 100

    def refuses(self, path, body, kind="application/json"):
        # This sets the peak back to what is in use.
        Path(f"/proc/{self.pid}/clear_refs").write_text("5")
        memory, cpu = self._bytes("VmRSS"), self.cpu_seconds()
        response = self.api.post(path, content=body, headers={"Content-Type": kind})
        assert response.status_code in (400, 422), response.text
        assert len(response.content) < 4000
        assert self._bytes("VmHWM") - memory < MOST_TIMES_THE_BODY * len(body) + 8 * MIB
        assert self.cpu_seconds() - cpu < MOST_CPU_SECONDS
        return response.json()["detail"]


@pytest.fixture(scope="module")
def capped(_shared):
    capped = Capped(_shared)
    yield capped
    capped.api.close()
    capped.process.kill()


def names(size):
    return {f"{number:x}": 0 for number in range(size // 11)}


def manifest(**fields):
    return json.dumps({"format": "winnable-manifest", "max_nodes": 1, "pruning": True, **fields})


BODIES = {
    "columns": ("/jobs", lambda: JOB | {"rules": {"columns": [0] * (SIZE // 2)}}),
    "a few thousand columns": ("/jobs", lambda: JOB | {"rules": {"columns": [0] * 9000}}),
    "columns as text": ("/jobs", lambda: JOB | {"rules": {"columns": "0," * (SIZE // 2)}}),
    "unknown fields": ("/jobs", lambda: JOB | names(SIZE)),
    "a few thousand unknown fields": ("/jobs", lambda: JOB | names(99_000)),
    "unknown options": ("/jobs", lambda: JOB | {"rules": names(SIZE)}),
    "empty lists": ("/jobs", lambda: JOB | {"name": [[]] * (SIZE // 3)}),
    "a variant's changes": ("/jobs", lambda: JOB | {"variant": "agnes" + ":a=b" * (SIZE // 4)}),
    "a difficulty": ("/jobs", lambda: JOB | {"find": 1, "difficulty": "9." + "9" * SIZE}),
    "one line of cards": ("/jobs", lambda: {"variant": "agnes", "deal_file": "AS " * (SIZE // 3)}),
    "lines of words": ("/jobs", lambda: {"variant": "agnes", "deal_file": "x\n" * (SIZE // 3)}),
    "JSON for decks": (
        "/jobs",
        lambda: {"variant": "agnes", "deal_file": "[" + "[]," * MIB + "[]]"},
    ),
    "a rule set": ("/studies", lambda: {"deals": 1, "rule_sets": [":a=b" * (SIZE // 4)]}),
    "a rule set's fields": ("/studies", lambda: {"deals": 1, "rule_sets": [names(99_000)]}),
    "cards": ("/solves", lambda: {"variant": "agnes", "cards": [0] * 9000}),
    "a deal's text": ("/solves", lambda: {"variant": "agnes", "text": "AS " * (SMALL // 3)}),
    "moves": ("/reviews", lambda: {"variant": "agnes", "deal": 1, "moves": "x " * (SMALL // 2)}),
    "a manifest": ("/reruns", lambda: {"manifest": manifest(tries_histogram=[[]] * (MIB // 5))}),
    "a large manifest": ("/reruns", lambda: {"manifest": manifest(rules=names(SIZE))}),
}


@pytest.mark.parametrize("case", BODIES)
def test_a_refusal_costs_a_small_multiple_of_the_body(desk, capped, case):
    path, make = BODIES[case]
    capped.refuses(path, json.dumps(make(), separators=(",", ":")).encode())


def test_so_does_one_of_broken_json(desk, capped):
    for body in (b'"' + b'\\"' * (SIZE // 2), b'""' * (SIZE // 2), b"[" * SIZE):
        capped.refuses("/jobs", body)


@pytest.fixture
def forge(api, clerk):
    """Gives a sound file with changes to its header, under a right checksum."""
    job = api.submit(deals=10, verify=True)
    clerk.drain()
    first, header, rest = api.get(f"{job}/results").content.split(b"\n", 2)
    api.delete(job)

    def forged(names=(), **fields):
        changed = json.loads(header)
        changed |= {"job": changed["job"] | fields, "names": names}
        body = b"\n".join([first, json.dumps(changed, separators=(",", ":")).encode(), rest[:10]])
        return body + f"\nsha256:{hashlib.sha256(body).hexdigest()}\n".encode()

    return forged


FORGERIES = {
    "names": lambda: {"names": [0] * (SIZE // 2)},
    "fewer names": lambda: {"names": ["\n" * 20] * 100_000},
    "columns": lambda: {"rules": {"columns": [0] * 20_000}},
    "crashed deals": lambda: {"crashed_deals": [1] * 1_000_000},
    "one deal crashed twice": lambda: {"crashed_deals": [1, 1]},
    "versions": lambda: {"solver_versions": ["1"] * 90_000},
    "skipped": lambda: {"skipped": ["x" * SIZE]},
    "half a letter": lambda: {"skipped": ["\ud800"]},
    "the year 9999": lambda: {"finished_at": "9999-12-31T23:59:59-12:00"},
    "the year 1": lambda: {"created_at": "0001-01-01T00:00:00+12:00"},
    "no time zone": lambda: {"started_at": "2020-01-01T00:00:00"},
    "endless time": lambda: {"cpu_seconds": float("inf")},
    "a budget never had": lambda: {"used_max_nodes": 10**30},
}


@pytest.mark.parametrize("case", FORGERIES)
def test_an_uploaded_file_is_input_like_any_other(api, capped, forge, case):
    assert "damaged" in capped.refuses("/results", forge(**FORGERIES[case]()), MEDIA_TYPE)
    assert api.read("/jobs")["total"] == 0


def test_an_uploaded_job_says_so_and_claims_no_replay(api, forge):
    file = forge(uploaded=False, owner="admin", study="0" * 12, error="no")
    job = accepted(api.post("/results", content=file, headers={"Content-Type": MEDIA_TYPE}), 201)
    assert (job["uploaded"], job["owner"], job["study"], job["error"]) == (True, None, None, None)
    cited = api.read(f"/jobs/{job['id']}/manifest")
    assert (cited["uploaded"], cited["verify"]) == (True, False)


def test_one_unreadable_job_breaks_no_list(api, desk):
    sound, damaged = api.submit(deals=10), api.submit(deals=10)
    desk.redis.hset(f"winnable:job:{id_of(sound)}", "created_ms", 253402400000000)
    desk.redis.hset(f"winnable:job:{id_of(damaged)}", "spec", "{")
    page = api.read("/jobs")
    assert ([job["id"] for job in page["jobs"]], page["unreadable"]) == (
        [id_of(sound)],
        [id_of(damaged)],
    )
    assert api.delete(damaged).status_code == 204


def test_no_route_that_changes_anything_passes_over_a_parameter(api):
    job = api.submit(deals=10)
    for path, methods in api.root("/openapi/openapi.json").json()["paths"].items():
        for method in methods.keys() - {"get"}:
            url = api.url + re.sub(r"\{\w+\}", id_of(job), path)
            refused(api.request(method, f"{url}?dry_run=true", json=JOB), 422, field="dry_run")
    assert [each["state"] for each in api.read("/jobs")["jobs"]] == ["queued"]


def test_a_study_reads_and_stores_its_decks_once(desk, capped):
    decks = deal_file(*range(1, 201)) * 10

    def cost(sweep):
        desk.redis.flushall()
        cpu = capped.cpu_seconds()
        body = {"rule_sets": ["agnes"], "sweep": sweep, "deal_file": decks}
        accepted(capped.api.post("/studies", json=body), 202)
        stored = sum(desk.redis.memory_usage(key, samples=0) for key in desk.redis.scan_iter())
        return stored, capped.cpu_seconds() - cpu

    two, many = (
        cost(["take_back"]),
        cost(["runs=suit,packed", "spaces=any,none", "pack=color,alternate", "take_back"]),
    )
    assert many[0] < 2 * two[0]
    assert many[1] < 4 * two[1] + 0.2


def test_a_comparison_stops_when_its_client_leaves(api, desk, capped):
    # Only the counts are those of a huge job. Its bytes read as zeros, for minutes on end.
    job = api.submit(deals=10**10)
    desk.redis.hset(f"winnable:job:{id_of(job)}", mapping={"unbroken": 10**10, "done": 10**10})

    def reads():
        return desk.redis.info("commandstats").get("cmdstat_hmget", {}).get("calls", 0)

    def has_stopped():
        before = reads()
        time.sleep(0.3)
        return reads() == before

    address, before = urlsplit(capped.api.url), reads()
    with socket.create_connection((address.hostname, address.port)) as client:
        client.sendall(f"GET /api/v1{job}/compare/{id_of(job)} HTTP/1.1\r\n\r\n".encode())
        wait_until(lambda: reads() > before + 100)
    wait_until(has_stopped, 20)
    assert reads() - before < 10_000
