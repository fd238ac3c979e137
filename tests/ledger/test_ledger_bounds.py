"""No call holds Redis for long, at the limits of every request. It prints the longest ones.

Redis's own CPU time is what counts, so that other work on the machine does not.
"""

from collections import Counter

import pytest

from support.clerk import Clerk, made_up_outcomes
from support.fleet import Fleet
from support.stand_in import commit_at, skip_solving
from winnable.jobs.fields import MAX_NAME_LENGTH
from winnable.jobs.models import JobRequest
from winnable.jobs.solves import SolveRequest
from winnable.ledger.decks import stage_decks
from winnable.ledger.intake import MOST_CRASHED
from winnable.ledger.listing import JobFilter
from winnable.ledger.store import Store
from winnable.limits import MAX_NODES, MAX_OWN_DECKS
from winnable.outcomes import encode
from winnable.results.blocks import reader_of
from winnable.results.data import JobData
from winnable.studies.requests import MAX_ROWS, StudyRequest

MOST_SECONDS = 0.1


@pytest.mark.long
def test_no_call_holds_redis_for_a_tenth_of_a_second(tmp_path, monkeypatch, capsys):
    longest, call = Counter(), Store._call

    def cpu_seconds():
        used = fleet.redis.info("cpu")
        return used["used_cpu_sys_main_thread"] + used["used_cpu_user_main_thread"]

    def timed_call(store, operation, *arguments, **named):
        before = cpu_seconds()
        reply = call(store, operation, *arguments, **named)
        longest[operation] = max(longest[operation], cpu_seconds() - before)
        return reply

    with Fleet(tmp_path, ["--maxmemory", "4gb", "--auto-aof-rewrite-percentage", "0"]) as fleet:
        monkeypatch.setattr(Store, "_call", timed_call)
        upload_and_list_the_largest(fleet)
        work_beside_a_full_queue(fleet)
    with capsys.disabled():
        print("\n", {name: f"{1000 * seconds:.0f} ms" for name, seconds in longest.most_common(8)})
    assert {"keep_study", "stage_cards", "take_in", "claim", "commit", "reap"} <= set(longest)
    assert max(longest.values()) < MOST_SECONDS


def upload_and_list_the_largest(fleet):
    ledger = fleet.ledger
    stage_decks(
        Store(fleet.settings), bytes(52 * MAX_OWN_DECKS), ["♠" * MAX_NAME_LENGTH] * MAX_OWN_DECKS
    )
    job = ledger.cancel(fleet.submit(deals=3 * 10**6).id)
    job.unbroken, outcomes = job.deals, reader_of(made_up_outcomes(10**4) * 300)
    ledger.delete(ledger.take_in(JobData(job, outcomes, outcomes)).id)
    crashed = job.model_copy(update={"crashed_deals": list(range(1, MOST_CRASHED + 1))})
    crashed.unbroken, unknown = (
        MOST_CRASHED,
        reader_of(bytes([encode("unknown", 0)]) * MOST_CRASHED),
    )
    for _ in range(100):
        ledger.take_in(JobData(crashed, unknown, unknown))
    ledger.list_jobs(1000)


def work_beside_a_full_queue(fleet):
    """As many jobs and solves as may be open, none of which the worker can take."""
    ledger, clerk = fleet.ledger, Clerk(fleet.settings, speed=10**6, largest_budget=MAX_NODES // 2)
    for number in range(200):
        Clerk(fleet.settings, f"large{number}").sign_on()
    for number in range(5):
        rows = [f"agnes:max_nodes={MAX_NODES - row}" for row in range(MAX_ROWS - (number == 4))]
        study = ledger.studies.create(StudyRequest(rule_sets=rows, deals=1000), owner="ada")
    for deal in range(1, 1001):
        ledger.submit_solve(
            SolveRequest(variant="agnes", deal=deal, max_nodes=MAX_NODES), owner="app"
        )
    ledger.create(JobRequest(variant="agnes", deals=10**7), owner="bob")
    while chunk := clerk.take():
        clerk.renew(chunk.token)
        commit_at(clerk.speed, clerk, chunk, skip_solving(chunk))
    ledger.list_jobs(1000, keep=JobFilter(name="x")), ledger.open_solves(), ledger.studies.page(100)
    ledger.workers(), ledger.metrics()
    fleet.redis.zunionstore("winnable:open:singles", {"winnable:open:singles": 0})
    clerk.reap()
    ledger.studies.cancel(study.id)
