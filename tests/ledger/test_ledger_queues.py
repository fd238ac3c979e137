"""Who goes next: owners, priorities, studies, hints, engines, and workers of different sizes."""

import itertools
import json
import os
from collections import Counter
from dataclasses import replace

import pytest

from support.clerk import Clerk, made_up_result
from winnable.engines import agnes, blind
from winnable.jobs.models import JobRequest
from winnable.jobs.solves import SolveRequest
from winnable.ledger.assignments import Chunk
from winnable.limits import DEFAULT_MAX_NODES
from winnable.studies.requests import StudyRequest

HUGE = 10**9
LARGE_BUDGET = 10 * DEFAULT_MAX_NODES

# Small chunks keep the made-up outcomes cheap.
SPEED = 50


@pytest.fixture
def clerk(empty):
    return Clerk(empty.settings, speed=SPEED)


def shares(clerk, turns, meanwhile=lambda: None):
    """Each job's share of the clerk's time."""
    deals = Counter()
    for _ in range(turns):
        meanwhile()
        chunk = clerk.take()
        clerk.hand_in(chunk)
        deals[chunk.job_id] += chunk.stop - chunk.start
    return {job_id: count / deals.total() for job_id, count in deals.items()}


def test_each_priority_gets_four_times_the_next_however_many_jobs_that_has(empty, clerk):
    high, low = (empty.submit(deals=HUGE, priority=priority) for priority in ("high", "low"))
    normal = [empty.submit(deals=HUGE) for _ in range(5)]
    shares(clerk, 40)
    got = shares(clerk, 105)
    assert got[high.id] == pytest.approx(16 / 21, abs=0.02)
    assert got[low.id] == pytest.approx(1 / 21, abs=0.02)
    assert [got[job.id] for job in normal] == pytest.approx([4 / 21 / 5] * 5, abs=0.02)


def submit(ledger, owner, deals=HUGE, **fields):
    return ledger.create(JobRequest(variant="agnes", deals=deals, **fields), owner=owner)


def test_owners_get_equal_time_whatever_their_jobs_and_priorities(ledger, clerk):
    modest = submit(ledger, "ada", priority="low")
    for _ in range(10):
        submit(ledger, "bob", priority="high")
    assert shares(clerk, 80)[modest.id] == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize("seconds", [0.5, 5], ids=["tiny", "small"])
@pytest.mark.parametrize(("owner", "share"), [("ada", 1 / 4), ("bob", 1 / 2)])
def test_three_streams_of_short_jobs_leave_a_long_one_its_share(
    ledger, clerk, seconds, owner, share
):
    def keep_the_stream_up():
        while ledger.status().open_jobs < 4:
            submit(ledger, owner, int(seconds * SPEED))

    long = submit(ledger, "ada")
    shares(clerk, 5)
    assert shares(clerk, 80, keep_the_stream_up)[long.id] == pytest.approx(share, abs=0.07)


def test_a_study_is_one_claimant_whose_rows_share_its_time(ledger, clerk):
    request = StudyRequest(
        rule_sets=[f"agnes:max_nodes={5000 + row}" for row in range(12)], deals=HUGE
    )
    study = ledger.studies.create(request)
    small = submit(ledger, None, SPEED)
    while not ledger.get(small.id).finished:
        shares(clerk, 1)
    assert sum(row.cpu_seconds for row in ledger.studies.get(study.id).jobs) < 2

    job = submit(ledger, None)
    got = shares(clerk, 4 * len(study.jobs))
    assert got.pop(job.id) == pytest.approx(0.5, abs=0.05)
    assert got.keys() == {row.id for row in study.jobs}


def hint_for(empty, clerk, task, seconds):
    """Answers a solve as if that had taken so long."""
    lease = json.loads(empty.redis.hget("winnable:leases", task.token))
    lease["granted_ms"] -= round(seconds * 1000)
    empty.redis.hset("winnable:leases", task.token, json.dumps(lease))
    clerk.finish_task(task, [{"verdict": "lost", "nodes": 1}])


@pytest.mark.parametrize("seconds", [0.3, 10])
@pytest.mark.parametrize("waiting", [1, 3])
def test_hints_back_to_back_leave_the_jobs_three_fifths(empty, ledger, clerk, seconds, waiting):
    submit(ledger, "ada")
    spent, deals = Counter(), itertools.count(1)
    for _ in range(120):
        while ledger.status().open_solves < waiting:
            deal = next(deals)
            ledger.submit_solve(SolveRequest(variant="agnes", deal=deal), owner=f"app{deal % 2}")
        if isinstance(work := clerk.take(), Chunk):
            clerk.hand_in(work)
            spent["jobs"] += (work.stop - work.start) / SPEED
        else:
            hint_for(empty, clerk, work, seconds)
            spent["hints"] += seconds
    assert spent["jobs"] / spent.total() == pytest.approx(0.6, abs=0.07)


