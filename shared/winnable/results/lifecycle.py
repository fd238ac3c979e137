"""How a job goes on: extending, resuming and retrying, decided once for local runs and servers."""

from collections.abc import Sequence
from dataclasses import dataclass

from winnable.engines import agnes
from winnable.engines.choice import engine_for
from winnable.errors import ConflictError, InputError
from winnable.game.numbering import check_deal_range
from winnable.jobs.models import Job
from winnable.jobs.players import require_a_search, require_same_player
from winnable.jobs.question import Question
from winnable.outcomes import LOST, UNKNOWN


@dataclass(frozen=True)
class Change:
    """Work that a job is to do. A local run or the ledger carries it out."""

    job: Job
    """With its new size, its new budget and the number of deals that it has to retry."""
    version: str
    """That of the engine which does the work."""
    new_pass: bool = False
    """A retry starts over, at the first deal. Otherwise one that was broken off goes on."""
    only_retry: bool = False
    """Deals that were never solved stay so."""


def extend(job: Job, deals: int) -> Change | None:
    """A job with `deals` in all, or None if it has them already. The same number resumes it."""
    if deals < job.deals:
        message = f"The job has {job.deals:,} deals already. Give the new, larger total."
        raise InputError(message, "deals")
    if deals == job.deals and job.state == "done" and not job.losses_in_doubt:
        return None
    version = _version_to_go_on(job)
    if deals > job.deals and job.decks_sha256 is not None:
        raise ConflictError(f"The job's file has only {job.deals:,} decks. Start a new job.")
    if deals > job.deals and job.pilot:
        raise ConflictError(
            "The job's pilot, or its search, has yet to fix its size. Extend it after that;"
            f" to resume it, ask for the same {job.deals:,} deals."
        )
    check_deal_range(job.first_deal, deals, job.numbering, job.rules)
    grown = job.model_copy(update={"deals": deals})
    if job.losses_in_doubt and not _can_resume_retry(job, version):
        return Change(_with_new_pass(grown, job.max_nodes), version, new_pass=True)
    return Change(grown, version)


def retry(job: Job, max_nodes: int) -> Change | None:
    """A job with its unknown deals owed again, or None if that very retry is under way."""
    require_a_search(job)
    version = _version_to_go_on(job)
    if max_nodes == job.max_nodes and _can_resume_retry(job, version):
        return Change(job, version, only_retry=True) if job.finished else None
    if not job.finished:
        raise ConflictError(
            "Only a job that has ended can be retried. Wait until it is finished, or cancel it."
        )
    # A retry that asked too much and counted nothing does not bar a more modest one.
    used = job.used_max_nodes or 0
    # The same budget is worth a try for deals that never had all of it, or had another engine.
    may_differ = job.retrying or job.crashed or job.losses_in_doubt or job.solver_version != version
    if max_nodes < used or (max_nodes == used and not may_differ):
        raise InputError(f"The job's budget is {used:,} nodes. Give a larger one.", "max_nodes")
    return Change(_with_new_pass(job, max_nodes), version, new_pass=True, only_retry=True)


def has_doubtful_losses(question: Question, versions: Sequence[str], lost: int) -> bool:
    """For data stored without `losses_in_doubt`: whether a faulty pruning rule took part."""
    is_faulty = any(agnes.doubts(version, question.rules) for version in versions)
    return lost > 0 and question.pruning and is_faulty


def retried_verdicts(job: Job) -> tuple[int, ...]:
    """The codes of the verdicts that a retry of this job solves again."""
    return (LOST, UNKNOWN) if job.losses_in_doubt else (UNKNOWN,)


def deals_to_retry(job: Job) -> int:
    """How many deals have those verdicts."""
    return job.unknown + (job.lost if job.losses_in_doubt else 0)


def _version_to_go_on(job: Job) -> str:
    if job.state == "cancelling":
        raise ConflictError("The job is being cancelled. Try again in a moment.")
    engine = engine_for(job.question)
    require_same_player(job, engine.version)
    if job.solver_version not in (engine.version, *engine.carries_on):
        raise ConflictError(
            f"The job was run by solver version {job.solver_version}, which version"
            f" {engine.version} cannot go on from. Upgrade winnable, or start a new job."
        )
    return engine.version


def _can_resume_retry(job: Job, version: str) -> bool:
    """What an earlier version made of the deals that it reached does not count."""
    return job.retrying > 0 and job.solver_version == version


def _with_new_pass(job: Job, max_nodes: int) -> Job:
    retrying = deals_to_retry(job)
    # After a retry that was broken off, some deals have still had only the budget before that.
    previous = job.previous_max_nodes if job.retrying else job.max_nodes
    return job.model_copy(
        update={
            "max_nodes": max_nodes,
            "retrying": retrying,
            "previous_max_nodes": previous if retrying else None,
        }
    )
