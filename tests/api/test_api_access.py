"""The token, other sites, other host names, and what reaches the log."""

import re

import pytest
from api_calls import JOB, Api, accepted, id_of, refused

from winnable.errors import InputError
from winnable.settings import Settings
from winnable_api.access import check_exposure

TOKEN = "token-of-the-tests"
BEARER = {"Authorization": f"Bearer {TOKEN}"}


@pytest.fixture(scope="module")
def locked(_shared):
    process = _shared.start_api(api_token=TOKEN, api_allowed_hosts="cards.test, Lab.test:80")
    with Api(process.url) as client:
        yield client
    process.kill()


def operations(api, job):
    """Every route of the OpenAPI document, so that none can be added without its guard."""
    for path, methods in api.root("/openapi/openapi.json").json()["paths"].items():
        for method in methods:
            filled = re.sub(r"\{\w+\}", id_of(job), path.replace("{deal}", "1"))
            yield method.upper(), api.url + filled


def test_every_route_but_the_probes_needs_a_token(api, locked):
    job = api.submit(deals=10)
    guarded = [(method, url) for method, url in operations(locked, job) if "/api/v1/" in url]
    assert len(guarded) > 45
    locked.cookies.clear()
    for method, url in guarded:
        response = locked.request(method, url, json=JOB)
        refused(response, 401, "WINNABLE_API_TOKEN", "Bearer")
        assert response.headers["WWW-Authenticate"] == "Bearer"
    assert locked.head(job).status_code == 401
    assert [each["state"] for each in api.read("/jobs")["jobs"]] == ["queued"]
    for method, url in guarded:
        assert locked.request(method, url, json=JOB, headers=BEARER).status_code != 401
    for path in ("/healthz", "/metrics", "/", "/openapi/openapi.json"):
        assert locked.root(path).status_code == 200


def test_a_player_may_only_ask_about_single_deals(api, locked):
    job = api.submit(deals=10)
    made = locked.post("/tokens", json={"name": "app", "role": "player"}, headers=BEARER).json()
    locked.cookies.clear()
    player = {"Authorization": f"Bearer {made['token']}"}
    allowed = {
        f"{method} {url.partition('/api/v1')[2].replace(id_of(job), 'ID')}"
        for method, url in operations(locked, job)
        if "/api/v1/" in url and locked.request(method, url, headers=player).status_code != 403
    }
    assert allowed == {
        *("GET /variants", "POST /rules", "POST /deals", "POST /positions", "POST /session"),
        "POST /house-games",
        *("POST /solves", "GET /solves/ID", "DELETE /solves/ID"),
        *("POST /reviews", "GET /reviews/ID", "DELETE /reviews/ID"),
    }


def test_a_public_server_is_read_without_a_token_and_no_more(api, clerk, desk):
    job = api.submit(deals=10)
    clerk.drain()
    process = desk.start_api(api_token=TOKEN, public_read=True, api_processes=1)
    with Api(process.url) as public:
        for method, url in operations(public, job):
            query = "?deals=10" if url.endswith("/checksum") else ""
            status = public.request(method, url + query).status_code
            if method != "GET" or url.endswith("/tokens"):
                assert status == 401, url
            else:
                # The job's id names nothing of another kind.
                is_other_kind = re.search("/(solves|reviews|studies|downloads)/", url)
                assert status == (404 if is_other_kind else 200), url
        refused(public.get(f"{job}/deals.csv?solutions=true"), 401)
        status = public.read("/status")
        assert (status["token_required"], status["authorized"]) == (True, False)
    process.kill()


def test_a_browsers_pass_opens_downloads_and_nothing_else(api, clerk, locked):
    job = api.submit(deals=10)
    clerk.drain()
    with Api(locked.url) as browser:
        cookie = browser.post("/session", headers=BEARER).headers["Set-Cookie"]
        assert TOKEN not in cookie
        assert {"HttpOnly", "SameSite=Strict", "Max-Age=60"} <= set(cookie.split("; "))
        assert browser.get(f"{job}/deals.csv").text.count("\n") == 11
        for path in (job, "/tokens", f"{job}/deals.csv?solutions=true"):
            refused(browser.get(path), 401)
        refused(browser.delete(job), 401)
        as_token = {"Authorization": f"Bearer {browser.cookies['winnable-download']}"}
        refused(browser.get(job, headers=as_token), 401)


@pytest.mark.parametrize(
    "header",
    [TOKEN, f"Basic {TOKEN}", "Bearer", f"Bearer {TOKEN[:-1]}", f"Bearer {TOKEN}x", "Bearer é"],
)
def test_only_the_very_token_will_do(desk, locked, header):
    response = locked.post("/jobs", json=JOB, headers={"Authorization": header.encode()})
    refused(response, 401, "token")


