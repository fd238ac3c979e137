"""The ledger as the API uses it. The workers' side is `winnable.ledger.work`."""

import re
import secrets
import time
from collections.abc import Callable, Generator, Iterable, Iterator

from winnable.engines.choice import engine_for
from winnable.engines.tasks import Findings
from winnable.errors import InputError, NotFoundError
from winnable.game.cards import Deck
from winnable.game.numbering import numbered_deck
from winnable.jobs.fleet import FleetStatus, Worker
from winnable.jobs.history import Event, History, Span
from winnable.jobs.models import Job, JobPage, JobRequest
from winnable.jobs.owners import Caps, Usage
from winnable.jobs.plans import JobPlan, plan_job
from winnable.jobs.question import LineKind, Question
from winnable.jobs.solves import OpenSolve, Review, ReviewRequest, Solve, SolveRequest, SolveSpec
from winnable.jobs.summaries import JobSummary
from winnable.ledger import batches, notifications
from winnable.ledger.blocks import read_bytes
from winnable.ledger.changes import change_job
from winnable.ledger.decks import read_decks, read_names, stage_decks
from winnable.ledger.history import read_events, read_history
from winnable.ledger.intake import take_in
from winnable.ledger.listing import JobFilter, list_jobs, read_jobs
from winnable.ledger.metrics import (
    JOBS_SHOWN,
    ClusterMetrics,
    RequestCounter,
    metrics_of,
    status_of,
)
from winnable.ledger.records import (
    count,
    digest_of,
    job_of,
    new_job,
    new_job_id,
    usage_of,
    worker_of,
)
from winnable.ledger.refusals import refusal
from winnable.ledger.solves import Solves
from winnable.ledger.store import Reply, Store, in_parts, key
from winnable.ledger.studies import KeptStudies
from winnable.ledger.tally import summary_of
from winnable.ledger.tokens import Tokens
from winnable.limits import MAX_DEALS, MAX_NODES
from winnable.outcomes import Solution
from winnable.results import lifecycle
from winnable.results.data import JobData
from winnable.settings import Settings

ID = re.compile("[0-9a-f]{1,64}")
IDEMPOTENCY_SECONDS = 24 * 3600
MAX_PAGE = 1000
WORKERS_A_READ = 200

# How long the cause is kept for which a download broke off.
CAUSE_SECONDS = 600

# How long a cancel waits for the workers to hand in their finished deals.
CANCEL_SECONDS = 2.5
CANCEL_POLL_SECONDS = 0.02


