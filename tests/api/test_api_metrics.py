"""The figures at /metrics, and the API while Redis is away."""

import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from api_calls import JOB, Api, accepted, id_of, refused

from support.clerk import Clerk
from support.waiting import wait_until
from winnable.ledger.metrics import JOBS_SHOWN
from winnable.ledger.work import WorkLedger

CLOSING = {"Connection": "close"}


def requests_to(route, status, method="GET"):
    return f"winnable_http_requests_total{{method={method},route={route},status={status}}}"


def test_the_counters_equal_the_jobs_and_outlive_them(api, clerk):
    won = "winnable_deals_total{player=thoughtful,variant=whitehead,verdict=won}"
    assert api.metrics()[won] == 0
    paths = [api.submit("whitehead", deals=deals, max_nodes=4000) for deals in (700, 3000)]
    clerk.drain()
    jobs = [api.read(path) for path in paths]
    api.delete(paths[0])
    metrics = api.metrics()
    for verdict in ("won", "lost", "unknown"):
        assert metrics[won.replace("=won", f"={verdict}")] == sum(job[verdict] for job in jobs) > 0
    assert metrics["winnable_nodes_total{player=thoughtful,variant=whitehead}"] == sum(
        job["nodes"] for job in jobs
    )
    assert metrics["winnable_chunk_duration_seconds_sum"] == pytest.approx(3700 / clerk.speed)
    assert metrics["winnable_chunk_duration_seconds_count"] > 2


def test_a_retry_adds_to_the_counters_and_takes_nothing_away(api, clerk):
    def deals():
        metrics, series = (
            api.metrics(),
            "winnable_deals_total{{player=thoughtful,variant=agnes,verdict={}}}",
        )
        return [metrics[series.format(verdict)] for verdict in ("won", "lost", "unknown")]

    path = api.submit(deals=500, max_nodes=1000)
    clerk.drain()
    *_, unknown = deals()
    api.post(f"{path}/retry", json={"max_nodes": 3000})
    clerk.drain()
    job = api.read(path)
    assert deals() == [job["won"], job["lost"], unknown + job["unknown"]]
    assert unknown > job["unknown"] > 0


def test_an_open_job_has_its_progress_and_bounds_until_it_ends(api, clerk):
    clerk.speed = 250
    clerk.sign_on(processes=3)
    path = api.submit(deals=5000)
    assert api.metrics()["winnable_backlog_seconds"] > 0
    clerk.hand_in(clerk.take())
    job, metrics = api.read(path), api.metrics()
    labels = f"{{job_id={job['id']},player=thoughtful,variant=agnes}}"
    assert metrics[f"winnable_job_progress_ratio{labels}"] == job["done"] / 5000 > 0
    for name, part in (("", "estimate"), ("_low", "low"), ("_high", "high")):
        assert metrics[f"winnable_job_win_rate{name}_ratio{labels}"] == job["win_rate"][part]
    assert metrics["winnable_backlog_seconds"] == pytest.approx((5000 - job["done"]) / 250)
    assert (metrics["winnable_workers"], metrics["winnable_cores"]) == (1, 3)

    clerk.drain()
    assert id_of(path) not in api.root("/metrics").text
    assert api.metrics()["winnable_backlog_seconds"] == 0


def test_only_so_many_jobs_get_series(desk, api):
    for _ in range(JOBS_SHOWN + 5):
        desk.submit(deals=10)
    metrics = api.metrics()
    assert metrics["winnable_open_jobs"] == JOBS_SHOWN + 5
    assert sum(name.startswith("winnable_job_progress_ratio") for name in metrics) == JOBS_SHOWN


def test_a_reclaimed_lease_is_counted(desk, api, clerk):
    api.submit(deals=10)
    WorkLedger(desk.settings.model_copy(update={"lease_seconds": 0.01}), "gone").claim(pid=1)
    wait_until(clerk.reap)
    assert api.metrics()["winnable_leases_reclaimed_total"] == 1


def test_a_client_cannot_make_up_labels(api):
    api.request("PROPFIND", "/made-up")
    api.get("/jobs/made-up")
    expected = {requests_to("other", 404, "other"), requests_to("/api/v1/jobs/<id>", 404)}
    wait_until(lambda: expected <= set(api.metrics()))
    assert "made-up" not in api.root("/metrics").text


def test_all_processes_of_all_replicas_report_the_same_exact_count(fleet):
    replicas = [fleet.start_api(api_processes=2, log_level="debug") for _ in range(2)]
    sent = 0

    def processes_that_answered():
        nonlocal sent
        with ThreadPoolExecutor(8) as pool:
            sent += len(list(pool.map(lambda api: api.read("/variants"), clients * 20)))
        lines = [line for replica in replicas for line in replica.records()]
        return len({line["pid"] for line in lines if line.get("route") == "/api/v1/variants"})

    def counts(api):
        metrics = api.metrics()
        timed = "winnable_http_request_duration_seconds_count{route=/api/v1/variants}"
        return {metrics[requests_to("/api/v1/variants", 200)], metrics[timed]}

    with Api(replicas[0].url, headers=CLOSING) as one, Api(replicas[1].url, headers=CLOSING) as two:
        clients = [one, two]
        wait_until(lambda: processes_that_answered() == 4)
        # Both are asked, since counts that a slow Redis held up go with the next request.
        wait_until(
            lambda: counts(one) | counts(two) == {sent},
            what=lambda: f"a count of {sent}, not {counts(one)}",
        )
        assert all(counts(api) == {sent} for api in clients * 5)
        replicas[0].kill()
        assert counts(two) == {sent}


@pytest.mark.parametrize("fault", ["killed", "frozen"])
def test_without_redis_the_api_answers_503_says_so_and_recovers(fleet, fault):
    with Api(fleet.start_api(api_processes=1).url, headers=CLOSING) as api:
        path = api.submit(deals=10)
        Clerk(fleet.settings).drain()
        fleet.redis_server.signal(signal.SIGKILL if fault == "killed" else signal.SIGSTOP)
        routes = [path, "/jobs", "/status", "/workers", f"{path}/deals.csv", f"{api.url}/healthz"]
        with ThreadPoolExecutor(len(routes) + 1) as pool:
            scrape = pool.submit(api.metrics)
            for response in pool.map(api.get, routes):
                refused(response, 503, f"Redis at 127.0.0.1:{fleet.redis_port}")
                assert response.headers["Retry-After"]
        # The other figures are left out, since zeros would be false.
        figures = {name: value for name, value in scrape.result().items() if "info" not in name}
        assert figures == {"winnable_redis_up": 0}
        assert api.read("/variants")["variants"]

        if fault == "frozen":
            fleet.redis_server.signal(signal.SIGCONT)
        else:
            refused(api.post("/jobs", json=JOB), 503, "Redis")
            fleet.start_redis()
        assert accepted(api.root("/healthz"), 200) == {"status": "ok"}
        assert api.read(path)["done"] == 10
        assert api.metrics()["winnable_redis_up"] == 1


def test_a_full_redis_refuses_a_job_and_still_serves_the_others(desk, api, clerk):
    path = api.submit(deals=10)
    clerk.drain()
    desk.redis.config_set("maxmemory", 1)
    try:
        refused(api.post("/jobs", json=JOB), 503, "full", "maxmemory")
        assert len(api.get(f"{path}/deals.csv").text.splitlines()) == 11
        assert api.metrics()["winnable_redis_up"] == 1
        assert api.delete(path).status_code == 204
    finally:
        desk.redis.config_set("maxmemory", 0)
