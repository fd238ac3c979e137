"""Takes a job into the ledger that was solved elsewhere. All its counts are made from its bytes."""

from collections import Counter
from datetime import datetime

from winnable.errors import InputError
from winnable.jobs.models import Job
from winnable.ledger.blocks import BLOCK
from winnable.ledger.decks import stage_decks
from winnable.ledger.records import first_fields
from winnable.ledger.store import Reply, Store
from winnable.ledger.tally import SHOWN, tally_chunk, tally_tries
from winnable.outcomes import UNKNOWN, VERDICT_MASK
from winnable.results.blocks import even_blocks
from winnable.results.data import JobData

# About as much as the largest chunk's commit.
PIECE = 125 * BLOCK

# CRASHED_SHOWN in jobs.lua.
MOST_CRASHED = 1000


def take_in(store: Store, job_id: str, data: JobData) -> Reply:
    """Stores the job's `unbroken` deals, a piece at a time. The others are owed when it resumes."""
    job, done, hardest = data.job, data.job.unbroken, data.hardest
    if len(job.crashed_deals) > MOST_CRASHED:
        raise InputError(f"A server takes a job with at most {MOST_CRASHED:,} crashed deals.")
    crashed = [deal - job.first_deal for deal in job.crashed_deals]
    counts, increments, tried = Counter[str](), Counter[str](), Counter[str]()
    shown: dict[str, list[tuple[int, int]]] = {}
    starts = range(0, done, PIECE)
    pieces = even_blocks(data.outcomes(0, done), PIECE)
    tries_won = even_blocks(data.tries_won(0, done) if job.has_details else (), PIECE)
    for start, outcomes in zip(starts, pieces, strict=True):
        piece = outcomes.tobytes(), next(tries_won).tobytes() if job.has_details else b""
        own = (at - start for at in crashed if start <= at < start + len(outcomes))
        if any(outcomes[at] & VERDICT_MASK != UNKNOWN for at in own):
            raise InputError("The result is damaged: a deal that crashed has a verdict.")
        store.run("stage", *piece, id=job_id, start=start, deals_left=done - start)
        tally = tally_chunk(start, piece[0])
        counts.update(tally.counts)
        increments.update(tally.increments)
        tried.update(tally_tries(*piece))
        for name, scored in tally.shown.items():
            shown[name] = sorted(shown.get(name, []) + scored)[:SHOWN]
    return store.run(
        "take_in",
        id=job_id,
        decks=stage_decks(store, data.decks, data.names),
        pieces=len(starts),
        fields=_fields(job, done, counts),
        done=done,
        counts={name: str(amount) for name, amount in counts.items()},
        tally={name: str(amount) for name, amount in increments.items()},
        tried={name: str(amount) for name, amount in tried.items()},
        shown=shown,
        hardest=hardest and {"offset": hardest[0], "nodes": hardest[1]},
        crashed=crashed,
    )


def _fields(job: Job, done: int, counts: Counter[str]) -> dict[str, str]:
    # Which deals a broken-off retry had reached is not kept, so it tries them all again.
    in_doubt = job.losses_in_doubt and counts["lost"] > 0
    retrying = counts["unknown"] + counts["lost"] * in_doubt if job.retrying else 0
    is_whole = done == job.deals and not retrying and not job.pilot
    fields = {
        "state": "done" if is_whole else "cancelled",
        "deals": job.deals,
        "versions": " ".join(job.solver_versions) if done else None,
        "uploaded": int(job.uploaded),
        "losses_in_doubt": int(in_doubt),
        "used_max_nodes": (job.used_max_nodes or job.max_nodes) if done else None,
        "retrying": retrying,
        "previous_max_nodes": job.previous_max_nodes,
        "nodes": job.nodes,
        "cpu_microseconds": round(job.cpu_seconds * 1e6),
        "elapsed_ms": round(job.elapsed_seconds * 1000),
        "created_ms": _milliseconds(job.created_at),
        "started_ms": _milliseconds(job.started_at),
        "finished_ms": _milliseconds(job.finished_at or datetime.now()),
    }
    given = {name: str(value) for name, value in fields.items() if value}
    return first_fields(job, job.solver_version, job.pilot, job.owner) | given


def _milliseconds(moment: datetime | None) -> int | None:
    return None if moment is None else round(moment.timestamp() * 1000)
