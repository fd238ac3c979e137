"""The ledger as the API uses it. The workers' side is `winnable.ledger.work`."""

import hashlib
import re
import secrets
import time
from collections.abc import Callable, Iterable, Iterator, Sequence

from winnable.engines.choice import engine_for
from winnable.errors import ConflictError, InputError, NotFoundError
from winnable.game.cards import Deck
from winnable.game.numbering import check_deal_range, numbered_deck
from winnable.jobs.models import FleetStatus, Job, JobPage, JobRequest, JobSummary, Worker
from winnable.jobs.plans import plan_job
from winnable.jobs.players import require_a_search, require_same_player
from winnable.jobs.solves import Review, ReviewRequest, Solve, SolveRequest
from winnable.ledger.batches import question_for_moves, require_no_obstacle, stream_solutions
from winnable.ledger.blocks import pack_names, read_bytes, read_decks, read_names
from winnable.ledger.intake import take_in
from winnable.ledger.listing import JobFilter, list_jobs
from winnable.ledger.metrics import (
    JOBS_SHOWN,
    ClusterMetrics,
    RequestCounter,
    metrics_of,
    status_of,
)
from winnable.ledger.records import count, first_fields, job_of, worker_of
from winnable.ledger.solves import Solves
from winnable.ledger.store import Reply, Store, key, refusal
from winnable.ledger.studies import KeptStudies
from winnable.ledger.tally import summary_of
from winnable.ledger.versions import heirs_of
from winnable.limits import MAX_DEALS, MAX_NODES
from winnable.outcomes import Solution
from winnable.settings import Settings