def test_one_owners_hints_are_answered_in_order_and_do_not_hold_up_anothers(empty, ledger, clerk):
    flood = [SolveRequest(variant="agnes", deal=deal) for deal in range(1, 9)]
    asked = [ledger.submit_solve(each, owner="app").id for each in flood]
    other = ledger.submit_solve(flood[0], owner="ada").id
    served = []
    while task := clerk.take():
        served.append(task.solve_id)
        hint_for(empty, clerk, task, 0.3)
    assert served.index(other) < 2
    assert [each for each in served if each != other] == asked


def test_work_that_has_ended_leaves_nothing_lasting_in_the_queues(empty, ledger, clerk):
    submit(ledger, "ada", 500), ledger.cancel(submit(ledger, "bob").id)
    ledger.studies.create(StudyRequest(rule_sets=["agnes", "whitehead"], deals=100), owner="ada")
    ledger.withdraw(ledger.submit_solve(SolveRequest(variant="agnes", deal=1)).id)
    clerk.drain()
    keys = [key for kind in ("waiting", "owed", "urgent", "share") for key in empty.keys(kind)]
    assert [key for key in keys if empty.redis.ttl(key) < 0] == [b"winnable:share:"]


def test_a_new_job_is_not_held_up_for_long_by_the_hard_deal_of_the_one_before(empty, clerk):
    empty.submit(deals=HUGE)
    shares(clerk, 5)
    empty.submit(deals=1)
    hard = clerk.take()
    clerk.commit(hard, made_up_result(hard), seconds=600, cpu_seconds=600)
    assert empty.submit(deals=1).id in shares(clerk, 4)


def test_engines_share_the_time_though_one_came_late(empty, clerk):
    first = empty.submit(deals=HUGE)
    shares(clerk, 30)
    second = empty.submit(deals=HUGE, player="casual")
    assert first.solver_version != second.solver_version
    assert list(shares(clerk, 40).values()) == pytest.approx([0.5, 0.5], abs=0.05)


def test_a_process_takes_and_makes_way_for_nothing_of_an_engine_that_is_not_ready(empty, clerk):
    unready = [blind.ENGINE.version]
    clerk.sign_on()
    plain = empty.submit(deals=32)
    assert clerk.claim(os.getpid(), unready).needed == []
    (lease,) = empty.leases()
    job = empty.submit(deals=10, player="casual")
    hint = empty.ledger.submit_solve(SolveRequest(variant="agnes", deal=1, player="expert"))

    claim = clerk.claim(os.getpid(), unready)
    assert (claim.work, claim.needed) == (None, unready)
    assert clerk.renew(lease["token"], unready=unready) == "go_on"
    assert "engine ready" in empty.ledger.get(job.id).notice
    assert "engine ready" in empty.ledger.get_solve(hint.id).notice
    assert empty.ledger.get(plain.id).notice is None

    assert clerk.take().solve_id == hint.id
    assert empty.ledger.get(job.id).notice is None


def test_a_large_budget_is_left_to_a_larger_worker_while_there_is_one(empty):
    small = Clerk(empty.settings, "small", largest_budget=DEFAULT_MAX_NODES)
    large = Clerk(empty.settings, "large", largest_budget=LARGE_BUDGET)
    small.sign_on(), large.sign_on()
    hungry, plain = empty.submit(deals=HUGE, max_nodes=LARGE_BUDGET), empty.submit(deals=10)
    assert (small.take().job_id, small.take()) == (plain.id, None)
    assert large.take().job_id == hungry.id
    large.leave()
    assert small.take().job_id == hungry.id


def test_a_larger_worker_of_another_version_is_not_waited_for(empty):
    small = Clerk(empty.settings, "small", largest_budget=DEFAULT_MAX_NODES)
    other = replace(agnes.ENGINE, version="other", carries_on=())
    Clerk(empty.settings, "large", engines=[other]).sign_on()
    job = empty.submit(deals=10, max_nodes=LARGE_BUDGET)
    assert small.take().job_id == job.id


def test_work_that_every_worker_has_declined_says_so_and_waits(empty, ledger, clerk):
    clerk.sign_on()
    job = empty.submit(deals=100, max_nodes=LARGE_BUDGET)
    clerk.decline(clerk.take())
    assert clerk.take() is None
    assert "memory for a budget of 120,000,000 nodes" in ledger.get(job.id).notice
    modest = empty.submit(deals=10)
    assert (modest.notice, clerk.take().job_id) == (None, modest.id)

    larger = Clerk(empty.settings, "larger")
    larger.sign_on()
    assert ledger.get(job.id).notice is None
    larger.drain()
    assert (ledger.get(job.id).state, ledger.metrics().reclaimed_leases) == ("done", 0)
