"""One job on this machine: cut into chunks, solved by a pool, and counted in deal order."""

import math
import secrets
import time
from collections import deque
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from threading import Event

from winnable.engines.choice import engine_for
from winnable.engines.control import Control
from winnable.engines.protocol import Solver
from winnable.game.cards import Deck
from winnable.jobs.deals import Deals
from winnable.jobs.models import Job, JobRequest, JobState
from winnable.jobs.plans import JobPlan
from winnable.library.local.lanes import Task, Timed
from winnable.library.local.pool import Pool
from winnable.library.runner import Progress
from winnable.outcomes import ChunkResult
from winnable.stats import sample_size, win_rate

# Long enough that handing a chunk over costs nothing, short enough for a smooth progress bar.
CHUNK_SECONDS = 0.25
FIRST_CHUNK_DEALS = 16
MAX_CHUNK_DEALS = 100_000


@dataclass
class Totals:
    """The sums over some chunks."""

    won: int = 0
    lost: int = 0
    unknown: int = 0
    nodes: int = 0
    cpu_seconds: float = 0

    @property
    def deals(self) -> int:
        return self.won + self.lost + self.unknown

    def plus(self, chunks: list[Timed[ChunkResult]]) -> "Totals":
        return Totals(
            self.won + sum(chunk.value.won for chunk in chunks),
            self.lost + sum(chunk.value.lost for chunk in chunks),
            self.unknown + sum(chunk.value.unknown for chunk in chunks),
            self.nodes + sum(chunk.value.nodes for chunk in chunks),
            self.cpu_seconds + sum(chunk.cpu_seconds for chunk in chunks),
        )


class LocalJob:
    """A job that runs while its `outcomes` are being read."""

    def __init__(self, request: JobRequest, plan: JobPlan) -> None:
        self.id = f"local-{secrets.token_hex(4)}"
        self.question = plan.question
        self._source = Deals(request.first_deal, plan.deals, request.numbering, plan.decks)
        self._request = request
        self._decks_sha256 = plan.decks_sha256
        self._deals = plan.deals
        self._pilot = request.precision is not None
        self._state: JobState = "running"
        self._unbroken = self._finished = Totals()
        self._created_at = datetime.now(UTC)
        self._finished_at: datetime | None = None
        self._clock_start = self._elapsed = 0.0

    def outcomes(
        self, processes: int, progress: Progress, stop: Event
    ) -> Generator[bytes, None, None]:
        """Solve the deals, and give their outcome bytes in order.

        Setting `stop` ends the job at its first unfinished deal. Later deals that happen to be
        finished are dropped: they are the easy ones, and would bias the rate.
        """
        self._clock_start = time.monotonic()
        with Pool(self.question, min(processes, self._deals)) as pool:
            yield from self._solve_the_rest(pool, progress, stop)
            if self._pilot and self._unbroken.deals == self._deals:
                self._fix_sample_size()
                yield from self._solve_the_rest(pool, progress, stop)
        self._state = "done" if self._unbroken.deals == self._deals else "cancelled"
        self._finished_at = datetime.now(UTC)
        self._count(early=[])
        progress(self.snapshot())

    def deck(self, deal: int) -> Deck:
        return self._source.deck(deal - self._source.first, self.question.rules)

    def snapshot(self) -> Job:
        """The job as a server would report it."""
        finished, unbroken = self._finished, self._unbroken
        speed = finished.deals / self._elapsed if self._elapsed else 0.0
        has_eta = self._state == "running" and speed > 0
        return Job(
            **self._request.model_dump(exclude={"rules", "deals", "deal_file"}),
            **vars(finished),
            id=self.id,
            state=self._state,
            rules=self.question.rules,
            decks_sha256=self._decks_sha256,
            deals=self._deals,
            pilot=self._pilot,
            done=finished.deals,
            unbroken=unbroken.deals,
            win_rate=win_rate(unbroken.won, unbroken.lost, unbroken.unknown),
            elapsed_seconds=self._elapsed,
            deals_per_second=speed,
            eta_seconds=(self._deals - finished.deals) / speed if has_eta else None,
            solver_version=engine_for(self.question).version,
            created_at=self._created_at,
            started_at=self._created_at,
            finished_at=self._finished_at,
        )

    def _solve_the_rest(self, pool: Pool, progress: Progress, stop: Event) -> Iterator[bytes]:
        def tick(early: list[Timed[ChunkResult]]) -> None:
            self._count(early)
            progress(self.snapshot())
            if stop.is_set():
                pool.stop()

        sizes: deque[int] = deque()
        for chunk in pool.map(self._cut_chunks(pool.size, sizes), tick):
            self._unbroken = self._unbroken.plus([chunk])
            yield chunk.value.outcomes
            if len(chunk.value.outcomes) < sizes.popleft():
                return

    def _count(self, early: list[Timed[ChunkResult]]) -> None:
        self._finished = self._unbroken.plus(early)
        self._elapsed = time.monotonic() - self._clock_start

    def _fix_sample_size(self) -> None:
        assert self._request.precision is not None
        pilot = self._unbroken
        self._deals = sample_size(pilot.won, pilot.lost, pilot.unknown, self._request.precision)
        self._pilot = False

    def _cut_chunks(self, lanes: int, sizes: deque[int]) -> Iterator[Task[ChunkResult]]:
        """The tasks for the unsolved deals. Each one's size is added to `sizes`."""
        offset = self._unbroken.deals
        while offset < self._deals:
            # Chunks shrink towards the end, so that the lanes finish together.
            size = min(self._chunk_size(), math.ceil((self._deals - offset) / (2 * lanes)))
            sizes.append(size)
            yield partial(_solve_deals, self._source.part(offset, size), self._request.verify)
            offset += size

    def _chunk_size(self) -> int:
        seen = self._finished
        if not seen.deals:
            return FIRST_CHUNK_DEALS
        by_speed = int(CHUNK_SECONDS * seen.deals / max(seen.cpu_seconds, 1e-6))
        # A speed measured on a few deals has met no hard one, so it is trusted only so far.
        return max(1, min(by_speed, seen.deals, MAX_CHUNK_DEALS))


def _solve_deals(deals: Deals, verify: bool, solver: Solver, control: Control) -> ChunkResult:
    return solver.solve_deals(deals, control, verify)
