"""What 10, 200 and 2,000 busy one-process workers cost one Redis, and how soon they take a hint.

Stand-ins make a worker's calls, at the pace that the ledger sets, and solve nothing. For each chunk
they also send and fetch a real Celery message. Real workers, whose solver only sleeps, check them.

One process plays all the stand-ins. If it cannot keep up, their clock runs slow, and all figures
are by that clock.
"""

import argparse
import heapq
import itertools
import random
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from common import describe_machine
from ledger_costs import redis_seconds
from support.clerk import Clerk
from support.fleet import Fleet
from support.stand_in import commit_at, skip_solving
from support.waiting import wait_until
from winnable.engines import agnes
from winnable.jobs.solves import SolveRequest
from winnable.ledger.assignments import Chunk
from winnable.ledger.store import Store, key
from winnable.ledger.versions import queue_name
from winnable.limits import MAX_DEALS
from winnable_worker.app import Sender, make_app
from winnable_worker.leaseholder import RENEW_SECONDS
from winnable_worker.upkeep import BEAT_SECONDS

SPEED = 1000
VERSION = agnes.ENGINE.version
HINT_SECONDS = 2


class StandIn(Clerk):
    """It reports as often as a worker does, but its leases outlast any delay."""

    def __init__(self, settings, name, store):
        super().__init__(
            settings.model_copy(update={"lease_seconds": 3600}), name, SPEED, store=store
        )
        self._longest_pause = settings.lease_seconds / 4

    def paced(self, seconds):
        return min(super().paced(seconds), self._longest_pause)


class StandIns:
    """Each routine is a generator that yields the seconds until its next step."""

    def __init__(self, fleet, workers):
        self._fleet, self._chance, self._order = fleet, random.Random(1), itertools.count()
        self._send, self._due = Sender(make_app(fleet.settings, 0, (0, ""))), []
        self.hint_waits, self._asked, self._clock = [], {}, 0
        # One connection for all: Redis's cost is in the calls.
        store = Store(fleet.settings)
        clerks = [StandIn(fleet.settings, str(number), store) for number in range(workers)]
        for clerk in clerks:
            clerk.sign_on()
        for clerk in clerks:
            clerk.pace = clerks[-1].pace
            self._start(self._upkeep(clerk), clerk.paced(BEAT_SECONDS))
            self._start(self._process(clerk), self.chunk_seconds(clerk))
        self.warm_up_seconds = self.chunk_seconds(clerks[0]) + 1
        self._start(self._hints(), 0)

    def chunk_seconds(self, clerk):
        return self._fleet.settings.chunk_seconds * clerk.pace

    def run(self, seconds):
        """Gives the real time that this took."""
        self.hint_waits, started, first = [], time.monotonic(), self._clock
        while self._clock < first + seconds:
            self._clock, _, routine = heapq.heappop(self._due)
            time.sleep(max(started + self._clock - first - time.monotonic(), 0))
            heapq.heappush(self._due, (self._clock + next(routine), next(self._order), routine))
        return time.monotonic() - started

    def _start(self, routine, within):
        due = self._clock + within * self._chance.random()
        heapq.heappush(self._due, (due, next(self._order), routine))

    def _upkeep(self, clerk):
        while True:
            if clerk.sign_on().needs_reaping:
                clerk.reap()
            # For the wait on the bell. So no stand-in hears it, and hints wait for a renewal.
            self._fleet.redis.lpop(key("bell", VERSION))
            yield clerk.paced(BEAT_SECONDS)

    def _process(self, clerk):
        while True:
            self._fleet.redis.rpop(queue_name(VERSION))
            grant = clerk.claim(0)
            for version, messages in grant.messages.items():
                self._send(version, messages)
            if isinstance(grant.work, Chunk):
                yield from self._solve(clerk, grant.work)
            else:
                self.hint_waits.append(self._clock - self._asked.pop(grant.work.solve_id))
                clerk.finish_task(grant.work, [{"verdict": "lost", "nodes": 1}])
            clerk.lacks_messages()

    def _solve(self, clerk, chunk):
        whole, spent = (chunk.stop - chunk.start) / SPEED, 0
        while whole - spent > (pause := clerk.paced(RENEW_SECONDS)):
            yield pause
            spent += pause
            if clerk.renew(chunk.token, seconds=spent) != "go_on":
                break
        else:
            yield whole - spent
            spent = whole
        commit_at(SPEED, clerk, chunk, skip_solving(chunk, round(spent * SPEED)))

    def _hints(self):
        for deal in itertools.count(1):
            yield HINT_SECONDS * 2 * self._chance.random()
            solve = self._fleet.ledger.submit_solve(SolveRequest(variant="agnes", deal=deal))
            self._asked[solve.id] = self._clock


def timed_job(fleet):
    """One whose speed is known already, so that its chunks have their full size."""
    job = fleet.submit(deals=MAX_DEALS)
    timing = {"timed_deals": SPEED * 10, "timed_seconds": 10, "had_seconds": 10}
    fleet.redis.hset(key("job", job.id), mapping=timing)


def measure_stand_ins(workers, seconds):
    with tempfile.TemporaryDirectory() as folder, Fleet(folder, solve_wait_seconds=3600) as fleet:
        timed_job(fleet)
        stand_ins = StandIns(fleet, workers)
        stand_ins.run(stand_ins.warm_up_seconds)
        before = redis_seconds(fleet)
        slowness = stand_ins.run(seconds) / seconds
        share = (redis_seconds(fleet) - before) / seconds
        waits, busy = stand_ins.hint_waits, fleet.ledger.status().busy_cores
        before = redis_seconds(fleet)
        for _ in range(500):
            fleet.ledger.status()
        print(
            f"{workers:5,} stand-ins ({busy:,} busy): {share:.1%} of Redis's core;"
            f" /status {(redis_seconds(fleet) - before) / 500 * 1e6:.0f} µs;"
            f" {len(waits)} hints taken up in a median of {median(waits):.2f} s, at most"
            f" {max(waits):.2f}; their clock ran {slowness:.1f} times slow",
            flush=True,
        )


def measure_real_workers(workers, seconds):
    with tempfile.TemporaryDirectory() as folder, Fleet(folder) as fleet:
        slow = {"STAND_IN_SPEED": SPEED, "STAND_IN_SLEEPS": 1, "log_level": "warning"}
        for _ in range(workers):
            fleet.start_worker(module="support.stand_in", wait=False, **slow)
        timed_job(fleet)
        wait_until(lambda: fleet.ledger.status().busy_cores == workers, 600, interval=0.5)
        before = redis_seconds(fleet)
        time.sleep(seconds)
        share = (redis_seconds(fleet) - before) / seconds
        print(f"{workers:5,} real workers: {share:.1%} of Redis's core", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[10, 200, 2000])
    parser.add_argument("--real", type=int, default=10, help="how many real workers, or 0")
    parser.add_argument("--seconds", type=float, default=30)
    options = parser.parse_args()
    print(describe_machine())
    if options.real:
        measure_real_workers(options.real, options.seconds)
    for workers in options.sizes:
        measure_stand_ins(workers, options.seconds)


if __name__ == "__main__":
    main()
