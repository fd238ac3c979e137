"""Bad requests get a problem that names the field and the fix, and change nothing."""

import socket
from contextlib import closing
from http.client import HTTPConnection

import pytest
from api_calls import JOB, Api, accepted, deal_file, refused

from winnable.limits import MAX_DEALS, MAX_NODES

JSON = {"Content-Type": "application/json"}


@pytest.mark.parametrize(
    ("change", "field", "words"),
    [
        ({"variant": "agness"}, "variant", "Did you mean 'agnes'"),
        ({"variant": None}, "variant", "string"),
        ({"deals": None}, "deals", "deals, precision or deal_file"),
        ({"deals": 0}, "deals", "at least 1"),
        ({"deals": MAX_DEALS + 1}, "deals", f"at most {MAX_DEALS:,}"),
        ({"deals": 2.5}, "deals", "integer"),
        ({"deals": True}, "deals", "integer"),
        ({"dealz": 5}, "dealz", "Did you mean 'deals'"),
        ({"precision": 0.01}, "precision", "only one"),
        ({"deals": None, "precision": 1e-300}, "precision", "wider"),
        ({"first_deal": 0}, "first_deal", "from 1"),
        ({"max_nodes": MAX_NODES + 1}, "max_nodes", f"at most {MAX_NODES:,}"),
        ({"numbering": "pysol"}, "numbering", "'pysolfc'"),
        ({"pruning": "no"}, "pruning", "boolean"),
        ({"rules": {"spaces": "kings"}}, "rules.spaces", "'top-rank'"),
        ({"rules": {"columns": [9] * 7}}, "rules.columns", "52"),
        ({"name": "two\r\nlines"}, "name", "one line"),
        ({"name": "x" * 201}, "name", "200"),
    ],
)
def test_a_bad_job_names_its_field_and_the_fix(api, change, field, words):
    refused(api.post("/jobs", json=JOB | change), 422, words, field=field)
    assert api.read("/jobs")["total"] == 0


def test_a_misspelled_option_gets_a_suggestion(api):
    response = api.post("/jobs", json=JOB | {"rules": {"spacs": "none"}})
    assert response.status_code == 422
    assert "Did you mean 'spaces'" in response.json()["detail"]
    assert response.json()["field"].startswith("rules")


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (b"", "line 1, column 1"),
        (b'{"variant": "agnes",\n "deals": 5,}', "line 2"),
        (b'{"name": "caf\xe9"}', "UTF-8"),
        (b'{"deals": ' + b"9" * 5000 + b"}", "digits"),
        (b"[" * 10_000, "nested"),
    ],
    ids=["empty", "comma", "latin-1", "digits", "nested"],
)
def test_broken_json_says_what_is_wrong(api, body, words):
    refused(api.post("/jobs", content=body, headers=JSON), 400, "not valid JSON", words)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_as_windows_saves_it_is_read(api, encoding):
    body = '{"variant": "agnes", "deals": 5, "name": "café"}'.encode(encoding)
    assert accepted(api.post("/jobs", content=body, headers=JSON), 202)["name"] == "café"


@pytest.mark.parametrize("body", [b"[]", b"null", b'"{}"'])
def test_a_body_must_be_an_object(api, body):
    refused(api.post("/jobs", content=body, headers=JSON), 422, "JSON object")


@pytest.mark.parametrize("field", ["variant", "name", "deal_file", "numbering", "\\ud83d"])
def test_half_a_surrogate_pair_is_refused_like_any_bad_text(api, field):
    body = f'{{"variant": "agnes", "{field}": "\\ud83d"}}'
    assert api.post("/jobs", content=body, headers=JSON).status_code == 422


def test_a_form_is_told_to_be_json(api):
    refused(api.post("/jobs", data=JOB), 415, "Content-Type: application/json")


