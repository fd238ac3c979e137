"""The services of compose.yaml at work together, as plain processes."""

import json
import math
import re

import httpx
import pytest
import redis
from compose_stack import REMOTE_WORKERS, ROOT, SERVICES, Stack, compose_services, output

from support.fleet import compile_solver
from support.waiting import wait_until

DASHBOARD = SERVICES / "grafana" / "dashboards" / "winnable.json"
ALERTS = SERVICES / "prometheus" / "alerts.yml"
SHORT_CHUNKS = {"WINNABLE_CHUNK_SECONDS": "0.2"}


def get(url, **params):
    return httpx.get(url, params=params, timeout=60, trust_env=False)


def submit(stack, deals, **options):
    """The address of a new job."""
    job = {"variant": "agnes", "deals": deals, "max_nodes": 20_000}
    url = stack.url("8000")
    response = httpx.post(f"{url}/api/v1/jobs", json=job, timeout=60, trust_env=False, **options)
    return url + response.raise_for_status().headers["Location"]


def query(stack, expression):
    """The values that Prometheus gives. Grafana fills in its two variables likewise."""
    expression = re.sub(r"\$__(rate_interval|range)", "5m", expression)
    answer = get(f"{stack.url('9090')}/api/v1/query", query=expression).json()
    assert answer["status"] == "success", answer
    return [float(series["value"][1]) for series in answer["data"]["result"]]


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    """All but Grafana, with a job that is running."""
    compile_solver()
    with Stack(tmp_path_factory.mktemp("stack"), compose_services(**SHORT_CHUNKS)) as stack:
        # After a reboot Docker starts containers in any order, so Redis comes last.
        stack.start("prometheus")
        stack.worker = stack.start("worker")
        stack.start("api")
        assert not stack.is_healthy("redis")
        assert not stack.is_healthy("api")
        stack.start("redis")
        stack.await_health("redis", "api", "worker", "prometheus")
        stack.job = submit(stack, 10**9)
        yield stack


def test_prometheus_answers_every_query_of_the_grafana_dashboard(stack):
    panels = json.loads(DASHBOARD.read_text())["panels"]
    queries = [target["expr"] for panel in panels for target in panel["targets"]]

    def unanswered():
        return [each for each in queries if not any(map(math.isfinite, query(stack, each)))]

    assert len(queries) > 15
    wait_until(lambda: not unanswered(), 180, lambda: f"{unanswered()}\n{stack.logs()}", 0.5)
    assert query(stack, "max(winnable_workers)") == [1]
    (scraped,) = query(stack, "sum(winnable_deals_total)")
    assert 0 < scraped <= get(stack.job).json()["done"]


def test_the_alerts_are_loaded_and_watch_series_that_exist(stack):
    (group,) = get(f"{stack.url('9090')}/api/v1/rules").json()["data"]["groups"]
    assert len(group["rules"]) == 4
    for name in {*re.findall(r"winnable_\w+", ALERTS.read_text()), 'up{job="winnable"}'}:
        wait_until(lambda name=name: query(stack, name), 120, name)


def test_promtool_accepts_the_metrics_and_the_manual_lists_them(stack):
    text = get(f"{stack.url('8000')}/metrics").text
    assert output("promtool", "check", "metrics", input=text) == ""
    names = re.findall(r"^# TYPE winnable_(\w+)", text, re.MULTILINE)
    manual = (ROOT / "docs" / "monitoring.md").read_text()
    assert "job_progress_ratio" in names
    assert [name for name in names if f"`{name}`" not in manual] == []


def test_redis_keeps_an_append_only_file_on_its_volume_and_evicts_nothing(stack):
    with redis.Redis("127.0.0.1", stack.ports["6379"], decode_responses=True) as client:
        config = client.config_get("*")
    assert (config["appendonly"], config["maxmemory-policy"]) == ("yes", "noeviction")
    assert config["aof-load-truncated"] == "no"
    assert int(config["maxmemory"]) == 2 * 2**30
    assert list((stack.folder / "redis" / "data").rglob("*.aof"))


def test_a_worker_that_has_stopped_is_not_healthy(stack):
    assert stack.worker.stop(120) == 0
    assert not stack.is_healthy("worker")


def test_a_worker_elsewhere_needs_only_the_url_with_its_password_and_tls(tmp_path):
    compile_solver()
    tls = tmp_path / "tls"
    tls.mkdir()
    request = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=winnable"
    request += " -addext subjectAltName=IP:127.0.0.1 -keyout redis.key -out redis.crt"
    output("openssl", *request.split(), cwd=tls)
    secrets = {"WINNABLE_REDIS_PASSWORD": "redis-secret", "WINNABLE_API_TOKEN": "api-secret"}
    services = compose_services(REMOTE_WORKERS, WINNABLE_REDIS_TLS_DIR=str(tls), **secrets)
    assert [port["target"] for port in services["redis"]["ports"]] == [6380]

    with Stack(tmp_path, services) as stack:
        stack.start("redis")
        stack.start("api")
        address = f"127.0.0.1:{stack.ports['6380']}/0?ssl_ca_certs={tls}/redis.crt"
        stack.start("worker", WINNABLE_REDIS_URL=f"rediss://:redis-secret@{address}")
        stack.await_health("redis", "api")
        with pytest.raises(httpx.HTTPStatusError, match="401"):
            submit(stack, 20)
        job = submit(stack, 20, headers={"Authorization": "Bearer api-secret"})
        wait_until(lambda: get(job).json()["done"] == 20, 180, stack.logs)
        assert not [secret for secret in secrets.values() if secret in stack.logs()]
