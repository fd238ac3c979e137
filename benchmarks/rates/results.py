"""The figures of the study, read from the service."""

from collections.abc import Mapping
from dataclasses import dataclass

from scipy.stats import fisher_exact

from rates.plan import NAMED, READINGS, REPLAYED, Run, reading
from winnable import Client, Comparison, Job, WinnableError
from winnable.game.variants import PublishedRate, published_rates
from winnable.stats import CONFIDENCE, WinRate, win_rate


@dataclass(frozen=True)
class Result:
    """A job's deals from 1 up to its first gap. It has one only if it was `interrupted`."""

    won: int
    lost: int
    unknown: int
    cpu_seconds: float
    interrupted: bool
    engine: str

    @property
    def deals(self) -> int:
        return self.won + self.lost + self.unknown

    @property
    def rate(self) -> WinRate:
        return win_rate(self.won, self.lost, self.unknown)


@dataclass(frozen=True)
class Figures:
    """`pairs` sets each reading, as the first job, against its variant as we read it."""

    results: dict[Run, Result]
    pairs: dict[Run, Comparison]


def gather(client: Client, jobs: Mapping[Run, Job]) -> Figures:
    results = {run: _result(client, job) for run, job in jobs.items() if job.unbroken}
    pairs = {}
    for variant, ways in READINGS.items():
        for run in [REPLAYED[variant], *(reading(variant, changes) for changes in ways)]:
            if run in results and NAMED[variant] in results:
                pair = pairs[run] = client.compare(jobs[run], jobs[NAMED[variant]], flips=1)
                if run.verify and (flips := pair.flips.only_first + pair.flips.only_second):
                    raise WinnableError(f"Two runs of {variant} disagree on deal {flips[0]}.")
    return Figures(results, pairs)


def _result(client: Client, job: Job) -> Result:
    if job.state == "done":
        return Result(job.won, job.lost, job.unknown, job.cpu_seconds, False, job.solver_version)
    # Deals past a gap are the easy ones. A comparison counts only those before it.
    own = client.compare(job, job, flips=1)
    counts = own.both_won, own.both_lost, own.undecided
    return Result(*counts, job.cpu_seconds, True, job.solver_version)


def published(run: Run, source: str) -> PublishedRate | None:
    return next((rate for rate in published_rates(run.rules) if rate.source == source), None)


def p_values(result: Result, theirs: PublishedRate) -> tuple[float, float]:
    """Fisher's two-sided test of equal rates, with our unknown deals all lost and all won."""

    def p_value(won: int) -> float:
        table = [[won, result.deals - won], [theirs.won, theirs.deals - theirs.won]]
        return float(fisher_exact(table).pvalue)

    return p_value(result.won), p_value(result.won + result.unknown)


def compatibility(result: Result, theirs: PublishedRate) -> str:
    """`depends` means that the answer lies with the unknown deals."""
    passes = [p_value >= 1 - CONFIDENCE for p_value in p_values(result, theirs)]
    if all(passes):
        return "yes"
    within = result.won <= theirs.won / theirs.deals * result.deals <= result.won + result.unknown
    return "depends" if within or any(passes) else "no"
