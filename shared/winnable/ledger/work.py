"""The ledger as a worker uses it: claim, renew, commit, and the upkeep that every worker shares."""

import json
import secrets
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from winnable.engines.choice import ENGINES
from winnable.engines.errands import Findings
from winnable.engines.protocol import Engine
from winnable.errors import NotFoundError
from winnable.jobs.models import JobTerms
from winnable.jobs.sizing import next_size
from winnable.jobs.solves import SolveSpec
from winnable.ledger.assignments import Chunk, Errand, Finished, chunk_fields
from winnable.ledger.blocks import read_bytes, read_decks
from winnable.ledger.metrics import CHUNK_BOUNDS, counter_of, observation
from winnable.ledger.records import job_of, read_spec
from winnable.ledger.store import Reply, Store, key
from winnable.ledger.tally import tally_chunk, tally_tries, unknown_indexes
from winnable.ledger.versions import heirs_of
from winnable.limits import MAX_NODES
from winnable.outcomes import encode
from winnable.settings import Settings

# "finish" makes way for more urgent work after the current deal; "stop" drops that deal too.
Order = Literal["go_on", "finish", "stop"]

# A worker that was frozen or cut off for less than this comes back with its own count of deals.
WORKER_SECONDS = 3600


@dataclass(frozen=True)
class Grant:
    """The work to do, if there is any, and by solver version what the rest of the work needs."""

    work: Chunk | Errand | None
    messages: dict[str, int]
    """How many to put on the broker's queues."""
    needed: list[str]
    """Engines to make ready."""


@dataclass(frozen=True)
class Beat:
    """What a worker's upkeep has to look into. `holders` gives the pid of each of its leases."""

    holders: dict[str, int]
    finished_pilots: list[str]
    starved_queues: list[str]


