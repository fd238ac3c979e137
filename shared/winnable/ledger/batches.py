"""Has the workers find the moves of a job's deals again, in batches, for an export."""

import json
import secrets
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from winnable.engines.choice import engine_for
from winnable.engines.errands import solution_of
from winnable.errors import BusyError, NotFoundError, UnavailableError
from winnable.game.cards import Deck
from winnable.jobs.models import Job
from winnable.jobs.players import require_same_player
from winnable.jobs.question import Question
from winnable.jobs.solves import SolveSpec
from winnable.ledger.records import notice
from winnable.ledger.solves import Solves
from winnable.ledger.store import Reply
from winnable.limits import DEFAULT_MAX_NODES
from winnable.outcomes import Solution

BATCH_DEALS = 50
BATCHES_AT_ONCE = 8

# How soon a reader that has gone is noticed.
LOOK_SECONDS = 0.2

# An export outlasts a restart of the workers, but does not wait for ever for ones that are gone.
PATIENCE_SECONDS = 30


@dataclass(frozen=True)
class Batch:
    id: str
    deals: list[int]
    spec: SolveSpec


def question_for_moves(job: Job) -> Question:
    """Raises ConflictError if this release cannot find the job's moves."""
    version = engine_for(job.question).version
    require_same_player(job, version)
    if job.solver_versions == [version]:
        return job.question
    # This solver may need more nodes for a win than the one that found it.
    budget = max(job.max_nodes, DEFAULT_MAX_NODES)
    return job.question.model_copy(update={"max_nodes": budget, "pruning": True})


def require_no_obstacle(record: Reply) -> None:
    """An engine that is being made ready needs nobody's help, and is worth the wait."""
    if record.get("obstacle") not in (None, "preparing"):
        raise UnavailableError(notice(record))


def stream_solutions(
    solves: Solves, job: Job, decks: Iterable[tuple[int, Deck]], check_reader: Callable[[], None]
) -> Iterator[tuple[int, Solution]]:
    """`check_reader` is called while a batch is awaited, and raises if the reader has gone."""
    batches = _batches(job, iter(decks))
    waiting: deque[Batch] = deque()
    try:
        while True:
            for batch in islice(batches, BATCHES_AT_ONCE - len(waiting)):
                waiting.append(batch)
                # It is sent again when its turn comes.
                with suppress(BusyError):
                    solves.queue(batch.id, batch.spec, "batches")
            if not waiting:
                return
            solutions = _await(solves, waiting[0], check_reader)
            solves.forget([waiting[0].id])
            yield from zip(waiting.popleft().deals, solutions, strict=True)
    finally:
        # What cannot be withdrawn now expires by itself.
        with suppress(UnavailableError):
            solves.forget([batch.id for batch in waiting])


def _await(solves: Solves, batch: Batch, check_reader: Callable[[], None]) -> list[Solution]:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        check_reader()
        try:
            record = _poll(solves, batch)
        except (UnavailableError, BusyError):
            if time.monotonic() > deadline:
                raise
            time.sleep(LOOK_SECONDS)
            continue
        if record["state"] == "done":
            return list(map(solution_of, json.loads(record["solutions"])))
        if record["state"] == "failed":
            raise UnavailableError(
                f"No solutions for deals {batch.deals[0]} to {batch.deals[-1]}. {record['error']}"
            )
        deadline = time.monotonic() + PATIENCE_SECONDS


def _poll(solves: Solves, batch: Batch) -> Reply:
    try:
        record = solves.read(batch.id, LOOK_SECONDS)
    except NotFoundError:
        record = solves.queue(batch.id, batch.spec, "batches")
    require_no_obstacle(record)
    return record


def _batches(job: Job, decks: Iterator[tuple[int, Deck]]) -> Iterator[Batch]:
    question = dict(question_for_moves(job))
    while some := list(islice(decks, BATCH_DEALS)):
        spec = SolveSpec(**question, variant=job.variant, decks=[deck for _, deck in some])
        yield Batch(secrets.token_hex(16), [deal for deal, _ in some], spec)
