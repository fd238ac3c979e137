"""The ledger as the API uses it. The workers' side is `winnable.ledger.work`."""

import hashlib
import re
import secrets
import time
from collections.abc import Iterable, Iterator

from winnable.engines.agnes import SOLVER_VERSION
from winnable.engines.choice import engine_for
from winnable.errors import ConflictError, InputError, NotFoundError
from winnable.game.cards import Deck
from winnable.game.numbering import check_deal_range, numbered_deck
from winnable.jobs.models import FleetStatus, Job, JobPage, JobRequest, JobSummary, Worker
from winnable.jobs.plans import plan_job
from winnable.jobs.solves import Review, ReviewRequest, Solve, SolveRequest
from winnable.ledger.blocks import read_decks, read_outcomes
from winnable.ledger.metrics import ClusterMetrics, RequestCounter, metrics_of
from winnable.ledger.records import JobSpec, count, job_of, whole, worker_of
from winnable.ledger.solves import Solves
from winnable.ledger.store import Reply, Store, refusal
from winnable.ledger.tally import summary_of
from winnable.limits import MAX_DEALS, MAX_NODES
from winnable.outcomes import Solution
from winnable.settings import Settings

ID = re.compile("[0-9a-f]{1,64}")
JOB_ID_BYTES = 6
IDEMPOTENCY_SECONDS = 24 * 3600
MAX_PAGE = 1000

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

    def ping(self) -> None:
        """Raises UnavailableError unless Redis answers, and its version and data suit us."""
        self._store.check_server()
        self._store.run("obstacle", version=SOLVER_VERSION)

    def close(self) -> None:
        self._store.close()

    def create(self, request: JobRequest, idempotency_key: str | None = None) -> Job:
        """Submits a job. For a day, the same key and request give the same job again."""
        plan = plan_job(request)
        derived = {"rules": plan.question.rules, "decks_sha256": plan.decks_sha256}
        spec = JobSpec.model_validate({**dict(request), **derived}).model_dump_json()
        record = self._store.run(
            "create",
            plan.decks or b"",
            id=secrets.token_hex(JOB_ID_BYTES),
            spec=spec,
            deals=plan.deals,
            max_nodes=str(request.max_nodes),
            pilot=request.precision is not None,
            version=engine_for(plan.question).version,
            max_open=self._settings.max_open_jobs,
            idempotency=_digest(idempotency_key) if idempotency_key else None,
            idempotency_seconds=IDEMPOTENCY_SECONDS,
            request=_digest(f"{plan.deals} {request.max_nodes} {spec}"),
        )
        return job_of(record)

    def get(self, job_id: str) -> Job:
        return job_of(self._on_job("get", job_id))

    def list_jobs(self, limit: int = 50, cursor: int | None = None) -> JobPage:
        """Jobs, newest first. Those submitted meanwhile do not shift the later pages."""
        if not 1 <= limit <= MAX_PAGE:
            raise InputError(f"A page holds from 1 to {MAX_PAGE:,} jobs.", "limit")
        below = None if cursor is None else str(min(max(cursor, 0), 2**53))
        page = self._store.run("list", limit=limit, cursor=below)
        return JobPage(
            jobs=[job_of(record) for record in page["jobs"]],
            total=page["total"],
            next_cursor=whole(page["next_cursor"]) if "next_cursor" in page else None,
        )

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
        if job.decks_sha256 is None:
            check_deal_range(job.first_deal, deals, job.numbering, job.rules)
        elif deals > job.deals:
            raise ConflictError(f"The job's file has only {job.deals:,} decks. Submit a new job.")
        return job_of(self._change("extend", job_id, deals=deals))

    def retry(self, job_id: str, max_nodes: int) -> Job:
        """Solves a finished job's unknown deals again. It ends as a job with that budget would."""
        if not 1 <= max_nodes <= MAX_NODES:
            raise InputError(f"A budget is from 1 to {MAX_NODES:,} nodes.", "max_nodes")
        return job_of(self._change("retry", job_id, max_nodes=max_nodes, call=secrets.token_hex(8)))

    def outcomes(self, job: Job, start: int = 0, count: int | None = None) -> Iterator[bytes]:
        """The outcome bytes of `count` deals from offset `start`, in pieces of bounded size.

        They end with the job's last deal at the latest. An unfinished deal's byte is zero.
        """
        stop = job.deals if count is None else min(start + count, job.deals)
        return read_outcomes(self._store, job.id, start, stop)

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

    def submit_solve(self, request: SolveRequest | ReviewRequest) -> Solve | Review:
        """Has one deal solved ahead of all jobs. A repeated request gives the same solve."""
        return self._solves.submit(request)

    def get_solve(self, solve_id: str) -> Solve | Review:
        if not ID.fullmatch(solve_id):
            raise refusal("no_solve")
        return self._solves.get(solve_id)

    def require_workers(self) -> None:
        """Raises UnavailableError if nobody is there to find solutions."""
        self._solves.require_workers()

    def solutions(self, job: Job, deals: Iterable[int]) -> Iterator[tuple[int, Solution]]:
        """Has the workers solve these deals of a job again, and gives each with its solution.

        Reads `deals` only a few hundred ahead and keeps their order. Closing it withdraws the rest.
        """
        return self._solves.stream(job, ((deal, self.deck(job, deal)) for deal in deals))

    def workers(self) -> list[Worker]:
        workers = map(worker_of, self._store.run("workers")["workers"])
        return sorted(workers, key=lambda worker: worker.id)

    def status(self) -> FleetStatus:
        return self.metrics().status

    def metrics(self) -> ClusterMetrics:
        return metrics_of(self._store.run("snapshot", version=SOLVER_VERSION))

    def count_request(self, method: str, route: str, status: int, seconds: float) -> None:
        """Counts an HTTP request, and never raises. Labels must come from a bounded set."""
        self._requests.add(method, route, status, seconds)

    def _on_job(self, operation: str, job_id: str, **arguments: object) -> Reply:
        # Anything else could name another of the ledger's keys.
        if not ID.fullmatch(job_id):
            raise refusal("no_job")
        return self._store.run(operation, id=job_id, **arguments)

    def _change(self, operation: str, job_id: str, **arguments: object) -> Reply:
        max_open = self._settings.max_open_jobs
        version = engine_for(self.get(job_id).question).version
        return self._on_job(operation, job_id, version=version, max_open=max_open, **arguments)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()
