"""Jobs, studies and manifests of earlier releases, opened and carried on by this one.

Every test starts from a ledger as its release left it.
"""

import json
from dataclasses import dataclass

import httpx
import pytest

import winnable
from support.fleet import Fleet
from support.releases import RELEASES, recorded, restore
from winnable.engines.choice import engine_for, solver_for
from winnable.game.numbering import numbered_deck
from winnable.game.referee import Move, replay
from winnable.jobs.deals import Deals
from winnable.outcomes import verdict_of
from winnable.results.manifest import read_manifest

LARGE_BUDGET = 12_000_000

# Of the manifest as it is written today.
RESTATED = {"version", "format_version"}


def having(name):
    """For a test of a kind of job that not every release has."""
    releases = [release for release in RELEASES if name in recorded(release)["answers"]]
    assert releases
    return pytest.mark.parametrize("upgraded", releases, indirect=True)


@dataclass
class Upgraded:
    fleet: Fleet
    client: winnable.Client
    api: httpx.Client
    stored: dict

    def said(self, name):
        """What the earlier release answered about a job."""
        return self.stored["answers"][name]

    def id(self, name):
        return self.said(name)["job"]["id"]

    def in_state(self, *states):
        names = [
            name for name in self.stored["answers"] if self.said(name)["job"]["state"] in states
        ]
        assert names
        return names

    def old_outcomes(self, name):
        blocks = self.stored["redis"].get(f"winnable:job:{self.id(name)}:outcomes", {"hash": {}})
        return blocks["hash"].get("0", "").encode("latin-1")


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Fleet(tmp_path_factory.mktemp("upgrade"), api_processes=1) as fleet:
        fleet.worker = fleet.start_worker(wait=False)
        fleet.start_api()
        api = httpx.Client(base_url=f"{fleet.url}/api/v1/", trust_env=False, timeout=60)
        with api, winnable.Client(fleet.url) as client:
            yield fleet, client, api


@pytest.fixture
def upgraded(request, service):
    fleet = service[0]
    stored = restore(fleet.redis, request.param)
    # The release's ledger does not list our worker, until that next reports.
    fleet.await_worker(fleet.worker)
    return Upgraded(*service, stored)


every_release = having("settled")


