"""Auditing a job: which deals are checked, and what their second opinions come to."""

import random
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime

import numpy as np

from winnable.engines import general
from winnable.engines.choice import engine_for
from winnable.errors import ConflictError, InputError
from winnable.jobs.audits import MAX_REFUTED, MAX_SAMPLE, Audit, Refutation, audit_question
from winnable.jobs.players import question_for_moves
from winnable.jobs.question import Question
from winnable.outcomes import LOST, VERDICT_MASK, WON, Solution
from winnable.results.data import JobData

# Solves the job's deals with these numbers, in order, here or on the fleet. It may read ahead.
SolveDeals = Callable[[Question, Iterable[int]], Iterator[tuple[int, Solution]]]

# A job is sent with every list, so it keeps the winning lines of only so many refuted losses.
KEPT_LINES = 3


def audit_job(data: JobData, sample: int | None, solve: SolveDeals) -> Iterator[Audit]:
    """The audit as it stands: at first, after each deal, and with `finished_at` at the end.

    It is one object, which keeps changing. Deals that an earlier audit refuted are always checked.
    """
    job = data.job
    if sample is not None and not 1 <= sample <= MAX_SAMPLE:
        raise InputError(f"sample must be from 1 to {MAX_SAMPLE:,}.", "sample")
    if not job.finished:
        raise ConflictError(f"The job is {job.state}. It can be audited once it has ended.")
    replaying = question_for_moves(job, engine_for(job.question).version)
    proving, offsets = audit_question(job.question), _draw(data, sample)
    audit = Audit(sample=None if offsets is None else sample, solver_version=general.ENGINE.version)

    def checks() -> Iterator[None]:
        doubted: list[int] = []
        for deal, solution in solve(replaying, _deals_with(data, WON, offsets)):
            if solution.verdict == "won":
                audit.replayed += 1
                yield
            elif len(doubted) < 10 * MAX_REFUTED:
                doubted.append(deal)
            else:
                audit.unreplayed += 1
                yield
        for deal, solution in solve(proving, doubted) if doubted else ():
            _count_win(audit, deal, solution)
            yield
        for deal, solution in (
            () if job.is_blind else solve(proving, _deals_with(data, LOST, offsets))
        ):
            _count_loss(audit, deal, solution)
            yield

    yield audit
    for _ in checks():
        audit.deals += 1
        if len(audit.refuted) == MAX_REFUTED:
            break
        yield audit
    audit.finished_at = datetime.now(UTC)
    yield audit


def _count_win(audit: Audit, deal: int, solution: Solution) -> None:
    if solution.verdict == "lost":
        audit.refuted.append(Refutation(deal=deal, verdict="won", nodes=solution.nodes))
    elif solution.verdict == "won":
        audit.replayed += 1
    else:
        audit.unreplayed += 1


def _count_loss(audit: Audit, deal: int, solution: Solution) -> None:
    if solution.verdict == "won":
        moves = list(map(str, solution.moves))
        audit.refuted.append(Refutation(deal=deal, verdict="lost", moves=moves))
    elif solution.verdict == "lost":
        audit.confirmed += 1
    else:
        audit.open += 1


def _draw(data: JobData, sample: int | None) -> np.ndarray | None:
    """The offsets of the deals to check, in order, or None for all. Nobody can foresee them."""
    job = data.job
    if sample is None or sample >= job.unbroken:
        return None
    refuted = [each.deal - job.first_deal for each in (job.audit.refuted if job.audit else ())]
    return np.union1d(random.SystemRandom().sample(range(job.unbroken), sample), refuted).astype(
        int
    )


def _deals_with(data: JobData, verdict: int, offsets: np.ndarray | None) -> Iterator[int]:
    start = 0
    for block, _ in data.blocks(data.job.unbroken):
        found = start + np.flatnonzero(block & VERDICT_MASK == verdict)
        if offsets is not None:
            near = offsets[slice(*np.searchsorted(offsets, [start, start + len(block)]))]
            found = np.intersect1d(found, near, assume_unique=True)
        yield from (data.job.first_deal + offset for offset in found.tolist())
        start += len(block)


def keeping(audits: Iterable[Audit], keep: Callable[[Audit], object]) -> Iterator[Audit]:
    """Passes an audit on. It is kept with its job at its end, and whenever it refutes a verdict."""
    refuted = 0
    for audit in audits:
        if audit.finished_at or len(audit.refuted) > refuted:
            refuted = len(audit.refuted)
            brief = audit.model_copy(deep=True)
            for refutation in brief.refuted[KEPT_LINES:]:
                refutation.moves = []
            keep(brief)
        yield audit
