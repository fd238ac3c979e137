"""The running tallies behind a job's charts: what a chunk adds, and the summary they give.

Tallies depend only on the outcome bytes and their offsets, so any cutting of a job into chunks
gives the same summary. A job's hash of them has two kinds of field:

    b<byte>           how many deals have that outcome byte
    <verdict><step>   how many are won, or unknown, between two neighbors in CHECKPOINTS
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from winnable.jobs.details import tally_details
from winnable.jobs.models import Job
from winnable.jobs.summaries import (
    ConvergencePoint,
    EffortBin,
    Examples,
    HardDeal,
    JobSummary,
    PublishedFigure,
)
from winnable.ledger.records import count, job_of, whole
from winnable.ledger.store import Reply
from winnable.outcomes import (
    EFFORT_CLASSES,
    UNKNOWN,
    VERDICT_BITS,
    VERDICT_MASK,
    VERDICTS,
    WON,
    effort_floor,
    effort_of,
)
from winnable.stats import win_rate

Offsets = NDArray[np.int64]
Outcomes = NDArray[np.uint8]

# Twenty to each power of ten, from 10 deals to 10^12. Stored jobs depend on these.
CHECKPOINTS = (0, *(round(10 ** (step / 20)) for step in range(20, 241)))

# SHOWN in commit.lua.
SHOWN = 8

# Larger than any offset, so that one score orders deals by effort and then by offset.
EFFORT_STEP = 2**40


@dataclass(frozen=True)
class Tally:
    """What a chunk adds to its job. `shown` holds (score, offset) pairs, the lowest to be kept."""

    counts: dict[str, int]
    replaced: dict[str, int]
    """In a retry, the verdicts that those deals had before."""
    increments: dict[str, int]
    shown: dict[str, list[tuple[int, int]]]


def tally_chunk(
    start: int, outcomes: bytes, previous: bytes | None = None, retried: Sequence[int] = ()
) -> Tally:
    """Tallies the deals from offset `start`, or those whose `previous` verdicts are `retried`."""
    new = np.frombuffer(outcomes, np.uint8)
    offsets = np.arange(start, start + len(new), dtype=np.int64)
    increments: Counter[str] = Counter()
    old = new[:0]
    if previous is not None:
        old = np.frombuffer(previous, np.uint8)[: len(new)]
        chosen = np.isin(old & VERDICT_MASK, retried)
        offsets, new, old = offsets[chosen], new[chosen], old[chosen]
        increments.subtract(_tally(offsets, old))
    increments.update(_tally(offsets, new))

    verdicts = new & VERDICT_MASK
    if not verdicts.all():
        raise ValueError("an unfinished deal cannot be counted")
    of_verdict = {verdict: offsets[verdicts == code] for code, verdict in VERDICTS.items()}
    shown: dict[str, list[tuple[int, int]]] = {
        verdict: [(offset, offset) for offset in found[:SHOWN].tolist()]
        for verdict, found in of_verdict.items()
    }
    return Tally(
        counts={verdict: len(found) for verdict, found in of_verdict.items()},
        replaced={
            verdict: int(np.count_nonzero(old & VERDICT_MASK == code))
            for code, verdict in VERDICTS.items()
        },
        increments={field: amount for field, amount in increments.items() if amount},
        shown={**shown, "hardest": _hardest(offsets, new)},
    )


def tally_tries(outcomes: bytes, tries_won: bytes) -> dict[str, int]:
    """How many deals have each byte of details."""
    return {str(byte): count for byte, count in tally_details(outcomes, tries_won).items()}


def indexes_of(outcomes: bytes, verdicts: Sequence[int]) -> list[int]:
    """Where the deals with these verdicts are."""
    chosen = np.isin(np.frombuffer(outcomes, np.uint8) & VERDICT_MASK, verdicts)
    indexes: list[int] = np.flatnonzero(chosen).tolist()
    return indexes


def summary_of(reply: Reply) -> JobSummary:
    """A summary, from what the Lua's `summarize` gives."""
    job = job_of(reply["job"])
    examples = {
        verdict: [job.first_deal + whole(offset) for offset in reply["shown"][verdict]]
        for verdict in VERDICTS.values()
    }
    return JobSummary(
        convergence=_convergence(job, reply["tally"]),
        effort=_effort_bins(reply["tally"]),
        examples=Examples.model_validate(examples),
        hardest=_hard_deals(job, reply),
        published=[] if job.is_blind else PublishedFigure.all_for(job.rules),
    )


