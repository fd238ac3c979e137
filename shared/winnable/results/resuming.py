"""How a job that has ended goes on: what it becomes with more deals or a larger budget."""

from winnable.errors import ConflictError, InputError
from winnable.game.numbering import check_deal_range
from winnable.game.variants import spell, title
from winnable.jobs.models import Job, JobTerms
from winnable.jobs.plans import JobPlan
from winnable.jobs.players import require_a_search

# Beside the rules and the decks, all that makes one job's deals count for another.
IDENTITY = ("player", "peek", "tries", "max_nodes", "pruning", "numbering", "first_deal", "verify")
GOAL = {"precision", "find", "difficulty", "most_deals"}


def require_same_job(held: Job, asked: JobTerms, label: str) -> None:
    """Raises InputError, naming the first difference."""
    differences = [
        f"its {name} is {spell(getattr(held, name))}, not {spell(getattr(asked, name))}"
        for name in IDENTITY
        if getattr(held, name) != getattr(asked, name)
    ]
    if held.decks_sha256 != asked.decks_sha256:
        differences.insert(0, "it is over other decks")
    if held.rules != asked.rules:
        games = title(held.variant, held.rules), title(asked.variant, asked.rules)
        differences.insert(0, "its game is {}, not {}".format(*games))
    if differences:
        raise InputError(
            f"{label} holds another job: {differences[0]}. Ask for that job, or name another file."
        )


def carried_on(held: Job, plan: JobPlan, label: str) -> Job:
    """The job of a file, made to go on as planned. Its finished deals all stand."""
    asked = plan.terms
    require_same_job(held, asked, label)
    goal = asked.model_dump(include=GOAL)
    changes = {"variant": asked.variant, "name": asked.name or held.name, **goal}
    if not plan.pilot:
        if plan.deals < held.done:
            raise InputError(
                f"{label} holds {held.done:,} deals already, which is more than {plan.deals:,}."
                " Ask for at least as many, or name another file."
            )
        changes |= {"deals": plan.deals, "pilot": False}
    elif goal != held.model_dump(include=GOAL):
        if asked.precision is not None:
            raise InputError(
                f"{label} holds a job without this precision, and a job is sized only once."
                " Give a number of deals, or name another file."
            )
        changes |= {"deals": held.done or plan.deals, "pilot": True}
    return held.model_copy(update=changes | {"priority": asked.priority})


def leads_to(job: Job, wanted: Job) -> bool:
    """Whether a job is at least as far as `wanted`, and will end as that would."""
    terms = {"rules", "decks_sha256", *IDENTITY, *GOAL}
    has_goal = wanted.precision is not None or wanted.find is not None
    return (
        job.model_dump(include=terms) == wanted.model_dump(include=terms)
        and job.unbroken >= wanted.done
        and (has_goal or job.deals <= wanted.deals)
    )


def extended(job: Job, deals: int) -> Job:
    """With `deals` in all. The same number resumes it."""
    if deals < job.deals:
        message = f"The job has {job.deals:,} deals already. Give the new, larger total."
        raise InputError(message, "deals")
    if deals > job.deals and job.decks_sha256 is not None:
        raise ConflictError(f"The job's file has only {job.deals:,} decks. Start a new job.")
    if deals > job.deals and job.pilot:
        raise ConflictError(
            f"The job has yet to fix its size. To resume it, ask for the same {job.deals:,} deals."
        )
    check_deal_range(job.first_deal, deals, job.numbering, job.rules)
    return job.model_copy(update={"deals": deals})


def retried(job: Job, max_nodes: int) -> Job:
    """With its unknown deals owed again. The same budget resumes a retry."""
    require_a_search(job)
    if max_nodes == job.max_nodes and job.retrying:
        return job
    if max_nodes < job.max_nodes or (max_nodes == job.max_nodes and not job.crashed):
        message = f"The job's budget is {job.max_nodes:,} nodes. Give a larger one."
        raise InputError(message, "max_nodes")
    had = job.previous_max_nodes if job.retrying else job.max_nodes
    changes = {"max_nodes": max_nodes, "retrying": job.unknown, "previous_max_nodes": had}
    return job.model_copy(update=changes)