ID = re.compile("[0-9a-f]{1,64}")
JOB_ID_BYTES = 6
IDEMPOTENCY_SECONDS = 24 * 3600
MAX_PAGE = 1000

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
        self.studies = KeptStudies(self._store, self)

    def ping(self) -> None:
        """Raises UnavailableError unless Redis answers, and its version and data suit us."""
        self._store.check_server()
        self._store.run("get_all", ids=[])

    def close(self) -> None:
        self._store.close()

    def create(self, request: JobRequest, idempotency_key: str | None = None) -> Job:
        """Submits a job. For a day, the same key and request give the same job again."""
        plan = plan_job(request)
        fields = first_fields(plan.terms, engine_for(plan.question).version, plan.pilot)
        record = self._store.run(
            "create",
            plan.decks or b"",
            pack_names(plan.names),
            id=secrets.token_hex(JOB_ID_BYTES),
            fields=fields,
            deals=plan.deals,
            max_open=self._settings.max_open_jobs,
            idempotency=_digest(idempotency_key),
            idempotency_seconds=IDEMPOTENCY_SECONDS,
            digest=_digest(f"{plan.deals} {fields['spec']} {plan.names}"),
        )
        return job_of(record)

    def take_in(
        self,
        job: Job,
        outcomes: bytes,
        tries_won: bytes = b"",
        decks: bytes = b"",
        names: Sequence[str] = (),
        hardest: tuple[int, int] | None = None,
    ) -> Job:
        """Stores a job that was solved elsewhere, under a new id, from its first deals' bytes."""
        job_id = secrets.token_hex(JOB_ID_BYTES)
        return job_of(take_in(self._store, job_id, job, outcomes, tries_won, decks, names, hardest))

    def get(self, job_id: str) -> Job:
        return job_of(self._on_job("get", job_id))

    def list_jobs(
        self, limit: int = 50, cursor: int | None = None, keep: JobFilter | None = None
    ) -> JobPage:
        """Jobs, newest first. Those submitted meanwhile do not shift the later pages."""
        if not 1 <= limit <= MAX_PAGE:
            raise InputError(f"A page holds from 1 to {MAX_PAGE:,} jobs.", "limit")
        cursor = None if cursor is None else min(max(cursor, 0), 2**53)
        return list_jobs(self._store, limit, cursor, keep)

    def open_jobs(self) -> list[Job]:
        """The jobs that have not ended, oldest first."""
        jobs = map(job_of, self._store.run("list_open")["jobs"])
        return sorted(jobs, key=lambda job: job.created_at)

    def summary(self, job_id: str) -> JobSummary:
        return summary_of(self._on_job("summarize", job_id))

    def cancel(self, job_id: str) -> Job:
        """Stops a job and keeps its finished deals. A job that has ended stays as it is.

        Waits briefly for the workers' last commits, so the counts that it gives are final.
        """
        deadline = time.monotonic() + CANCEL_SECONDS
        record = self._on_job("cancel", job_id)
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
        job = self.get(job_id)
        if not 1 <= deals <= MAX_DEALS:
            raise InputError(f"A job has from 1 to {MAX_DEALS:,} deals.", "deals")
        require_same_player(job, engine_for(job.question).version)
        if job.decks_sha256 is None:
            check_deal_range(job.first_deal, deals, job.numbering, job.rules)
        elif deals > job.deals:
            raise ConflictError(f"The job's file has only {job.deals:,} decks. Submit a new job.")
        return job_of(self._change("extend", job, deals=deals))

    def retry(self, job_id: str, max_nodes: int) -> Job:
        """Solves an ended job's unknown deals again. It ends as a job with that budget would.

        One that was stopped early solves no new deals meanwhile, and is `cancelled` again after.
        """
        if not 1 <= max_nodes <= MAX_NODES:
            raise InputError(f"A budget is from 1 to {MAX_NODES:,} nodes.", "max_nodes")
        job = self.get(job_id)
        require_a_search(job)
        return job_of(self._change("retry", job, max_nodes=max_nodes, call=secrets.token_hex(8)))

    def outcomes(self, job: Job, start: int = 0, count: int | None = None) -> Iterator[bytes]:
        """The outcome bytes of `count` deals from offset `start`, in pieces of bounded size.

        They end with the job's last deal at the latest. An unfinished deal's byte is zero.
        """
        return read_bytes(self._store, job.id, "outcomes", start, _stop(job, start, count))

    def tries_won(self, job: Job, start: int = 0, count: int | None = None) -> Iterator[bytes]:
        """Like `outcomes`, for the second byte of a job that has `tries`."""
        return read_bytes(self._store, job.id, "tries", start, _stop(job, start, count))

    def decks(self, job: Job, start: int = 0, count: int | None = None) -> bytes:
        """A job's own decks from offset `start`, end to end. Empty if its deals are numbered."""
        stop = _stop(job, start, count)
        if job.decks_sha256 is None or start >= stop:
            return b""
        return read_decks(self._store, job.id, start, stop)

    def names(self, job: Job, start: int = 0, count: int | None = None) -> list[str]:
        """The names of those decks, of which some may be "". Empty if no deck has a name."""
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
        self, request: SolveRequest | ReviewRequest, asker: str | None = None
    ) -> Solve | Review:
        """Has one position solved ahead of all jobs. A repeated request gives the same solve."""
        return self._solves.submit(request, _digest(asker))

    def get_solve(self, solve_id: str, wait: float = 0) -> Solve | Review:
        """Waits up to `wait` seconds for it to end."""
        return self._solves.get(_checked_id(solve_id, "no_solve"), wait)

    def withdraw(self, solve_id: str, asker: str | None = None, everyone: bool = False) -> None:
        """Takes back that asker's question, or one that came without a name.

        An open solve that nobody waits for any longer is stopped and forgotten.
        """
        self._solves.withdraw(_checked_id(solve_id, "no_solve"), _digest(asker), everyone)

    def require_workers(self, job: Job) -> None:
        """Raises UnavailableError if nobody is there to find this job's solutions."""
        question = question_for_moves(job)
        work = {"version": engine_for(question).version, "max_nodes": str(question.max_nodes)}
        require_no_obstacle(self._store.run("obstacle", **work) | work)

    def solutions(
        self, job: Job, deals: Iterable[int], check_reader: Callable[[], None] = lambda: None
    ) -> Iterator[tuple[int, Solution]]:
        """Has the workers solve these deals of a job again, and gives each with its solution.

        Reads `deals` only a few hundred ahead and keeps their order. Closing it withdraws the rest,
        and so does an error from `check_reader`, which is called while it waits.
        """
        decks = ((deal, self.deck(job, deal)) for deal in deals)
        return stream_solutions(self._solves, job, decks, check_reader)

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
        workers = map(worker_of, self._store.run("workers")["workers"])
        return sorted(workers, key=lambda worker: worker.id)

    def status(self) -> FleetStatus:
        return status_of(self._store.run("snapshot"))

    def metrics(self) -> ClusterMetrics:
        return metrics_of(self._store.run("snapshot", shown=JOBS_SHOWN))

    def count_request(self, method: str, route: str, status: int, seconds: float) -> None:
        """Counts an HTTP request, and never raises. Labels must come from a bounded set."""
        self._requests.add(method, route, status, seconds)

    def _on_job(self, operation: str, job_id: str, **arguments: object) -> Reply:
        return self._store.run(operation, id=_checked_id(job_id, "no_job"), **arguments)

    def _change(self, operation: str, job: Job, **arguments: object) -> Reply:
        heirs, max_open = heirs_of([engine_for(job.question)]), self._settings.max_open_jobs
        return self._on_job(operation, job.id, heirs=heirs, max_open=max_open, **arguments)


def _checked_id(text: str, reason: str) -> str:
    # Anything else could name another of the ledger's keys.
    if not ID.fullmatch(text):
        raise refusal(reason)
    return text


def _stop(job: Job, start: int, count: int | None) -> int:
    return job.deals if count is None else min(start + count, job.deals)


def _digest(text: str | None) -> str | None:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest() if text else None
