"""The API among many clients: slow uploads, shared solves, broken downloads."""

import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import pytest
from api_calls import JOB, Api, accepted, cards_of, refused

from support.clerk import made_up_outcomes, made_up_tries
from support.waiting import wait_until
from winnable.engines.tasks import findings_of
from winnable.outcomes import Solution, verdict_of

HINT = {"variant": "agnes", "deal": 1}


def test_jobs_are_filtered_by_state_and_name(api):
    paths = [api.submit(deals=1, name=name) for name in ("Monday run", "monday walk", "Tuesday")]
    api.post(f"{paths[0]}/cancel")

    def found(**params):
        return [f"/jobs/{job['id']}" for job in api.read("/jobs", **params)["jobs"]]

    assert found(name="MONDAY") == [paths[1], paths[0]]
    assert found(name="day", state=["cancelled", "done"]) == [paths[0]]
    refused(api.get("/jobs?state=sleeping"), 422, field="state")


def test_a_jobs_deals_are_listed_in_pages(api, clerk):
    rows = [f"=deck {deal},{','.join(cards_of(deal))}" for deal in range(1, 41)]
    path = api.submit(deal_file="\n".join(rows), player="casual", tries=9)
    clerk.hand_in(clerk.take())
    page, outcomes = api.read(f"{path}/deals", start=30, limit=4), made_up_outcomes(32)
    assert (page["total"], page["next_start"]) == (40, 34)
    assert [(each["deal"], each["name"]) for each in page["deals"]] == [
        (deal, f"=deck {deal}") for deal in range(31, 35)
    ]
    assert [each["verdict"] for each in page["deals"]] == [
        *map(verdict_of, outcomes[30:]),
        None,
        None,
    ]
    tries = made_up_tries(0, outcomes, 9)
    assert [each["tries_won"] for each in page["deals"]] == [*tries[30:], None, None]
    assert api.read(f"{path}/deals", start=40) == {"deals": [], "total": 40, "next_start": None}


@pytest.mark.parametrize(("route", "body"), [("/solves", HINT), ("/reviews", HINT | {"moves": []})])
def test_a_shared_question_is_queued_then_running_and_outlives_one_withdrawal(
    api, clerk, route, body
):
    mine = {"Idempotency-Key": "mine"}
    path = f"{route}/{accepted(api.post(route, json=body, headers=mine), 202)['id']}"
    api.post(route, json=body)
    assert api.read(path, wait=0.01)["state"] == "queued"
    assert [api.delete(path, headers=mine).status_code for _ in range(2)] == [204, 204]
    clerk.take()
    assert api.read(path)["state"] == "running"
    assert api.delete(path).status_code == 204
    refused(api.delete(path), 404, "withdrawn")
    refused(api.get(path, params={"wait": 31}), 422, field="wait")


def test_the_cause_of_a_download_that_broke_off_can_be_asked_for(api, clerk):
    clerk.sign_on()
    path = api.submit(deals=100)
    clerk.drain()
    with ThreadPoolExecutor(1) as pool:
        request = api.build_request("GET", f"{path}/deals.csv?solutions=true")
        answer = pool.submit(api.send, request, stream=True)
        batch = wait_until(clerk.take)
        clerk.finish_task(batch, [findings_of(Solution("won", 1))] * batch.size)
        download = answer.result(60)
    cause = f"/downloads/{download.headers['Download-Id']}"
    refused(api.get(cause), 404)
    token = clerk.take().token
    for _ in range(2):
        clerk.release(token, crashed=True)
        token = clerk.take().token
    clerk.release(token, crashed=True)
    with pytest.raises(httpx.TransportError):
        download.read()
    assert "crashed every worker" in api.read(cause)["error"]


def stall_uploads(stack, port, count, length):
    head = (
        "POST /api/v1/jobs HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
        f"Content-Length: {length}\r\n\r\n{{"
    )
    lines = [
        stack.enter_context(socket.create_connection(("127.0.0.1", port))) for _ in range(count)
    ]
    for line in lines:
        line.sendall(head.encode())
    return lines


def test_stalled_uploads_hold_up_nobody_else(api):
    with ExitStack() as stack, Api(api.url) as newcomer:
        stall_uploads(stack, api.base_url.port, 80, 1000)
        stall_uploads(stack, api.base_url.port, 80, 10**7)
        assert newcomer.root("/healthz", timeout=20).status_code == 200
        accepted(newcomer.post("/jobs", json=JOB, timeout=20), 202)


@pytest.mark.long
def test_stalled_uploads_are_cut_off_and_that_holds_up_nobody_either(fleet):
    server = fleet.start_api(api_processes=1)
    with ExitStack() as stack:
        for line in stall_uploads(stack, server.port, 80, 1000):
            line.settimeout(60)
            assert line.recv(100).startswith(b"HTTP/1.1 400")
        wait_until(lambda: line.recv(1000) == b"")
        assert httpx.get(f"{server.url}/healthz", timeout=10, trust_env=False).status_code == 200
