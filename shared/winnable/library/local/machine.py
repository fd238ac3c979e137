"""`Local`: jobs and single deals on this machine's cores."""

import contextlib
import itertools
import os
import secrets
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from threading import Event

from winnable.engines.choice import engine_for
from winnable.engines.control import Control
from winnable.engines.protocol import Solver
from winnable.engines.tasks import run_task
from winnable.errors import InputError, NotFoundError, WinnableError
from winnable.game.cards import Deck
from winnable.jobs.models import ExtendRequest, Job, JobRequest, RetryRequest
from winnable.jobs.plans import JobPlan, plan_job
from winnable.jobs.players import question_for_moves
from winnable.jobs.question import Question
from winnable.jobs.solves import Review, ReviewRequest, Solve, SolveRequest, plan_solve
from winnable.library.inputs import FilePath, Progress, checked
from winnable.library.local.autosave import Autosave
from winnable.library.local.job import LocalJob, local_id, new_job
from winnable.library.local.pool import Pool
from winnable.library.local.studies import LocalStudies
from winnable.library.runner import Notify, Runner, id_of
from winnable.library.saving import KeptFile, open_result
from winnable.outcomes import Solution
from winnable.results import lifecycle, resuming
from winnable.results.compare import DEFAULT_FLIPS, Comparison, compare_jobs, export_flips
from winnable.results.data import JobData
from winnable.results.export import Export, export_deals
from winnable.results.manifest import Manifest, make_manifest
from winnable.results.resultfile import write_result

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
        message = (
            "Compiling the solver for this machine. This happens once, and takes a minute or two."
        )
        print(message, file=sys.stderr, flush=True)
    solver.warm_up()


