"""Asks the workers for moves: of one deal, ahead of all jobs, or of many in batches."""

import hashlib
import json
import secrets
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from winnable.engines.agnes import SOLVER_VERSION
from winnable.engines.choice import engine_for
from winnable.engines.errands import solution_of
from winnable.errors import BusyError, NotFoundError, UnavailableError
from winnable.game.cards import Deck
from winnable.jobs.models import Job
from winnable.jobs.solves import Review, ReviewRequest, Solve, SolveRequest, SolveSpec, plan_solve
from winnable.ledger.records import notice, solve_of
from winnable.ledger.store import Reply, Store
from winnable.limits import DEFAULT_MAX_NODES
from winnable.outcomes import Solution
from winnable.settings import Settings

# How long a solve is kept after somebody last asked for it.
SINGLE_SECONDS = 3600
BATCH_SECONDS = 120

# A batch should take no longer than a chunk does.
BATCH_DEALS = 50
BATCHES_AT_ONCE = 8
POLL_SECONDS = 0.02

# An export outlasts a restart of the workers, but does not wait for ever for ones that are gone.
PATIENCE_SECONDS = 30


@dataclass(frozen=True)
class Batch:
    id: str
    deals: list[int]
    spec: SolveSpec


class Solves:
    """The ledger's solves. `Ledger` is the way in."""

    def __init__(self, store: Store, settings: Settings) -> None:
        self._store = store
        self._max_open = settings.max_open_solves

    def submit(self, request: SolveRequest | ReviewRequest) -> Solve | Review:
        spec = plan_solve(request)
        # The search is deterministic, so those who ask the same question share one answer.
        question = f"{engine_for(spec.question).version} {spec.model_dump_json()}"
        solve_id = hashlib.sha256(question.encode()).hexdigest()[:32]
        return solve_of(solve_id, self._submit(solve_id, spec, single=True))

    def get(self, solve_id: str) -> Solve | Review:
        return solve_of(solve_id, self._store.run("get_solve", id=solve_id))

    def require_workers(self) -> None:
        obstacle = self._store.run("obstacle", version=SOLVER_VERSION).get("obstacle")
        if obstacle:
            raise UnavailableError(notice(obstacle, SOLVER_VERSION))

    def stream(self, job: Job, decks: Iterable[tuple[int, Deck]]) -> Iterator[tuple[int, Solution]]:
        batches = _batches(job, iter(decks))
        waiting: deque[Batch] = deque()
        try:
            while True:
                for batch in islice(batches, BATCHES_AT_ONCE - len(waiting)):
                    waiting.append(batch)
                    with suppress(BusyError):
                        self._submit(batch.id, batch.spec, single=False)
                if not waiting:
                    return
                solutions = self._await(waiting[0])
                self._forget([waiting[0]])
                yield from zip(waiting.popleft().deals, solutions, strict=True)
        finally:
            # The reader has gone. What cannot be withdrawn now expires by itself.
            with suppress(UnavailableError):
                self._forget(waiting)

    def _submit(self, solve_id: str, spec: SolveSpec, single: bool) -> Reply:
        return self._store.run(
            "submit_solve",
            id=solve_id,
            spec=spec.model_dump_json(),
            max_nodes=str(spec.max_nodes),
            version=engine_for(spec.question).version,
            max_open=self._max_open,
            keep_seconds=SINGLE_SECONDS if single else BATCH_SECONDS,
            single=single,
        )

    def _await(self, batch: Batch) -> list[Solution]:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            try:
                record = self._poll(batch)
            except (UnavailableError, BusyError):
                if time.monotonic() > deadline:
                    raise
            else:
                if record["state"] == "done":
                    return list(map(solution_of, json.loads(record["solutions"])))
                if record["state"] == "failed":
                    raise UnavailableError(
                        f"No solutions for deals {batch.deals[0]} to {batch.deals[-1]}."
                        f" {record['error']}"
                    )
                deadline = time.monotonic() + PATIENCE_SECONDS
            time.sleep(POLL_SECONDS)

    def _poll(self, batch: Batch) -> Reply:
        try:
            record = self._store.run("get_solve", id=batch.id)
        except NotFoundError:
            record = self._submit(batch.id, batch.spec, single=False)
        if record.get("obstacle"):
            raise UnavailableError(notice(record["obstacle"], SOLVER_VERSION))
        return record

    def _forget(self, batches: Iterable[Batch]) -> None:
        if ids := [batch.id for batch in batches]:
            self._store.run("forget_solves", ids=ids, version=SOLVER_VERSION)


def _batches(job: Job, decks: Iterator[tuple[int, Deck]]) -> Iterator[Batch]:
    question = dict(job.question)
    if job.solver_version != engine_for(job.question).version:
        # This solver may need more nodes for a win than the one that found it.
        question |= {"max_nodes": max(job.max_nodes, DEFAULT_MAX_NODES), "pruning": True}
    while some := list(islice(decks, BATCH_DEALS)):
        spec = SolveSpec(**question, variant=job.variant, decks=[deck for _, deck in some])
        yield Batch(secrets.token_hex(16), [deal for deal, _ in some], spec)
