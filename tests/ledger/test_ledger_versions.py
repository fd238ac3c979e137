"""A later version of an engine goes on with an earlier one's work, but never with a blind job."""

from dataclasses import replace

import pytest

from support.clerk import Clerk, made_up_outcomes
from winnable.engines import agnes, blind
from winnable.errors import ConflictError
from winnable.jobs.solves import SolveRequest
from winnable.ledger.batches import question_for_moves
from winnable.limits import DEFAULT_MAX_NODES

OLD = agnes.ENGINE.version
NEXT = replace(agnes.ENGINE, version="next", carries_on=(OLD,))


@pytest.fixture
def heir(books):
    return Clerk(books.settings, "heir", engines=[NEXT])


def test_an_open_job_is_taken_over_and_names_both_versions(books, ledger, clerk, heir):
    begun = books.submit(deals=532)
    clerk.hand_in(clerk.take())
    held = clerk.take()
    fresh = books.submit(deals=100, priority="high")
    solve = ledger.submit_solve(SolveRequest(variant="agnes", deal=1))

    heir.sign_on()
    assert not clerk.hand_in(held)
    assert clerk.take() is None
    assert heir.take().solve_id == solve.id
    assert ledger.get_solve(solve.id).solver_version == "next"
    heir.drain()
    begun, fresh = ledger.get(begun.id), ledger.get(fresh.id)
    assert (begun.state, begun.solver_versions) == ("done", [OLD, "next"])
    assert (fresh.state, fresh.solver_versions) == ("done", ["next"])
    assert books.outcomes(begun) == made_up_outcomes(532)


@pytest.mark.parametrize("change", ["extend", "resume", "retry", "retry at the same budget"])
def test_an_ended_job_is_carried_on(books, ledger, clerk, heir, monkeypatch, change):
    job = books.submit(deals=200, max_nodes=3000)
    clerk.hand_in(clerk.take())
    ledger.cancel(job.id) if change == "resume" else clerk.drain()
    monkeypatch.setattr(agnes, "ENGINE", NEXT)
    deals, budget = 300 if change == "extend" else 200, 4000 if change == "retry" else 3000
    ledger.retry(job.id, budget) if "retry" in change else ledger.extend(job.id, deals)

    assert clerk.take() is None
    heir.drain()
    job = ledger.get(job.id)
    assert (job.state, job.solver_version, job.solver_versions) == ("done", "next", [OLD, "next"])
    assert books.outcomes(job) == made_up_outcomes(deals, budget)
    assert question_for_moves(job).max_nodes == DEFAULT_MAX_NODES


def test_a_version_that_settled_no_deal_is_not_named(books, ledger, clerk, heir):
    job = books.submit(deals=200)
    clerk.hand_in(clerk.take())
    heir.sign_on()
    job = ledger.cancel(job.id)
    assert (job.solver_version, job.solver_versions) == (OLD, [OLD])


def test_a_blind_job_is_never_played_by_two_versions(books, ledger, clerk, monkeypatch):
    job = books.submit(deals=200, player="casual")
    clerk.hand_in(clerk.take())
    later = replace(blind.ENGINE, version="blind-next")
    monkeypatch.setattr(blind, "ENGINE", later)
    stranger = Clerk(books.settings, "stranger", engines=[NEXT, later])
    stranger.sign_on()
    assert stranger.take() is None
    assert job.solver_version in ledger.get(job.id).notice
    job = ledger.cancel(job.id)
    for change in (lambda: ledger.extend(job.id, 200), lambda: ledger.require_workers(job)):
        with pytest.raises(ConflictError, match="plays other games"):
            change()


def test_the_totals_are_right_though_an_earlier_release_keeps_no_books(books, ledger, clerk):
    """It opens one job and ends another, as its Lua does."""
    kept, ended, unbooked = (books.submit(deals=deals) for deals in (100, 20, 3))
    books.redis.hset(f"winnable:job:{ended.id}", "state", "cancelled")
    books.redis.srem("winnable:open", ended.id)
    assert ledger.status().backlog_deals == 103
    assert {job.id for job in ledger.metrics().oldest_jobs} == {kept.id, unbooked.id}

    books.redis.delete("winnable:books", "winnable:books:order", "winnable:totals")
    clerk.sign_on()
    assert books.redis.hget("winnable:totals", "deals") == b"103"
    clerk.drain()
    assert [job.done for job in ledger.list_jobs().jobs] == [3, 0, 100]
