"""Following jobs to their end or to Ctrl-C, and saying how they ended."""

from collections.abc import Callable, Sequence
from functools import partial
from threading import Event, Timer
from typing import TYPE_CHECKING

import winnable
from winnable.jobs.models import Job, JobRequest
from winnable.library.runner import Runner
from winnable.limits import MAX_NODES
from winnable_cli import reports
from winnable_cli.progress import Watch
from winnable_cli.terminal import FAILED, INTERRUPTED, show, show_json, tell

if TYPE_CHECKING:
    from winnable.library.client import Client

# Live workers hand in their deals within 3 s. The lease of a dead one is not worth waiting for.
CANCEL_SECONDS = 5


def run(runner: Runner, request: JobRequest) -> tuple[Job, bool]:
    """Run a job with its progress shown. Gives the job, and whether Ctrl-C cut that short."""
    (job,), interrupted = run_all(runner, [request])
    return job, interrupted


def run_all(runner: Runner, requests: Sequence[JobRequest]) -> tuple[list[Job], bool]:
    """The same for several. A server gets them all at once; this machine takes one at a time."""
    if runner.url is None:
        return _in_turn([partial(runner.run_request, request) for request in requests])
    assert isinstance(runner, winnable.Client)
    jobs = []
    for request in requests:
        jobs.append(runner.submit_request(request))
        tell(f"Job {jobs[-1].id} is on {runner.url}.")
    followed, interrupted = _in_turn([partial(runner.wait, job) for job in jobs])
    return followed + [runner.job(job) for job in jobs[len(followed) :]], interrupted


def follow(client: "Client", job: Job, json: bool, detach: bool = False) -> int:
    """Follow a server's job and report it, or only name it. Gives the exit status."""
    if detach:
        _name(job, json)
        return 0
    (job,), interrupted = _in_turn([partial(client.wait, job)])
    report(client, job, json)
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


def report(runner: Runner, job: Job, json: bool, printer: Callable[..., None] = show) -> None:
    """Print a job's result, and what can be done about it."""
    if json:
        show_json(job)
    else:
        printer(*reports.describe_job(job))
    explain_end(runner, job)
    if job.state == "done" and job.unknown > job.crashed and job.max_nodes < MAX_NODES:
        larger = f"--max-nodes {min(job.max_nodes * 4, MAX_NODES)}"
        command = f"winnable retry {job.id} {larger} --server {runner.url}"
        tell(f"A larger budget may settle the unknown deals: {command if runner.url else larger}")


def explain_end(runner: Runner, job: Job) -> None:
    """Say why a job's result is not whole, if it is not."""
    where = f"{job.id} --server {runner.url}"
    if job.state == "failed":
        tell(f"Error: Job {job.id} failed: {job.error}")
        tell(f"Once the cause is mended, `winnable extend {where}` resumes it.")
    elif job.state in ("queued", "running"):
        tell(f"The job goes on. Follow it with `winnable watch {where}`, or use `winnable cancel`.")
    elif job.state == "cancelled" and runner.url:
        tell(f"The job was cancelled. `winnable extend {where}` resumes it.")
    if job.notice:
        tell(job.notice)


def exit_status(jobs: Sequence[Job], interrupted: bool) -> int:
    if interrupted:
        return INTERRUPTED
    return 0 if all(job.state == "done" for job in jobs) else FAILED


def _in_turn(steps: Sequence[Callable[[Watch, Event], Job]]) -> tuple[list[Job], bool]:
    jobs = []
    with Watch() as watch:
        for step in steps:
            jobs.append(step(watch, watch.stop))
            if watch.stop.is_set():
                break
        return jobs, watch.stop.is_set()


def _name(job: Job, json: bool) -> None:
    if json:
        show_json(job)
    else:
        show(job.id)
