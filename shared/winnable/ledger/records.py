"""What is stored of jobs, solves and workers, and how it becomes the models that users see."""

import hashlib
import json
import secrets
from datetime import UTC, datetime
from typing import TypeVar

from winnable.engines.choice import engine_for
from winnable.game.variants import VARIANTS
from winnable.jobs.details import count_details
from winnable.jobs.fleet import Worker
from winnable.jobs.models import FINISHED_STATES, Job, JobTerms
from winnable.jobs.owners import Usage
from winnable.jobs.plans import JobPlan
from winnable.jobs.solves import OpenSolve, Review, Solve, SolveSpec
from winnable.ledger.refusals import CPU_CAP, FULL
from winnable.ledger.speeds import recent_speed
from winnable.ledger.store import Reply
from winnable.stats import win_rate

JOB_ID_BYTES = 6

OBSTACLES = {
    "no_workers": "No worker is running. Start one with `winnable worker`.",
    "other_version": (
        "No worker runs solver version {version}, or one that can go on from it."
        " Start one that does. A job can also be cancelled, which keeps what it has found."
    ),
    "preparing": (
        "A worker is getting this game's engine ready. The first time on a machine, that takes a"
        " minute or two."
    ),
    "memory": (
        "No worker has the memory for a budget of {max_nodes:,} nodes. Start a larger one, or ask"
        " again with a smaller budget."
    ),
    "cpu_cap": CPU_CAP,
    "full": FULL,
    "disk": "Redis cannot write its file. Make room on its disk.",
}

# What reading a damaged record raises.
DAMAGE = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError)

# Any time zone can show this moment.
LATEST = datetime(9999, 1, 1, tzinfo=UTC)

Spec = TypeVar("Spec", JobTerms, SolveSpec)


def first_fields(terms: JobTerms, version: str, pilot: bool, owner: str | None) -> dict[str, str]:
    """What a job's hash starts with. Terms that the Lua needs often also stand apart."""
    fields = {
        "spec": terms.model_dump_json(include=set(JobTerms.model_fields)),
        "version": version,
        "owner": owner,
        "labels": f"{metric_label(terms.variant)} {terms.player}",
        "max_nodes": terms.max_nodes,
        "priority": terms.priority,
        "tries": int(terms.has_details),
        "pilot": int(pilot),
    }
    return {name: str(value) for name, value in fields.items() if value}


def metric_label(variant: str) -> str:
    """House games share one, since metrics need a bounded set of labels."""
    return variant if variant in VARIANTS else "house"


def new_job(plan: JobPlan, owner: str | None, decks: Reply | None, **more: str) -> Reply:
    """A job as the Lua's `start_job` takes it. `decks` is what `stage_decks` gave."""
    fields = first_fields(plan.terms, engine_for(plan.question).version, plan.pilot, owner)
    job = {"id": new_job_id(), "fields": fields | more, "deals": plan.deals}
    return job | ({"decks": decks} if decks else {})


def new_job_id() -> str:
    return secrets.token_hex(JOB_ID_BYTES)


def digest_of(text: str | None, owner: str | None = None) -> str | None:
    """Stands for a client's text in a key. One owner's never matches another's."""
    owned = f"{owner}\n{text}" if owner else text or ""
    return hashlib.sha256(owned.encode(errors="surrogatepass")).hexdigest() if text else None


def read_spec(kind: type[Spec], record: Reply) -> Spec:
    """A record's spec, with the budget that it has now."""
    return kind.model_validate(
        json.loads(record["spec"]) | {"max_nodes": count(record, "max_nodes")}
    )


def job_of(record: Reply) -> Job:
    """A job as the Lua's `view` gives it."""
    spec = read_spec(JobTerms, record)
    counts = ("deals", "done", "won", "lost", "unknown", "unbroken", "retrying")
    unbroken, won, unknown = (count(record, f"unbroken{part}") for part in ("", "_won", "_unknown"))
    speed = _speed_of_job(record)
    going = record["state"] == "running" and "pilot" not in record and not record.get("obstacle")
    versions = _versions_of(record)
    tried = record.get("tried") or {}
    return Job.model_validate(
        {
            **dict(spec),
            **{name: count(record, name) for name in counts},
            "id": record["id"],
            "state": record["state"],
            **{name: name in record for name in ("pilot", "uploaded", "losses_in_doubt")},
            **{name: record.get(name) for name in ("owner", "study", "error")},
            "audit": json.loads(record.get("audit", "null")),
            "used_max_nodes": count(record, "used_max_nodes") or None,
            "win_rate": win_rate(won, unbroken - won - unknown, unknown),
            **count_details(spec, {int(byte): count(tried, byte) for byte in tried}),
            "previous_max_nodes": _previous_budget(record),
            "crashed": record["crashed"],
            "crashed_deals": [spec.first_deal + whole(at) for at in record["crashed_offsets"]],
            "nodes": count(record, "nodes"),
            "cpu_seconds": count(record, "cpu_microseconds") / 1e6,
            "elapsed_seconds": _elapsed_seconds(record),
            "deals_per_second": round(speed, 2),
            "eta_seconds": round(deals_owed(record) / speed, 1) if going and speed > 0.01 else None,
            "stalled_since": _stalled_since(record),
            "solver_version": versions[-1],
            "solver_versions": versions,
            "created_at": _moment(record, "created_ms"),
            "started_at": _moment(record, "started_ms"),
            "finished_at": _moment(record, "finished_ms"),
            "notice": notice(record),
        }
    )


