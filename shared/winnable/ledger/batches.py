"""Has the workers answer for many decks, in batches: an export's moves, or an audit."""

import json
import secrets
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import islice

from winnable.engines.choice import engine_for
from winnable.engines.tasks import Findings, solution_of
from winnable.errors import BusyError, NotFoundError, UnavailableError
from winnable.game.cards import Deck
from winnable.jobs.models import Job
from winnable.jobs.players import question_for_moves
from winnable.jobs.question import LineKind, Question
from winnable.jobs.solves import SolveSpec
from winnable.ledger.records import notice
from winnable.ledger.solves import Solves
from winnable.ledger.store import Reply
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
    spec: SolveSpec
    owner: str | None


def moves_question(job: Job) -> Question:
    """Raises ConflictError if this release cannot find the job's moves."""
    return question_for_moves(job, engine_for(job.question).version)


def require_no_obstacle(record: Reply) -> None:
    """An engine that is being made ready needs nobody's help, and is worth the wait."""
    if record.get("obstacle") not in (None, "preparing"):
        raise UnavailableError(notice(record))


def stream_solutions(
    solves: Solves,
    job: Job,
    decks: Iterator[tuple[int, Deck]],
    check_reader: Callable[[], None],
    owner: str | None,
    question: Question,
    line: LineKind,
) -> Iterator[tuple[int, Solution]]:
    asked: deque[list[int]] = deque()

    def specs() -> Iterator[SolveSpec]:
        while some := list(islice(decks, BATCH_DEALS)):
            asked.append([deal for deal, _ in some])
            yield SolveSpec(
                **dict(question), variant=job.variant, decks=[deck for _, deck in some], line=line
            )

    with closing(run_batches(solves, specs(), check_reader, owner)) as answers:
        for findings in answers:
            yield from zip(asked.popleft(), map(solution_of, findings), strict=True)


def run_batches(
    solves: Solves, specs: Iterable[SolveSpec], check_reader: Callable[[], None], owner: str | None
) -> Generator[list[Findings], None, None]:
    """`check_reader` is called while a batch is awaited, and raises if the reader has gone."""
    batches = (Batch(secrets.token_hex(16), spec, owner) for spec in specs)
    waiting: deque[Batch] = deque()
    try:
        while True:
            for batch in islice(batches, BATCHES_AT_ONCE - len(waiting)):
                waiting.append(batch)
                # It is sent again when its turn comes.
                with suppress(BusyError):
                    solves.queue(batch.id, batch.spec, "batches", owner)
            if not waiting:
                return
            findings = _await_first(solves, waiting, check_reader)
            solves.forget([waiting[0].id])
            waiting.popleft()
            yield findings
    finally:
        # What cannot be withdrawn now expires by itself.
        with suppress(UnavailableError):
            solves.forget([batch.id for batch in waiting])


def _await_first(
    solves: Solves, batches: deque[Batch], check_reader: Callable[[], None]
) -> list[Findings]:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        check_reader()
        try:
            solves.keep([batch.id for batch in batches])
            record = _poll(solves, batches[0])
        except (UnavailableError, BusyError):
            if time.monotonic() > deadline:
                raise
            time.sleep(LOOK_SECONDS)
            continue
        if record["state"] == "done":
            return list(json.loads(record["solutions"]))
        if record["state"] == "failed":
            raise UnavailableError(f"A batch of deals has no answers. {record['error']}")
        deadline = time.monotonic() + PATIENCE_SECONDS


def _poll(solves: Solves, batch: Batch) -> Reply:
    try:
        record = solves.read(batch.id, LOOK_SECONDS)
    except NotFoundError:
        record = solves.queue(batch.id, batch.spec, "batches", batch.owner)
    require_no_obstacle(record)
    return record