@pytest.mark.parametrize(
    ("path", "field", "words"),
    [
        ("/jobs?limit=0", "limit", "at least 1"),
        ("/jobs?limit=501", "limit", "at most 500"),
        ("/jobs?cursor=next", "cursor", "integer"),
        ("/jobs/abc/deals.csv?verdict=win", "verdict", "'won'"),
        ("/jobs/abc/deals.csv?verdit=won", "verdit", "Did you mean 'verdict'"),
        ("/jobs/abc/deals.csv?min_nodes=9&max_nodes=3", "min_nodes", "above max_nodes"),
        ("/jobs/abc/deals/first", "deal", "integer"),
    ],
)
def test_a_bad_parameter_is_named(api, path, field, words):
    refused(api.get(path), 422, words, field=field)


def test_a_wrong_route_or_method_points_to_the_right_ones(api):
    refused(api.get("/job"), 404, "/openapi")
    response = api.put("/jobs")
    refused(response, 405, "POST")
    assert response.headers["Allow"] == "GET, HEAD, OPTIONS, POST"


def test_a_problem_stays_short_whatever_was_sent(api):
    response = api.post("/jobs", json={f"{n}{'x' * 5000}": 0 for n in range(100)})
    assert response.status_code == 422
    assert len(response.content) < 3000


@pytest.fixture(scope="module")
def small_api(_shared):
    limits = {"max_open_jobs": 2, "max_open_solves": 1, "max_body_bytes": 2000}
    process = _shared.start_api(api_processes=1, **limits)
    with Api(process.url) as client:
        yield client
    process.kill()


def test_the_limits_are_stated(desk, small_api):
    limits = small_api.read("/status")["limits"]
    assert (limits["max_open_jobs"], limits["max_body_bytes"]) == (2, 2000)


def test_past_the_limit_on_open_jobs_a_client_is_told_to_wait(desk, small_api):
    first, _ = small_api.submit(deals=1), small_api.submit(deals=1)
    response = small_api.post("/jobs", json=JOB)
    refused(response, 429, "the limit is 2", "cancel")
    assert int(response.headers["Retry-After"]) > 0
    small_api.post(f"{first}/cancel")
    accepted(small_api.post("/jobs", json=JOB), 202)


def test_past_the_limit_on_solves_a_client_is_told_to_wait(desk, small_api):
    accepted(small_api.post("/solves", json={"variant": "agnes", "deal": 1}), 202)
    refused(small_api.post("/solves", json={"variant": "agnes", "deal": 2}), 429, "limit")


@pytest.mark.parametrize("declared", [True, False], ids=["with length", "chunked"])
def test_a_body_may_reach_the_limit_but_not_pass_it(desk, small_api, declared):
    def post(size):
        body = b'{"variant": "agnes", "deals": 1}'.ljust(size)
        return small_api.post("/jobs", content=body if declared else iter([body]), headers=JSON)

    accepted(post(2000), 202)
    for size in (2001, 20_000_000):
        refused(post(size), 413, "2,000 bytes")
    accepted(post(100), 202)


def test_a_client_that_sends_all_before_it_reads_still_gets_the_refusal(desk, small_api):
    with closing(HTTPConnection(small_api.url.removeprefix("http://"))) as connection:
        connection.request("POST", "/api/v1/jobs", b" " * 30_000_000, JSON)
        assert connection.getresponse().status == 413


def test_a_body_that_breaks_off_is_refused_even_if_its_start_is_a_job(api):
    body = b'{"variant": "agnes", "deals": 1}'
    with closing(HTTPConnection(api.url.removeprefix("http://"))) as connection:
        connection.request("POST", "/api/v1/jobs", body, {**JSON, "Content-Length": "100"})
        connection.sock.shutdown(socket.SHUT_WR)
        assert b"broke off" in connection.getresponse().read()
    assert api.read("/jobs")["total"] == 0


def test_only_a_job_may_have_a_large_body(api):
    text = deal_file(1) + (" " * 1023 + "\n") * 1024
    refused(api.post("/solves", json={"variant": "agnes", "text": text}), 413, "too large")
    assert api.read(api.submit(deal_file=text))["deals"] == 1
