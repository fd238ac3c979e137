"""What is known of the client of this request: its release, and whether it is still there."""

import errno
import re
import select
import socket
from collections.abc import Callable

from flask import request

from winnable.errors import ConflictError
from winnable.game.variants import resolve_rules
from winnable.jobs.models import JobRequest
from winnable.jobs.release_1_1 import understands
from winnable_api.context import service

OLD_CLIENT = re.compile(r"winnable/1\.[01]\.")

TOO_NEW = (
    "The job has a player, rules or deal numbers that this client does not know."
    " Upgrade winnable to 1.2 or later."
)

# The names that routes give to a job's id.
JOB_IDS = ("id", "first", "second")


def is_old_client() -> bool:
    """Whether it is release 1.0 or 1.1, which knows neither blind players nor redeals."""
    return bool(OLD_CLIENT.match(request.headers.get("User-Agent", "")))


def keep_new_jobs_from_old_clients() -> None:
    """Such a client would fail on the answer, or give a blind player's rate as the game's."""
    if not (is_old_client() and request.url_rule and "/jobs/<" in request.url_rule.rule):
        return
    for name, job_id in (request.view_args or {}).items():
        job = service().ledger.get(job_id) if name in JOB_IDS else None
        if job and not understands(job, job.numbering):
            raise ConflictError(TOO_NEW)


def refuse_new_job_of_old_client(job: JobRequest) -> None:
    """Before the job is made, since that client could not even read its id."""
    if is_old_client():
        question = job.under(resolve_rules(job.variant, job.rules))
        if not understands(question, job.numbering):
            raise ConflictError(TOO_NEW)


def connection() -> socket.socket | None:
    """The socket that this request came by, where the server tells."""
    found: socket.socket | None = request.environ.get("gunicorn.socket")
    return found


def presence_check() -> Callable[[], None]:
    """A function that raises once the client has hung up, also after the request was answered."""
    line = connection()

    def check() -> None:
        if line is None:
            return
        watch = select.poll()
        watch.register(line, select.POLLIN)
        if watch.poll(0) and not line.recv(1, socket.MSG_PEEK):
            raise ConnectionResetError(errno.ECONNRESET, "The client has gone")

    return check
