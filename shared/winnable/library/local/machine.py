"""`Local`: jobs and single deals on this machine's cores."""

import contextlib
import os
import secrets
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Event

from winnable.engines.choice import engine_for
from winnable.engines.tasks import run_task
from winnable.errors import InputError, NotFoundError, WinnableError
from winnable.jobs.audits import Audit
from winnable.jobs.models import AuditRequest, ExtendRequest, Job, JobRequest, RetryRequest
from winnable.jobs.plans import JobPlan, plan_job
from winnable.jobs.players import question_for_moves
from winnable.jobs.solves import Review, ReviewRequest, Solve, SolveRequest, plan_solve
from winnable.library.inputs import FilePath, Progress, checked
from winnable.library.local.again import SolverOfDeals
from winnable.library.local.autosave import Autosave
from winnable.library.local.job import LocalJob, local_id, new_job
from winnable.library.local.pool import Pool, load_solver
from winnable.library.local.studies import LocalStudies
from winnable.library.runner import Notify, Runner, id_of
from winnable.library.saving import KeptFile, open_result
from winnable.resources import default_processes
from winnable.results import lifecycle, resuming
from winnable.results.audit import audit_job, keeping
from winnable.results.compare import DEFAULT_FLIPS, Comparison, compare_jobs, export_flips
from winnable.results.data import JobData
from winnable.results.estimates import Estimate, estimate
from winnable.results.export import Export, export_deals
from winnable.results.manifest import Manifest, make_manifest
from winnable.results.merging import merged
from winnable.results.resultfile import write_result

MAX_PROCESSES = 1024


class Local(Runner):
    """Solves on this machine, in `processes` processes: by default, one for each core.

    It keeps each job's verdicts until `close`, for `deals`, `compare`, `manifest` and the rest.
    With `keep=False` they are only counted.
    """

    def __init__(self, processes: int | None = None, *, keep: bool = True) -> None:
        if processes is not None and not 1 <= processes <= MAX_PROCESSES:
            raise InputError(f"processes must be from 1 to {MAX_PROCESSES}.", "processes")
        self._processes = processes or default_processes()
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
        return self._adopt(self._files.enter_context(open_result(path)))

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
        if request.notify_url is not None:
            raise InputError("notify_url is for a job on a server.", "notify_url")
        return self._run_plan(plan_job(request), progress, stop, save)

    def estimate_request(self, request: JobRequest) -> Estimate:
        def run_stage(plan: JobPlan, deadline: float) -> Job:
            def watch(job: Job) -> None:
                if time.monotonic() > deadline:
                    stop.set()

            stop, work = Event(), LocalJob(new_job(plan), keep=False)
            work.run(1, watch, stop)
            return work.job

        plan = plan_job(request)
        load_solver(plan.question)
        return estimate(plan, run_stage, self._processes)

    def merge(self, jobs: Iterable[Job | str]) -> Job:
        parts = {id_of(job): self._find(job) for job in jobs}
        return self._adopt(merged(parts, local_id()))

    def raising(self, job: Job) -> Job:
        if job.error is not None:
            raise WinnableError(f"{job.error} The result so far is {job!r}.")
        return job

    def inquire(
        self, request: SolveRequest | ReviewRequest, notify: Notify | None = None
    ) -> Solve | Review:
        spec = plan_solve(request)
        load_solver(spec.question, spec.line)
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
        with SolverOfDeals(data, self._processes) as solve:
            yield from export_deals(data, export, partial(solve, question, line=export.line))

    def audit_steps(
        self, job: Job | str, request: AuditRequest, file: KeptFile | None = None
    ) -> Iterator[Audit]:
        data = self._find(job)

        def keep(audit: Audit) -> None:
            audited = replace(data, job=data.job.model_copy(update={"audit": audit}))
            self._jobs[data.job.id] = audited
            if file is not None:
                file.write(write_result(audited))

        with SolverOfDeals(data, self._processes) as solve:
            yield from keeping(audit_job(data, request.sample, solve), keep)

    def audit_file(self, path: FilePath, request: AuditRequest) -> Iterator[Audit]:
        """Audit the job of a result file, and keep the outcome in it if it may be written."""
        if not all(os.access(each, os.W_OK) for each in (path, Path(path).parent)):
            yield from self.audit_steps(self.load(path), request)
            return
        with KeptFile(path) as file:
            yield from self.audit_steps(self.load(path), request, file)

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

    def _run_plan(
        self, plan: JobPlan, progress: Progress | None, stop: Event | None, save: FilePath | None
    ) -> Job:
        if save is None:
            return self._carry_on(new_job(plan), None, progress, stop)
        with KeptFile(save) as file:
            if file.held is None:
                return self._carry_on(new_job(plan), file, progress, stop)
            job = resuming.carried_on(file.held.job, plan, str(save))
            start = self._as_ours(replace(file.held, job=job))
            return self._change(start, ExtendRequest(deals=job.deals), file, progress, stop)

    def _find(self, job: Job | str) -> JobData:
        if id_of(job) not in self._jobs:
            raise NotFoundError(
                f"This Local has no job {id_of(job)!r}. It keeps the jobs that it ran or loaded "
                "itself, until it is closed."
            )
        return self._jobs[id_of(job)]

    def _adopt(self, data: JobData) -> Job:
        data = self._as_ours(data)
        self._jobs[data.job.id] = data
        return data.job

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
