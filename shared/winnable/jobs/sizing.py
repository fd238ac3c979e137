"""How a job grows when its size depends on its results, alike on a server and on this machine."""

from dataclasses import dataclass
from math import ceil

from winnable.jobs.models import Job
from winnable.limits import MAX_DEALS
from winnable.stats import sample_size, wilson

# Unless it is given a number of deals, a search gives up on deals that are rarer than one in this
# many. It is given the benefit of a few that it has not found.
RAREST = 1000
BENEFIT_OF_THE_DOUBT = 3

# A stage adds at least a sixteenth, so that stages are few, and at most doubles the job.
LEAST_GROWTH = 16


@dataclass(frozen=True)
class Size:
    """A job's deals in all. Unless that is final, ask again once they are finished."""

    deals: int
    is_final: bool


def next_size(job: Job) -> Size:
    """The size of a job whose `pilot` is true, and whose deals so far are all finished.

    A size that is not final is always larger than the job's.
    """
    if job.precision is not None:
        return Size(sample_size(job.won, job.lost, job.unknown, job.precision), is_final=True)
    assert job.find is not None and job.found is not None
    missing = job.find - job.found
    most = job.most_deals or _patience(job.found)
    if missing <= 0 or job.deals >= most:
        return Size(job.deals, is_final=True)
    # The most hopeful rate asks for the fewest deals, so that few are solved in vain.
    hoped_for = ceil(missing / wilson(job.found, job.deals)[1])
    growth = min(max(hoped_for, job.deals // LEAST_GROWTH), job.deals)
    return Size(min(job.deals + growth, most), is_final=False)


def longest_search(find: int) -> int:
    """The most deals that a search for so many takes, if it is given no number of deals."""
    return _patience(find - 1)


def _patience(found: int) -> int:
    return min(RAREST * (found + BENEFIT_OF_THE_DOUBT), MAX_DEALS)
