"""Both recipes of services/slurm on a real Slurm, each with one task pre-empted."""

from contextlib import closing
from pathlib import Path

import pytest
from private_slurm import Slurm

import winnable
from support.clean import clean_run_lasting, clean_run_of
from support.fleet import Fleet, compile_solver
from support.waiting import wait_until

pytestmark = pytest.mark.long

RECIPES = Path(__file__).parents[2] / "services" / "slurm"
BUDGET = 2000


@pytest.fixture
def fleet(tmp_path):
    with Fleet(tmp_path, chunk_seconds=0.25) as fleet:
        yield fleet


@pytest.fixture
def slurm(fleet):
    compile_solver()
    with closing(Slurm(fleet)) as slurm:
        yield slurm


def assert_one_was_pre_empted_and_all_ended_well(slurm, name):
    slurm.await_end()
    ends = sorted((job["Restarts"], job["JobState"], job["ExitCode"]) for job in slurm.tasks(name))
    assert ends == [("0", "COMPLETED", "0:0"), ("1", "COMPLETED", "0:0")], slurm.logs()


def test_workers_join_a_server_and_leave_when_its_work_is_done(fleet, slurm):
    job = fleet.submit(deals=10**9, max_nodes=BUDGET)
    slurm.run("sbatch", "--array=1-2", RECIPES / "workers.sbatch", IDLE_SECONDS="3")
    wait_until(lambda: sum(each.deals > 0 for each in fleet.ledger.workers()) == 2, 300, slurm.logs)
    slurm.pre_empt_one()
    frontier = fleet.ledger.frontier(job)
    fleet.wait_for(job.id, lambda job: job.unbroken > frontier)
    job = fleet.ledger.cancel(job.id)

    assert_one_was_pre_empted_and_all_ended_well(slurm, "winnable-worker")
    clean_run_of(job).assert_equals(fleet, job)
    assert (fleet.ledger.workers(), fleet.ledger.metrics().reclaimed_leases) == ([], 0)


def test_shards_are_merged_into_what_one_run_gives(slurm):
    clean = clean_run_lasting(16, max_nodes=BUDGET)
    deals = len(clean.outcomes) // 2
    slurm.run(
        "sbatch", "--array=0-1", RECIPES / "shards.sbatch", deals, "agnes", "--max-nodes", BUDGET
    )
    wait_until(lambda: len(list(slurm.work.glob("shard-*.winnable"))) == 2, 300, slurm.logs)
    slurm.pre_empt_one()

    assert_one_was_pre_empted_and_all_ended_well(slurm, "winnable-shard")
    slurm.run("sh", "-c", "winnable merge shard-*.winnable --save all.winnable")
    with winnable.Local(1) as local:
        job = local.load(slurm.work / "all.winnable")
        assert [deal.verdict for deal in local.deals(job)] == clean.verdicts
    assert job.model_dump(include=set(clean.totals)) == clean.totals
