"""`Client` against a real server, and against servers that misbehave."""

import contextlib
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import winnable
from support.waiting import wait_until


@pytest.fixture
def client(service):
    with winnable.Client(service.url) as client:
        yield client


@contextlib.contextmanager
def answering(*answers):
    """A server that sends these bytes, one answer to a request. Gives a client and the requests."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            requests.append(self.headers)
            self.wfile.write(answers[len(requests) - 1])

        do_POST = do_GET

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            with winnable.Client(f"127.0.0.1:{server.server_port}") as client:
                yield client, requests
        finally:
            server.shutdown()


def test_a_server_and_this_machine_give_the_same_answers(client):
    def study(runner):
        first, second = runner.run("agnes", 50), runner.run("agnes-top-fill", 50)
        return (
            list(runner.deals(first, verdicts=["won"], limit=3, solutions=True)),
            runner.compare(first, second).model_dump(exclude={"first", "second"}),
            runner.manifest(second).checksum,
            runner.solve("whitehead", 3).moves,
        )

    with winnable.Local() as local:
        assert study(client) == study(local)


def test_the_shortcuts_take_a_server(client):
    job = winnable.run("agnes", 10, server=f"{client.url}/api/v1/")
    assert client.job(job.id).won == 5
    assert client.summary(job).examples.won[0] == 5
    assert winnable.solve("agnes", 5, server=client.url).verdict == "won"


def test_jobs_are_listed_across_pages(client):
    ids = [client.submit("agnes-sorel", 1).id for _ in range(52)]
    assert [job.id for job in client.jobs()][:52] == ids[::-1]


def test_each_refusal_has_its_own_error(client):
    with pytest.raises(winnable.NotFoundError):
        client.job("0123")
    with pytest.raises(winnable.InputError) as refused:
        client.submit("agnes", 5, rules={"spaces": "kings"})
    assert refused.value.field == "rules.spaces"
    with pytest.raises(winnable.ConflictError, match="share no deals"):
        client.compare(client.submit("agnes", 1), client.submit("agnes", 1, first_deal=2))
    with pytest.raises(winnable.InputError, match="not the id"):
        client.delete("")


def test_a_token_is_sent_and_waiting_outlasts_a_restart(fleet, monkeypatch):
    monkeypatch.delenv("WINNABLE_API_TOKEN", raising=False)
    api = fleet.start_api(api_token="sesame", api_processes=1)
    for token, fault in ((None, "needs a token"), ("wrong", "refused the token")):
        with (
            pytest.raises(winnable.WinnableError, match=fault),
            winnable.Client(api.url, token) as client,
        ):
            client.submit("agnes", 5)

    monkeypatch.setenv("WINNABLE_API_TOKEN", "sesame")
    seen, stop = [], threading.Event()
    with winnable.Client(api.url) as client, ThreadPoolExecutor() as threads:
        job = client.submit("agnes", 5)
        waiting = threads.submit(client.wait, job, seen.append, stop)
        try:
            wait_until(lambda: seen)
            fleet.redis_server.stop()
            wait_until(lambda: "Trying again" in (seen[-1].notice or ""))
            fleet.start_redis()
            fleet.ledger.cancel(job.id)
            assert waiting.result(60).state == "cancelled"
        finally:
            stop.set()


def test_a_submission_whose_answer_is_lost_is_sent_again_with_its_key():
    job = winnable.run("agnes", 1)
    answer = b"HTTP/1.0 202 Accepted\r\n\r\n" + job.model_dump_json().encode()
    with answering(b"", answer) as (client, requests):
        assert client.submit("agnes", 1) == job
    first, second = (headers["Idempotency-Key"] for headers in requests)
    assert first == second is not None


def test_a_download_that_is_cut_short_raises():
    cut = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n6\r\n1,won\n\r\n"
    with answering(cut) as (client, _), pytest.raises(winnable.UnavailableError, match="broke off"):
        list(client.export("1"))


@pytest.mark.parametrize("status", [b"200 OK", b"404 Not Found"])
def test_another_kind_of_server_is_recognized(status):
    with (
        answering(b"HTTP/1.0 " + status + b"\r\n\r\n<html>") as (client, _),
        pytest.raises(winnable.WinnableError, match="winnable server"),
    ):
        client.job("1")
