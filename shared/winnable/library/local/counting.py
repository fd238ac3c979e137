"""A local job's counts, as chunks are added to them."""

from collections import Counter
from collections.abc import Iterable

from winnable.jobs.details import count_details, tally_details
from winnable.jobs.models import Job
from winnable.library.local.processes import Timed
from winnable.outcomes import ChunkResult, Verdict
from winnable.stats import win_rate


def with_chunks(job: Job, chunks: Iterable[Timed[ChunkResult]]) -> Job:
    """The job with more finished deals, wherever those lie."""
    sums = Counter[str]()
    details, cpu_seconds = Counter[int](), job.cpu_seconds
    for chunk in chunks:
        sums.update({name: getattr(chunk.value, name) for name in _COUNTS})
        sums["done"] += len(chunk.value.outcomes)
        cpu_seconds += chunk.cpu_seconds
        details += tally_details(chunk.value.outcomes, chunk.value.tries_won)
    totals = {name: getattr(job, name) + amount for name, amount in sums.items()}
    return job.model_copy(
        update={**totals, **count_details(job, details, job), "cpu_seconds": cpu_seconds}
    )


def with_next_chunk(job: Job, chunk: Timed[ChunkResult]) -> Job:
    """A job without a gap, with the deals that come next."""
    job = with_chunks(job, [chunk])
    rate = win_rate(job.won, job.lost, job.unknown)
    used = job.max_nodes if chunk.value.outcomes else job.used_max_nodes
    return job.model_copy(update={"unbroken": job.done, "win_rate": rate, "used_max_nodes": used})


def with_retried_deal(job: Job, deal: int, was: Verdict, result: Timed[ChunkResult]) -> Job:
    """A job without a gap, with a new verdict for one of the deals that it has to retry."""
    crashed = [each for each in job.crashed_deals if each != deal]
    without_it = {
        "done": job.done - 1,
        was: getattr(job, was) - 1,
        "retrying": job.retrying - 1,
        "losses_in_doubt": job.losses_in_doubt and job.retrying > 1,
        "crashed": len(crashed),
        "crashed_deals": crashed,
    }
    return with_next_chunk(job.model_copy(update=without_it), result)


_COUNTS = ("won", "lost", "unknown", "nodes")
