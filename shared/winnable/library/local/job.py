"""One job on this machine: cut into chunks, solved by a pool, and counted in deal order."""

import contextlib
import itertools
import math
import secrets
import time
from collections import deque
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any

import numpy as np

from winnable.engines.choice import engine_for
from winnable.engines.control import Control
from winnable.engines.protocol import Solver
from winnable.jobs.deals import Deals
from winnable.jobs.details import count_details
from winnable.jobs.models import Job
from winnable.jobs.plans import JobPlan
from winnable.jobs.sizing import next_size
from winnable.library.local.counting import with_chunks, with_next_chunk, with_retried_deal
from winnable.library.local.pool import Pool
from winnable.library.local.processes import CutShort, Task, Timed
from winnable.library.local.spool import Spool
from winnable.outcomes import VERDICT_MASK, VERDICTS, ChunkResult, Verdict
from winnable.results.blocks import reader_of
from winnable.results.data import JobData
from winnable.results.lifecycle import deals_to_retry, retried_verdicts
from winnable.stats import win_rate

# Long enough that handing a chunk over costs nothing, short enough for a smooth progress bar.
CHUNK_SECONDS = 0.25
FIRST_CHUNK_DEALS = 16
MAX_CHUNK_DEALS = 100_000

OUT_OF_MEMORY = "Memory ran out. Use a smaller node budget, or fewer processes."

Tick = Callable[[list[Timed[ChunkResult]]], None]


def local_id() -> str:
    return f"local-{secrets.token_hex(4)}"


def new_job(plan: JobPlan) -> JobData:
    """A job that has not begun."""
    job = Job(
        **dict(plan.terms),
        **dict.fromkeys(("done", "won", "lost", "unknown", "unbroken"), 0),
        id=local_id(),
        state="queued",
        deals=plan.deals,
        pilot=plan.pilot,
        win_rate=win_rate(0, 0),
        **count_details(plan.terms, {}),
        solver_version=engine_for(plan.question).version,
        created_at=datetime.now(UTC),
    )
    return JobData(job, reader_of(b""), reader_of(b""), plan.decks, plan.names)


