"""Takes a job into the ledger that was solved elsewhere. All its counts are made from its bytes."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime

import numpy as np

from winnable.errors import InputError
from winnable.jobs.deals import DECK_BYTES
from winnable.jobs.models import Job
from winnable.ledger.blocks import BLOCK
from winnable.ledger.decks import stage_decks
from winnable.ledger.records import first_fields
from winnable.ledger.store import Reply, Store
from winnable.ledger.tally import SHOWN, tally_chunk, tally_tries
from winnable.outcomes import UNKNOWN, VERDICT_MASK

# About as much as the largest chunk's commit.
PIECE = 125 * BLOCK

# CRASHED_SHOWN in jobs.lua.
MOST_CRASHED = 1000


def take_in(
    store: Store,
    job_id: str,
    job: Job,
    outcomes: bytes,
    tries_won: bytes,
    decks: bytes,
    names: Sequence[str],
    hardest: tuple[int, int] | None,
) -> Reply:
    """`outcomes` are those of the job's first deals. Any others are owed when it is resumed."""
    outcomes = outcomes.rstrip(b"\0")
    tries_won, done = tries_won[: len(outcomes)], len(outcomes)
    _check(job, outcomes, tries_won, decks, hardest)
    counts, increments, tried = Counter[str](), Counter[str](), Counter[str]()
    shown: dict[str, list[tuple[int, int]]] = {}
    starts = range(0, done, PIECE)
    for start in starts:
        piece = outcomes[start : start + PIECE], tries_won[start : start + PIECE]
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
        decks=stage_decks(store, decks, names),
        pieces=len(starts),
        fields=_fields(job, done, counts),
        done=done,
        counts={name: str(amount) for name, amount in counts.items()},
        tally={name: str(amount) for name, amount in increments.items()},
        tried={name: str(amount) for name, amount in tried.items()},
        shown=shown,
        hardest=hardest and {"offset": hardest[0], "nodes": hardest[1]},
        crashed=[deal - job.first_deal for deal in job.crashed_deals],
    )


def _check(
    job: Job, outcomes: bytes, tries_won: bytes, decks: bytes, hardest: tuple[int, int] | None
) -> None:
    if len(job.crashed_deals) > MOST_CRASHED:
        raise InputError(f"A server takes a job with at most {MOST_CRASHED:,} crashed deals.")
    verdicts, done = np.frombuffer(outcomes, np.uint8) & VERDICT_MASK, len(outcomes)
    crashed = [deal - job.first_deal for deal in job.crashed_deals]
    most_won = np.frombuffer(tries_won, np.uint8).max(initial=0)
    sound = {
        "its verdicts": done <= job.deals and verdicts.all(),
        "its tries": len(tries_won) == (done if job.tries else 0) and most_won <= (job.tries or 0),
        "its decks": len(decks) == (job.deals * DECK_BYTES if job.decks_sha256 else 0),
        "its hardest deal": hardest is None or 0 <= hardest[0] < done,
        "its crashed deals": all(0 <= at < done and verdicts[at] == UNKNOWN for at in crashed),
    }
    for part, is_sound in sound.items():
        if not is_sound:
            raise InputError(f"The result is damaged: the job does not agree with {part}.")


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
