"""SIGTERM and cancel act at once, even inside a hard deal, and keep the deals that are finished."""

import signal
import subprocess
import sys
import time
from functools import cache

import pytest

from support.clean import clean_run_of
from support.waiting import wait_until
from winnable.engines.choice import solver_for
from winnable.game.variants import resolve_rules
from winnable.jobs.deals import Deals
from winnable.jobs.question import Question

VARIANT = "agnes-bernauer"
ALLOWED_SECONDS = 3


@cache
def is_easy_before_hard(deal):
    """Whether the plain search settles this deal at once, and spends a whole budget on the next.

    An easier one could end by itself just as a test sets out to stop it.
    """
    rules = resolve_rules(VARIANT, {})
    quick = solver_for(Question(rules=rules, max_nodes=10_000, pruning=False))
    if quick.solve_deals(Deals(deal, 1)).unknown:
        return False
    return solver_for(Question(rules=rules, pruning=False)).solve_deals(Deals(deal + 1, 1)).unknown


def enter_a_hard_deal(fleet):
    """A job of two deals whose worker has finished the first and is deep in the second."""
    for deal in filter(is_easy_before_hard, range(1, 300)):
        job = fleet.submit(VARIANT, deals=2, first_deal=deal, pruning=False)
        deadlines = set()

        def renewed_twice_or_ended(job, deadlines=deadlines):
            deadlines.update(fleet.redis.zrange("winnable:expiries", 0, -1, withscores=True))
            return len(deadlines) > 2 or job.finished

        job = fleet.wait_for(job.id, renewed_twice_or_ended)
        if job.state != "done":
            assert job.state == "running", job.error
            return job
    raise AssertionError("no deal is hard enough")


def resident_kilobytes(pid):
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)]))


def assert_only_the_hard_deal_is_owed(fleet, job):
    job = fleet.ledger.get(job.id)
    assert (job.done, job.unknown, fleet.leases()) == (1, 0, [])
    clean_run_of(job).assert_equals(fleet, job)
    assert fleet.ledger.metrics().reclaimed_leases == 0


@pytest.mark.parametrize("how", ["SIGTERM", "SIGTERM to the group", "SIGINT to the group"])
def test_a_signal_ends_a_worker_inside_a_hard_deal(fleet, how):
    worker = fleet.start_worker(processes=2)
    job = enter_a_hard_deal(fleet)
    send = worker.signal_group if "group" in how else worker.signal
    send(signal.Signals[how.split()[0]])
    assert worker.wait(ALLOWED_SECONDS) == 0

    assert_only_the_hard_deal_is_owed(fleet, job)
    assert (worker.group(), fleet.ledger.workers()) == ([], [])
    assert len(worker.records()) == len(worker.log.splitlines())
    assert {record["level"] for record in worker.records()} == {"info"}


def test_cancel_and_delete_end_a_hard_deal_and_free_the_worker(fleet):
    worker = fleet.start_worker()
    job = enter_a_hard_deal(fleet)
    (process,) = worker.children()
    used = resident_kilobytes(process)
    started = time.monotonic()
    assert fleet.ledger.cancel(job.id).state == "cancelled"
    assert time.monotonic() - started < ALLOWED_SECONDS
    assert_only_the_hard_deal_is_owed(fleet, job)
    wait_until(lambda: "Chunk committed" in worker.log)
    chunk = f"{job.first_deal}-{job.first_deal + 1}"
    assert (job.id, chunk) in [(each.get("job"), each.get("chunk")) for each in worker.records()]

    wait_until(lambda: resident_kilobytes(process) < used - 1000, what="an idle process to shrink")

    fleet.ledger.extend(job.id, 2)
    wait_until(fleet.leases)
    fleet.ledger.delete(job.id)
    easy = fleet.submit(VARIANT, deals=1, first_deal=job.first_deal, pruning=False)
    easy = fleet.wait_for(easy.id, timeout=ALLOWED_SECONDS)
    # It is solved in the memory that the stopped search left behind.
    clean_run_of(easy).assert_equals(fleet, easy)


def test_a_worker_that_is_to_exit_when_idle_does_so_only_after_its_work(fleet):
    job = fleet.submit(deals=10**9, max_nodes=2000)
    command = [sys.executable, "-m", "winnable_cli", "worker", "--processes=1"]
    worker = fleet.start("worker", [*command, "--exit-when-idle=1"])
    fleet.wait_for(job.id, lambda job: job.elapsed_seconds > 3)
    assert worker.running
    fleet.ledger.cancel(job.id)
    assert (worker.wait(), fleet.ledger.workers()) == (0, [])


def test_a_worker_ends_in_time_though_redis_has_gone_silent(fleet):
    worker = fleet.start_worker()
    enter_a_hard_deal(fleet)
    fleet.redis_server.signal(signal.SIGSTOP)
    assert worker.stop(ALLOWED_SECONDS) == 0
    wait_until(lambda: not worker.group())
