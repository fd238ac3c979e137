"""The API with a real worker behind it."""

import csv

import pytest
from api_calls import Api, accepted, cards_of, deal_file, id_of

from winnable.game.cards import parse_deck
from winnable.game.referee import Move, replay
from winnable.game.rules import Rules
from winnable.results.manifest import read_manifest

# A game whose deals are settled quickly, with a budget that bounds the rare hard one.
QUICK = {"variant": "agnes-sorel", "max_nodes": 20_000}


@pytest.fixture(scope="module")
def live(service):
    with Api(service.url) as client:
        yield client


def checksum(api, path):
    api.wait(path)
    return api.read(f"{path}/manifest")["checksum"]


def wins(rules, cards, moves):
    return replay(Rules(**rules), parse_deck(cards), map(Move.parse, moves)).is_won


def test_an_extended_job_equals_a_fresh_one_and_solves_only_the_new_deals(live):
    def solved():
        series = "winnable_deals_total{player=thoughtful,variant=agnes-sorel"
        return sum(value for name, value in live.metrics().items() if name.startswith(series))

    path = live.submit(**QUICK, deals=10_000)
    shorter, before = checksum(live, path), solved()
    accepted(live.post(f"{path}/extend", json={"deals": 20_000}), 202)
    extended = checksum(live, path)
    assert solved() - before == 10_000
    fresh = live.submit(**QUICK, deals=20_000)
    assert extended == checksum(live, fresh) != shorter
    assert live.get(f"{path}/deals.csv").text == live.get(f"{fresh}/deals.csv").text
    assert live.read(path)["nodes"] == live.read(fresh)["nodes"]


@pytest.mark.parametrize(
    "fields",
    [
        {"deals": 60, "first_deal": 500, "rules": {"spaces": "top-rank"}},
        {"variant": "pysolfc-whitehead", "deals": 20, "numbering": "pysolfc", "first_deal": 10**19},
        {"precision": 0.1},
        {"deal_file": deal_file(*range(1, 31))},
    ],
    ids=["changed rules", "pysolfc", "precision", "own decks"],
)
def test_a_rerun_from_a_manifest_gives_its_checksum(live, fields):
    path = live.submit(**fields, max_nodes=20_000)
    live.wait(path)
    manifest = read_manifest(live.get(f"{path}/manifest").content)
    assert 0 < manifest.won < manifest.deals
    request = manifest.rerun_request(fields.get("deal_file"))
    assert checksum(live, live.submit(**request.model_dump(mode="json"))) == manifest.checksum


def test_a_retried_job_equals_one_that_had_the_larger_budget(live):
    path = live.submit(deals=100, max_nodes=5)
    assert live.wait(path)["unknown"] > 0
    accepted(live.post(f"{path}/retry", json={"max_nodes": 20_000}), 202)
    assert checksum(live, path) == checksum(live, live.submit(deals=100, max_nodes=20_000))


def test_freer_rules_lose_no_deal_that_stricter_ones_win(live):
    paths = [live.submit(name, deals=200, max_nodes=20_000) for name in ("agnes", "agnes-sorel")]
    free, _ = map(live.wait, paths)
    result = live.read(f"{paths[0]}/compare/{id_of(paths[1])}")
    assert (result["complete"], result["first_rate"]) == (True, free["win_rate"])
    assert result["only_second"] == 0 < result["difference"]["low"]
    assert result["p_value"] < 1e-6


def test_exported_solutions_win_their_deals(live):
    path = live.submit(deals=30, max_nodes=20_000)
    job = live.wait(path)
    rows = list(csv.DictReader(live.get(f"{path}/deals.csv?solutions=true").text.splitlines()))
    assert len(rows) == 30
    assert sum(bool(row["moves"]) for row in rows) == job["won"] > 0
    for row in rows:
        won = wins(job["rules"], cards_of(int(row["deal"])), row["moves"].split())
        assert won == (row["verdict"] == "won")


def test_a_pasted_deal_is_solved_while_a_huge_job_runs_and_the_job_can_be_cancelled(live):
    small = live.submit(deals=20, max_nodes=20_000)
    live.wait(small)
    deal = live.read(f"{small}/summary")["examples"]["won"][0]
    huge = live.submit(deals=10**9)
    response = live.post("/solves", json={"variant": "agnes", "text": deal_file(deal).lower()})
    solve = live.wait(f"/solves/{accepted(response, 202)['id']}")
    assert solve["verdict"] == "won"
    assert wins(solve["rules"], cards_of(deal), solve["moves"])

    job = accepted(live.post(f"{huge}/cancel"), 200)
    assert job["state"] == "cancelled"
    assert len(live.get(f"{huge}/deals.csv").text.splitlines()) == 1 + job["done"]