class LocalJob:
    """Carries a job on from where it stands. `job` never has a gap, so it can always be saved.

    Unless it is to `keep` the deals' bytes, in memory and then in `folder`, it only counts them.
    """

    def __init__(self, start: JobData, keep: bool, folder: Path | None = None) -> None:
        self.job, self._start, self._hardest = start.job, start, start.hardest
        self._keep = keep
        self._outcomes, self._tries_won = Spool(folder), Spool(folder)
        self._clock_start = time.monotonic()
        for outcomes, tries_won in start.blocks(start.job.done):
            self._append(outcomes.tobytes(), tries_won.tobytes() if self.job.has_details else b"")
            self._make_room()

    def close(self) -> None:
        self._outcomes.close()
        self._tries_won.close()

    @property
    def data(self) -> JobData:
        readers = self._outcomes.read, self._tries_won.read
        return JobData(self.job, *readers, self._start.decks, self._start.names, self._hardest)

    def run(
        self, processes: int, report: Callable[[Job], object], stop: Event, only_retry: bool = False
    ) -> None:
        """Solve what is owed. What the machine cuts short ends with an `error`.

        Setting `stop` ends the job at its first unfinished deal. Later deals that happen to be
        finished are dropped: they are the easy ones, and would bias the rate.
        """

        def tick(early: list[Timed[ChunkResult]]) -> None:
            self._read_the_clock()
            report(with_chunks(self.job, early))
            if stop.is_set():
                pool.stop()

        if self.job.is_complete or (only_retry and not self.job.retrying):
            self._end()
            return
        self._begin()
        size = processes if self.job.pilot else min(processes, self.job.deals)
        try:
            with self.noting_trouble(), Pool(self.job.question, size) as pool:
                if self._retry(pool, tick) and not only_retry:
                    while self._solve_the_rest(pool, tick) and self.job.pilot:
                        stage = next_size(self.job)
                        self._set(deals=stage.deals, pilot=not stage.is_final)
        finally:
            self._read_the_clock()
            self._end()

    @contextlib.contextmanager
    def noting_trouble(self) -> Iterator[None]:
        """What keeps the machine from going on becomes the job's `error`."""
        try:
            yield
        except CutShort as error:
            self._set(error=self.job.error or str(error))
        except MemoryError:
            self._set(error=self.job.error or OUT_OF_MEMORY)

    def _end(self) -> None:
        self._set(
            state="done" if self.job.is_complete else "cancelled",
            previous_max_nodes=self.job.previous_max_nodes if self.job.retrying else None,
            eta_seconds=None,
            finished_at=self.job.finished_at or datetime.now(UTC),
        )

    def _set(self, **changes: Any) -> None:
        self.job = self.job.model_copy(update=changes)

    def _begin(self) -> None:
        job, version = self.job, engine_for(self.job.question).version
        earlier = [each for each in job.solver_versions if job.done and each != version]
        self._clock_start = time.monotonic()
        self._set(
            state="running",
            solver_version=version,
            solver_versions=[*earlier, version],
            started_at=job.started_at or datetime.now(UTC),
            finished_at=None,
            error=None,
        )

    def _read_the_clock(self) -> None:
        job = self.job
        elapsed = self._start.job.elapsed_seconds + time.monotonic() - self._clock_start
        speed = job.done / elapsed if elapsed else 0.0
        eta = (job.deals - job.done) / speed if speed and not job.retrying else None
        self._set(elapsed_seconds=elapsed, deals_per_second=speed, eta_seconds=eta)

    def _solve_the_rest(self, pool: Pool, tick: Tick) -> bool:
        """Whether it got to the end."""
        sizes: deque[int] = deque()
        for chunk in pool.map(self._cut_chunks(pool.size, sizes), tick):
            self._append(chunk.value.outcomes, chunk.value.tries_won)
            self._note_hardest(self.job.done, chunk.value)
            self.job = with_next_chunk(self.job, chunk)
            self._make_room()
            if len(chunk.value.outcomes) < sizes.popleft():
                return False
        return True

    def _retry(self, pool: Pool, tick: Tick) -> bool:
        """Whether it got to the end. It goes in order, so the deals that it owes are the last."""
        if not self.job.retrying:
            return True
        reached = deals_to_retry(self.job) - self.job.retrying
        asked, answered = itertools.tee(itertools.islice(self._to_retry(), reached, None))
        results = pool.map((self._task(offset, 1) for offset, _ in asked), lambda early: tick([]))
        for (offset, was), result in zip(answered, results, strict=True):
            if not result.value.outcomes:
                return False
            self._outcomes.change(offset, result.value.outcomes[0])
            self._note_hardest(offset, result.value)
            self.job = with_retried_deal(self.job, self.job.first_deal + offset, was, result)
        return True

    def _to_retry(self) -> Iterator[tuple[int, Verdict]]:
        """The offset and the present verdict of each deal that a retry solves again."""
        first, retried = 0, retried_verdicts(self.job)
        for block, _ in self.data.blocks(self.job.done):
            codes = block & VERDICT_MASK
            for place in np.flatnonzero(np.isin(codes, retried)).tolist():
                yield first + place, VERDICTS[codes[place]]
            first += len(block)

    def _append(self, outcomes: bytes, tries_won: bytes) -> None:
        if self._keep:
            self._outcomes.append(outcomes)
            self._tries_won.append(tries_won)

    def _make_room(self) -> None:
        self._outcomes.make_room()
        self._tries_won.make_room()

    def _note_hardest(self, offset: int, chunk: ChunkResult) -> None:
        if chunk.outcomes and (self._hardest is None or chunk.hardest_nodes > self._hardest[1]):
            self._hardest = offset + chunk.hardest_index, chunk.hardest_nodes

    def _cut_chunks(self, processes: int, sizes: deque[int]) -> Iterator[Task[ChunkResult]]:
        """The tasks for the unsolved deals. Each one's size is added to `sizes`."""
        offset, deals = self.job.done, self.job.deals
        while offset < deals:
            # Chunks shrink towards the end, so that the processes finish together.
            size = min(self._chunk_size(), math.ceil((deals - offset) / (2 * processes)))
            sizes.append(size)
            yield self._task(offset, size)
            offset += size

    def _chunk_size(self) -> int:
        seen = self.job
        if not seen.done:
            return 1 if seen.is_blind else FIRST_CHUNK_DEALS
        by_speed = int(CHUNK_SECONDS * seen.done / max(seen.cpu_seconds, 1e-6))
        # A speed measured on a few deals has met no hard one, so it is trusted only so far.
        return max(1, min(by_speed, seen.done, MAX_CHUNK_DEALS))

    def _task(self, offset: int, count: int) -> Task[ChunkResult]:
        return partial(_solve_deals, self._start.deals.part(offset, count), self.job.verify)


def _solve_deals(deals: Deals, verify: bool, solver: Solver, control: Control) -> ChunkResult:
    return solver.solve_deals(deals, control, verify)
