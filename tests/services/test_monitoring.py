"""The alerts and Grafana's queries, in a real Prometheus that scrapes a running job."""

import json
import math
import re

import httpx
import pytest
import yaml
from programs import ROOT, SERVICES, need, output

from support.processes import free_port
from support.waiting import wait_until

DASHBOARD = SERVICES / "grafana" / "dashboards" / "winnable.json"
CONFIGURATION = SERVICES / "prometheus" / "prometheus.yml"
ALERTS = SERVICES / "prometheus" / "alerts.yml"


def get(url, **params):
    return httpx.get(url, params=params, timeout=60, trust_env=False)


def query(prometheus, expression):
    """The values that Prometheus gives. Grafana fills in its two variables likewise."""
    expression = re.sub(r"\$__(rate_interval|range)", "5m", expression)
    answer = get(f"{prometheus}/api/v1/query", query=expression).json()
    assert answer["status"] == "success", answer
    return [float(series["value"][1]) for series in answer["data"]["result"]]


def alert_names():
    (group,) = yaml.safe_load(ALERTS.read_text())["groups"]
    return [rule["alert"] for rule in group["rules"]]


@pytest.fixture(scope="module", autouse=True)
def installed():
    need("prometheus")
    need("promtool")


@pytest.fixture(scope="module")
def job(service):
    """A job that runs, after one that has ended."""
    service.run(deals=10)
    return service.submit(deals=10**9, max_nodes=20_000)


@pytest.fixture(scope="module")
def prometheus(service, job):
    """Its address."""
    configuration = yaml.safe_load(CONFIGURATION.read_text())
    # So that a test need not wait long for the two samples that a rate takes.
    configuration["global"]["scrape_interval"] = "1s"
    configuration["rule_files"] = [str(ALERTS)]
    (scrape,) = configuration["scrape_configs"]
    scrape["static_configs"] = [{"targets": [service.url.removeprefix("http://")]}]
    path = service.folder / CONFIGURATION.name
    path.write_text(yaml.safe_dump(configuration))

    address = f"127.0.0.1:{free_port()}"
    flags = [f"--config.file={path}", f"--storage.tsdb.path={service.folder / 'series'}"]
    process = service.start("prometheus", ["prometheus", *flags, f"--web.listen-address={address}"])
    wait_until(lambda: "Server is ready" in process.log, 120, service.last_logs)
    return f"http://{address}"


def test_promtool_accepts_the_configuration_and_its_rules():
    said = output("promtool", "check", "config", CONFIGURATION)
    assert f"{len(alert_names())} rules found" in said


def test_the_alerts_fire_when_they_should_and_only_then():
    cases = ROOT / "tests" / "services" / "alert_cases.yml"
    assert "SUCCESS" in output("promtool", "test", "rules", cases)


def test_the_manuals_autoscaling_query_holds_its_peak_and_has_no_value_in_an_outage(tmp_path):
    manual = (ROOT / "docs" / "monitoring.md").read_text()
    (expression,) = re.findall(r"^ceil\(.*", manual, re.MULTILINE)
    backlog = {"series": "winnable_backlog_seconds", "values": "6000 5400 stale 4200 600 0"}
    wanted = {"0m": [10], "1m": [10], "2m": [], "4m": [10], "5m": [0]}
    checks = [
        {"expr": expression, "eval_time": at, "exp_samples": [{"value": each} for each in cores]}
        for at, cores in wanted.items()
    ]
    case = {"interval": "1m", "input_series": [backlog], "promql_expr_test": checks}
    (tmp_path / "case.yml").write_text(yaml.safe_dump({"tests": [case]}))
    assert "SUCCESS" in output("promtool", "test", "rules", tmp_path / "case.yml")


def test_prometheus_answers_every_query_of_the_grafana_dashboard(service, job, prometheus):
    panels = json.loads(DASHBOARD.read_text())["panels"]
    queries = [target["expr"] for panel in panels for target in panel["targets"]]

    def unanswered():
        return [each for each in queries if not any(map(math.isfinite, query(prometheus, each)))]

    assert len(queries) > 15
    wait_until(lambda: not unanswered(), 180, lambda: f"{unanswered()}\n{service.last_logs()}", 0.5)
    assert query(prometheus, "max(winnable_workers)") == [1]
    (scraped,) = query(prometheus, "sum(winnable_deals_total)")
    assert 0 < scraped <= 10 + service.ledger.get(job.id).done


def test_the_alerts_are_loaded_and_watch_series_that_exist(prometheus):
    (group,) = get(f"{prometheus}/api/v1/rules").json()["data"]["groups"]
    assert [rule["name"] for rule in group["rules"]] == alert_names()
    for name in {*re.findall(r"winnable_\w+", ALERTS.read_text()), 'up{job="winnable"}'}:
        wait_until(lambda name=name: query(prometheus, name), 120, name)


def test_promtool_accepts_the_metrics_and_the_manual_lists_them(service, job):
    service.wait_for(job.id, lambda job: job.done)
    text = get(f"{service.url}/metrics").text
    assert output("promtool", "check", "metrics", input=text) == ""
    names = re.findall(r"^# TYPE winnable_(\w+)", text, re.MULTILINE)
    manual = (ROOT / "docs" / "monitoring.md").read_text()
    assert "job_progress_ratio" in names
    assert [name for name in names if f"`{name}`" not in manual] == []
