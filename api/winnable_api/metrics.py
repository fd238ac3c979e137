"""Prometheus metrics, read from the ledger at each scrape.

No process keeps figures of its own, so it makes no difference which one a scrape reaches.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import product
from math import inf
from typing import get_args

from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)
from prometheus_client.registry import Collector

from winnable.engines.choice import ENGINES
from winnable.errors import UnavailableError
from winnable.game.variants import VARIANTS
from winnable.jobs.fleet import FleetStatus
from winnable.jobs.models import FINISHED_STATES
from winnable.jobs.question import Player
from winnable.ledger.ledger import Ledger
from winnable.ledger.metrics import ClusterMetrics, Histogram, OpenJob
from winnable.outcomes import Verdict
from winnable.version import VERSION

PREFIX = "winnable_"

JOB_GAUGES: dict[str, tuple[str, Callable[[OpenJob], float]]] = {
    "progress_ratio": ("The share of deals that are finished.", lambda job: job.progress),
    "remaining_deals": (
        "Deals that are not finished, or wait for a retry.",
        lambda job: job.remaining,
    ),
    "win_rate_ratio": ("The win rate so far.", lambda job: job.win_rate.estimate),
    "win_rate_low_ratio": ("The win rate's lower 95% bound.", lambda job: job.win_rate.low),
    "win_rate_high_ratio": ("The win rate's upper 95% bound.", lambda job: job.win_rate.high),
}

Labels = tuple[str, ...]


class LedgerCollector(Collector):
    """Without Redis it says so and leaves out the rest, since a zero would be a false figure."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def collect(self) -> Iterator[Metric]:
        versions: dict[Labels, float] = {(VERSION, ENGINES[0].version): 1}
        yield _gauge("build_info", "This API's versions.", versions, "version", "solver_version")
        engines: dict[Labels, float] = {(engine.name, engine.version): 1 for engine in ENGINES}
        yield _gauge("engine_info", "Its engines' versions.", engines, "engine", "solver_version")
        try:
            figures = self._ledger.metrics()
        except UnavailableError:
            figures = None
        yield _gauge("redis_up", "1 if this API can use Redis.", {(): int(figures is not None)})
        if figures is not None:
            yield from _fleet(figures.status)
            yield from _work(figures)
            yield from _jobs(figures.oldest_jobs)
            yield from _requests(figures)


def _fleet(status: FleetStatus) -> Iterator[Metric]:
    for name, meaning in {
        "workers": "Live workers.",
        "cores": "Solver processes of live workers.",
        "busy_cores": "Solver processes that hold work.",
        "open_jobs": "Jobs that have not ended.",
        "open_solves": "Solves and batches that wait or are being solved.",
        "backlog_deals": "Deals that open jobs still owe, and one for each open solve.",
        "backlog_seconds": "The work that is owed, in seconds of one core.",
    }.items():
        yield _gauge(name, meaning, {(): getattr(status, name)})


def _work(figures: ClusterMetrics) -> Iterator[Metric]:
    games, whose = (VARIANTS, get_args(Player)), ("variant", "player")
    deals = _from_zero(figures.deals, *games, get_args(Verdict))
    yield _counter("deals", "Deals solved or played for jobs.", deals, *whose, "verdict")
    yield _counter("nodes", "Positions searched.", _from_zero(figures.nodes, *games), *whose)
    seconds = _from_zero(figures.cpu_seconds, *games)
    yield _counter("solver_cpu_seconds", "CPU time of searches.", seconds, *whose)
    ended = _from_zero(figures.ended_jobs, FINISHED_STATES)
    yield _counter("jobs_ended", "Jobs that have ended, each time that they did.", ended, "state")
    yield _counter("solves", "Single deals asked for.", {(): figures.solves})
    yield _counter(
        "leases_reclaimed", "Chunks taken back from silent workers.", {(): figures.reclaimed_leases}
    )
    yield _counter(
        "crashed_deals", "Deals given up for crashing workers.", {(): figures.crashed_deals}
    )
    yield _histogram("chunk_duration_seconds", "Time to solve a chunk.", {(): figures.chunks})


def _jobs(jobs: list[OpenJob]) -> Iterator[Metric]:
    # Not `job`, which is the label that Prometheus gives to what it scrapes.
    for name, (meaning, value_of) in JOB_GAUGES.items():
        values: dict[Labels, float] = {
            (job.id, job.variant, job.player): value_of(job) for job in jobs
        }
        yield _gauge(f"job_{name}", meaning, values, "job_id", "variant", "player")


def _requests(figures: ClusterMetrics) -> Iterator[Metric]:
    counts: dict[Labels, float] = dict(sorted(figures.requests.items()))
    yield _counter("http_requests", "Requests to all APIs.", counts, "method", "route", "status")
    durations: dict[Labels, Histogram] = {
        (route,): histogram for route, histogram in sorted(figures.request_seconds.items())
    }
    yield _histogram(
        "http_request_duration_seconds", "Time to begin an answer.", durations, "route"
    )


def _from_zero(values: Mapping[Labels, float], *labels: Iterable[str]) -> dict[Labels, float]:
    """Series start at zero, or rate() would miss a job that ends between two scrapes."""
    return {each: values.get(each, 0) for each in sorted({*product(*labels), *values})}


def _gauge(name: str, meaning: str, values: Mapping[Labels, float], *labels: str) -> Metric:
    family = GaugeMetricFamily(PREFIX + name, meaning, labels=labels)
    for label_values, value in values.items():
        family.add_metric(label_values, value)
    return family


def _counter(name: str, meaning: str, values: Mapping[Labels, float], *labels: str) -> Metric:
    family = CounterMetricFamily(PREFIX + name, meaning, labels=labels)
    for label_values, value in values.items():
        family.add_metric(label_values, value)
    return family


def _histogram(name: str, meaning: str, values: Mapping[Labels, Histogram], *labels: str) -> Metric:
    family = HistogramMetricFamily(PREFIX + name, meaning, labels=labels)
    for label_values, histogram in values.items():
        buckets = [(_bound_label(bound), count) for bound, count in histogram.buckets]
        family.add_metric(label_values, buckets, histogram.seconds)
    return family


def _bound_label(bound: float) -> str:
    return "+Inf" if bound == inf else str(float(bound))
