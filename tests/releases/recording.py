"""Has a release fill a ledger with jobs in every state, and notes what it says of them.

To add one to `data/releases`: PYTHONPATH=tests python tests/releases/recording.py COMMIT
"""

import json
import signal
import sys
import tempfile
import time
from pathlib import Path

import httpx
from installing import install

from support.fleet import Fleet
from support.releases import FOLDER, lasting_keys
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

# A mix in which some versions of the Agnes engine can lose a deal that is winnable.
DOUBTED = {"variant": "agnes:spaces=top-rank:space_takes=card", "deals": 60, "max_nodes": 20_000}


class Recorder:
    def __init__(self, fleet, release):
        self._fleet, self._release = fleet, release
        self._api = release.start_api(fleet)
        self._worker = release.start_worker(fleet, chunk_seconds=SHORT_CHUNKS)
        self._http = httpx.Client(base_url=f"{self._api.url}/api/v1", trust_env=False, timeout=60)
        self._ids = {}

    def record(self):
        """The answers about its jobs, by name, and its study. The worker ends as in a power cut."""
        decks = self._release.output(
            *self._release.command, "deal", "whitehead", "--deals=5", "--format=sequence"
        )
        own_decks = {"variant": "whitehead", "deal_file": decks}
        more = {
            "own decks": own_decks,
            "retrying": ENDED["small budget"],
            "doubted": DOUBTED,
            "doubted and open": DOUBTED,
        }
        for name, job in (ENDED | more).items():
            self._submit(name, job)
            self._await(name, lambda job: job["state"] == "done")
        study = self._run_study(decks)

        self._leave_a_hole("cancelled")
        self._post("cancelled", "cancel")
        self._await("cancelled", lambda job: job["state"] == "cancelled")
        self._leave_a_hole("running")
        self._worker.kill()
        self._post("retrying", "retry", max_nodes=100_000)
        self._submit("open", {"variant": "agnes-sorel", "deals": 500})
        self._post("doubted and open", "extend", deals=100)
        self._submit("sizing", {"variant": "agnes-sorel", "precision": 0.05, "priority": "low"})

        answers = {name: self._answers(name) for name in self._ids}
        self._http.close()
        self._api.stop()
        return {"answers": answers, "study": study}

    def _run_study(self, decks):
        """Over own decks that have names."""
        rows = [
            ",".join([f"deck {at}", *deck.split()]) for at, deck in enumerate(decks.splitlines())
        ]
        request = {
            "rule_sets": ["whitehead", "agnes"],
            "deal_file": "\n".join(rows),
            "name": "study",
        }
        path = f"studies/{self._http.post('studies', json=request).raise_for_status().json()['id']}"
        wait_until(lambda: self._http.get(path).json()["state"] == "done")
        return {
            "study": self._http.get(path).json(),
            "verdicts.csv": self._http.get(f"{path}/verdicts.csv").raise_for_status().text,
        }

    def _leave_a_hole(self, name):
        """Starts a job, and has a worker die with a chunk of it while later ones are finished."""
        doomed = self._release.start_worker(self._fleet, chunk_seconds=SHORT_CHUNKS)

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


def main(commit):
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with tempfile.TemporaryDirectory() as folder, Fleet(Path(folder, "fleet")) as fleet:
        release = install(commit, Path(folder))
        said = Recorder(fleet, release).record()
        stored = {"redis": lasting_keys(fleet.redis), **said}
    (FOLDER / f"{release.version}.json").write_text(json.dumps(stored, indent=1) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
