"""Has an earlier release fill a ledger with jobs in every state, and notes what it says of them.

To store that for the quick tests: PYTHONPATH=tests python tests/releases/recording.py 1.1.0
"""

import json
import signal
import sys
import tempfile
import time
from pathlib import Path

import httpx
from old_release import install

from support.fleet import Fleet
from support.releases import FOLDER
from support.waiting import wait_until

ENDED = {
    "small budget": {"variant": "agnes", "deals": 150, "max_nodes": 300},
    "settled": {"variant": "agnes", "deals": 150},
    "pysolfc": {
        "variant": "agnes-bernauer",
        "rules": {"spaces": "none"},
        "numbering": "pysolfc",
        "first_deal": 40_000,
        "deals": 30,
        "verify": True,
    },
}
# Long enough to catch a worker in the middle of it.
INTERRUPTED = {"variant": "agnes", "deals": 2000, "max_nodes": 1000}
SHORT_CHUNKS = 0.02


class Recorder:
    def __init__(self, fleet, old):
        self._fleet, self._old = fleet, old
        self._api = old.start_api(fleet)
        self._worker = old.start_worker(fleet, chunk_seconds=SHORT_CHUNKS)
        self._http = httpx.Client(base_url=f"{self._api.url}/api/v1", trust_env=False, timeout=60)
        self._ids = {}

    def record(self):
        """The answers, by the jobs' names. The worker ends as in a power cut."""
        decks = self._old.output(
            *self._old.command, "deal", "whitehead", "--deals=5", "--format=sequence"
        )
        own_decks = {"variant": "whitehead", "deal_file": decks}
        for name, job in (
            ENDED | {"own decks": own_decks, "retrying": ENDED["small budget"]}
        ).items():
            self._submit(name, job)
            self._await(name, lambda job: job["state"] == "done")

        self._leave_a_hole("cancelled")
        self._post("cancelled", "cancel")
        self._await("cancelled", lambda job: job["state"] == "cancelled")
        self._leave_a_hole("running")
        self._worker.kill()
        self._post("retrying", "retry", max_nodes=100_000)
        self._submit("open", {"variant": "agnes-sorel", "deals": 500})

        answers = {name: self._answers(name) for name in self._ids}
        self._http.close()
        self._api.stop()
        return answers

    def _leave_a_hole(self, name):
        """Starts a job, and has a worker die with a chunk of it while later ones are finished."""
        doomed = self._old.start_worker(self._fleet, chunk_seconds=SHORT_CHUNKS)

        def signal_both(number):
            for worker in (self._worker, doomed):
                worker.signal_group(number)

        # They run a moment at a time, so that the job cannot end while it is being looked at.
        signal_both(signal.SIGSTOP)
        self._submit(name, INTERRUPTED)
        while not (self._get(name)["unbroken"] and self._fleet.leases(doomed)):
            assert self._get(name)["state"] != "done"
            signal_both(signal.SIGCONT)
            time.sleep(SHORT_CHUNKS)
            signal_both(signal.SIGSTOP)
        doomed.kill()
        self._worker.signal_group(signal.SIGCONT)
        self._await(name, lambda job: job["done"] > job["unbroken"])

    def _answers(self, name):
        answers = {"job": self._get(name)}
        if answers["job"]["finished_at"]:
            answers["summary"] = self._get(name, "/summary")
            answers["manifest"] = self._get(name, "/manifest")
            path = f"jobs/{self._ids[name]}/deals.csv"
            answers["deals.csv"] = self._http.get(path).raise_for_status().text
        return answers

    def _submit(self, name, job):
        answer = self._http.post("jobs", json=job | {"name": name})
        self._ids[name] = answer.raise_for_status().json()["id"]

    def _post(self, name, action, **body):
        self._http.post(f"jobs/{self._ids[name]}/{action}", json=body).raise_for_status()

    def _get(self, name, part=""):
        return self._http.get(f"jobs/{self._ids[name]}{part}").raise_for_status().json()

    def _await(self, name, condition):
        wait_until(lambda: condition(self._get(name)), 120, lambda: self._get(name))


def lasting_keys(redis):
    """The ledger in the form that `support.releases.restore` reads."""

    def text(raw):
        return raw.decode("latin-1")

    readers = {
        "string": lambda key: text(redis.get(key)),
        "hash": lambda key: {text(name): text(each) for name, each in redis.hgetall(key).items()},
        "zset": lambda key: {text(name): at for name, at in redis.zrange(key, 0, -1, False, True)},
        "set": lambda key: sorted(map(text, redis.smembers(key))),
        "list": lambda key: list(map(text, redis.lrange(key, 0, -1))),
    }
    kinds = {key: text(redis.type(key)) for key in redis.keys("winnable:*") if redis.ttl(key) == -1}
    return {text(key): {kind: readers[kind](key)} for key, kind in sorted(kinds.items())}


def main(release):
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with tempfile.TemporaryDirectory() as folder, Fleet(Path(folder, "fleet")) as fleet:
        answers = Recorder(fleet, install(release, Path(folder))).record()
        stored = {"redis": lasting_keys(fleet.redis), "answers": answers}
    (FOLDER / f"{release}.json").write_text(json.dumps(stored, indent=1) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
