"""`Local`: jobs and single deals on this machine's cores."""

import contextlib
import itertools
import os
import secrets
import sys
import tempfile
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from threading import Event
from typing import IO

from winnable.engines.choice import engine_for
from winnable.engines.control import Control
from winnable.engines.errands import run_errand
from winnable.engines.protocol import Solver
from winnable.errors import InputError, NotFoundError, WinnableError
from winnable.game.cards import Deck
from winnable.jobs.models import Job, JobRequest
from winnable.jobs.plans import plan_job
from winnable.jobs.question import Question
from winnable.jobs.solves import Review, ReviewRequest, Solve, SolveRequest, plan_solve
from winnable.library.local.job import LocalJob
from winnable.library.local.pool import Pool
from winnable.library.runner import Notify, Progress, Runner, id_of
from winnable.outcomes import Solution
from winnable.results.blocks import BLOCK_DEALS
from winnable.results.compare import DEFAULT_FLIPS, Comparison, compare_jobs, export_flips
from winnable.results.export import DealFilter, ExportFormat, export_deals
from winnable.results.manifest import Manifest, make_manifest

MAX_PROCESSES = 1024


def available_cores() -> int:
    """The cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def load_solver(question: Question) -> None:
    """Make the solver ready, saying so on standard error if that means compiling it."""
    solver = engine_for(question).solver
    if not solver.is_compiled():
        message = "Compiling the solver for this machine. This happens once, and can take a minute."
        print(message, file=sys.stderr, flush=True)
    solver.warm_up()


@dataclass(frozen=True)
class _KeptJob:
    """A job, and a temporary file with a byte for each of its finished deals."""

    job: LocalJob
    file: IO[bytes]

    def read(self, start: int, count: int) -> Iterator[bytes]:
        for offset in range(start, start + count, BLOCK_DEALS):
            self.file.seek(offset)
            yield self.file.read(min(BLOCK_DEALS, start + count - offset))


class Local(Runner):
    """Solves on this machine, in `processes` processes: by default, one for each core.

    Each job's verdicts wait in a temporary file until `close`, for `deals`, `compare` and
    `manifest`. With `keep=False` they are only counted.
    """

    def __init__(self, processes: int | None = None, *, keep: bool = True) -> None:
        if processes is not None and not 1 <= processes <= MAX_PROCESSES:
            raise InputError(f"processes must be from 1 to {MAX_PROCESSES}.", "processes")
        self._processes = processes or available_cores()
        self._keep = keep
        self._jobs: dict[str, _KeptJob] = {}
        self._files = contextlib.ExitStack()

    def close(self) -> None:
        self._jobs.clear()
        self._files.close()

    def run_request(
        self, request: JobRequest, progress: Progress | None = None, stop: Event | None = None
    ) -> Job:
        job = LocalJob(request, plan_job(request))
        load_solver(job.question)
        outcomes = job.outcomes(self._processes, progress or (lambda job: None), stop or Event())
        with contextlib.closing(outcomes):
            if self._keep:
                self._jobs[job.id] = _KeptJob(job, self._store(outcomes))
            else:
                deque(outcomes, maxlen=0)
        return job.snapshot()

    def inquire(
        self, request: SolveRequest | ReviewRequest, notify: Notify | None = None
    ) -> Solve | Review:
        spec = plan_solve(request)
        load_solver(spec.question)
        with Pool(spec.question, size=1) as pool:
            (findings,) = pool.map([partial(run_errand, spec)])
        return spec.answer(
            id=f"local-{secrets.token_hex(4)}",
            state="done",
            solver_version=engine_for(spec.question).version,
            **findings.value[0],
        )

    def export_filtered(
        self, job: Job | str, format: ExportFormat, keep: DealFilter, solutions: bool
    ) -> Iterator[str]:
        kept = self._find(job)
        result = kept.job.snapshot()
        outcomes = kept.read(0, result.unbroken)
        if not solutions:
            yield from export_deals(result.first_deal, outcomes, format, keep)
            return
        with Pool(kept.job.question, self._processes) as pool:
            find = partial(_find_solutions, pool, kept.job)
            yield from export_deals(result.first_deal, outcomes, format, keep, find)

    def compare(
        self, first: Job | str, second: Job | str, flips: int = DEFAULT_FLIPS
    ) -> Comparison:
        if flips < 0:
            raise InputError("flips cannot be negative.", "flips")
        one, other = self._find(first), self._find(second)
        return compare_jobs(one.job.snapshot(), other.job.snapshot(), one.read, other.read, flips)

    def export_flips(self, first: Job | str, second: Job | str) -> Iterator[str]:
        one, other = self._find(first), self._find(second)
        return export_flips(one.job.snapshot(), other.job.snapshot(), one.read, other.read)

    def manifest(self, job: Job | str) -> Manifest:
        kept = self._find(job)
        return make_manifest(kept.job.snapshot(), kept.read)

    def _find(self, job: Job | str) -> _KeptJob:
        if id_of(job) not in self._jobs:
            raise NotFoundError(
                f"This Local has no job {id_of(job)!r}. It keeps the jobs that it ran itself, "
                "until it is closed."
            )
        return self._jobs[id_of(job)]

    def _store(self, outcomes: Iterable[bytes]) -> IO[bytes]:
        with _using_temporary_files():
            file = self._files.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        for piece in outcomes:
            with _using_temporary_files():
                file.write(piece)
                file.flush()
        return file


@contextlib.contextmanager
def _using_temporary_files() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WinnableError(
            f"Cannot keep the verdicts in a temporary file: {error.strerror}. "
            "Set TMPDIR to a folder with a byte of room for each deal."
        ) from None


def _find_solutions(
    pool: Pool, job: LocalJob, deals: Iterable[int]
) -> Iterator[tuple[int, Solution]]:
    asked, answered = itertools.tee(deals)
    solved = pool.map(partial(_solve, job.deck(deal)) for deal in asked)
    return ((deal, timed.value) for deal, timed in zip(answered, solved, strict=True))


def _solve(deck: Deck, solver: Solver, control: Control) -> Solution:
    return solver.solve(deck, control)
