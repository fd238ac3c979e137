"""`Client`: jobs and single deals on a winnable server."""

import contextlib
import time
import uuid
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial
from threading import Event
from typing import Unpack
from urllib.parse import quote

from winnable.errors import InputError, NotFoundError, UnavailableError, WinnableError
from winnable.jobs.difficulty import write_difficulty
from winnable.jobs.models import (
    Answer,
    ExtendRequest,
    FleetStatus,
    Job,
    JobPage,
    JobRequest,
    JobState,
    JobSummary,
    Request,
    RetryRequest,
    Worker,
)
from winnable.jobs.plans import plan_job
from winnable.jobs.solves import Review, ReviewRequest, Solve, SolveRequest
from winnable.library import inputs
from winnable.library.connection import PROMPT, Connection
from winnable.library.inputs import FilePath, JobOptions, Progress
from winnable.library.runner import Notify, Runner, id_of
from winnable.library.saving import KeptFile, open_result
from winnable.library.server_studies import ServerStudies
from winnable.results.compare import DEFAULT_FLIPS, Comparison
from winnable.results.data import JobData
from winnable.results.export import Export
from winnable.results.manifest import Manifest
from winnable.results.resultfile import MEDIA_TYPE, write_result
from winnable.results.resuming import carried_on, leads_to

# Polling starts fast, for small jobs, and slows to this.
POLL_SECONDS = 0.5

# How long the server holds back its answer about an unfinished solve. A notice waits as long.
WAIT_SECONDS = 2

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

    def close(self) -> None:
        self._connection.close()

    def submit(self, variant: str, deals: int | None = None, **options: Unpack[JobOptions]) -> Job:
        """Start a job, without waiting for it."""
        return self.submit_request(inputs.job_request(variant, deals, **options))

    def job(self, job: Job | str) -> Job:
        return self._connection.ask(Job, "GET", _path(job), repeat=True, timeout=PROMPT)

    def jobs(
        self, *, state: JobState | Collection[JobState] = (), name: str | None = None
    ) -> Iterator[Job]:
        """The jobs, newest first: all, or those in a `state` or with `name` in their names."""
        params = _given(state=state if isinstance(state, str) else list(state), name=name)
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
        for pause in _pauses():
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
        body = _body(inputs.checked(ExtendRequest, deals=deals))
        return self._connection.ask(Job, "POST", f"{_path(job)}/extend", json=body)

    def retry(self, job: Job | str, max_nodes: int) -> Job:
        """Try a job's unknown deals again, with a larger budget."""
        body = _body(inputs.checked(RetryRequest, max_nodes=max_nodes))
        return self._connection.ask(Job, "POST", f"{_path(job)}/retry", json=body)

    def summary(self, job: Job | str) -> JobSummary:
        """A job's convergence, effort histogram, example deals and hardest deals."""
        return self._connection.ask(JobSummary, "GET", f"{_path(job)}/summary", repeat=True)

    def workers(self) -> list[Worker]:
        """The live workers."""
        return self._connection.ask(_Workers, "GET", "/workers", timeout=PROMPT).workers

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

    def submit_request(self, request: JobRequest) -> Job:
        # With the key, sending this twice still makes one job.
        headers = {"Idempotency-Key": str(uuid.uuid4())}
        body = _body(request)
        return self._connection.ask(Job, "POST", "/jobs", json=body, headers=headers, repeat=True)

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
            if file.held is None:
                job = self.submit_request(request)
            else:
                wanted = carried_on(file.held.job, plan_job(request), str(save))
                job = self._still_here(wanted) or self._upload(replace(file.held, job=wanted))
                job = self.extend(job, max(job.deals, wanted.deals))
            job = self.wait(job, progress, stop)
            self._save(job, file)
            return job

    def inquire(
        self, request: SolveRequest | ReviewRequest, notify: Notify | None = None
    ) -> Solve | Review:
        kind: type[Solve | Review]
        kind, path = (
            (Solve, "/solves") if isinstance(request, SolveRequest) else (Review, "/reviews")
        )
        # Others may be waiting for the same solve. The key says who withdraws.
        asker = {"Idempotency-Key": str(uuid.uuid4())}
        ask = partial(self._connection.ask, kind, repeat=True)
        solve = ask("POST", path, json=_body(request), headers=asker)
        path, told, pauses = f"{path}/{solve.id}", None, _pauses()
        try:
            while not solve.finished:
                if notify is not None and solve.notice not in (None, told):
                    notify(told := str(solve.notice))
                asked_at = time.monotonic()
                solve = ask("GET", path, params={"wait": WAIT_SECONDS})
                if not solve.finished:  # A server that is old or busy does not wait.
                    time.sleep(max(0, asked_at + next(pauses) - time.monotonic()))
        except KeyboardInterrupt:
            with contextlib.suppress(WinnableError):
                self._connection.send("DELETE", path, headers=asker, timeout=PROMPT)
            raise
        if solve.state == "failed":
            raise WinnableError(f"The server could not solve the deal: {solve.error}")
        return solve

    def export_rows(self, job: Job | str, export: Export) -> Iterator[str]:
        keep = export.keep
        params = _given(
            verdict=list(keep.verdicts),
            min_nodes=keep.min_nodes,
            max_nodes=keep.max_nodes,
            limit=keep.limit,
            difficulty=keep.difficulty and write_difficulty(keep.difficulty),
            solutions=export.solutions or None,
            cards=export.cards or None,
        )
        return self._connection.stream(f"{_path(job)}/deals.{export.format}", params)

    def _save(self, job: Job, file: KeptFile) -> None:
        file.require_room_for(job)
        file.write(self._connection.download(f"{_path(job)}/results"), check=True)

    def _still_here(self, wanted: Job) -> Job | None:
        """The job that a file came from, which may have run on since."""
        with contextlib.suppress(NotFoundError):
            job = self.job(wanted.id)
            return job if leads_to(job, wanted) else None
        return None

    def _upload(self, data: JobData) -> Job:
        headers = {"Content-Type": MEDIA_TYPE}
        content = write_result(data)
        return self._connection.ask(Job, "POST", "/results", content=content, headers=headers)


def _given(**params: object) -> dict[str, object]:
    return {name: value for name, value in params.items() if value not in (None, [])}


def _segment(job: Job | str) -> str:
    if not id_of(job).strip(".") or "/" in id_of(job):
        raise InputError(f"{id_of(job)!r} is not the id of a job.", "job")
    return quote(id_of(job), errors="replace")


def _path(job: Job | str) -> str:
    return f"/jobs/{_segment(job)}"


def _comparison_path(first: Job | str, second: Job | str) -> str:
    return f"{_path(first)}/compare/{_segment(second)}"


def _body(request: Request) -> object:
    """Only what the caller gave, which leaves the defaults to the server."""
    return request.model_dump(mode="json", exclude_unset=True, exclude_none=True)


def _pauses() -> Iterator[float]:
    pause = 0.02
    while True:
        yield pause
        pause = min(pause * 1.3, POLL_SECONDS)
