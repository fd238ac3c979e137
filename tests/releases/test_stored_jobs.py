"""Jobs and manifests of earlier releases, opened and carried on by this one.

The quick form reads stored ledgers. In the long form, the release itself fills the ledger, and this
one takes over its Redis. The tests that change a job come after those that read it.
"""

import csv
import json
from dataclasses import dataclass

import httpx
import pytest
from recording import Recorder

import winnable
from support.fleet import Fleet
from support.releases import RELEASES, restore
from winnable.engines.choice import engine_for, solver_for
from winnable.game.numbering import numbered_deck
from winnable.game.referee import Move, replay
from winnable.jobs.deals import Deals
from winnable.outcomes import verdict_of
from winnable.results.manifest import read_manifest

INSTALLED = "installed 1.1.0"
LARGE_BUDGET = 12_000_000


@dataclass
class Upgraded:
    fleet: Fleet
    client: winnable.Client
    api: httpx.Client
    answers: dict
    """What the earlier release said of each job, by its name."""

    def id(self, name):
        return self.answers[name]["job"]["id"]

    def in_state(self, *states):
        names = [name for name, old in self.answers.items() if old["job"]["state"] in states]
        assert names
        return names


@pytest.fixture(scope="module", params=[*RELEASES, pytest.param(INSTALLED, marks=pytest.mark.long)])
def upgraded(request, tmp_path_factory):
    with Fleet(tmp_path_factory.mktemp("upgrade"), api_processes=1) as fleet:
        if request.param == INSTALLED:
            answers = Recorder(fleet, request.getfixturevalue("old")).record()
        else:
            answers = restore(fleet.redis, request.param)
        fleet.start_worker(wait=False)
        fleet.start_api()
        api = httpx.Client(base_url=f"{fleet.url}/api/v1/jobs/", trust_env=False, timeout=60)
        with api, winnable.Client(fleet.url) as client:
            yield Upgraded(fleet, client, api, answers)


def holds(new, old):
    """A later release may add fields."""
    return {name: new[name] for name in old} == old


def assert_carried_on(upgraded, name):
    """Awaits the job's end. What was settled stands, and no verdict is wrong or miscounted."""
    old = upgraded.answers[name]
    job = upgraded.fleet.wait_for(upgraded.id(name))
    assert (job.state, job.done, job.retrying) == ("done", job.deals, 0)
    verdicts = {deal.deal: deal.verdict for deal in upgraded.client.deals(job)}
    found = list(verdicts.values())
    assert [job.won, job.lost, job.unknown] == [*map(found.count, ("won", "lost", "unknown"))]

    for row in csv.DictReader(old.get("deals.csv", "").splitlines()):
        assert row["verdict"] in ("unknown", verdicts[int(row["deal"])])
    clean = solver_for(job.question).solve_deals(Deals(job.first_deal, job.deals, job.numbering))
    pairs = list(zip(found, map(verdict_of, clean.outcomes), strict=True))
    assert not {("won", "lost"), ("lost", "won")} & set(pairs)
    # Only the earlier engine's own deals may differ, by which of them fitted the budget.
    assert sum(ours != theirs for ours, theirs in pairs) <= old["job"]["done"]

    versions = [old["job"]["solver_version"]] * bool(old["job"]["done"])
    versions.append(engine_for(job.question).version)
    assert upgraded.client.manifest(job).solver_versions == list(dict.fromkeys(versions))
    return job


def test_every_ended_job_reads_as_it_did(upgraded):
    api = upgraded.api
    assert {job.name for job in upgraded.client.jobs()} == set(upgraded.answers)
    for name in upgraded.in_state("done", "cancelled"):
        old, job_id = upgraded.answers[name], upgraded.id(name)
        assert holds(api.get(job_id).json(), old["job"])
        assert holds(api.get(f"{job_id}/summary").json(), old["summary"])
        assert api.get(f"{job_id}/deals.csv").text == old["deals.csv"]
        manifest = api.get(f"{job_id}/manifest").json()
        assert holds(manifest, old["manifest"] | {"version": winnable.__version__})


def test_every_manifest_opens_whole_and_one_without_unknown_deals_is_borne_out(upgraded, tmp_path):
    for name in upgraded.in_state("done", "cancelled"):
        old = upgraded.answers[name]["manifest"]
        assert holds(read_manifest(json.dumps(old)).model_dump(mode="json"), old)
    old, path = upgraded.answers["settled"]["manifest"], tmp_path / "manifest.json"
    path.write_text(json.dumps(old))
    assert upgraded.client.rerun(path).checksum == old["checksum"]


def test_every_win_has_its_solution_even_if_it_now_takes_more_than_the_budget(upgraded):
    job = upgraded.client.job(upgraded.id("small budget"))
    wins = list(upgraded.client.deals(job, solutions=True, verdicts=["won"]))
    assert len(wins) == job.won
    solver, beyond_the_budget = solver_for(job.question), 0
    for win in wins:
        deck = numbered_deck(win.deal, job.rules)
        assert replay(job.rules, deck, map(Move.parse, win.moves)).is_won
        beyond_the_budget += solver.solve(deck).verdict == "unknown"
    assert beyond_the_budget or job.solver_version != "1"


def test_open_jobs_go_on_by_themselves(upgraded):
    for name in upgraded.in_state("queued", "running"):
        assert_carried_on(upgraded, name)


def test_a_job_can_be_extended(upgraded):
    upgraded.client.extend(upgraded.id("settled"), 200)
    job = assert_carried_on(upgraded, "settled")
    assert (job.won, job.lost) == (137, 63)


def test_a_job_can_be_retried(upgraded):
    upgraded.client.retry(upgraded.id("small budget"), LARGE_BUDGET)
    job = assert_carried_on(upgraded, "small budget")
    assert (job.won, job.lost) == (103, 47)


def test_a_job_that_was_cancelled_with_a_gap_can_be_resumed(upgraded):
    if "cancelled" not in upgraded.answers:
        pytest.skip("this release's stored ledger has no cancelled job")
    old = upgraded.answers["cancelled"]["job"]
    assert 0 < old["unbroken"] < old["done"] < old["deals"]
    upgraded.client.extend(old["id"], old["deals"])
    assert_carried_on(upgraded, "cancelled")