class WorkLedger:
    """One worker's access to the ledger. Any call may raise UnavailableError, and be made again.

    `room` is the largest budget that is sure to fit the memory of one of the worker's processes.
    """

    def __init__(
        self,
        settings: Settings,
        worker: str,
        engines: Sequence[Engine] = ENGINES,
        room: int = MAX_NODES,
    ) -> None:
        self._store = Store(settings)
        self._worker, self._room = worker, room
        self._versions = [engine.version for engine in engines]
        self._heirs = heirs_of(engines)
        self._lease_ms = round(settings.lease_seconds * 1000)
        self._chunk_seconds = settings.chunk_seconds
        self._next_token = secrets.token_hex(16)

    def claim(self, pid: int, unready: Collection[str] = ()) -> Grant:
        """Leases the most urgent work, but none for the versions that are `unready`.

        A claim that raised may have been granted all the same. The next one then gives that lease.
        """
        lease = {
            "token": self._next_token,
            "worker": self._worker,
            "pid": pid,
            "lease_ms": self._lease_ms,
        }
        reply = self._store.run(
            "claim",
            lease=lease,
            taker=self._taker(unready),
            unready=list(unready),
            seconds=self._chunk_seconds,
        )
        work: Chunk | Errand | None = None
        if "lease" in reply:
            with suppress(NotFoundError):
                work = self._chunk(reply) if "job" in reply["lease"] else _errand(reply)
        self._next_token = secrets.token_hex(16)
        return Grant(work, reply["messages"], list(reply["needed"]))

    def lacks_messages(self) -> bool:
        """Whether work is owed, and no message waits that would bring a process to it."""
        return bool(self._store.run("lacks_messages", versions=self._versions)["lacks"])

    def renew(self, token: str, advanced: bool = True, unready: Collection[str] = ()) -> Order:
        """Prolongs a lease if its search has advanced, and says what the search is to do."""
        reply = self._store.run("renew", token=token, advanced=advanced, taker=self._taker(unready))
        order: Order = reply["order"]
        return order

    def commit(self, chunk: Chunk, finished: Finished, seconds: float, cpu_seconds: float) -> bool:
        """Counts the finished deals and gives back the rest. False if the lease had ended."""
        if not finished.outcomes:
            self.release(chunk.token)
            return False
        tally = tally_chunk(chunk.start, finished.outcomes, chunk.previous)
        costs = {"nodes": finished.nodes, "cpu_microseconds": round(cpu_seconds * 1e6)}
        variant, player = chunk.spec.variant, chunk.spec.player
        deals = counter_of(player, "deals")
        metrics = {
            **{f"{deals} {variant} {verdict}": count for verdict, count in tally.counts.items()},
            **{f"{counter_of(player, cost)} {variant}": amount for cost, amount in costs.items()},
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
            finished.tries_won,
            token=chunk.token,
            start=chunk.start,
            counts=tally.counts,
            tally=tally.increments,
            tried=tally_tries(finished.outcomes, finished.tries_won),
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
        """Adds to what was found. If that is not all, the rest waits for its next turn."""
        found = errand.found + findings
        self._store.run(
            "finish_solve",
            token=errand.token,
            solutions=json.dumps(found),
            count=len(findings),
            whole=len(found) == errand.size,
        )

    def decline(self, work: Chunk | Errand) -> None:
        """Gives back work that this worker lacks the memory for, and leaves its like to others."""
        self._store.run("decline", token=work.token, max_nodes=str(work.spec.max_nodes))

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
            about=json.dumps({**about, "solver_versions": self._versions}),
            versions=self._versions,
            heirs=self._heirs,
            room=str(self._room),
            lease_ms=self._lease_ms,
            keep_seconds=WORKER_SECONDS,
        )
        holders = {lease["token"]: lease["pid"] for lease in reply["leases"]}
        return Beat(holders, list(reply["pilots"]), list(reply["starved"]))

    def reap(self) -> list[Reply]:
        """Takes back every worker's expired leases, and describes them."""
        return list(self._store.run("reap")["leases"])

    def log_fields(self, lease: Reply) -> dict[str, str]:
        """Names the work of a lease that `release` or `reap` gave, and the worker that had it."""
        fields = {name: text for name, text in lease.items() if name in ("job", "solve", "worker")}
        if "job" in lease:
            with suppress(NotFoundError):
                job = job_of(self._store.run("get", id=lease["job"]))
                fields |= chunk_fields(job.id, job.first_deal, lease["start"], lease["stop"])
        return fields

    def size_from_pilot(self, job_id: str) -> None:
        """Gives a job whose size depends on its results the next one, now that it needs it."""
        try:
            job = job_of(self._store.run("get", id=job_id))
        except NotFoundError:
            return
        if job.pilot and job.done == job.deals:
            size = next_size(job)
            self._store.run(
                "size", id=job_id, after=job.deals, deals=size.deals, final=size.is_final
            )

    def wait_for_bell(self, seconds: float) -> bool:
        """Sleeps, but wakes one worker early when there is new work. True if it was this one."""
        bells = [key("bell", version) for version in self._heirs]
        with self._store.explained():
            return bool(self._store.redis.blpop(bells, seconds))

    def leave(self) -> None:
        """Takes this worker off the list, and gives back any lease that it still has."""
        self._store.run("leave", id=self._worker, heirs=self._heirs)

    def _taker(self, unready: Collection[str]) -> dict[str, object]:
        ready = [version for version in self._versions if version not in unready]
        return {"worker": self._worker, "room": self._room, "versions": ready}

    def _chunk(self, reply: Reply) -> Chunk:
        lease, spec = reply["lease"], read_spec(JobTerms, reply)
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
        pieces = read_bytes(self._store, lease["job"], "outcomes", lease["start"], lease["stop"])
        previous = b"".join(pieces)
        surplus = unknown_indexes(previous)[lease["wanted"] :]
        if not surplus:
            return previous
        self._store.run("trim", token=lease["token"], stop=lease["start"] + surplus[0])
        return previous[: surplus[0]]


def _errand(reply: Reply) -> Errand:
    lease, spec = reply["lease"], read_spec(SolveSpec, reply)
    return Errand(lease["token"], lease["solve"], spec, json.loads(reply["solutions"] or "[]"))
