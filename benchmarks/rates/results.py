"""The counts behind the page, which results.csv keeps, and how they stand to published figures."""

import csv
import math
from dataclasses import astuple, dataclass, fields
from pathlib import Path

from winnable import Job
from winnable.game.published import PublishedRate
from winnable.stats import WinRate, win_rate


@dataclass(frozen=True)
class Result:
    """A job's deals from 1."""

    won: int
    lost: int
    unknown: int
    cpu_seconds: int
    max_nodes: int
    engine: str

    @property
    def deals(self) -> int:
        return self.won + self.lost + self.unknown

    @property
    def rate(self) -> WinRate:
        return win_rate(self.won, self.lost, self.unknown)


# By the label of the run.
Results = dict[str, Result]


def read(path: Path) -> Results:
    with path.open(encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file)
    return {label: Result(*map(int, counts), engine) for label, *counts, engine in rows}


def write(results: Results, path: Path) -> None:
    draft = path.with_suffix(".new")
    with draft.open("w", encoding="utf-8", newline="") as file:
        rows = csv.writer(file, lineterminator="\n")
        rows.writerow(["run", *(field.name for field in fields(Result))])
        rows.writerows([label, *astuple(result)] for label, result in sorted(results.items()))
    draft.replace(path)


def merged(old: Results, new: Results) -> Results:
    """A result gives way only to one of at least as many deals, so that rows can be run apart."""
    return old | {
        label: result
        for label, result in new.items()
        if label not in old or result.deals >= old[label].deals
    }


def result_of(job: Job) -> Result:
    cost = round(job.cpu_seconds), job.max_nodes
    return Result(job.won, job.lost, job.unknown, *cost, job.solver_version)


def agrees(result: Result, theirs: PublishedRate) -> bool:
    """Whether the 95% interval of the difference holds zero, for some end of the unknown deals.

    It combines the two intervals as Newcombe's method does.
    """
    if_lost = win_rate(result.won, result.deals - result.won)
    if_won = win_rate(result.deals - result.lost, result.lost)
    low = if_lost.estimate - math.hypot(if_lost.estimate - if_lost.low, theirs.margin)
    high = if_won.estimate + math.hypot(if_won.high - if_won.estimate, theirs.margin)
    return low <= theirs.estimate <= high
