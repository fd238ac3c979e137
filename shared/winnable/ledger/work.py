"""The ledger as a worker uses it: claim, renew, commit, and the upkeep that every worker shares."""

import json
import secrets
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from winnable.engines.agnes import SOLVER_VERSION
from winnable.engines.errands import Findings
from winnable.errors import NotFoundError
from winnable.jobs.deals import Deals
from winnable.jobs.solves import SolveSpec
from winnable.ledger.blocks import read_decks, read_outcomes
from winnable.ledger.metrics import CHUNK_BOUNDS, observation
from winnable.ledger.records import JobSpec, job_of, read_spec
from winnable.ledger.store import Reply, Store, key
from winnable.ledger.tally import tally_chunk, unknown_indexes
from winnable.outcomes import encode
from winnable.settings import Settings
from winnable.stats import sample_size

# "finish" makes way for more urgent work after the current deal; "stop" drops that deal too.
Order = Literal["go_on", "finish", "stop"]

# A deal is given up when it has crashed a worker this often with no other deal in its chunk.
STRIKES = 3

# A worker that was frozen or cut off for less than this comes back with its own count of deals.
WORKER_SECONDS = 3600


@dataclass(frozen=True)
class Chunk:
    """A lease on the deals of a job from offset `start` up to `stop`.

    In a retry, `previous` holds their outcomes, and only the unknown ones are to be solved.
    """

    token: str
    job_id: str
    spec: JobSpec
    start: int
    stop: int
    decks: bytes | None
    previous: bytes | None
    strikes: int

    @property
    def deals(self) -> Deals:
        first = self.spec.first_deal + self.start
        return Deals(first, self.stop - self.start, self.spec.numbering, self.decks)

    @property
    def is_poison(self) -> bool:
        return self.strikes >= STRIKES

    @property
    def log_fields(self) -> dict[str, str]:
        return _chunk_fields(self.job_id, self.spec.first_deal, self.start, self.stop)


@dataclass(frozen=True)
class Errand:
    """A lease on a solve."""

    token: str
    solve_id: str
    spec: SolveSpec

    @property
    def log_fields(self) -> dict[str, str]:
        return {"solve": self.solve_id}


@dataclass(frozen=True)
class Finished:
    """The outcomes of a chunk's first deals, or of all, and the search that they took."""

    outcomes: bytes
    nodes: int = 0
    hardest_index: int | None = None
    hardest_nodes: int = 0


@dataclass(frozen=True)
class Claim:
    """Work to do, and how many messages to put on the broker's queue for the work that is left."""

    work: Chunk | Errand
    messages: int


@dataclass(frozen=True)
class Beat:
    """What a worker's upkeep has to look into. `holders` gives the pid of each of its leases."""

    holders: dict[str, int]
    finished_pilots: list[str]
    queue_is_starved: bool


def queue_name(version: str = SOLVER_VERSION) -> str:
    """The broker's queue. Each solver version has its own, as it has its own jobs."""
    return key("queue", version)


