"""Which of a job's deals an export has."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import numpy as np

from winnable.errors import InputError
from winnable.jobs.details import details_in
from winnable.jobs.difficulty import tries_won_at
from winnable.jobs.grades import shares_of
from winnable.jobs.models import Job
from winnable.jobs.question import Approach
from winnable.outcomes import VERDICT_CODES, Verdict, effort_floor, effort_of, verdict_of
from winnable.results.data import JobData

BYTE_VALUES = range(256)

# A deal's number, its outcome byte and its byte of details.
Row = tuple[int, int, int]


def node_range(outcome: int) -> tuple[int, int]:
    """The least and the most nodes that a deal with this outcome byte can have taken."""
    effort = effort_of(outcome)
    return (effort_floor(effort) if effort else 0), effort_floor(effort + 1) - 1


@dataclass(frozen=True)
class DealFilter:
    """Which deals to export. No verdicts means all.

    Only a deal's effort class is stored, so the bounds on nodes are rounded outward to classes:
    no deal within them is ever left out.
    """

    verdicts: Collection[Verdict] = ()
    min_nodes: int | None = None
    max_nodes: int | None = None
    limit: int | None = None
    difficulty: tuple[float, float] | None = None
    grade: tuple[int, int] | None = None
    shares_limit: bool = False
    """Each of those grades gets an even share of the limit."""

    def __post_init__(self) -> None:
        if not set(self.verdicts) <= set(VERDICT_CODES):
            raise InputError("verdicts must be a list of won, lost or unknown.", "verdicts")
        for name in ("min_nodes", "max_nodes", "limit"):
            if (getattr(self, name) or 0) < 0:
                raise InputError(f"{name} cannot be negative.", name)
        if self.max_nodes is not None and (self.min_nodes or 0) > self.max_nodes:
            raise InputError("min_nodes is above max_nodes, so no deal could match.", "min_nodes")

    def check_against(self, approach: Approach) -> None:
        if self.difficulty is not None and approach.tries is None:
            raise InputError(
                "difficulty is the share of its tries that a deal won, so it needs a job of the"
                " casual player with tries.",
                "difficulty",
            )
        if self.grade is not None and not approach.graded:
            raise InputError("grade needs a job that graded its deals: run it as graded.", "grade")

    def applied_to(self, job: Job) -> "DealFilter":
        """A job that looked for deals gives those, unless others are asked for."""
        self.check_against(job)
        is_alike = set(self.verdicts) <= {"won"} and self.difficulty in (None, job.difficulty)
        if job.find is None or not is_alike or self.grade not in (None, job.grade):
            return self
        limit = job.find if self.limit is None else self.limit
        return replace(
            self,
            verdicts=["won"],
            difficulty=job.difficulty,
            grade=job.grade,
            limit=limit,
            shares_limit=job.grade is not None,
        )

    def keeps(self, outcome: int) -> bool:
        """Whether a deal with this outcome byte is exported, its details and the limit aside."""
        verdict = verdict_of(outcome)
        least, most = node_range(outcome)
        return (
            verdict is not None
            and (not self.verdicts or verdict in self.verdicts)
            and (self.min_nodes is None or most >= self.min_nodes)
            and (self.max_nodes is None or least <= self.max_nodes)
        )


def select(data: JobData, keep: DealFilter, count: int) -> Iterator[list[Row]]:
    """Block by block, the rows to export among a job's first `count` deals."""
    job = data.job
    kept = np.array([keep.keeps(outcome) for outcome in BYTE_VALUES])
    grades = np.array([details_in(job, byte).get("grade") or 0 for byte in BYTE_VALUES])
    fits = np.isin(grades, range(keep.grade[0], keep.grade[1] + 1) if keep.grade else grades)
    if job.tries:
        fits &= np.isin(BYTE_VALUES, tries_won_at(keep.difficulty, job.tries))
    shares = shares_of(keep.limit or 0, keep.grade) if keep.grade and keep.shares_limit else {}
    first_deal, room = job.first_deal, keep.limit
    for block, won in data.blocks(count):
        wanted = kept[block] & fits[won]
        for grade, share in shares.items():
            of_the_grade = np.flatnonzero(wanted & (grades[won] == grade))
            wanted[of_the_grade[share:]] = False
            shares[grade] = max(share - len(of_the_grade), 0)
        places = np.flatnonzero(wanted)[:room]
        # Python's integers, because PySolFC's deal numbers overflow NumPy's.
        deals = [first_deal + place for place in places.tolist()]
        yield list(zip(deals, block[places].tolist(), won[places].tolist(), strict=True))
        first_deal += len(block)
        if room is not None:
            room -= len(deals)
            if room == 0:
                return
