"""Real workers that owners share: nobody's requests keep anybody else's work from its turn."""

import itertools
import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.fleet import Fleet
from support.waiting import wait_until
from winnable.jobs.models import JobRequest
from winnable.jobs.solves import SolveRequest
from winnable.studies.requests import StudyRequest

ODD = "support.odd_worker"
ENDLESS = JobRequest(variant="agnes", deals=10**9, max_nodes=2000)


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with Fleet(tmp_path_factory.mktemp("turns"), solve_wait_seconds=1, lease_seconds=3) as fleet:
        fleet.worker = fleet.start_worker(module=ODD, SLOW_DEAL=0.25)
        yield fleet


@pytest.fixture
def ledger(shared):
    yield shared.ledger
    for job in shared.ledger.open_jobs():
        shared.ledger.delete(job.id)


def seconds_of(worker, job_id):
    chunks = [each for each in worker.records() if each["message"] == "Chunk committed"]
    return sum(each["seconds"] for each in chunks if each["job"] == job_id)


@pytest.mark.long
def test_two_clients_that_ask_for_hints_back_to_back_leave_a_job_its_share(shared, ledger):
    job, deals, hints = ledger.create(ENDLESS, owner="ada"), itertools.count(1), 12
    shared.wait_for(job.id, lambda job: job.done)

    def ask(owner):
        for _ in range(hints):
            request = SolveRequest(variant="agnes", deal=next(deals), max_nodes=10)
            assert ledger.get_solve(ledger.submit_solve(request, owner=owner).id, 60).finished

    before = seconds_of(shared.worker, job.id)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(ask, ("one", "two")))
    ledger.cancel(job.id)
    of_the_job = seconds_of(shared.worker, job.id) - before
    of_the_hints = sum(ledger.usage(owner).cpu_hours for owner in ("one", "two")) * 3600
    assert of_the_hints > 2 * hints * 0.25
    assert of_the_job / (of_the_job + of_the_hints) > 0.4


def test_a_small_job_does_not_wait_for_a_study_of_192_rows(shared, ledger):
    rows = [f"agnes:max_nodes={2000 + row}" for row in range(192)]
    study = ledger.studies.create(StudyRequest(rule_sets=rows, deals=10**6))
    shared.wait_for(study.jobs[0].id, lambda job: job.done)
    small = shared.run(deals=200, max_nodes=2000)
    begun = [job for job in ledger.studies.get(study.id).jobs if job.started_at]
    assert len([job for job in begun if job.started_at < small.finished_at]) < 96


def test_a_solve_that_nobody_waits_for_is_stopped_and_frees_its_process(tmp_path):
    with Fleet(tmp_path, solve_wait_seconds=1, lease_seconds=1) as fleet:
        worker = fleet.start_worker(module=ODD, ENDLESS_DEALS=1)
        fleet.ledger.submit_solve(SolveRequest(variant="agnes", deal=1))
        wait_until(fleet.leases)
        assert fleet.run(deals=10, max_nodes=2000).state == "done"
        assert (fleet.ledger.open_solves(), "Solve finished" in worker.log) == ([], False)
        assert fleet.ledger.metrics().reclaimed_leases == 0


def test_a_busy_process_is_told_of_a_hint_and_need_not_ask(tmp_path):
    with Fleet(tmp_path, chunk_seconds=600, lease_seconds=3600) as fleet:
        fleet.start_worker(module=ODD, RENEW_SECONDS=600)
        job = fleet.ledger.create(ENDLESS)
        wait_until(lambda: fleet.ledger.get(job.id).done)
        # A speed that makes the next chunk a million deals.
        fleet.redis.hset(f"winnable:job:{job.id}", "timed_deals", 10**9)
        wait_until(lambda: any(each["stop"] - each["start"] == 10**6 for each in fleet.leases()))
        solve = fleet.ledger.submit_solve(SolveRequest(variant="agnes", deal=56))
        assert fleet.ledger.get_solve(solve.id, wait=30).verdict == "won"
        assert fleet.ledger.get(job.id).done < 10**6


def test_a_frozen_process_that_holds_no_lease_stops_counting_and_is_replaced(shared, ledger):
    wait_until(lambda: not shared.leases())
    (frozen,) = shared.worker.children()
    os.kill(frozen, signal.SIGSTOP)
    job = shared.submit(deals=50, max_nodes=2000)
    wait_until(lambda: ledger.status().cores == 0)
    assert shared.wait_for(job.id, timeout=60).state == "done"
    assert frozen not in shared.worker.children()
    wait_until(lambda: ledger.status().cores == 1)
