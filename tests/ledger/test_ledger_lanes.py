"""Who goes next: priorities, new jobs, engines, and workers that cannot take everything."""

import os
from collections import Counter
from dataclasses import replace

import pytest

from support.clerk import Clerk, made_up_result
from winnable.engines import agnes, blind
from winnable.jobs.solves import SolveRequest
from winnable.limits import DEFAULT_MAX_NODES

HUGE = 10**9
LARGE_BUDGET = 10 * DEFAULT_MAX_NODES

# Small chunks keep the made-up outcomes cheap.
SPEED = 50


@pytest.fixture
def clerk(books):
    return Clerk(books.settings, speed=SPEED)


def shares(clerk, turns, meanwhile=lambda: None):
    """Each job's share of the clerk's time."""
    deals = Counter()
    for _ in range(turns):
        meanwhile()
        chunk = clerk.take()
        clerk.hand_in(chunk)
        deals[chunk.job_id] += chunk.stop - chunk.start
    return {job_id: count / deals.total() for job_id, count in deals.items()}


def test_each_priority_gets_four_times_the_next_however_many_jobs_that_has(books, clerk):
    high, low = (books.submit(deals=HUGE, priority=priority) for priority in ("high", "low"))
    normal = [books.submit(deals=HUGE) for _ in range(5)]
    shares(clerk, 40)
    got = shares(clerk, 105)
    assert got[high.id] == pytest.approx(16 / 21, abs=0.02)
    assert got[low.id] == pytest.approx(1 / 21, abs=0.02)
    assert [got[job.id] for job in normal] == pytest.approx([4 / 21 / 5] * 5, abs=0.02)


@pytest.mark.parametrize(("seconds", "least"), [(0.5, 0.45), (5, 0.15)], ids=["tiny", "small"])
def test_a_stream_of_short_jobs_leaves_a_long_one_its_share(books, clerk, seconds, least):
    def keep_the_stream_up():
        while books.ledger.status().open_jobs < 4:
            books.submit(deals=int(seconds * SPEED))

    long = books.submit(deals=HUGE)
    shares(clerk, 5)
    assert least < shares(clerk, 80, keep_the_stream_up)[long.id] < 0.55


def test_a_new_job_is_not_held_up_for_long_by_the_hard_deal_of_the_one_before(books, clerk):
    books.submit(deals=HUGE)
    shares(clerk, 5)
    books.submit(deals=1)
    hard = clerk.take()
    clerk.commit(hard, made_up_result(hard), seconds=600, cpu_seconds=600)
    assert books.submit(deals=1).id in shares(clerk, 4)


def test_engines_share_the_time_though_one_came_late(books, clerk):
    first = books.submit(deals=HUGE)
    shares(clerk, 30)
    second = books.submit(deals=HUGE, player="casual")
    assert first.solver_version != second.solver_version
    assert list(shares(clerk, 40).values()) == pytest.approx([0.5, 0.5], abs=0.05)


def test_a_process_takes_and_makes_way_for_nothing_of_an_engine_that_is_not_ready(books, clerk):
    unready = [blind.ENGINE.version]
    clerk.sign_on()
    plain = books.submit(deals=32)
    assert clerk.claim(os.getpid(), unready).needed == []
    (lease,) = books.leases()
    job = books.submit(deals=10, player="casual")
    hint = books.ledger.submit_solve(SolveRequest(variant="agnes", deal=1, player="expert"))

    claim = clerk.claim(os.getpid(), unready)
    assert (claim.work, claim.needed) == (None, unready)
    assert clerk.renew(lease["token"], unready=unready) == "go_on"
    assert "engine ready" in books.ledger.get(job.id).notice
    assert "engine ready" in books.ledger.get_solve(hint.id).notice
    assert books.ledger.get(plain.id).notice is None

    assert clerk.take().solve_id == hint.id
    assert books.ledger.get(job.id).notice is None


def test_a_large_budget_is_left_to_a_worker_with_room_while_there_is_one(books):
    small = Clerk(books.settings, "small", room=DEFAULT_MAX_NODES)
    large = Clerk(books.settings, "large", room=LARGE_BUDGET)
    small.sign_on(), large.sign_on()
    hungry, plain = books.submit(deals=HUGE, max_nodes=LARGE_BUDGET), books.submit(deals=10)
    assert (small.take().job_id, small.take()) == (plain.id, None)
    assert large.take().job_id == hungry.id
    large.leave()
    assert small.take().job_id == hungry.id


def test_a_larger_worker_of_another_version_is_not_waited_for(books):
    small = Clerk(books.settings, "small", room=DEFAULT_MAX_NODES)
    other = replace(agnes.ENGINE, version="other", carries_on=())
    Clerk(books.settings, "large", engines=[other]).sign_on()
    job = books.submit(deals=10, max_nodes=LARGE_BUDGET)
    assert small.take().job_id == job.id


def test_work_that_every_worker_has_declined_says_so_and_waits(books, ledger, clerk):
    clerk.sign_on()
    job = books.submit(deals=100, max_nodes=LARGE_BUDGET)
    clerk.decline(clerk.take())
    assert clerk.take() is None
    assert "memory for a budget of 120,000,000 nodes" in ledger.get(job.id).notice
    modest = books.submit(deals=10)
    assert (modest.notice, clerk.take().job_id) == (None, modest.id)

    larger = Clerk(books.settings, "larger")
    larger.sign_on()
    assert ledger.get(job.id).notice is None
    larger.drain()
    assert (ledger.get(job.id).state, ledger.metrics().reclaimed_leases) == ("done", 0)
