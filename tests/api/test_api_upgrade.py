"""Jobs and manifests of earlier releases, opened by this one."""

import csv
import json

import httpx
import pytest

import winnable
from support.fleet import Fleet
from support.releases import RELEASES, restore
from winnable.engines.agnes.front import AgnesSolver
from winnable.game.numbering import numbered_deck
from winnable.game.referee import Move, replay

ENDED = ["small budget", "own decks", "settled"]


@pytest.fixture(scope="module", params=RELEASES)
def upgraded(request, tmp_path_factory):
    with Fleet(tmp_path_factory.mktemp("upgrade")) as fleet:
        answers = restore(fleet.redis, request.param)
        fleet.start_worker()
        fleet.start_api()
        with httpx.Client(base_url=f"{fleet.url}/api/v1/jobs/", trust_env=False, timeout=60) as api:
            yield fleet, api, answers


def holds(new, old):
    """A later release may add fields."""
    return {name: new[name] for name in old} == old


@pytest.mark.parametrize("name", ENDED)
def test_an_ended_job_reads_as_it_did(upgraded, name):
    _, api, answers = upgraded
    old, job_id = answers[name], answers[name]["job"]["id"]
    assert holds(api.get(job_id).json(), old["job"])
    assert holds(api.get(f"{job_id}/summary").json(), old["summary"])
    assert api.get(f"{job_id}/deals.csv").text == old["deals.csv"]
    manifest = api.get(f"{job_id}/manifest").json()
    assert holds(manifest, old["manifest"] | {"version": winnable.__version__})


def test_every_win_has_its_solution_even_if_it_now_takes_more_than_the_budget(upgraded):
    fleet, api, answers = upgraded
    job = fleet.ledger.get(answers["small budget"]["job"]["id"])
    text = api.get(f"{job.id}/deals.csv", params={"solutions": True, "verdict": "won"}).text
    rows = list(csv.DictReader(text.splitlines()))
    assert len(rows) == job.won
    solver, beyond_the_budget = AgnesSolver(job.rules, job.max_nodes), 0
    for row in rows:
        deck = numbered_deck(int(row["deal"]), job.rules)
        assert replay(job.rules, deck, map(Move.parse, row["moves"].split())).is_won
        beyond_the_budget += solver.solve(deck).verdict == "unknown"
    assert beyond_the_budget


def test_a_manifest_without_unknown_deals_is_borne_out(upgraded, tmp_path):
    manifest = upgraded[2]["settled"]["manifest"]
    path = tmp_path / "manifest.json"
    path.write_text(json.dumps(manifest))
    with winnable.Client(upgraded[0].url) as client:
        assert client.rerun(path).checksum == manifest["checksum"]


def test_an_open_job_says_what_it_waits_for_and_can_be_cancelled(upgraded):
    _, api, answers = upgraded
    old = answers["open"]["job"]
    assert f"solver version {old['solver_version']}" in api.get(old["id"]).json()["notice"]
    assert api.post(f"{old['id']}/cancel").json()["state"] == "cancelled"