class Ledger:
    """Jobs, solves and the fleet's figures, in Redis. Threads and forked processes may share it.

    Every method may raise UnavailableError, and one that takes an id may raise NotFoundError.
    """

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._store = Store(settings)
        self._solves = Solves(self._store, settings)
        self._requests = RequestCounter(self._store)
        self.tokens = Tokens(self._store)
        self.studies = KeptStudies(self._store, self, settings.max_open_jobs)

    def ping(self) -> None:
        """Raises UnavailableError unless Redis answers, and its version and data suit us."""
        self._store.check_server()
        self._store.run("get_all", ids=[])

    def close(self) -> None:
        self._store.close()

    def create(
        self, request: JobRequest, idempotency_key: str | None = None, owner: str | None = None
    ) -> Job:
        """Submits a job. For a day, the same owner, key and request give the same job again."""
        more = {}
        if request.notify_url is not None:
            more["notify_url"] = str(notifications.checked_url(request.notify_url, self._settings))
        return self.start(plan_job(request), idempotency_key, owner, **more)

    def start(
        self,
        plan: JobPlan,
        idempotency_key: str | None = None,
        owner: str | None = None,
        **more: str,
    ) -> Job:
        """`more` are fields of the job's record that are not among its terms."""
        job = new_job(plan, owner, stage_decks(self._store, plan.decks, plan.names), **more)
        record = self._store.run(
            "create",
            job=job,
            max_open=self._settings.max_open_jobs,
            idempotency=digest_of(idempotency_key, owner),
            idempotency_seconds=IDEMPOTENCY_SECONDS,
            digest=digest_of(f"{plan.deals} {job['fields']['spec']} {job.get('decks')} {more}"),
        )
        return job_of(record)

    def take_in(self, data: JobData) -> Job:
        """Stores a job that was solved elsewhere and has been checked, under a new id."""
        return job_of(take_in(self._store, new_job_id(), data))

    def get(self, job_id: str) -> Job:
        return job_of(self._on_job("get", job_id))

    def owner_of(self, job_id: str) -> str | None:
        """Also of a job whose record is damaged."""
        return self._on_job("get", job_id).get("owner")

    def list_jobs(
        self, limit: int = 50, cursor: int | None = None, keep: JobFilter | None = None
    ) -> JobPage:
        """Jobs, newest first. Those submitted meanwhile do not shift the later pages."""
        if not 1 <= limit <= MAX_PAGE:
            raise InputError(f"A page holds from 1 to {MAX_PAGE:,} jobs.", "limit")
        cursor = None if cursor is None else min(max(cursor, 0), 2**53)
        return list_jobs(self._store, limit, cursor, keep or JobFilter())

    def open_jobs(self) -> list[Job]:
        """The jobs that have not ended, oldest first."""
        jobs, _ = read_jobs(self._store, list(self._store.run("open_ids")["ids"]))
        return sorted(jobs, key=lambda job: job.created_at)

    def summary(self, job_id: str) -> JobSummary:
        return summary_of(self._on_job("summarize", job_id))

    def cancel(self, job_id: str) -> Job:
        """Stops a job and keeps its finished deals. A job that has ended stays as it is.

        Waits briefly for the workers' last commits, so the counts that it gives are final.
        """
        record = self._on_job("cancel", job_id)
        # The workers of a large fleet learn of it later.
        deadline = time.monotonic() + CANCEL_SECONDS * min(record["pace"], 2)
        while record["state"] == "cancelling" and time.monotonic() < deadline:
            time.sleep(CANCEL_POLL_SECONDS)
            record = self._on_job("get", job_id)
        if record["state"] == "cancelling":
            record = self._on_job("cancel", job_id, force=True)
        return job_of(record)

    def delete(self, job_id: str) -> None:
        """Stops a job and forgets all about it."""
        self._on_job("delete", job_id, call=secrets.token_hex(8))

    def extend(self, job_id: str, deals: int) -> Job:
        """Raises a job's total to `deals`, and resumes it if it was cancelled or failed."""
        if not 1 <= deals <= MAX_DEALS:
            raise InputError(f"A job has from 1 to {MAX_DEALS:,} deals.", "deals")
        return self._change(job_id, lambda job: lifecycle.extend(job, deals))

    def retry(self, job_id: str, max_nodes: int) -> Job:
        """Solves an ended job's unknown deals again. It ends as a job with that budget would.

        One that was stopped early solves no new deals meanwhile, and is `cancelled` again after.
        """
        if not 1 <= max_nodes <= MAX_NODES:
            raise InputError(f"A budget is from 1 to {MAX_NODES:,} nodes.", "max_nodes")
        return self._change(job_id, lambda job: lifecycle.retry(job, max_nodes))

    def set_audit(self, job_id: str, audit_json: str) -> Job:
        """Keeps an audit's outcome with a job, in place of any earlier one."""
        job_id = _checked_id(job_id, "no_job")
        return job_of(self._store.run("set_audit", audit_json.encode(), id=job_id))

    def outcomes(self, job: Job, start: int = 0, count: int | None = None) -> Iterator[bytes]:
        """The outcome bytes of `count` deals from offset `start`, in pieces of bounded size.

        They end with the job's last deal at the latest. An unfinished deal's byte is zero.
        """
        return read_bytes(self._store, job.id, "outcomes", start, _stop(job, start, count))

    def tries_won(self, job: Job, start: int = 0, count: int | None = None) -> Iterator[bytes]:
        """Like `outcomes`, for the second byte of a job that `has_details`."""
        return read_bytes(self._store, job.id, "tries", start, _stop(job, start, count))

    def decks(self, job: Job, start: int = 0, count: int | None = None) -> bytes:
        """A job's own decks from offset `start`, end to end. Empty if its deals are numbered."""
        stop = _stop(job, start, count)
        if job.decks_sha256 is None or start >= stop:
            return b""
        return read_decks(self._store, job.id, start, stop)

    def names(self, job: Job, start: int = 0, count: int | None = None) -> list[str]:
        """The names of those decks, of which some may be "". Empty if no deck has a name."""
        if job.decks_sha256 is None:
            return []
        return read_names(self._store, job.id, start, _stop(job, start, count))

    def hardest(self, job: Job) -> tuple[int, int] | None:
        """The offset of the deal that took the most nodes, and how many."""
        record = self._on_job("get", job.id)
        if "hardest" not in record:
            return None
        return count(record, "hardest"), count(record, "hardest_nodes")

    def frontier(self, job: Job) -> int:
        """The offset from which no deal is finished."""
        return count(self._on_job("get", job.id), "frontier")

    def deck(self, job: Job, deal: int) -> Deck:
        """The cards of one of a job's deals, by its number."""
        offset = deal - job.first_deal
        if not 0 <= offset < job.deals:
            last = job.first_deal + job.deals - 1
            raise NotFoundError(f"The job has deals {job.first_deal} to {last} only.")
        if job.decks_sha256 is None:
            return numbered_deck(deal, job.rules, job.numbering)
        return tuple(read_decks(self._store, job.id, offset, offset + 1))

    def submit_solve(
        self,
        request: SolveRequest | ReviewRequest,
        asker: str | None = None,
        owner: str | None = None,
    ) -> Solve | Review:
        """Has one position solved ahead of the jobs. An owner's repeated request is one solve."""
        return self._solves.submit(request, asker, owner)

    def get_solve(self, solve_id: str, wait: float = 0) -> Solve | Review:
        """Waits up to `wait` seconds for it to end. One that nobody asks about is soon stopped."""
        return self._solves.get(_checked_id(solve_id, "no_solve"), wait)

    def open_solves(self, owner: str | None = None) -> list[OpenSolve]:
        """All that have not ended, or one owner's, oldest first."""
        return self._solves.list_open(owner)

    def withdraw(
        self,
        solve_id: str,
        asker: str | None = None,
        everyone: bool = False,
        owner: str | None = None,
    ) -> None:
        """Takes back that asker's question, or one that came without a name.

        An open solve that nobody waits for any longer is stopped and forgotten. With `owner`,
        anybody else's solve is not found.
        """
        self._solves.withdraw(_checked_id(solve_id, "no_solve"), asker, everyone, owner)

    def require_workers(self, job: Job) -> None:
        """Raises UnavailableError if nobody is there to find this job's solutions."""
        question = batches.moves_question(job)
        work = {"version": engine_for(question).version, "max_nodes": str(question.max_nodes)}
        batches.require_no_obstacle(self._store.run("obstacle", **work) | work)

    def solutions(
        self,
        job: Job,
        deals: Iterable[int],
        check_reader: Callable[[], None] = lambda: None,
        owner: str | None = None,
        question: Question | None = None,
        line: LineKind = "quick",
    ) -> Iterator[tuple[int, Solution]]:
        """Has the workers solve these deals of a job again, and gives each with its solution."""
        decks = ((deal, self.deck(job, deal)) for deal in deals)
        question = question or batches.moves_question(job)
        return batches.stream_solutions(
            self._solves, job, decks, check_reader, owner, question, line
        )

    def run_batches(
        self,
        specs: Iterable[SolveSpec],
        check_reader: Callable[[], None] = lambda: None,
        owner: str | None = None,
    ) -> Generator[list[Findings], None, None]:
        """The findings about each spec's decks, in order, made in `owner`'s share of the fleet.

        Reads `specs` only a few ahead. Closing it withdraws the rest, and so does an error from
        `check_reader`, which is called while it waits.
        """
        return batches.run_batches(self._solves, specs, check_reader, owner)

    def usage(self, owner: str) -> Usage:
        return usage_of(self._store.run("usage", owner=owner))

    def set_caps(self, owner: str, caps: Caps) -> Usage:
        """Replaces an owner's caps. Jobs that have used up the CPU-hours wait for a higher one."""
        given = caps.model_dump(include=set(Caps.model_fields), exclude_none=True)
        texts = {name: str(cap) for name, cap in given.items()}
        return usage_of(self._store.run("set_caps", owner=owner, caps=texts))

    def note_cause(self, download_id: str, cause: str) -> None:
        """Keeps why a download broke off, for any API process to tell."""
        with self._store.explained():
            self._store.redis.set(key("download", download_id), cause, ex=CAUSE_SECONDS)

    def cause_of(self, download_id: str) -> str:
        with self._store.explained():
            cause = self._store.redis.get(key("download", _checked_id(download_id, "no_cause")))
        if cause is None:
            raise refusal("no_cause")
        return str(cause, "utf-8")

    def workers(self) -> list[Worker]:
        parts = in_parts(sorted(self._store.run("worker_ids")["ids"]), WORKERS_A_READ)
        replies = (self._store.run("workers", ids=some) for some in parts)
        return [worker_of(record) for reply in replies for record in reply["workers"]]

    def status(self) -> FleetStatus:
        return status_of(self._store.run("snapshot"))

    def metrics(self) -> ClusterMetrics:
        return metrics_of(self._store.run("snapshot", shown=JOBS_SHOWN))

    def history(self, span: Span) -> History:
        return read_history(self._store, span)

    def events(self, limit: int) -> list[Event]:
        """The latest, newest first."""
        return read_events(self._store, limit)

    def do_chores(self) -> None:
        """Tells of the jobs that have ended, and gives back the disk of deleted ones."""
        self._store.shrink_file()
        while notifications.send_next(self._store, self._settings):
            pass

    def count_request(self, method: str, route: str, status: int, seconds: float) -> None:
        """Counts an HTTP request, and never raises. Labels must come from a bounded set."""
        self._requests.add(method, route, status, seconds)

    def _on_job(self, operation: str, job_id: str, **arguments: object) -> Reply:
        return self._store.run(operation, id=_checked_id(job_id, "no_job"), **arguments)

    def _change(self, job_id: str, decide: Callable[[Job], lifecycle.Change | None]) -> Job:
        job_id = _checked_id(job_id, "no_job")
        return change_job(self._store, job_id, decide, self._settings.max_open_jobs)


def _checked_id(text: str, reason: str) -> str:
    # Anything else could name another of the ledger's keys.
    if not ID.fullmatch(text):
        raise refusal(reason)
    return text


def _stop(job: Job, start: int, count: int | None) -> int:
    return job.deals if count is None else min(start + count, job.deals)