def solve_of(solve_id: str, record: Reply) -> Solve | Review:
    """A solve or a review of one position."""
    return read_spec(SolveSpec, record).answer(
        id=solve_id,
        state=record["state"],
        solver_version=record["version"],
        error=record.get("error"),
        notice=notice(record),
        **(json.loads(record["solutions"])[0] if "solutions" in record else {}),
    )


def usage_of(record: Reply) -> Usage:
    return Usage.model_validate(record | {"cpu_hours": count(record, "cpu_microseconds") / 3.6e9})


def open_solve_of(record: Reply) -> OpenSolve:
    created_at = _moment(record, "created_ms")
    fields = {"owner": None, **record, **json.loads(record["about"]), "created_at": created_at}
    return OpenSolve.model_validate(fields)


def worker_of(record: Reply) -> Worker:
    about = json.loads(record["about"])
    return Worker(
        id=record["id"],
        busy=record["busy"],
        jobs=sorted(record["jobs"]),
        deals=count(record, "deals"),
        deals_per_second=round(recent_speed(record), 2),
        solver_version=about["solver_versions"][0],
        started_at=_moment(record, "started_ms") or datetime.now(UTC),
        seen_at=_moment(record, "seen_ms") or datetime.now(UTC),
        **about,
    )


def notice(record: Reply) -> str | None:
    """The words for what the Lua's `obstacle` found."""
    if not record.get("obstacle"):
        return None
    words = OBSTACLES[record["obstacle"]]
    budget = count(record, "max_nodes")
    return words.format(version=record["version"], max_nodes=budget, owner=record.get("owner"))


def deals_owed(record: Reply) -> int:
    unsolved = 0 if "parked" in record else count(record, "deals") - count(record, "done")
    return unsolved + count(record, "retrying")


def count(record: Reply, field: str) -> int:
    """A counter, which Redis leaves out until something is added to it."""
    return whole(record.get(field, "0"))


def whole(text: str) -> int:
    """Some versions of Redis write a round number from Lua as 1e+9."""
    return int(text) if text.isdecimal() else int(float(text))


def _versions_of(record: Reply) -> list[str]:
    """Those that have settled deals, and the one that is about to."""
    versions = str(record.get("versions", record["version"])).split()
    if record["state"] in FINISHED_STATES or versions[-1] == record["version"]:
        return versions
    return [*versions, record["version"]]


def _previous_budget(record: Reply) -> int | None:
    is_known = count(record, "retrying") and "previous_max_nodes" in record
    return count(record, "previous_max_nodes") if is_known else None


def _moment(record: Reply, field: str) -> datetime | None:
    seconds = min(max(count(record, field) / 1000, 0), LATEST.timestamp())
    return datetime.fromtimestamp(seconds, UTC) if field in record else None


def _elapsed_seconds(record: Reply) -> float:
    now: int = record["now"]
    current = max(0, now - count(record, "resumed_ms")) if "resumed_ms" in record else 0
    return (count(record, "elapsed_ms") + current) / 1000


def _speed_of_job(record: Reply) -> float:
    if record["state"] in FINISHED_STATES:
        return count(record, "done") / max(_elapsed_seconds(record), 0.001)
    return 0 if _stalled_since(record) else recent_speed(record)


def _stalled_since(record: Reply) -> datetime | None:
    """A job that waits for its turn, or for one hard deal, has not stalled."""
    is_at_work = "working_since" in record and not record.get("obstacle")
    if record["state"] != "running" or is_at_work:
        return None
    own = _moment(record, "faded_ms") or _moment(record, "resumed_ms")
    if record.get("obstacle") or "active_ms" not in record:
        return own
    return datetime.fromtimestamp(record["active_ms"] / 1000, UTC)