class Local(Runner):
    """Solves on this machine, in `processes` processes: by default, one for each core.

    It keeps each job's verdicts until `close`, for `deals`, `compare`, `manifest` and the rest.
    With `keep=False` they are only counted.
    """

    def __init__(self, processes: int | None = None, *, keep: bool = True) -> None:
        if processes is not None and not 1 <= processes <= MAX_PROCESSES:
            raise InputError(f"processes must be from 1 to {MAX_PROCESSES}.", "processes")
        self._processes = processes or available_cores()
        self._keep = keep
        self._jobs: dict[str, JobData] = {}
        self._files = contextlib.ExitStack()
        self.studies = LocalStudies(self, self._find, self._run_plan, keep)

    def close(self) -> None:
        self._jobs.clear()
        self._files.close()

    def job(self, job: Job | str) -> Job:
        return self._find(job).job

    def load(self, path: FilePath) -> Job:
        data = self._as_ours(self._files.enter_context(open_result(path)))
        self._jobs[data.job.id] = data
        return data.job

    def save(self, job: Job | str, path: FilePath) -> None:
        data = self._find(job)
        with KeptFile(path) as file:
            file.require_room_for(data.job)
            file.write(write_result(data))

    def extend(self, job: Job | str, deals: int) -> Job:
        """Grow a job to `deals` in all, or resume it. Gives the job once it has ended."""
        return self.raising(self._change(self._find(job), checked(ExtendRequest, deals=deals)))

    def retry(self, job: Job | str, max_nodes: int) -> Job:
        """Try a job's unknown deals again, with a larger budget. Gives the job after that."""
        request = checked(RetryRequest, max_nodes=max_nodes)
        return self.raising(self._change(self._find(job), request))

    def change_file(
        self,
        path: FilePath,
        request: ExtendRequest | RetryRequest | None,
        progress: Progress | None = None,
        stop: Event | None = None,
    ) -> Job:
        """Extend, retry or just resume the job of a result file, and keep that up to date."""
        with KeptFile(path) as file:
            if file.held is None:
                raise InputError(f"Cannot read {path}: No such file or directory.")
            request = request or ExtendRequest(deals=file.held.job.deals)
            return self._change(self._as_ours(file.held), request, file, progress, stop)

    def run_request(
        self,
        request: JobRequest,
        progress: Progress | None = None,
        stop: Event | None = None,
        save: FilePath | None = None,
    ) -> Job:
        plan = plan_job(request)
        if save is None:
            return self._run_plan(plan, progress, stop)
        with KeptFile(save) as file:
            if file.held is None:
                return self._carry_on(new_job(plan), file, progress, stop)
            job = resuming.carried_on(file.held.job, plan, str(save))
            start = self._as_ours(replace(file.held, job=job))
            return self._change(start, ExtendRequest(deals=job.deals), file, progress, stop)

    def raising(self, job: Job) -> Job:
        if job.error is not None:
            raise WinnableError(f"{job.error} The result so far is {job!r}.")
        return job

    def inquire(
        self, request: SolveRequest | ReviewRequest, notify: Notify | None = None
    ) -> Solve | Review:
        spec = plan_solve(request)
        load_solver(spec.question)
        with Pool(spec.question, size=1) as pool:
            (findings,) = pool.map([partial(run_task, spec)])
        return spec.answer(
            id=f"local-{secrets.token_hex(4)}",
            state="done",
            solver_version=engine_for(spec.question).version,
            **findings.value[0],
        )

    def export_rows(self, job: Job | str, export: Export) -> Iterator[str]:
        data = self._find(job)
        if not export.solutions:
            yield from export_deals(data, export)
            return
        question = question_for_moves(data.job, engine_for(data.job.question).version)
        load_solver(question)
        with Pool(question, self._processes) as pool:
            yield from export_deals(data, export, partial(_find_solutions, pool, data))

    def compare(
        self, first: Job | str, second: Job | str, flips: int = DEFAULT_FLIPS
    ) -> Comparison:
        if flips < 0:
            raise InputError("flips cannot be negative.", "flips")
        one, other = self._find(first), self._find(second)
        return compare_jobs(one.job, other.job, one.outcomes, other.outcomes, flips)

    def export_flips(self, first: Job | str, second: Job | str) -> Iterator[str]:
        one, other = self._find(first), self._find(second)
        return export_flips(one.job, other.job, one.outcomes, other.outcomes)

    def manifest(self, job: Job | str) -> Manifest:
        return make_manifest(self._find(job))

    def _run_plan(self, plan: JobPlan, progress: Progress | None, stop: Event | None) -> Job:
        return self._carry_on(new_job(plan), None, progress, stop)

    def _find(self, job: Job | str) -> JobData:
        if id_of(job) not in self._jobs:
            raise NotFoundError(
                f"This Local has no job {id_of(job)!r}. It keeps the jobs that it ran or loaded "
                "itself, until it is closed."
            )
        return self._jobs[id_of(job)]

    def _as_ours(self, data: JobData) -> JobData:
        """Two files may be copies of one job that went on in different ways."""
        if data.job.id not in self._jobs:
            return data
        return replace(data, job=data.job.model_copy(update={"id": local_id()}))

    def _change(
        self,
        data: JobData,
        request: ExtendRequest | RetryRequest,
        file: KeptFile | None = None,
        progress: Progress | None = None,
        stop: Event | None = None,
    ) -> Job:
        if isinstance(request, ExtendRequest):
            change = lifecycle.extend(data.job, request.deals)
        else:
            change = lifecycle.retry(data.job, request.max_nodes)
        if change is None:
            return self._carry_on(data, file, progress, stop)
        start = replace(data, job=change.job)
        return self._carry_on(start, file, progress, stop, change.only_retry)

    def _carry_on(
        self,
        start: JobData,
        file: KeptFile | None,
        progress: Progress | None,
        stop: Event | None,
        only_retry: bool = False,
    ) -> Job:
        """A job that this machine cuts short is given with its `error`, and is kept and saved."""
        is_kept = self._keep or start.job.id in self._jobs
        progress = progress or (lambda job: None)
        autosave = Autosave(file)

        def report(job: Job) -> None:
            progress(job)
            autosave.now_and_then(work.data)

        if not start.job.is_complete:
            load_solver(start.job.question)
        work = LocalJob(start, is_kept or file is not None, file.path.parent if file else None)
        self._files.callback(work.close)
        try:
            work.run(self._processes, report, stop or Event(), only_retry)
        finally:
            with work.noting_trouble():
                autosave.now(work.data)
            if is_kept:
                self._jobs[work.job.id] = work.data
            else:
                work.close()
        progress(work.job)
        return work.job


def _find_solutions(
    pool: Pool, data: JobData, deals: Iterable[int]
) -> Iterator[tuple[int, Solution]]:
    asked, answered = itertools.tee(deals)
    solved = pool.map(partial(_solve, data.deck(deal)) for deal in asked)
    return ((deal, timed.value) for deal, timed in zip(answered, solved, strict=True))


def _solve(deck: Deck, solver: Solver, control: Control) -> Solution:
    return solver.solve(deck, control)