class WorkLedger:
    """One worker's access to the ledger. Any call may raise UnavailableError, and be made again."""

    def __init__(self, settings: Settings, worker: str, version: str = SOLVER_VERSION) -> None:
        self._store = Store(settings)
        self._worker, self._version = worker, version
        self._lease_ms = round(settings.lease_seconds * 1000)
        self._chunk_seconds = settings.chunk_seconds
        self._next_token = secrets.token_hex(16)

    def claim(self, pid: int) -> Claim | None:
        """Leases the most urgent work, if there is any.

        A claim that raised may have been granted all the same. The next one then gives that lease.
        """
        claim = self._claim(pid, self._next_token)
        self._next_token = secrets.token_hex(16)
        return claim

    def _claim(self, pid: int, token: str) -> Claim | None:
        lease = {
            "token": token,
            "worker": self._worker,
            "pid": pid,
            "version": self._version,
            "lease_ms": self._lease_ms,
        }
        reply = self._store.run(
            "claim", lease=lease, seconds=self._chunk_seconds, queue=queue_name(self._version)
        )
        if not reply:
            return None
        try:
            work = self._chunk(reply) if "job" in reply["lease"] else _errand(reply)
        except NotFoundError:
            return None
        return Claim(work, reply["messages"])

    def renew(self, token: str, advanced: bool = True) -> Order:
        """Prolongs a lease if its search has advanced, and says what the search is to do."""
        order: Order = self._store.run("renew", token=token, advanced=advanced)["order"]
        return order

    def commit(self, chunk: Chunk, finished: Finished, seconds: float, cpu_seconds: float) -> bool:
        """Counts the finished deals and gives back the rest. False if the lease had ended."""
        if not finished.outcomes:
            self.release(chunk.token)
            return False
        tally = tally_chunk(chunk.start, finished.outcomes, chunk.previous)
        costs = {"nodes": finished.nodes, "cpu_microseconds": round(cpu_seconds * 1e6)}
        variant = chunk.spec.variant
        metrics = {
            **{f"deals {variant} {verdict}": deals for verdict, deals in tally.counts.items()},
            **{f"{cost} {variant}": amount for cost, amount in costs.items()},
            **observation("chunks", CHUNK_BOUNDS, seconds),
            "crashed": int(chunk.is_poison),
        }
        hardest = None
        if finished.hardest_index is not None:
            offset = chunk.start + finished.hardest_index
            hardest = {"offset": offset, "nodes": finished.hardest_nodes}
        reply = self._store.run(
            "commit",
            finished.outcomes,
            token=chunk.token,
            start=chunk.start,
            counts=tally.counts,
            tally=tally.increments,
            shown=tally.shown,
            hardest=hardest,
            costs={name: str(amount) for name, amount in costs.items()},
            metrics={name: str(amount) for name, amount in metrics.items()},
            seconds=seconds,
            crashed=chunk.is_poison,
        )
        return bool(reply["counted"])

    def give_up(self, chunk: Chunk) -> bool:
        """Counts the single deal of a poison chunk as unknown, and lists it as crashed."""
        outcome = chunk.previous or bytes([encode("unknown", 0)])
        return self.commit(chunk, Finished(outcome), seconds=0, cpu_seconds=0)

    def finish_errand(self, errand: Errand, findings: list[Findings]) -> None:
        text = json.dumps(findings)
        self._store.run("finish_solve", token=errand.token, solutions=text, count=len(findings))

    def release(self, token: str, crashed: bool = False) -> Reply | None:
        """Gives back a lease with nothing done, and describes it. None if it had ended."""
        return self._store.run("release", token=token, crashed=crashed).get("lease")

    def fail(self, token: str, message: str) -> None:
        """Ends the lease's job or solve as failed, with nothing of this lease counted."""
        self._store.run("fail", token=token, message=message)

    def beat(self, about: dict[str, object]) -> Beat:
        """Keeps this worker on the list of live ones for the length of a lease."""
        reply = self._store.run(
            "beat",
            id=self._worker,
            about=json.dumps(about),
            version=self._version,
            lease_ms=self._lease_ms,
            keep_seconds=WORKER_SECONDS,
            queue=queue_name(self._version),
        )
        holders = {lease["token"]: lease["pid"] for lease in reply["leases"]}
        return Beat(holders, list(reply["pilots"]), reply["starved"])

    def reap(self) -> list[Reply]:
        """Takes back every worker's expired leases, and describes them."""
        return list(self._store.run("reap")["leases"])

    def log_fields(self, lease: Reply) -> dict[str, str]:
        """Names the work of a lease that `release` or `reap` gave, and the worker that had it."""
        fields = {name: text for name, text in lease.items() if name in ("job", "solve", "worker")}
        if "job" in lease:
            with suppress(NotFoundError):
                job = job_of(self._store.run("get", id=lease["job"]))
                fields |= _chunk_fields(job.id, job.first_deal, lease["start"], lease["stop"])
        return fields

    def size_from_pilot(self, job_id: str) -> None:
        """Fixes the size of a job that asked for a precision, now that its pilot is finished."""
        with suppress(NotFoundError):
            job = job_of(self._store.run("get", id=job_id))
            if job.pilot and job.precision and job.done == job.deals:
                deals = sample_size(job.won, job.lost, job.unknown, job.precision)
                self._store.run("size", id=job_id, deals=deals)

    def wait_for_bell(self, seconds: float) -> bool:
        """Sleeps, but wakes one worker early when there is new work. True if it was this one."""
        with self._store.explained():
            return bool(self._store.redis.blpop([key("bell", self._version)], seconds))

    def leave(self) -> None:
        """Takes this worker off the list, and gives back any lease that it still has."""
        self._store.run("leave", id=self._worker, version=self._version)

    def _chunk(self, reply: Reply) -> Chunk:
        lease, spec = reply["lease"], read_spec(JobSpec, reply)
        job_id, start, stop = lease["job"], lease["start"], lease["stop"]
        previous = self._trim_retry(lease) if lease["retry"] else None
        if previous is not None:
            stop = start + len(previous)
        return Chunk(
            token=lease["token"],
            job_id=job_id,
            spec=spec,
            start=start,
            stop=stop,
            decks=read_decks(self._store, job_id, start, stop) if spec.decks_sha256 else None,
            previous=previous,
            # A retry's range may narrow to a settled deal, which is not searched and cannot crash.
            strikes=lease["strikes"] if previous is None or unknown_indexes(previous) else 0,
        )

    def _trim_retry(self, lease: Reply) -> bytes:
        """Keeps as many unknown deals as make a chunk, and gives the outcomes of what it kept."""
        previous = b"".join(read_outcomes(self._store, lease["job"], lease["start"], lease["stop"]))
        surplus = unknown_indexes(previous)[lease["wanted"] :]
        if not surplus:
            return previous
        self._store.run("trim", token=lease["token"], stop=lease["start"] + surplus[0])
        return previous[: surplus[0]]


def _chunk_fields(job_id: str, first_deal: int, start: int, stop: int) -> dict[str, str]:
    return {"job": job_id, "chunk": f"{first_deal + start}-{first_deal + stop - 1}"}


def _errand(reply: Reply) -> Errand:
    lease, spec = reply["lease"], read_spec(SolveSpec, reply)
    return Errand(lease["token"], lease["solve"], spec)
