"""What a job would cost, from a short pilot over its first deals."""

import time
from collections.abc import Callable
from dataclasses import replace
from math import ceil

from winnable.errors import WinnableError
from winnable.jobs.deals import DECK_BYTES
from winnable.jobs.models import Answer, Job
from winnable.jobs.plans import JobPlan
from winnable.jobs.sizing import longest_search
from winnable.stats import sample_size

# Rare hard deals take most of a job's time, so the pilot has to be long enough to meet some.
PILOT_CPU_SECONDS = 5
PILOT_WALL_SECONDS = 30

# Each stage is sized by the speed so far, which is trusted only for so many times the deals.
FIRST_STAGE_DEALS = 16
MOST_GROWTH = 8

# Runs a plan as a job of its own, and stops it at this reading of `time.monotonic`.
RunStage = Callable[[JobPlan, float], Job]


class Estimate(Answer):
    """What a job would cost. Allow for a factor of two, or more after a pilot of few deals."""

    deals: int
    """The job's size, or with `precision` or `find` its likely size."""
    cpu_seconds: float
    cores: int
    """Those of this machine or of the server's workers."""
    seconds: float
    """On all those cores, with no other work beside it."""
    bytes: int
    """What its results take, in a file or in the ledger."""
    pilot_deals: int


def estimate(plan: JobPlan, run_stage: RunStage, cores: int) -> Estimate:
    stages = _pilot(plan, run_stage)
    done = sum(stage.done for stage in stages)
    if not done:
        raise WinnableError(
            f"The pilot finished no deal in {PILOT_WALL_SECONDS} seconds, so there is no estimate."
            " Try a smaller budget, or ask when the workers are less busy."
        )
    deals = _likely_size(plan, stages, done)
    cpu_seconds = sum(stage.cpu_seconds for stage in stages) / done * deals
    return Estimate(
        deals=deals,
        cpu_seconds=round(cpu_seconds, 3),
        cores=cores,
        seconds=round(cpu_seconds / max(min(cores, deals), 1), 3),
        bytes=deals * (2 if plan.terms.has_details else 1) + len(plan.decks or b""),
        pilot_deals=done,
    )


def _pilot(plan: JobPlan, run_stage: RunStage) -> list[Job]:
    deadline = time.monotonic() + PILOT_WALL_SECONDS
    most = plan.deals if plan.terms.find is None else _most_to_search(plan)
    stages: list[Job] = []
    done, spent, size = 0, 0.0, FIRST_STAGE_DEALS
    while done < most and spent < PILOT_CPU_SECONDS and time.monotonic() < deadline:
        stages.append(run_stage(_stage(plan, done, min(size, most - done)), deadline))
        if stages[-1].state != "done":
            break
        done, spent = done + stages[-1].done, spent + stages[-1].cpu_seconds
        # A little more than what is missing, so that the last stage is the last.
        missing = (1.1 * PILOT_CPU_SECONDS - spent) / max(spent, 1e-6) * done
        size = max(1, min(ceil(missing), MOST_GROWTH * done))
    if stages and stages[-1].error:
        raise WinnableError(f"The pilot failed: {stages[-1].error}")
    return stages


def _stage(plan: JobPlan, start: int, count: int) -> JobPlan:
    no_goal = dict.fromkeys(("precision", "find", "most_deals"))
    first_deal = plan.terms.first_deal + (0 if plan.decks else start)
    changes = {**no_goal, "first_deal": first_deal, "name": "The pilot of an estimate"}
    decks = plan.decks and plan.decks[start * DECK_BYTES : (start + count) * DECK_BYTES]
    terms = plan.terms.model_copy(update=changes)
    return replace(plan, terms=terms, deals=count, decks=decks, names=())


def _likely_size(plan: JobPlan, stages: list[Job], done: int) -> int:
    precision, find = plan.terms.precision, plan.terms.find
    if precision is not None:
        won, lost = (sum(getattr(stage, name) for stage in stages) for name in ("won", "lost"))
        return max(plan.deals, sample_size(won, lost, done - won - lost, precision))
    if find is not None:
        found = sum(stage.model_copy(update={"find": find}).found or 0 for stage in stages)
        most = _most_to_search(plan)
        return min(ceil(find * done / found), most) if found else most
    return plan.deals


def _most_to_search(plan: JobPlan) -> int:
    return plan.terms.most_deals or longest_search(plan.terms.find or 0)
