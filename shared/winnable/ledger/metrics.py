"""The figures of the whole service. They live in the ledger, so every API process has the same.

A counter is a field of one hash, named by its kind and its labels with spaces between. A blind
player's name stands before the kind, as in `casual:deals`.
"""

import os
import secrets
import threading
import time
from bisect import bisect_left
from collections import Counter, defaultdict
from dataclasses import dataclass
from http import HTTPStatus
from itertools import accumulate
from math import inf
from typing import get_args

from winnable.errors import UnavailableError
from winnable.jobs.fleet import FleetStatus
from winnable.jobs.question import Player
from winnable.ledger.records import count
from winnable.ledger.speeds import recent_speed
from winnable.ledger.store import Reply, Store
from winnable.stats import WinRate, win_rate

CHUNK_BOUNDS = (0.01, 0.05, 0.25, 1, 1.5, 2, 3, 5, 10, 30, 120, inf)
REQUEST_BOUNDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, inf)

# Each job's id is a new label value that Prometheus has to keep. The oldest open jobs get series.
JOBS_SHOWN = 50

# Nobody knows how long a solve takes. It counts as this much, so that an autoscaler sees it.
SOLVE_SECONDS = 1

# After a failure requests are only noted for this long, so that they don't all wait for Redis.
REST_SECONDS = 5
SENDER_SECONDS = 3600


@dataclass(frozen=True)
class Histogram:
    """Durations. Each bucket is an upper bound, the last infinite, and the count up to it."""

    buckets: list[tuple[float, int]]
    seconds: float


@dataclass(frozen=True)
class OpenJob:
    """What /metrics shows of a job."""

    id: str
    variant: str
    player: str
    progress: float
    remaining: int
    win_rate: WinRate


@dataclass(frozen=True)
class ClusterMetrics:
    """One consistent reading. Counters never fall, even when jobs are deleted."""

    status: FleetStatus
    oldest_jobs: list[OpenJob]
    ended_jobs: dict[tuple[str, ...], int]  # by state
    deals: dict[tuple[str, ...], int]  # by variant, player and verdict
    nodes: dict[tuple[str, ...], int]  # by variant and player
    cpu_seconds: dict[tuple[str, ...], float]  # by variant and player
    chunks: Histogram
    reclaimed_leases: int
    crashed_deals: int
    solves: int
    requests: dict[tuple[str, str, str], int]  # by method, route and status
    request_seconds: dict[str, Histogram]  # by route


def counter_of(player: str, kind: str) -> str:
    """The kind of counter that holds a player's deals, nodes or time."""
    return kind if player == "thoughtful" else f"{player}:{kind}"


def observation(name: str, bounds: tuple[float, ...], seconds: float) -> dict[str, int]:
    """The increments that add one duration to a histogram."""
    bound = bounds[bisect_left(bounds, seconds)]
    return {f"{name} {bound}": 1, f"{name} microseconds": round(seconds * 1e6)}


def metrics_of(snapshot: Reply) -> ClusterMetrics:
    """The metrics, from what the Lua's `snapshot` gives."""
    counters = snapshot["counters"]
    kinds: dict[str, dict[tuple[str, ...], int]] = defaultdict(dict)
    for field in counters:
        kind, *labels = field.split(" ")
        kinds[kind][tuple(labels)] = count(counters, field)

    def by_player(kind: str) -> dict[tuple[str, ...], int]:
        return {
            (variant, player, *rest): amount
            for player in get_args(Player)
            for (variant, *rest), amount in kinds[counter_of(player, kind)].items()
        }

    return ClusterMetrics(
        status=status_of(snapshot),
        oldest_jobs=list(map(_open_job, snapshot["ids"].split(), snapshot["entries"].split(","))),
        ended_jobs=kinds["ended"],
        deals=by_player("deals"),
        nodes=by_player("nodes"),
        cpu_seconds={labels: n / 1e6 for labels, n in by_player("cpu_microseconds").items()},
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


def status_of(snapshot: Reply) -> FleetStatus:
    totals, solves = snapshot["totals"], snapshot["open_solves"]
    return FleetStatus(
        **snapshot["fleet"],
        open_jobs=snapshot["open_jobs"],
        open_solves=solves,
        deals_per_second=round(recent_speed(totals), 2),
        backlog_deals=count(totals, "deals") + solves,
        backlog_seconds=count(totals, "ms") / 1000 + solves * SOLVE_SECONDS,
    )


def _open_job(job_id: str, entry: str) -> OpenJob:
    """From the Lua's `entry_of`."""
    *numbers, variant, player = entry.split()
    owed, _, deals, done, unbroken, won, unknown = map(int, numbers)
    rate = win_rate(won, unbroken - won - unknown, unknown)
    return OpenJob(job_id, variant, player, done / deals, owed, rate)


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
        # Redis is the likely cause, and the client's next request would wait behind another try.
        if status == HTTPStatus.SERVICE_UNAVAILABLE:
            return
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
