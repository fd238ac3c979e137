"""The ledger as a worker uses it: claim, renew, commit, and the upkeep that every worker shares."""

import json
import secrets
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from winnable.engines.choice import ENGINES, engine_for
from winnable.engines.protocol import Engine
from winnable.engines.tasks import Findings
from winnable.errors import ConflictError, InputError, NotFoundError
from winnable.jobs.models import JobTerms
from winnable.jobs.sizing import next_size
from winnable.jobs.solves import SolveSpec
from winnable.ledger.assignments import Chunk, Finished, Task, chunk_fields
from winnable.ledger.blocks import read_bytes
from winnable.ledger.changes import apply_change
from winnable.ledger.decks import read_decks
from winnable.ledger.metrics import CHUNK_BOUNDS, counter_of, observation
from winnable.ledger.records import DAMAGE, job_of, metric_label, read_spec
from winnable.ledger.store import Reply, Store, key
from winnable.ledger.tally import indexes_of, tally_chunk, tally_tries
from winnable.ledger.versions import heirs_of
from winnable.limits import MAX_NODES
from winnable.outcomes import LOST, UNKNOWN, VERDICT_MASK, encode
from winnable.results import lifecycle
from winnable.settings import Settings

# "finish" makes way for more urgent work after the current deal; "stop" drops that deal too.
Order = Literal["go_on", "finish", "stop"]

# A worker that was frozen or cut off for less than this comes back with its own count of deals.
WORKER_SECONDS = 3600

LOGGED = ("job", "solve", "worker", "owner")


@dataclass(frozen=True)
class Grant:
    """The work to do, if there is any, and by solver version what the rest of the work needs."""

    work: Chunk | Task | None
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
    urgent_work_waits: bool
    needs_reaping: bool
    idle_seconds: float


