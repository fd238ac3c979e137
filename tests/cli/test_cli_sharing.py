"""Tokens, owners and open solves from the command line, and runs that are killed on a server."""

import httpx
import pytest
from command_line import ENDLESS, Running, refusal, winnable

from support.waiting import wait_until
from winnable import Client


@pytest.fixture
def server(fleet, monkeypatch):
    fleet.start_api(api_token="first", api_processes=1)
    monkeypatch.setenv("WINNABLE_SERVER", fleet.url)
    monkeypatch.setenv("WINNABLE_API_TOKEN", "first")
    return fleet


def test_a_token_from_its_making_to_its_end(server, monkeypatch):
    def use(token):
        monkeypatch.setenv("WINNABLE_API_TOKEN", token)

    run = ("run", "agnes", "--deals", 5, "--server", server.url, "--detach")
    other = winnable(*run).out.strip()
    ada = winnable("token", "add", "ada", "--max-open-jobs", 1).out.strip()
    assert "--role" in refusal("token", "add", "bob", "--role", "king")

    use(ada)
    job = winnable(*run).out.strip()
    assert "ada" in refusal(*run, status=1)
    assert "admin's" in refusal("delete", other, status=1)
    assert "an admin's token" in refusal("token", "list", status=1)
    (row,) = winnable("jobs", "--owner", "ada").out.splitlines()[1:]
    assert (row.split()[0], row.split()[-1]) == (job, "ada")
    assert winnable("studies", "--owner", "ada", "--json").json == []

    use("first")
    assert "1 of 1" in winnable("token", "list").out
    lifted = winnable("token", "cap", "ada", "--max-open-jobs", "none", "--max-cpu-hours", 2.5).out
    assert ("1 of 1" in lifted, "0.00 of 2.5" in lifted) == (False, True)
    winnable("token", "revoke", "ada")
    use(ada)
    assert "refused the token" in refusal("jobs", status=1)


def test_an_open_review_is_listed_and_stopped(server, tmp_path):
    command = ("review", "agnes", "--deal", 5, "--moves", "deal", "--server", server.url)
    with Running(tmp_path, *command) as asking:
        (review,) = wait_until(lambda: winnable("solves", "--json").json, 120)
        assert f"{review['id']}  review  queued  agnes" in winnable("solves").out
        winnable("solves", "--stop", review["id"])
        assert asking.result().status == 1
    assert "No solve is open" in winnable("solves").err


@pytest.mark.parametrize("has_file", [True, False])
def test_a_killed_run_on_a_server_starts_no_second_job(server, tmp_path, has_file):
    file = tmp_path / "run.winnable"
    command = ("run", "agnes", "--deals", ENDLESS, "--server", server.url, "--save", file)
    with Running(tmp_path, *command) as first:
        first.await_text("queued")
    if not has_file:  # As if the kill had come between the submission and the first writing.
        file.unlink()
    with Running(tmp_path, *command) as second:
        second.await_text("queued")
    assert len(winnable("jobs", "--json").json) == 1


def test_nor_does_one_that_went_on_from_a_local_file(server, tmp_path):
    winnable("run", "agnes", "--deals", 5, "--verify", "--save", "run.winnable")
    command = ("run", "agnes", "--deals", 50, "--verify", "--save", "run.winnable")
    for _ in range(2):
        with Running(tmp_path, *command, "--server", server.url) as run:
            run.await_text("queued")
    (job,) = winnable("jobs", "--json").json
    for shown in (winnable("job", job["id"]).out, winnable("job", "run.winnable").out):
        assert "It was uploaded" in shown
        assert "replayed" not in shown


def test_a_hint_takes_one_request(service, monkeypatch):
    sent, send = [], httpx.Client.send
    with Client(service.url) as client:
        client.solve("agnes", 4)
        monkeypatch.setattr("winnable.library.server_solves.WAIT_SECONDS", 30)
        monkeypatch.setattr(
            httpx.Client, "send", lambda *args, **kw: sent.append(1) or send(*args, **kw)
        )
        assert client.solve("agnes", 5).verdict == "won"
    assert len(sent) == 1