def holds(new, old):
    """A later release may add fields, at any depth."""
    if isinstance(old, dict):
        return all(name in new and holds(new[name], each) for name, each in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def assert_carried_on(upgraded, name, again=()):
    """Each stored deal stands, unless its verdict is among `again`. The rest are a clean run's."""
    job = upgraded.fleet.wait_for(upgraded.id(name))
    assert (job.state, job.done, job.retrying, job.losses_in_doubt) == ("done", job.deals, 0, False)
    clean = solver_for(job.question).solve_deals(Deals(job.first_deal, job.deals, job.numbering))
    old = upgraded.old_outcomes(name).ljust(job.deals, b"\0")
    expected = bytes(
        fresh if verdict_of(kept) in (None, *again) else kept
        for kept, fresh in zip(old, clean.outcomes, strict=True)
    )
    assert upgraded.fleet.outcomes(job) == expected
    verdicts = list(map(verdict_of, expected))
    assert [job.won, job.lost, job.unknown] == [*map(verdicts.count, ("won", "lost", "unknown"))]

    before = upgraded.said(name)["job"]
    versions = [before["solver_version"]] * bool(before["done"])
    assert upgraded.client.manifest(job).solver_versions == [
        *versions,
        engine_for(job.question).version,
    ]
    return job


@every_release
def test_every_ended_job_reads_as_it_did(upgraded):
    api = upgraded.api
    assert {job.name for job in upgraded.client.jobs()} >= set(upgraded.stored["answers"])
    for name in upgraded.in_state("done", "cancelled"):
        old, path = upgraded.said(name), f"jobs/{upgraded.id(name)}"
        job = api.get(path).json()
        assert holds(job, old["job"])
        assert (job["uploaded"], job["losses_in_doubt"]) == (False, name == "doubted")
        assert holds(api.get(f"{path}/summary").json(), old["summary"])
        assert api.get(f"{path}/deals.csv").text == old["deals.csv"]
        kept = {field: each for field, each in old["manifest"].items() if field not in RESTATED}
        assert holds(api.get(f"{path}/manifest").json(), kept)


@every_release
def test_every_manifest_opens_whole_and_one_without_unknown_deals_is_borne_out(upgraded, tmp_path):
    for name in upgraded.in_state("done", "cancelled"):
        old = upgraded.said(name)["manifest"]
        assert holds(read_manifest(json.dumps(old)).model_dump(mode="json"), old)
    old, path = upgraded.said("settled")["manifest"], tmp_path / "manifest.json"
    path.write_text(json.dumps(old))
    assert upgraded.client.rerun(path).checksum == old["checksum"]


@every_release
def test_every_win_has_its_solution_over_own_decks_too(upgraded):
    for name in ("small budget", "own decks"):
        job = upgraded.client.job(upgraded.id(name))
        wins = list(upgraded.client.deals(job, solutions=True, verdicts=["won"]))
        assert len(wins) == job.won > 0
        for win in wins:
            # The own decks are those of the first numbered deals.
            deck = numbered_deck(win.deal, job.rules)
            assert replay(job.rules, deck, map(Move.parse, win.moves)).is_won


def test_some_stored_win_takes_todays_engine_more_than_its_budget(service):
    """Or the test above would not show that such a win has its solution too."""
    upgraded = Upgraded(*service, restore(service[0].redis, RELEASES[0]))
    job = upgraded.client.job(upgraded.id("small budget"))
    today = solver_for(job.question).solve_deals(Deals(1, job.deals)).outcomes
    pairs = zip(upgraded.old_outcomes("small budget"), today, strict=True)
    assert ("won", "unknown") in {(verdict_of(old), verdict_of(new)) for old, new in pairs}


@every_release
def test_open_jobs_go_on_by_themselves(upgraded):
    again = {"retrying": ["unknown"], "doubted and open": ["lost", "unknown"]}
    for name in upgraded.in_state("queued", "running"):
        assert_carried_on(upgraded, name, again.get(name, ()))


@every_release
def test_a_job_can_be_extended(upgraded):
    upgraded.client.extend(upgraded.id("settled"), 200)
    job = assert_carried_on(upgraded, "settled")
    assert (job.won, job.lost) == (137, 63)


@every_release
def test_a_job_can_be_retried(upgraded):
    upgraded.client.retry(upgraded.id("small budget"), LARGE_BUDGET)
    job = assert_carried_on(upgraded, "small budget", ["unknown"])
    assert (job.won, job.lost) == (103, 47)


@having("cancelled")
def test_a_job_that_was_cancelled_with_a_gap_can_be_resumed(upgraded):
    old = upgraded.said("cancelled")["job"]
    assert 0 < old["unbroken"] < old["done"] < old["deals"]
    upgraded.client.extend(old["id"], old["deals"])
    assert_carried_on(upgraded, "cancelled")


@having("doubted")
def test_losses_in_doubt_are_solved_again_when_their_job_is_resumed(upgraded):
    old = upgraded.said("doubted")["job"]
    assert upgraded.client.extend(old["id"], old["deals"]).retrying == old["lost"] + old["unknown"]
    assert assert_carried_on(upgraded, "doubted", ["lost", "unknown"]).nodes > old["nodes"]


@pytest.mark.parametrize("upgraded", RELEASES[-1:], indirect=True)
def test_a_study_reads_as_it_did_with_the_names_of_its_decks(upgraded):
    old = upgraded.stored["study"]
    path = f"studies/{old['study']['id']}"
    assert holds(upgraded.api.get(path).json(), old["study"])
    assert upgraded.api.get(f"{path}/verdicts.csv").text == old["verdicts.csv"]
    assert "deck 4" in old["verdicts.csv"]
    assert upgraded.api.get("studies").json()["total"] == 1
