"""What compose.yaml promises, and the files that it mounts."""

import json
import re

import pytest
import yaml
from compose_stack import (
    REMOTE_WORKERS,
    ROOT,
    SERVICES,
    compose_config,
    compose_services,
    output,
    run,
)

from winnable.settings import PREFIX, Settings


@pytest.fixture(scope="module")
def services():
    return compose_services()


def test_every_service_is_checked_restarted_and_has_its_files(services):
    assert set(services) == {"redis", "api", "worker", "prometheus", "grafana"}
    for service in services.values():
        assert service["healthcheck"]["test"]
        assert service["restart"] == "unless-stopped"
        for volume in service.get("volumes", ()):
            if volume["type"] == "bind":
                assert volume["read_only"]
                assert (ROOT / volume["source"]).exists()


def test_ports_are_on_loopback_and_redis_and_the_workers_have_none(services):
    published = {
        name: [(port["host_ip"], port["published"]) for port in service["ports"]]
        for name, service in services.items()
        if "ports" in service
    }
    assert published == {
        "api": [("127.0.0.1", "8000")],
        "prometheus": [("127.0.0.1", "9090")],
        "grafana": [("127.0.0.1", "3000")],
    }
    # A fixed name would stop --scale.
    assert "container_name" not in services["worker"]


def test_every_variable_is_a_setting_and_only_the_api_gets_the_token(services):
    settings = {PREFIX + name.upper() for name in Settings.model_fields}
    api, worker = (set(services[name]["environment"]) for name in ("api", "worker"))
    assert worker < api <= settings
    assert "WINNABLE_API_TOKEN" in api - worker


def test_the_manual_lists_every_variable():
    text = (ROOT / "compose.yaml").read_text() + REMOTE_WORKERS.read_text()
    manual = (ROOT / "docs" / "deployment.md").read_text()
    assert [name for name in re.findall(r"\$\{(\w+)", text) if f"`{name}`" not in manual] == []


def test_redis_is_never_published_without_a_password():
    result = compose_config(REMOTE_WORKERS, runner=run, WINNABLE_REDIS_TLS_DIR=str(SERVICES))
    assert result.returncode != 0
    assert "needs a password" in result.stderr


def test_grafana_is_pointed_at_prometheus_and_at_its_dashboard(services):
    grafana = services["grafana"]
    mounts = {volume["target"]: ROOT / volume["source"] for volume in grafana["volumes"]}

    def provisioned(kind):
        (file,) = mounts[f"/etc/grafana/provisioning/{kind}"].iterdir()
        return yaml.safe_load(file.read_text())

    (source,) = provisioned("datasources")["datasources"]
    assert source["url"] == f"http://prometheus:{services['prometheus']['ports'][0]['target']}"
    folder = provisioned("dashboards")["providers"][0]["options"]["path"]
    (file,) = mounts[folder].iterdir()
    home = grafana["environment"]["GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH"]
    assert home == f"{folder}/{file.name}"
    panels = json.loads(file.read_text())["panels"]
    assert {panel["datasource"]["uid"] for panel in panels} == {source["uid"]}
    assert len({panel["id"] for panel in panels}) == len(panels)


def test_promtool_accepts_the_configuration_and_its_rules():
    said = output("promtool", "check", "config", SERVICES / "prometheus" / "prometheus.yml")
    assert "4 rules found" in said


def test_the_alerts_fire_when_they_should_and_only_then():
    cases = ROOT / "tests" / "services" / "alert_cases.yml"
    assert "SUCCESS" in output("promtool", "test", "rules", cases)