def test_the_status_tells_a_page_whether_its_token_is_right(api, locked):
    def access(client, **options):
        status = client.get("/status", **options).json()
        return status["token_required"], status["authorized"]

    assert access(api) == (False, True)
    assert access(locked, headers=BEARER) == (True, True)


@pytest.mark.parametrize(
    "headers",
    [
        {"Sec-Fetch-Site": "cross-site", "Origin": "https://other.test"},
        {"Sec-Fetch-Site": "same-site"},
        {"Origin": "http://other.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Referer": "http://other.test/page"},
    ],
)
def test_a_page_on_another_site_cannot_submit_or_cancel(api, headers):
    job = api.submit(deals=10)
    refused(api.post("/jobs", json=JOB, headers=headers), 403, "another site")
    refused(api.post(f"{job}/cancel", headers=headers), 403, "another site")
    refused(api.delete(job, headers=headers), 403, "another site")
    refused(api.get(f"{job}/deals.csv?solutions=true", headers=headers), 403, "another site")
    assert [each["state"] for each in api.read("/jobs")["jobs"]] == ["queued"]


def test_the_servers_own_page_can_submit(api):
    for headers in ({"Sec-Fetch-Site": "same-origin"}, {"Origin": api.url}, {"Referer": api.url}):
        accepted(api.post("/jobs", json=JOB, headers=headers), 202)


def test_no_other_site_is_allowed_to_read_or_frame_an_answer(api):
    asking = {"Origin": "https://other.test", "Access-Control-Request-Method": "POST"}
    for response in (api.options("/jobs", headers=asking), api.get("/jobs", headers=asking)):
        assert not [name for name in response.headers if name.startswith("access-control")]
        assert response.headers["X-Frame-Options"] == "DENY"


def test_a_name_that_was_merely_pointed_at_the_server_is_refused(api):
    rebound = {"Host": "other.test", "Origin": "http://other.test"}
    refused(api.post("/jobs", json=JOB, headers=rebound), 403, "WINNABLE_API_ALLOWED_HOSTS")
    refused(api.get("/jobs", headers=rebound), 403, "'other.test'")
    assert api.root("/healthz", headers=rebound).status_code == 200


@pytest.mark.parametrize("host", ["localhost:8000", "[::1]:80", "cards.test:443", "LAB.test."])
def test_addresses_and_listed_names_are_answered(desk, locked, host):
    accepted(locked.root("/openapi/openapi.json", headers={"Host": host}), 200)


def test_a_client_with_the_token_may_use_any_name(desk, locked):
    accepted(locked.post("/jobs", json=JOB, headers={"Host": "other.test", **BEARER}), 202)


def test_an_open_address_takes_a_token_or_the_flag():
    open_server, with_token = Settings(api_token=None), Settings(api_token=TOKEN)
    for address in ("0.0.0.0", "::", "192.0.2.1"):
        with pytest.raises(InputError, match="--allow-open"):
            check_exposure(open_server, address, allow_open=False)
        check_exposure(open_server, address, allow_open=True)
        check_exposure(with_token, address, allow_open=False)


@pytest.mark.parametrize("token", [" ", "two\nlines", "pässword"])
def test_a_token_that_no_client_could_send_is_refused(token):
    with pytest.raises(InputError, match="WINNABLE_API_TOKEN must be"):
        check_exposure(Settings(api_token=token), "127.0.0.1", allow_open=False)


def test_the_log_carries_the_job_and_no_secret(fleet):
    password = "password-of-the-tests"
    fleet.redis.config_set("requirepass", password)
    url = fleet.redis_url.replace("//", f"//:{password}@")
    process = fleet.start_api(redis_url=url, api_token=TOKEN, log_level="debug", api_processes=1)
    with Api(process.url, headers=BEARER) as api:
        job = api.submit(deals=10)
        api.get(f"/jobs/{TOKEN}?token={TOKEN}")
        fleet.redis_server.kill()
        answers = api.get(job).text + api.root("/healthz").text + api.root("/metrics").text
    process.stop()

    assert len(process.records()) == len(process.log.splitlines())
    (submitted,) = [line for line in process.records() if line.get("status") == 202]
    assert (submitted["job"], submitted["route"]) == (id_of(job), "/api/v1/jobs")
    assert submitted["owner"] == "admin"
    assert "cannot be reached" in answers
    for secret in (TOKEN, password):
        assert secret not in process.log + answers
