"""The fleet as the dashboard shows it, its past, and what a large one costs."""

import pytest

from support.clerk import Clerk
from winnable.ledger.history import MAX_EVENTS
from winnable.limits import DEFAULT_MAX_NODES, MAX_NODES

HUGE = 10**9


def let_pass(empty, seconds):
    """Moves every moment that speeds and samples rest on into the past."""
    hashes = [b"winnable:totals", b"winnable:sample", *empty.keys("job"), *empty.keys("worker")]
    for name in (name for name in hashes if empty.redis.type(name) == b"hash"):
        for field in (
            "working_ms",
            "active_ms",
            "faded_ms",
            "resumed_ms",
            "started_ms",
            "worked_ms",
        ):
            if empty.redis.hexists(name, field):
                empty.redis.hincrby(name, field, -round(1000 * seconds))
    if empty.redis.hexists("winnable:sample", "ms"):
        empty.redis.hincrby("winnable:sample", "ms", -round(1000 * seconds))


def work(empty, clerk, chunks):
    for _ in range(chunks):
        chunk = clerk.take()
        let_pass(empty, (chunk.stop - chunk.start) / clerk.speed)
        clerk.hand_in(chunk)


def speeds(ledger, job):
    figures = ledger.status(), ledger.workers()[0], ledger.get(job.id)
    return [each.deals_per_second for each in figures]


def test_the_fleet_its_worker_and_their_job_have_one_speed_through_a_stall(empty, ledger):
    clerk = Clerk(empty.settings, speed=50)
    clerk.sign_on()
    let_pass(empty, 3600)
    job = empty.submit(deals=50 * 3600)
    work(empty, clerk, 3)
    assert speeds(ledger, job) == pytest.approx([50] * 3, rel=0.15)
    held = clerk.take()
    assert (ledger.workers()[0].jobs, ledger.get(job.id).stalled_since) == ([job.id], None)

    let_pass(empty, 600)
    stalled = ledger.get(job.id)
    assert (speeds(ledger, job), stalled.eta_seconds) == ([0, 0, 0], None)
    assert (job.created_at - stalled.stalled_since).total_seconds() == pytest.approx(600, abs=30)

    clerk.hand_in(held)
    job = ledger.get(job.id)
    assert speeds(ledger, job) == pytest.approx([50] * 3, rel=0.15)
    assert (job.stalled_since, job.eta_seconds) == (None, pytest.approx(3600, rel=0.15))


def test_a_job_in_a_hard_deal_has_not_stalled_and_one_that_has_ended_has_no_speed(empty, ledger):
    clerk, job = Clerk(empty.settings), empty.submit(deals=32)
    clerk.sign_on()
    chunk = clerk.take()
    for _ in range(5):
        let_pass(empty, 4)
        clerk.renew(chunk.token)
        assert ledger.get(job.id).stalled_since is None
    clerk.hand_in(chunk)
    assert speeds(ledger, job)[:2] == [0, 0]


def test_the_history_has_the_speed_the_cores_and_the_backlog_in_bounded_storage(empty, ledger):
    clerk = Clerk(empty.settings, speed=50)
    empty.submit(deals=50 * 3600)
    work(empty, clerk, 2)
    clerk.sign_on(processes=4)
    empty.redis.delete(*empty.keys("history"))
    work(empty, clerk, 6)
    clerk.sign_on(processes=4), clerk.sign_on(processes=4)
    for span in ("hour", "day", "week"):
        (point,) = ledger.history(span).points
        assert (point.cores, point.deals_per_second) == (4, pytest.approx(50, rel=0.15))
        assert point.backlog_seconds == ledger.status().backlog_seconds

    # A week on, a step's place is taken by another, and the steps that were not are too old.
    for step in range(120):
        empty.redis.hset("winnable:history:hour", step, f"[{step}, 1, 9, 9, 9]")
    let_pass(empty, 10)
    clerk.sign_on(processes=2)
    assert [point.cores for point in ledger.history("hour").points] == [2]
    assert empty.redis.hlen("winnable:history:hour") == 120


def test_events_tell_of_jobs_workers_and_leases_and_only_the_latest_are_kept(empty, ledger, clerk):
    lost = Clerk(empty.settings, "lost")
    lost.sign_on()
    job = empty.submit(deals=1000)
    lost.release(lost.take().token, crashed=True)
    empty.redis.zadd("winnable:workers", {"lost": 0})
    clerk.sign_on(), clerk.sign_on(), clerk.drain(), clerk.leave()
    events = ledger.events(10)[::-1]
    assert [(event.kind, event.worker, event.job) for event in events] == [
        ("worker_joined", "lost", None),
        ("lease_reclaimed", "lost", job.id),
        ("worker_joined", "clerk", None),
        ("worker_lost", "lost", None),
        ("job_done", None, job.id),
        ("worker_left", "clerk", None),
    ]
    assert events[4].text == f"Job {job.id} is done, with 1,000 deals."
    empty.redis.rpush("winnable:events", *["{}"] * MAX_EVENTS)
    clerk.sign_on()
    assert empty.redis.llen("winnable:events") == MAX_EVENTS


def test_a_large_fleet_reports_less_often_and_takes_longer_chunks(empty):
    clerk = Clerk(empty.settings, speed=10)
    empty.submit(deals=HUGE)
    found = {}
    for cores in (200, 2000):
        clerk.sign_on(cores)
        work(empty, clerk, 3)
        chunk = clerk.take()
        found[cores] = chunk.stop - chunk.start, clerk.paced(0.5)
    assert found == {200: (pytest.approx(20, abs=1), 0.5), 2000: (pytest.approx(200, abs=1), 3.75)}


def test_the_status_and_a_claim_take_the_same_commands_for_any_fleet(empty, ledger):
    """Even beside a job that is too large for every worker."""

    def commands(workers):
        for number in range(workers):
            Clerk(empty.settings, str(number), largest_budget=DEFAULT_MAX_NODES).sign_on()
        clerk.take()
        empty.redis.config_resetstat()
        ledger.status(), clerk.take()
        used = empty.redis.info("commandstats")
        return sum(each["calls"] for each in used.values()), ledger.status().cores

    clerk = Clerk(empty.settings, largest_budget=DEFAULT_MAX_NODES)
    empty.submit(deals=HUGE, max_nodes=MAX_NODES)
    (few, two), (many, sixty) = commands(2), commands(60)
    assert (many, two, sixty) == (pytest.approx(few, abs=3), 2, 60)
