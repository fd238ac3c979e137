"""The figures of the whole service. They live in the ledger, so every API process has the same.

A counter is a field of one hash, named by its kind and its labels with spaces between.
"""

import os
import secrets
import threading
import time
from bisect import bisect_left
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import accumulate
from math import inf

from winnable.errors import UnavailableError
from winnable.jobs.models import FleetStatus, Job, Worker
from winnable.ledger.records import count, deals_owed, job_of, worker_of
from winnable.ledger.store import Reply, Store

CHUNK_BOUNDS = (0.01, 0.05, 0.25, 1, 1.5, 2, 3, 5, 10, 30, 120, inf)
REQUEST_BOUNDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, inf)

# Deals a second of one core, for a job that has not been timed. With no workers no job ever is,
# and the backlog must still be above zero for an autoscaler to start one.
ASSUMED_SPEED = 1000

# After a failure requests are only noted for this long, so that they don't all wait for Redis.
REST_SECONDS = 5
SENDER_SECONDS = 3600


@dataclass(frozen=True)
class Histogram:
    """Durations. Each bucket is an upper bound, the last infinite, and the count up to it."""

    buckets: list[tuple[float, int]]
    seconds: float


@dataclass(frozen=True)
class ClusterMetrics:
    """One consistent reading. Counters never fall, even when jobs are deleted."""

    status: FleetStatus
    workers: list[Worker]
    open_jobs: list[Job]
    deals: dict[tuple[str, str], int]  # by variant and verdict
    nodes: dict[str, int]  # by variant
    cpu_seconds: dict[str, float]  # by variant
    chunks: Histogram
    reclaimed_leases: int
    crashed_deals: int
    solves: int
    requests: dict[tuple[str, str, str], int]  # by method, route and status
    request_seconds: dict[str, Histogram]  # by route


def observation(name: str, bounds: tuple[float, ...], seconds: float) -> dict[str, int]:
    """The increments that add one duration to a histogram."""
    bound = bounds[bisect_left(bounds, seconds)]
    return {f"{name} {bound}": 1, f"{name} microseconds": round(seconds * 1e6)}


def metrics_of(snapshot: Reply) -> ClusterMetrics:
    """The metrics, from what the Lua's `snapshot` gives."""
    workers = [worker_of(record) for record in snapshot["workers"]]
    jobs = sorted(map(job_of, snapshot["jobs"]), key=lambda job: job.created_at)
    counters = snapshot["counters"]
    kinds: dict[str, dict[tuple[str, ...], int]] = defaultdict(dict)
    for field in counters:
        kind, *labels = field.split(" ")
        kinds[kind][tuple(labels)] = count(counters, field)
    return ClusterMetrics(
        status=_status(snapshot, workers, jobs),
        workers=workers,
        open_jobs=jobs,
        deals={(variant, verdict): n for (variant, verdict), n in kinds["deals"].items()},
        nodes={variant: n for (variant,), n in kinds["nodes"].items()},
        cpu_seconds={variant: n / 1e6 for (variant,), n in kinds["cpu_microseconds"].items()},
        chunks=_histogram(counters, "chunks", CHUNK_BOUNDS),
        reclaimed_leases=count(counters, "reclaimed"),
        crashed_deals=count(counters, "crashed"),
        solves=count(counters, "solves"),
        requests={(verb, route, code): n for (verb, route, code), n in kinds["requests"].items()},
        request_seconds={
            route: _histogram(counters, f"latency {route}", REQUEST_BOUNDS)
            for route in {route for route, _ in kinds["latency"]}
        },
    )


def _status(snapshot: Reply, workers: list[Worker], jobs: list[Job]) -> FleetStatus:
    return FleetStatus(
        workers=len(workers),
        cores=sum(worker.processes for worker in workers),
        busy_cores=sum(worker.busy for worker in workers),
        open_jobs=len(jobs),
        open_solves=snapshot["solves"],
        deals_per_second=round(sum(job.deals_per_second for job in jobs), 2),
        backlog_deals=sum(map(deals_owed, snapshot["jobs"])),
        backlog_seconds=round(sum(map(_seconds_owed, snapshot["jobs"])), 3),
    )


def _seconds_owed(record: Reply) -> float:
    if "timed_deals" not in record:
        return deals_owed(record) / ASSUMED_SPEED
    return deals_owed(record) * float(record["timed_seconds"]) / float(record["timed_deals"])


def _histogram(counters: Reply, name: str, bounds: tuple[float, ...]) -> Histogram:
    totals = accumulate(count(counters, f"{name} {bound}") for bound in bounds)
    seconds = count(counters, f"{name} microseconds") / 1e6
    return Histogram(list(zip(bounds, totals, strict=True)), seconds)


class RequestCounter:
    """Adds HTTP requests to the ledger, each once, and keeps them while Redis is away."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._senders: dict[int, _Sender] = {}

    def add(self, method: str, route: str, status: int, seconds: float) -> None:
        pid = os.getpid()
        # A forked process needs its own. If several threads make one, all get the first.
        sender = self._senders.get(pid) or self._senders.setdefault(pid, _Sender(self._store))
        sender.add(method, route, status, seconds)


class _Sender:
    """One process's counts. They go in numbered batches, of which the ledger drops repeats."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._name = secrets.token_hex(8)
        self._noting, self._sending = threading.Lock(), threading.Lock()
        self._noted: Counter[str] = Counter()
        self._unconfirmed: Counter[str] = Counter()
        self._batch = 0
        self._rest_until = 0.0

    def add(self, method: str, route: str, status: int, seconds: float) -> None:
        method, route = method.replace(" ", "_"), route.replace(" ", "_")
        with self._noting:
            self._noted[f"requests {method} {route} {status}"] += 1
            self._noted.update(observation(f"latency {route}", REQUEST_BOUNDS, seconds))
        # A thread that finds another sending leaves its count to that one.
        while self._is_due() and self._sending.acquire(blocking=False):
            try:
                self._send()
            except UnavailableError:
                self._rest_until = time.monotonic() + REST_SECONDS
            finally:
                self._sending.release()

    def _is_due(self) -> bool:
        return bool(self._noted or self._unconfirmed) and time.monotonic() >= self._rest_until

    def _send(self) -> None:
        """A batch that may or may not have arrived goes again unchanged, under the same number."""
        if not self._unconfirmed:
            with self._noting:
                self._unconfirmed, self._noted = self._noted, Counter()
            self._batch += 1
        self._store.run(
            "count",
            sender=self._name,
            batch=self._batch,
            increments={field: str(amount) for field, amount in self._unconfirmed.items()},
            keep_seconds=SENDER_SECONDS,
        )
        self._unconfirmed = Counter()
