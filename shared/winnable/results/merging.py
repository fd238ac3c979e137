"""Joins jobs that ask one question of adjoining ranges of deals."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from winnable.engines.choice import engine_for
from winnable.errors import InputError
from winnable.jobs.models import Job, Request
from winnable.limits import MAX_DEALS
from winnable.outcomes import VERDICT_MASK
from winnable.results.blocks import even_blocks
from winnable.results.data import JobData
from winnable.results.resultfile import counted
from winnable.results.resuming import GOAL, difference

MAX_PARTS = 5000


class MergeRequest(Request):
    """Jobs to join into a new one. They stay as they are."""

    jobs: list[Annotated[str, Field(max_length=64)]] = Field(
        min_length=1, max_length=MAX_PARTS, fail_fast=True
    )


@dataclass(frozen=True)
class _Part:
    label: str
    data: JobData
    start: int
    """The number of the first deal that the whole takes from it, since parts may overlap."""

    @property
    def stop(self) -> int:
        return self.data.job.first_deal + self.data.job.unbroken


def merged(jobs: Mapping[str, JobData], job_id: str) -> JobData:
    """Each job goes by its label. Raises InputError, naming those at fault."""
    if not jobs:
        raise InputError("Give the results to merge.")
    parts = _in_order(jobs)
    first = parts[0].data
    hardest = [
        (part.data.job.first_deal - first.job.first_deal + offset, nodes)
        for part in parts
        for offset, nodes in filter(None, [part.data.hardest])
    ]
    whole = replace(
        first,
        job=_joined(parts, job_id),
        outcomes=partial(_read, parts, "outcomes"),
        tries_won=partial(_read, parts, "tries_won"),
        hardest=max(hardest, key=lambda each: each[1], default=None),
    )
    return replace(whole, job=counted(whole))


def _in_order(jobs: Mapping[str, JobData]) -> list[_Part]:
    ordered = sorted(jobs.items(), key=lambda item: (item[1].job.first_deal, -item[1].job.unbroken))
    parts: list[_Part] = []
    for label, data in ordered:
        job = data.job
        _require_sound(label, job)
        if not parts:
            parts.append(_Part(label, data, job.first_deal))
            continue
        _require_same_question(parts[0], label, job)
        last = parts[-1]
        if job.first_deal > last.stop:
            unfinished = f" Finish {last.label} first." * (last.data.job.state != "done")
            raise InputError(
                f"There is a gap between {last.label} and {label}: neither has deals {last.stop}"
                f" to {job.first_deal - 1}.{unfinished}"
            )
        part = _Part(label, data, last.stop)
        _require_agreement(last, part)
        if part.stop > last.stop:
            parts.append(part)
    return parts


def _require_sound(label: str, job: Job) -> None:
    if not job.finished or job.state == "failed":
        raise InputError(f"{label} is {job.state}. Merge it once it is done.")
    if job.retrying:
        raise InputError(f"{label} is in the middle of a retry. Resume it first.")
    if job.audit and job.audit.refuted:
        raise InputError(f"An audit has refuted verdicts of {label}. Run those deals again.")


def _require_same_question(first: _Part, label: str, job: Job) -> None:
    other = first.data.job
    fault = difference(
        job, other.model_copy(update={"first_deal": job.first_deal, "verify": job.verify})
    )
    if fault is None and job.is_blind and job.solver_version != other.solver_version:
        fault = f"its player is of version {job.solver_version}, not {other.solver_version}"
    if fault is not None:
        raise InputError(f"{label} answers another question than {first.label}: {fault}.")


def _require_agreement(earlier: _Part, later: _Part) -> None:
    deal = later.data.job.first_deal
    count = min(earlier.stop, later.stop) - deal
    sources: list[Literal["outcomes", "tries_won"]] = ["outcomes"]
    sources += ["tries_won"] if later.data.job.has_details else []
    for source in sources:
        streams = (
            even_blocks(getattr(part.data, source)(deal - part.data.job.first_deal, count))
            for part in (earlier, later)
        )
        mask, passed = VERDICT_MASK if source == "outcomes" else 0xFF, 0
        for one, other in zip(*streams, strict=True):
            for place in np.flatnonzero((one ^ other) & mask)[:1].tolist():
                raise InputError(
                    f"{earlier.label} and {later.label} conflict: they give deal"
                    f" {deal + passed + place} different results. `winnable audit` checks each."
                )
            passed += len(one)


def _joined(parts: list[_Part], job_id: str) -> Job:
    jobs = [part.data.job for part in parts]
    first, last = jobs[0], jobs[-1]
    if (deals := last.first_deal + last.deals - first.first_deal) > MAX_DEALS:
        raise InputError(f"Together they have more than {MAX_DEALS:,} deals, the limit of a job.")
    engine = engine_for(first.question)
    ages = {version: age for age, version in enumerate((*engine.carries_on, engine.version))}
    every = dict.fromkeys(version for job in jobs for version in job.solver_versions)
    versions = sorted(every, key=lambda version: ages.get(version, len(ages)))
    sums = ("nodes", "cpu_seconds", "elapsed_seconds")
    return first.model_copy(
        update={
            **dict.fromkeys((*GOAL, "audit", "owner", "study", "error")),
            **{name: sum(getattr(job, name) for job in jobs) for name in sums},
            "id": job_id,
            "name": first.name if len({job.name for job in jobs}) == 1 else None,
            "deals": deals,
            "pilot": False,
            "unbroken": parts[-1].stop - first.first_deal,
            "verify": all(job.verify for job in jobs),
            "uploaded": any(job.uploaded for job in jobs),
            "losses_in_doubt": any(job.losses_in_doubt for job in jobs),
            "used_max_nodes": max(job.used_max_nodes or 0 for job in jobs) or None,
            "crashed_deals": sorted({deal for job in jobs for deal in job.crashed_deals}),
            "solver_version": versions[-1],
            "solver_versions": versions,
            "created_at": min(job.created_at for job in jobs),
            "finished_at": max(filter(None, (job.finished_at for job in jobs)), default=None),
        }
    )


def _read(parts: list[_Part], source: str, start: int, count: int) -> Iterator[bytes]:
    first = parts[0].start + start
    for part in parts:
        begin, end = max(first, part.start), min(first + count, part.stop)
        if begin < end:
            yield from getattr(part.data, source)(begin - part.data.job.first_deal, end - begin)