class WorkLedger:
    """One worker's access to the ledger. Any call may raise UnavailableError, and be made again.

    `largest_budget` is the largest that is sure to fit the memory of one of the worker's processes.
    """

    def __init__(
        self,
        settings: Settings,
        worker: str,
        engines: Sequence[Engine] = ENGINES,
        largest_budget: int = MAX_NODES,
        store: Store | None = None,
    ) -> None:
        self._store = store or Store(settings)
        self._worker, self._largest_budget = worker, largest_budget
        self._versions = [engine.version for engine in engines]
        self._heirs = heirs_of(engines)
        self._lease_ms = round(settings.lease_seconds * 1000)
        self._chunk_seconds = settings.chunk_seconds
        self._next_token = secrets.token_hex(16)
        self.pace = 1.0
        """By this factor a large fleet reports less often, as of the last claim or beat."""

    def claim(self, pid: int, unready: Collection[str] = ()) -> Grant:
        """Leases the most urgent work, but none for the versions that are `unready`.

        A claim that raised may have been granted all the same. The next one then gives that lease.
        """
        lease = {"worker": self._worker, "pid": pid, "lease_ms": self._lease_ms}
        while True:
            reply = self._store.run(
                "claim",
                lease=lease | {"token": self._next_token},
                taker=self._taker(unready),
                queues=self._versions,
                unready=list(unready),
                seconds=self._chunk_seconds,
            )
            work = self._work_of(reply) if "lease" in reply else None
            self._next_token = secrets.token_hex(16)
            if work or "lease" not in reply:
                messages = {self._heirs[version]: n for version, n in reply["messages"].items()}
                return Grant(work, messages, list(reply["needed"]))

    def paced(self, seconds: float) -> float:
        """The time between reports that a small fleet makes every so many seconds."""
        return min(seconds * self.pace, self._lease_ms / 4000)

    def lacks_messages(self) -> bool:
        """Whether work is owed, and no message waits that would bring a process to it."""
        return bool(
            self._store.run("lacks_messages", versions=list(self._heirs), queues=self._versions)[
                "lacks"
            ]
        )

    def renew(
        self, token: str, advanced: bool = True, unready: Collection[str] = (), seconds: float = 0
    ) -> Order:
        """Prolongs a lease if its search of `seconds` has advanced, and says what that is to do."""
        taker = self._taker(unready)
        reply = self._store.run(
            "renew", token=token, advanced=advanced, taker=taker, seconds=seconds
        )
        order: Order = reply["order"]
        return order

    def commit(self, chunk: Chunk, finished: Finished, seconds: float, cpu_seconds: float) -> bool:
        """Counts the finished deals and gives back the rest. False if the lease had ended."""
        if not finished.outcomes:
            self.release(chunk.token)
            return False
        tally = tally_chunk(chunk.start, finished.outcomes, chunk.previous, chunk.retried)
        costs = {"nodes": finished.nodes, "cpu_microseconds": round(cpu_seconds * 1e6)}
        variant, player = metric_label(chunk.spec.variant), chunk.spec.player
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
            counts={name: count - tally.replaced[name] for name, count in tally.counts.items()},
            solved=sum(tally.counts.values()),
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
        outcome = bytes([encode("unknown", 0)])
        if chunk.previous and chunk.previous[0] & VERDICT_MASK == UNKNOWN:
            outcome = chunk.previous
        return self.commit(chunk, Finished(outcome), seconds=0, cpu_seconds=0)

    def finish_task(self, task: Task, findings: list[Findings]) -> None:
        """Adds to what was found. If that is not all, the rest waits for its next turn."""
        found = task.found + findings
        self._store.run(
            "finish_solve",
            json.dumps(found).encode(),
            token=task.token,
            count=len(findings),
            whole=len(found) == task.size,
        )

    def decline(self, work: Chunk | Task) -> None:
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
            versions=list(self._heirs),
            heirs=self._heirs,
            takes=" ".join(self._heirs),
            cores=about["processes"],
            budget=str(self._largest_budget),
            lease_ms=self._lease_ms,
            keep_seconds=WORKER_SECONDS,
        )
        holders = {lease["token"]: lease["pid"] for lease in reply["leases"]}
        self.pace = reply["pace"]
        return Beat(
            holders,
            finished_pilots=list(reply["pilots"]),
            starved_queues=list(reply["starved"]),
            urgent_work_waits=reply["urgent"],
            needs_reaping=reply["overdue"],
            idle_seconds=reply["idle_ms"] / 1000,
        )

    def reap(self) -> list[Reply]:
        """Takes back every worker's expired leases, and describes them."""
        return list(self._store.run("reap")["leases"])

    def log_fields(self, lease: Reply) -> dict[str, str]:
        """Names the work of a lease that `release` or `reap` gave, and the worker that had it."""
        fields = {name: text for name, text in lease.items() if name in LOGGED}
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
        self._store.run("leave", id=self._worker, takes=" ".join(self._heirs))

    def _taker(self, unready: Collection[str]) -> dict[str, object]:
        ready = [version for version in self._heirs if version not in unready]
        return {"worker": self._worker, "budget": self._largest_budget, "versions": ready}

    def _work_of(self, reply: Reply) -> Chunk | Task | None:
        """None if the lease has ended, so that the next claim is worth making."""
        lease = reply["lease"]
        self.pace = lease["pace"]
        try:
            spec = read_spec(JobTerms, reply) if "job" in lease else read_spec(SolveSpec, reply)
            if engine_for(spec.question).version != lease["version"]:
                self._hand_over(lease, engine_for(spec.question))
            elif isinstance(spec, JobTerms):
                return self._chunk(reply, spec)
            else:
                solutions = json.loads(reply["solutions"] or "[]")
                return Task(lease["token"], lease["solve"], spec, solutions)
        except NotFoundError:
            self.release(lease["token"])
        except (ConflictError, InputError, *DAMAGE) as error:
            self.fail(lease["token"], f"Worker {self._worker} cannot go on with it: {error}")
        return None

    def _hand_over(self, lease: Reply, engine: Engine) -> None:
        """Gives work of another solver version to the engine that takes its question now."""
        if "solve" in lease:
            self._store.run("hand_over_solve", token=lease["token"], version=engine.version)
            return
        record = self._store.run("get", id=lease["job"])
        job = job_of(record)
        if job.state == "running" and (change := lifecycle.extend(job, job.deals)):
            apply_change(self._store, record, replace(change, only_retry="parked" in record), None)
        self.release(lease["token"])

    def _chunk(self, reply: Reply, spec: JobTerms) -> Chunk:
        lease = reply["lease"]
        retried = (LOST, UNKNOWN) if reply["losses_in_doubt"] else (UNKNOWN,)
        job_id, start, stop = lease["job"], lease["start"], lease["stop"]
        previous = self._trim_retry(lease, retried) if lease["retry"] else None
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
            strikes=lease["strikes"] if previous is None or indexes_of(previous, retried) else 0,
            retried=retried,
        )

    def _trim_retry(self, lease: Reply, retried: tuple[int, ...]) -> bytes:
        """Keeps as many deals to retry as make a chunk, and gives the outcomes of what it kept."""
        pieces = read_bytes(self._store, lease["job"], "outcomes", lease["start"], lease["stop"])
        previous = b"".join(pieces)
        surplus = indexes_of(previous, retried)[lease["wanted"] :]
        if not surplus:
            return previous
        self._store.run("trim", token=lease["token"], stop=lease["start"] + surplus[0])
        return previous[: surplus[0]]
