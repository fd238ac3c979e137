"""`Client`: jobs and single deals on a winnable server."""

import contextlib
import hashlib
import platform
import time
import uuid
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from threading import Event
from typing import Unpack

from winnable.errors import NotFoundError, UnavailableError
from winnable.jobs.audits import Audit
from winnable.jobs.difficulty import write_difficulty
from winnable.jobs.fleet import FleetStatus, Worker
from winnable.jobs.grades import write_grades
from winnable.jobs.history import Event as FleetEvent
from winnable.jobs.history import EventList, History, Span
from winnable.jobs.models import (
    Answer,
    AuditRequest,
    ExtendRequest,
    Job,
    JobPage,
    JobRequest,
    JobState,
    RetryRequest,
)
from winnable.jobs.owners import ForbiddenError
from winnable.jobs.plans import plan_job
from winnable.jobs.solves import OpenSolve, OpenSolves, Review, ReviewRequest, Solve, SolveRequest
from winnable.jobs.summaries import JobSummary
from winnable.library import inputs
from winnable.library.connection import PROMPT, Connection, body_of, pauses, segment
from winnable.library.inputs import FilePath, JobOptions, Progress
from winnable.library.runner import Notify, Runner, id_of
from winnable.library.saving import KeptFile, open_result
from winnable.library.server_solves import inquire
from winnable.library.server_studies import ServerStudies
from winnable.library.tokens import Tokens
from winnable.results.compare import DEFAULT_FLIPS, Comparison
from winnable.results.data import JobData
from winnable.results.estimates import Estimate
from winnable.results.export import Export
from winnable.results.manifest import Manifest
from winnable.results.merging import MergeRequest
from winnable.results.resultfile import MEDIA_TYPE, measure_result, write_result
from winnable.results.resuming import carried_on, leads_to

# A job outlasts a restart of the API or of Redis, so waiting for one does too.
OUTAGE_SECONDS = 300


class _Workers(Answer):
    workers: list[Worker]