def _tally(offsets: Offsets, outcomes: Outcomes) -> dict[str, int]:
    if not len(offsets):
        return {}
    tally = {
        f"b{byte}": deals for byte, deals in enumerate(np.bincount(outcomes).tolist()) if deals
    }
    first, last = (bisect_right(CHECKPOINTS, int(offsets[end])) - 1 for end in (0, -1))
    edges = np.searchsorted(offsets, CHECKPOINTS[first : last + 2]).tolist()
    for step, (low, high) in enumerate(pairwise(edges), first):
        verdicts = outcomes[low:high] & VERDICT_MASK
        for code in (WON, UNKNOWN):
            tally[f"{VERDICTS[code]}{step}"] = int(np.count_nonzero(verdicts == code))
    return tally


def _hardest(offsets: Offsets, outcomes: Outcomes) -> list[tuple[int, int]]:
    ease = EFFORT_CLASSES - (outcomes >> VERDICT_BITS)
    chosen = np.argsort(ease, kind="stable")[:SHOWN]
    pairs = zip(ease[chosen].tolist(), offsets[chosen].tolist(), strict=True)
    return [(rank * EFFORT_STEP + offset, offset) for rank, offset in pairs]


def _convergence(job: Job, tally: Reply) -> list[ConvergencePoint]:
    points, won, unknown = [], 0, 0
    for step, deals in enumerate(CHECKPOINTS[1:]):
        if deals >= job.unbroken:
            break
        won += count(tally, f"won{step}")
        unknown += count(tally, f"unknown{step}")
        rate = win_rate(won, deals - won - unknown, unknown)
        points.append(ConvergencePoint(deals=deals, **asdict(rate)))
    if job.unbroken:
        points.append(ConvergencePoint(deals=job.unbroken, **asdict(job.win_rate)))
    return points


def _effort_bins(tally: Reply) -> list[EffortBin]:
    """From the easiest class that has a deal to the hardest."""
    efforts = [
        effort_of(int(field[1:])) for field in tally if field[0] == "b" and count(tally, field)
    ]
    bins = [
        EffortBin(
            min_nodes=_least_nodes(effort),
            max_nodes=effort_floor(effort + 1) - 1,
            **{
                verdict: count(tally, f"b{effort << VERDICT_BITS | code}")
                for code, verdict in VERDICTS.items()
            },
        )
        for effort in range(min(efforts, default=0), max(efforts, default=-1) + 1)
    ]
    # No whole number falls in class 1, between the root of 2 and 2.
    return [each for each in bins if each.min_nodes <= each.max_nodes]


def _hard_deals(job: Job, reply: Reply) -> list[HardDeal]:
    very_hardest = reply["job"].get("hardest")
    if very_hardest is None:
        return []
    offsets = list(dict.fromkeys([very_hardest, *reply["shown"]["hardest"]]))[:SHOWN]
    return [
        HardDeal(
            deal=job.first_deal + whole(offset),
            verdict=VERDICTS[reply["outcomes"][offset] & VERDICT_MASK],
            min_nodes=_least_nodes(effort_of(reply["outcomes"][offset])),
            nodes=count(reply["job"], "hardest_nodes") if offset == very_hardest else None,
        )
        for offset in offsets
    ]


def _least_nodes(effort: int) -> int:
    """The lowest class also holds the deals that were settled without a search."""
    return effort_floor(effort) if effort else 0
