"""A later version of an engine goes on with an earlier one's work, but never with a blind job."""

from contextlib import contextmanager
from dataclasses import replace

import pytest

from support.clerk import Clerk, made_up_outcomes
from winnable.engines import agnes, blind
from winnable.errors import ConflictError
from winnable.jobs.solves import SolveRequest
from winnable.ledger.assignments import Finished
from winnable.ledger.batches import moves_question
from winnable.ledger.changes import change_job
from winnable.ledger.store import Store
from winnable.limits import DEFAULT_MAX_NODES
from winnable.outcomes import encode
from winnable.results import lifecycle

OLD = agnes.ENGINE.version
NEXT = replace(agnes.ENGINE, version="next", carries_on=(OLD,))


@contextmanager
def running(engine, real=agnes.ENGINE):
    """Meanwhile the real engine passes for this one."""
    before = dict(vars(real))
    vars(real).update(vars(engine))
    try:
        yield
    finally:
        vars(real).update(before)


class Heir(Clerk):
    def claim(self, *arguments):
        with running(NEXT):
            return super().claim(*arguments)


@pytest.fixture
def heir(empty):
    return Heir(empty.settings, "heir", engines=[NEXT])


def test_an_open_job_is_taken_over_and_names_both_versions(empty, ledger, clerk, heir):
    begun = empty.submit(deals=532)
    clerk.hand_in(clerk.take())
    held = clerk.take()
    fresh = empty.submit(deals=100, priority="high")
    solve = ledger.submit_solve(SolveRequest(variant="agnes", deal=1))

    assert heir.sign_on().starved_queues == ["next"]
    tasks = []
    while work := heir.take():
        heir.hand_in(work) if hasattr(work, "job_id") else tasks.append(work.solve_id)
    assert not clerk.hand_in(held)
    assert (tasks, ledger.get_solve(solve.id).solver_version) == ([solve.id], "next")
    begun, fresh = ledger.get(begun.id), ledger.get(fresh.id)
    assert (begun.state, begun.solver_versions) == ("done", [OLD, "next"])
    assert (fresh.state, fresh.solver_versions) == ("done", ["next"])
    assert empty.outcomes(begun) == made_up_outcomes(532)


@pytest.mark.parametrize("may_go_on", [True, False])
def test_a_job_goes_to_the_engine_that_now_takes_its_question(empty, ledger, may_go_on):
    """Though its own engine is still there, for other questions."""
    job, other = empty.submit(deals=100), NEXT if may_go_on else replace(NEXT, carries_on=())
    clerk = Clerk(empty.settings, engines=[replace(agnes.ENGINE), other])
    with running(other):
        clerk.drain()
    job = ledger.get(job.id)
    assert (job.state, job.solver_versions) == (
        ("done", ["next"]) if may_go_on else ("failed", [OLD])
    )
    assert may_go_on or "cannot go on" in job.error


@pytest.mark.parametrize("change", ["taken over", "resumed", "retried", "broken off"])
def test_losses_in_doubt_are_solved_again_when_a_job_is_carried_on(
    empty, ledger, clerk, heir, change
):
    job = empty.submit(deals=300, max_nodes=3000)
    # The earlier version calls every deal lost, in two chunks with a gap between.
    first, gap, third = (clerk.take() for _ in range(3))
    clerk.release(gap.token)
    for chunk in (first, third):
        clerk.commit(chunk, Finished(bytes([encode("lost", 1)]) * 32), 1, 1)
    empty.redis.hset(f"winnable:job:{job.id}", "losses_in_doubt", 1)

    with running(NEXT):
        if change != "taken over":
            assert ledger.cancel(job.id).losses_in_doubt
        if change in ("retried", "broken off"):
            assert ledger.retry(job.id, 3000).retrying == 64
            heir.drain() if change == "retried" else heir.hand_in(heir.take())
            assert ledger.cancel(job.id).losses_in_doubt == (change == "broken off")
        if change != "taken over":
            ledger.extend(job.id, 300)
        clean = empty.submit(deals=300, max_nodes=3000)
    heir.drain()
    job, clean = ledger.get(job.id), ledger.get(clean.id)
    assert (job.state, job.losses_in_doubt, job.retrying) == ("done", False, 0)
    assert empty.outcomes(job) == made_up_outcomes(300, 3000)
    assert (job.won, job.lost, job.win_rate) == (clean.won, clean.lost, clean.win_rate)
    summary, expected = ledger.summary(job.id), ledger.summary(clean.id)
    assert summary.model_dump(exclude={"hardest"}) == expected.model_dump(exclude={"hardest"})


def test_a_change_is_decided_again_if_the_job_has_changed_meanwhile(empty, ledger, clerk):
    job, seen = empty.submit(deals=100, max_nodes=1000), []
    clerk.drain()

    def retry_too_slowly(job):
        seen.append(job.deals)
        ledger.extend(job.id, 200)
        return lifecycle.retry(job, 2000)

    with pytest.raises(ConflictError, match="has ended"):
        change_job(Store(empty.settings), job.id, retry_too_slowly, 10)
    assert (seen, ledger.get(job.id).max_nodes) == ([100, 200], 1000)


@pytest.mark.parametrize("change", ["extend", "resume", "retry", "retry at the same budget"])
def test_an_ended_job_is_carried_on(empty, ledger, clerk, heir, change):
    job = empty.submit(deals=200, max_nodes=3000)
    clerk.hand_in(clerk.take())
    ledger.cancel(job.id) if change == "resume" else clerk.drain()
    deals, budget = 300 if change == "extend" else 200, 4000 if change == "retry" else 3000
    with running(NEXT):
        ledger.retry(job.id, budget) if "retry" in change else ledger.extend(job.id, deals)

    assert clerk.take() is None
    heir.drain()
    job = ledger.get(job.id)
    assert (job.state, job.solver_version, job.solver_versions) == ("done", "next", [OLD, "next"])
    assert empty.outcomes(job) == made_up_outcomes(deals, budget)
    assert moves_question(job).max_nodes == DEFAULT_MAX_NODES


def test_a_version_that_settled_no_deal_is_not_named(empty, ledger, clerk, heir):
    job = empty.submit(deals=200)
    clerk.hand_in(clerk.take())
    heir.release(heir.take().token)
    job = ledger.cancel(job.id)
    assert (job.solver_version, job.solver_versions) == (OLD, [OLD])


def test_a_blind_job_is_never_played_by_two_versions(empty, ledger, clerk, monkeypatch):
    job = empty.submit(deals=200, player="casual")
    clerk.hand_in(clerk.take())
    later = replace(blind.ENGINE, version="blind-next")
    monkeypatch.setattr(blind, "ENGINE", later)
    stranger = Clerk(empty.settings, "stranger", engines=[NEXT, later])
    stranger.sign_on()
    assert stranger.take() is None
    assert job.solver_version in ledger.get(job.id).notice
    job = ledger.cancel(job.id)
    for change in (lambda: ledger.extend(job.id, 200), lambda: ledger.require_workers(job)):
        with pytest.raises(ConflictError, match="plays other games"):
            change()
