"""Deals that crash or hang a worker, and workers whose results must not be counted."""

from support.clean import clean_run_of
from support.waiting import wait_until
from winnable.engines.agnes import SOLVER_VERSION
from winnable.outcomes import verdict_of

ODD = "support.odd_worker"
JOB = {"deals": 300, "max_nodes": 2000}


def test_a_deal_that_always_crashes_is_isolated_reported_and_counted_as_unknown(fleet):
    worker = fleet.start_worker(module=ODD, CRASH_ON_DEAL=123, lease_seconds=4)
    job = fleet.run(**JOB)
    assert (job.state, job.done, job.crashed, job.crashed_deals) == ("done", 300, 1, [123])
    outcomes, clean = fleet.outcomes(job), clean_run_of(job)
    assert verdict_of(outcomes[122]) == "unknown"
    assert outcomes[:122] + outcomes[123:] == clean.outcomes[:122] + clean.outcomes[123:]
    assert fleet.ledger.metrics().crashed_deals == 1
    wait_until(lambda: any(record.get("deal") == "123" for record in worker.records()))

    died = [record for record in worker.records() if "process died" in record["message"]]
    assert (died[-1]["job"], died[-1]["chunk"]) == (job.id, "123-123")

    assert worker.stop() == 0
    fleet.start_worker()
    job = fleet.wait_for(fleet.ledger.retry(job.id, job.max_nodes).id)
    assert (job.crashed, fleet.outcomes(job)) == (0, clean.outcomes)


def test_a_search_that_hangs_loses_its_lease_and_its_process(fleet, tmp_path):
    worker = fleet.start_worker(module=ODD, HANG_ONCE=tmp_path / "hung", lease_seconds=1)
    job = fleet.run(**JOB)
    assert job.state == "done"
    clean_run_of(job).assert_equals(fleet, job)
    assert "The search is stuck" in worker.log


def test_a_win_that_does_not_replay_fails_its_job(fleet):
    fleet.start_worker(module=ODD, REJECT_WINS=1)
    job = fleet.run(**JOB, verify=True)
    assert (job.state, job.done) == ("failed", 0)
    assert "does not replay" in job.error


def test_a_worker_of_another_solver_version_gets_none_of_a_job(fleet):
    job = fleet.submit(**JOB)
    stranger = fleet.start_worker(module=ODD, SOLVER_VERSION="other", lease_seconds=2)
    first_seen = fleet.ledger.workers()[0].seen_at
    wait_until(lambda: any(each.seen_at > first_seen for each in fleet.ledger.workers()))
    job = fleet.ledger.get(job.id)
    assert job.state == "queued"
    assert f"No worker runs solver version {SOLVER_VERSION}" in job.notice

    fleet.start_worker()
    job = fleet.wait_for(job.id)
    clean_run_of(job).assert_equals(fleet, job)
    assert job.id not in stranger.log