class Client(Runner):
    """A server at `url`: by default $WINNABLE_SERVER, or else http://127.0.0.1:8000.

    The token defaults to $WINNABLE_API_TOKEN. Jobs run on after the client has gone.
    """

    def __init__(self, url: str | None = None, token: str | None = None) -> None:
        self._connection = Connection(url, token)
        self.url: str = self._connection.url
        self.studies: ServerStudies = ServerStudies(self._connection, self.wait)
        self.tokens: Tokens = Tokens(self._connection)

    def close(self) -> None:
        self._connection.close()

    def submit(self, variant: str, deals: int | None = None, **options: Unpack[JobOptions]) -> Job:
        """Start a job, without waiting for it."""
        return self.submit_request(inputs.job_request(variant, deals, **options))

    def job(self, job: Job | str) -> Job:
        return self._connection.ask(Job, "GET", _path(job), repeat=True, timeout=PROMPT)

    def jobs(
        self,
        *,
        state: JobState | Collection[JobState] = (),
        name: str | None = None,
        owner: str | None = None,
    ) -> Iterator[Job]:
        """The jobs, newest first: all, or by `state`, by a part of their `name` or by `owner`."""
        states = state if isinstance(state, str) else list(state)
        params = _given(state=states, name=name, owner=owner)
        while True:
            page = self._connection.ask(JobPage, "GET", "/jobs", params=params, repeat=True)
            yield from page.jobs
            if page.next_cursor is None:
                return
            params["cursor"] = page.next_cursor

    def wait(
        self, job: Job | str, progress: Progress | None = None, stop: Event | None = None
    ) -> Job:
        """Follow a job until it ends or `stop` is set, and give it as it then stands."""
        stop = stop or Event()
        latest = job = self.job(job)
        answered = time.monotonic()
        for pause in pauses():
            if progress is not None:
                progress(latest)
            if latest.finished or stop.wait(pause):
                break
            try:
                latest = self.job(job)
                answered = time.monotonic()
            except UnavailableError as error:
                if time.monotonic() - answered > OUTAGE_SECONDS:
                    raise
                latest = latest.model_copy(update={"notice": f"{error} Trying again."})
        return latest

    def cancel(self, job: Job | str) -> Job:
        """Stop a job and keep its result so far. It is `cancelling` until its workers let go."""
        return self._connection.ask(Job, "POST", f"{_path(job)}/cancel", json={}, repeat=True)

    def delete(self, job: Job | str) -> None:
        """Forget a job and its verdicts."""
        self._connection.send("DELETE", _path(job))

    def extend(self, job: Job | str, deals: int) -> Job:
        """Grow a job to `deals` in all, or resume a cancelled one. Only new deals are solved."""
        body = body_of(inputs.checked(ExtendRequest, deals=deals))
        return self._connection.ask(Job, "POST", f"{_path(job)}/extend", json=body)

    def retry(self, job: Job | str, max_nodes: int) -> Job:
        """Try a job's unknown deals again, with a larger budget."""
        body = body_of(inputs.checked(RetryRequest, max_nodes=max_nodes))
        return self._connection.ask(Job, "POST", f"{_path(job)}/retry", json=body)

    def summary(self, job: Job | str) -> JobSummary:
        """A job's convergence, effort histogram, example deals and hardest deals."""
        return self._connection.ask(JobSummary, "GET", f"{_path(job)}/summary", repeat=True)

    def solves(self, *, owner: str | None = None) -> list[OpenSolve]:
        """The open solves and reviews, oldest first."""
        params = _given(owner=owner)
        return self._connection.ask(OpenSolves, "GET", "/solves", params=params, repeat=True).solves

    def stop_solve(self, solve: OpenSolve | str) -> None:
        """End an open solve or review, for all who wait for it."""
        solve_id = segment(solve if isinstance(solve, str) else solve.id, "solve")
        self._connection.send("DELETE", f"/solves/{solve_id}", params={"everyone": True})

    def workers(self) -> list[Worker]:
        """The live workers."""
        return self._connection.ask(_Workers, "GET", "/workers", timeout=PROMPT).workers

    def history(self, span: Span = "hour") -> History:
        """The speed, the cores and the backlog over an `hour`, a `day` or a `week`."""
        return self._connection.ask(History, "GET", "/history", params={"span": span})

    def events(self, limit: int = 50) -> list[FleetEvent]:
        """Jobs that ended, workers that came and went, and work taken back, newest first."""
        return self._connection.ask(EventList, "GET", "/events", params={"limit": limit}).events

    def status(self) -> FleetStatus:
        """The service's cores, speed and backlog."""
        return self._connection.ask(FleetStatus, "GET", "/status", timeout=PROMPT)

    def compare(
        self, first: Job | str, second: Job | str, flips: int = DEFAULT_FLIPS
    ) -> Comparison:
        path = _comparison_path(first, second)
        return self._connection.ask(Comparison, "GET", path, params={"flips": flips}, repeat=True)

    def export_flips(self, first: Job | str, second: Job | str) -> Iterator[str]:
        return self._connection.stream(f"{_comparison_path(first, second)}/flips.csv")

    def manifest(self, job: Job | str) -> Manifest:
        return self._connection.ask(Manifest, "GET", f"{_path(job)}/manifest", repeat=True)

    def save(self, job: Job | str, path: FilePath) -> None:
        with KeptFile(path) as file:
            self._save(self.job(job), file)

    def load(self, path: FilePath) -> Job:
        with open_result(path) as data:
            return self._upload(data)

    def submit_request(self, request: JobRequest, key: str | None = None) -> Job:
        # With the key, sending this twice still makes one job.
        headers = {"Idempotency-Key": key or str(uuid.uuid4())}
        body = body_of(request)
        return self._connection.ask(Job, "POST", "/jobs", json=body, headers=headers, repeat=True)

    def estimate_request(self, request: JobRequest) -> Estimate:
        return self._connection.ask(Estimate, "POST", "/estimates", json=body_of(request))

    def merge(self, jobs: Iterable[Job | str]) -> Job:
        body = body_of(inputs.checked(MergeRequest, jobs=list(map(id_of, jobs))))
        return self._connection.ask(Job, "POST", "/merges", json=body)

    def run_request(
        self,
        request: JobRequest,
        progress: Progress | None = None,
        stop: Event | None = None,
        save: FilePath | None = None,
    ) -> Job:
        if save is None:
            return self.wait(self.submit_request(request), progress, stop)
        with KeptFile(save) as file:
            job = self.wait(self._start_saved(request, file), progress, stop)
            self._save(job, file)
            return job

    def inquire(
        self, request: SolveRequest | ReviewRequest, notify: Notify | None = None
    ) -> Solve | Review:
        return inquire(self._connection, request, notify)

    def audit_steps(self, job: Job | str, request: AuditRequest) -> Iterator[Audit]:
        for lines in self._connection.stream(f"{_path(job)}/audit", {"progress": True}, request):
            yield from map(Audit.model_validate_json, lines.splitlines())

    def export_rows(self, job: Job | str, export: Export) -> Iterator[str]:
        keep = export.keep
        params = _given(
            verdict=list(keep.verdicts),
            min_nodes=keep.min_nodes,
            max_nodes=keep.max_nodes,
            limit=keep.limit,
            difficulty=keep.difficulty and write_difficulty(keep.difficulty),
            grade=keep.grade and write_grades(keep.grade),
            solutions=export.solutions or None,
            line=export.line if export.solutions else None,
            cards=export.cards or None,
        )
        return self._connection.stream(f"{_path(job)}/deals.{export.format}", params)

    def _save(self, job: Job, file: KeptFile) -> None:
        file.require_room_for(job)
        file.write(self._connection.download_file(f"{_path(job)}/results"), check=True)

    def _start_saved(self, request: JobRequest, file: KeptFile) -> Job:
        """Starts the file's job, or goes on with it. A run that is killed leaves no second one."""
        if file.held is None:
            job = self._submit_for(request, file)
            self._save(job, file)
            return self._go_on(job, job.deals)
        wanted = carried_on(file.held.job, plan_job(request), str(file.path))
        with contextlib.suppress(NotFoundError, ForbiddenError):
            # The job that the file came from may have run on since.
            if leads_to(job := self.job(wanted.id), wanted):
                return self._go_on(job, wanted.deals)
        job = self._upload(replace(file.held, job=wanted))
        self._save(job, file)
        return self._go_on(job, wanted.deals)

    def _submit_for(self, request: JobRequest, file: KeptFile) -> Job:
        """Until the file is there to name the job, the same command has the same key."""
        command = repr((platform.node(), file.path.resolve(), body_of(request)))
        job = self.submit_request(request, hashlib.sha256(command.encode()).hexdigest())
        is_extended = request.find is None and request.deals not in (None, job.deals)
        if is_extended or job.max_nodes != request.max_nodes:
            return self.submit_request(request)
        return job

    def _go_on(self, job: Job, deals: int) -> Job:
        if job.finished or job.deals < deals:
            return self.extend(job, max(job.deals, deals))
        return job

    def _upload(self, data: JobData) -> Job:
        headers = {"Content-Type": MEDIA_TYPE, "Content-Length": str(measure_result(data)[0])}
        content = write_result(data)
        return self._connection.ask(Job, "POST", "/results", content=content, headers=headers)


def _given(**params: object) -> dict[str, object]:
    return {name: value for name, value in params.items() if value not in (None, [])}


def _path(job: Job | str) -> str:
    return f"/jobs/{segment(id_of(job), 'job')}"


def _comparison_path(first: Job | str, second: Job | str) -> str:
    return f"{_path(first)}/compare/{segment(id_of(second), 'job')}"
