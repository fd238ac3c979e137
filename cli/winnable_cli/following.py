"""Following jobs to their end or to Ctrl-C, and saying how they ended."""

import contextlib
import shlex
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from threading import Event, Timer
from typing import TYPE_CHECKING, TypeVar

import winnable
from winnable.jobs.models import ExtendRequest, Job, JobRequest, RetryRequest
from winnable.jobs.solves import Review, ReviewRequest, Solve, SolveRequest
from winnable.library.runner import Runner
from winnable.limits import MAX_NODES
from winnable_cli import reports
from winnable_cli.progress import Watch
from winnable_cli.terminal import FAILED, INTERRUPTED, raising_on_signal, show, show_json, tell

if TYPE_CHECKING:
    from winnable.library.client import Client

# Live workers hand in their deals within 3 s. The lease of a dead one is not worth waiting for.
CANCEL_SECONDS = 5

Result = TypeVar("Result")


def run(runner: Runner, request: JobRequest, save: Path | None = None) -> tuple[Job, bool]:
    """Run a job with its progress shown. Gives the job, and whether Ctrl-C cut that short."""
    if save is not None or runner.url is None:
        return watched(partial(runner.run_request, request, save=save))
    assert isinstance(runner, winnable.Client)
    job = runner.submit_request(request)
    tell(f"Job {job.id} is on {runner.url}.")
    return watched(partial(runner.wait, job))


def watched(step: Callable[[Watch, Event], Result]) -> tuple[Result, bool]:
    with Watch() as watch:
        return step(watch, watch.stop), watch.stop.is_set()


def follow(client: "Client", job: Job, json: bool, detach: bool = False) -> int:
    """Follow a server's job and report it, or only name it. Gives the exit status."""
    if detach:
        _name(job, json)
        return 0
    job, interrupted = watched(partial(client.wait, job))
    report(client, job, json)
    return exit_status([job], interrupted)


def change_file(
    file: Path, request: ExtendRequest | RetryRequest | None, processes: int | None, json: bool
) -> int:
    """Extend, retry or resume the job of a result file, and report it. Gives the exit status."""
    with winnable.Local(processes, keep=False) as local:
        job, interrupted = watched(partial(local.change_file, file, request))
        report(local, job, json, file=file)
    return exit_status([job], interrupted)


def detach(server: str | None, request: JobRequest, json: bool) -> None:
    """Submit a job, and only name it."""
    with winnable.Client(server) as client:
        _name(client.submit_request(request), json)


def cancel(client: "Client", job: Job | str) -> Job:
    """Cancel a job, and give it once its counts have stopped changing."""
    enough = Event()
    timer = Timer(CANCEL_SECONDS, enough.set)
    timer.daemon = True
    timer.start()
    return client.wait(client.cancel(job), stop=enough)


def inquire(runner: Runner, request: SolveRequest | ReviewRequest) -> Solve | Review:
    """Wait for a solve or a review. On a server, Ctrl-C withdraws it."""
    with raising_on_signal() if runner.url else contextlib.nullcontext():
        return runner.inquire(request, notify=tell)


def report(
    runner: Runner,
    job: Job,
    json: bool,
    printer: Callable[..., None] = show,
    file: Path | None = None,
) -> None:
    """Print a job's result, and what can be done about it. `file` is where it is saved."""
    if json:
        show_json(job)
    else:
        printer(*reports.describe_job(job))
    explain_end(runner, job, file)
    if job.state == "done" and job.unknown > job.crashed and job.max_nodes < MAX_NODES:
        larger = f"--max-nodes {min(job.max_nodes * 4, MAX_NODES)}"
        where = _where(runner, job, file)
        advice = f"winnable retry {where} {larger}" if where else larger
        tell(f"A larger budget may settle the unknown deals: {advice}")


def explain_end(runner: Runner, job: Job, file: Path | None = None) -> None:
    """Say why a job's result is not whole, if it is not."""
    where = _where(runner, job, file)
    if job.state == "failed":
        tell(f"Error: Job {job.id} failed: {job.error}")
        tell(f"Once the cause is mended, `winnable extend {where}` resumes it.")
    elif job.state in ("queued", "running"):
        tell(f"The job goes on. Follow it with `winnable watch {where}`, or use `winnable cancel`.")
    elif job.error:
        tell(f"Error: {job.error}")
    if job.state == "cancelled" and where and (job.done or runner.url):
        how = "was cancelled" if runner.url else "is unfinished"
        tell(f"The job {how}. `winnable extend {where}` resumes it.")
    if job.losses_in_doubt and job.state == "done" and where:
        tell(f"`winnable extend {where}` solves the lost deals again.")
    if job.notice:
        tell(job.notice)


def exit_status(jobs: Sequence[Job], interrupted: bool) -> int:
    if interrupted:
        return INTERRUPTED
    return 0 if all(map(_is_what_was_asked, jobs)) else FAILED


def _is_what_was_asked(job: Job) -> bool:
    return job.state == "done" and not job.error and (job.found or 0) >= (job.find or 0)


def _where(runner: Runner, job: Job, file: Path | None) -> str | None:
    """The words that name the job to a later command, if it outlasts this one."""
    if runner.url:
        return f"{job.id} --server {runner.url}"
    return shlex.quote(str(file)) if file else None


def _name(job: Job, json: bool) -> None:
    if json:
        show_json(job)
    else:
        show(job.id)
