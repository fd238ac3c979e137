"""Submitting, listing, sharpening and ending jobs."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from api_calls import JOB, accepted, deal_file, id_of, refused

from support.clerk import made_up_outcomes
from winnable import stats
from winnable.limits import MAX_DEALS, MAX_NODES
from winnable.outcomes import verdict_of

JOB_ROUTES = [
    ("GET", "", None),
    ("DELETE", "", None),
    ("GET", "/summary", None),
    ("GET", "/manifest", None),
    ("GET", "/deals.csv", None),
    ("GET", "/deals.jsonl", None),
    ("GET", "/deals/1", None),
    ("GET", "/compare/abc", None),
    ("GET", "/compare/abc/flips.csv", None),
    ("POST", "/cancel", None),
    ("POST", "/extend", {"deals": 5}),
    ("POST", "/retry", {"max_nodes": 5}),
]


def test_a_job_is_accepted_and_then_followed_at_its_location(api, clerk):
    body = {"variant": "agnes", "deals": 500, "first_deal": 7, "rules": {"spaces": "none"}}
    response = api.post("/jobs", json=body)
    job = accepted(response, 202)
    assert (job["state"], job["done"], job["first_deal"]) == ("queued", 0, 7)
    assert (job["rules"]["spaces"], job["rules"]["pack"]) == ("none", "color")
    assert "winnable worker" in job["notice"]

    clerk.drain()
    job = accepted(api.root(response.headers["Location"]), 200)
    verdicts = list(map(verdict_of, made_up_outcomes(500)))
    won, lost = verdicts.count("won"), verdicts.count("lost")
    assert [job[name] for name in ("state", "done", "won", "lost")] == ["done", 500, won, lost]
    assert job["win_rate"] == vars(stats.win_rate(won, lost))


def test_the_summary_adds_up_to_the_job(api, clerk):
    path = api.submit(deals=2000)
    clerk.drain()
    job, summary = api.read(path), api.read(f"{path}/summary")
    assert summary["convergence"][-1] == {"deals": 2000, **job["win_rate"]}
    assert sum(bin["won"] for bin in summary["effort"]) == job["won"]
    assert api.read(f"{path}/deals/{summary['examples']['lost'][0]}")["verdict"] == "lost"


def test_the_largest_job_is_accepted(api):
    job = api.read(api.submit(deals=MAX_DEALS, max_nodes=MAX_NODES))
    assert job["deals"] == api.read("/status")["limits"]["max_deals"] >= 10**9


def test_a_count_may_be_written_with_an_exponent(api):
    assert api.read(api.submit(deals=1e6))["deals"] == 1_000_000


def test_deal_numbers_beyond_a_double_travel_as_strings(api, clerk):
    first = str(10**20 - 5)
    path = api.submit("pysolfc-whitehead", deals=3, numbering="pysolfc", first_deal=first)
    clerk.drain()
    assert api.read(path)["first_deal"] == api.read(f"{path}/deals/{first}")["deal"] == first
    assert api.get(f"{path}/deals.csv").text.splitlines()[3].startswith(f"{10**20 - 3},")


def test_a_precision_starts_with_its_pilot(api):
    job = api.read(api.submit(precision=0.001))
    assert (job["pilot"], job["deals"]) == (True, stats.pilot_size(0.001))


def test_a_bad_deck_is_reported_by_its_line_before_anything_runs(api):
    text = deal_file(1, 2) + deal_file(3).replace("QS", "7H") + deal_file(4)
    response = api.post("/jobs", json={"variant": "agnes", "deal_file": text})
    refused(response, 422, "Line 3", "7H", field="deal_file")
    assert api.read("/jobs")["total"] == 0


def test_the_same_idempotency_key_gives_the_same_job_even_in_a_race(api):
    def submit(_):
        return accepted(api.post("/jobs", json=JOB, headers={"idempotency-key": "k"}), 202)["id"]

    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(submit, range(16)))) == 1
    api.post("/jobs", json=JOB, headers={"Idempotency-Key": "another"})
    api.post("/jobs", json=JOB)
    assert api.read("/jobs")["total"] == 3


def test_an_idempotency_key_cannot_serve_another_request(api):
    headers = {"Idempotency-Key": "k"}
    api.post("/jobs", json=JOB, headers=headers)
    refused(api.post("/jobs", json=JOB | {"deals": 11}, headers=headers), 409, "new key")
    long = {"Idempotency-Key": "k" * 256}
    refused(api.post("/jobs", json=JOB, headers=long), 422, "255", field="Idempotency-Key")


def test_pages_give_every_job_once_while_jobs_come_and_go(api):
    ids = [id_of(api.submit(deals=1)) for _ in range(7)]
    page = api.read("/jobs", limit=3)
    assert page["total"] == 7
    seen = [job["id"] for job in page["jobs"]]
    api.submit(deals=1)
    api.delete(f"/jobs/{seen[-1]}")
    while page["next_cursor"] is not None:
        page = api.read("/jobs", limit=3, cursor=page["next_cursor"])
        seen += [job["id"] for job in page["jobs"]]
    assert seen == ids[::-1]


def test_no_jobs_make_an_empty_page(api):
    empty = {"jobs": [], "unreadable": [], "total": 0, "next_cursor": None}
    assert api.read("/jobs") == api.read("/jobs/") == empty


def test_a_cancelled_job_keeps_its_deals_and_can_be_resumed(api, clerk):
    path = api.submit(deals=5000)
    clerk.hand_in(clerk.take())
    done = api.read(path)["done"]
    for _ in range(2):
        job = accepted(api.post(f"{path}/cancel"), 200)
        assert (job["state"], job["done"]) == ("cancelled", done)
    assert clerk.take() is None

    accepted(api.post(f"{path}/extend", json={"deals": 5000}), 202)
    clerk.drain()
    assert 0 < done < api.read(path)["done"] == 5000


def test_a_job_cannot_shrink_or_outgrow_its_file(api):
    path = api.submit(deals=100)
    refused(api.post(f"{path}/extend", json={"deals": 99}), 422, "100 deals", field="deals")
    path = api.submit(deal_file=deal_file(1, 2))
    refused(api.post(f"{path}/extend", json={"deals": 3}), 409, "2 decks")


def test_a_retry_needs_a_finished_job_and_a_larger_budget(api, clerk):
    path = api.submit(deals=300, max_nodes=1000)
    refused(api.post(f"{path}/retry", json={"max_nodes": 9000}), 409, "finished")
    clerk.drain()
    assert api.read(path)["unknown"] > 0
    refused(api.post(f"{path}/retry", json={"max_nodes": 10}), 422, "1,000", field="max_nodes")
    accepted(api.post(f"{path}/retry", json={"max_nodes": 9000}), 202)
    clerk.drain()
    assert api.read(path)["unknown"] == 0


@pytest.mark.parametrize(("method", "tail", "body"), JOB_ROUTES)
def test_a_deleted_job_is_gone_from_every_route(api, method, tail, body):
    path = api.submit(deals=10)
    response = api.delete(path)
    assert (response.status_code, response.content) == (204, b"")
    refused(api.request(method, path + tail, json=body), 404, "no job")


def test_an_id_cannot_name_another_key_of_the_ledger(api, clerk):
    path = api.submit(deals=10)
    clerk.drain()
    refused(api.delete(f"{path}:outcomes"), 404, "no job")
    assert len(api.get(f"{path}/deals.csv").text.splitlines()) == 11
