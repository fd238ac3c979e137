"""Whether the job in a result file is the one that a command asks for, and what it becomes."""

from winnable.errors import InputError
from winnable.game.variants import VARIANTS, nearest_title, spell, title
from winnable.jobs.models import Job, JobTerms
from winnable.jobs.plans import JobPlan
from winnable.jobs.question import Approach

# Beside the rules and the decks, all that makes one job's deals count for another.
IDENTITY = (*Approach.model_fields, "numbering", "first_deal", "verify")
GOAL = {"precision", "find", "difficulty", "grade", "most_deals"}


def require_same_job(held: Job, asked: JobTerms, label: str) -> None:
    if fault := difference(held, asked):
        raise InputError(
            f"{label} holds another job: {fault}. Ask for that job, or name another file."
        )


def difference(held: Job, asked: JobTerms) -> str | None:
    """The first thing that keeps one job's deals from counting for the other, in words."""
    differences = [
        f"its {name} is {spell(getattr(held, name))}, not {spell(getattr(asked, name))}"
        for name in IDENTITY
        if getattr(held, name) != getattr(asked, name)
    ]
    if held.decks_sha256 != asked.decks_sha256:
        differences.insert(0, "it is over other decks")
    if held.rules != asked.rules:
        games = [
            title(job.variant, job.rules) if job.variant in VARIANTS else nearest_title(job.rules)
            for job in (held, asked)
        ]
        differences.insert(0, "its game is {}, not {}".format(*games))
    return differences[0] if differences else None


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
    job = held.model_copy(update=changes | {"priority": asked.priority})
    return job.model_copy(update={"state": "done" if job.is_complete else "cancelled"})


def leads_to(job: Job, wanted: Job) -> bool:
    """Whether a job is at least as far as `wanted`, and will end as that would."""
    terms = {"rules", "decks_sha256", *IDENTITY, *GOAL}
    has_goal = wanted.precision is not None or wanted.find is not None
    return (
        job.model_dump(include=terms) == wanted.model_dump(include=terms)
        and job.unbroken >= wanted.done
        and (has_goal or job.deals <= wanted.deals)
    )
