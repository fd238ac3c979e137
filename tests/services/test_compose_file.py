"""What compose.yaml promises, read without Docker. `make check-docker` runs it."""

import json
import re

import yaml
from checkout import check_out
from programs import ROOT, SERVICES

from winnable.settings import PREFIX, Settings

COMPOSE = ROOT / "compose.yaml"
SERVICE = yaml.safe_load(COMPOSE.read_text())["services"]


def test_every_service_is_checked_and_restarted():
    for service in SERVICE.values():
        assert service["healthcheck"]["test"]
        assert service["restart"] == "unless-stopped"


def test_every_variable_is_a_setting_and_only_the_api_gets_the_token():
    settings = {PREFIX + name.upper() for name in Settings.model_fields}
    api, worker = (set(SERVICE[name]["environment"]) for name in ("api", "worker"))
    assert worker < api <= settings
    assert "WINNABLE_API_TOKEN" in api - worker


def test_the_manual_lists_every_variable():
    text = COMPOSE.read_text() + (SERVICES / "compose.remote-workers.yaml").read_text()
    manual = (ROOT / "docs" / "deployment.md").read_text()
    assert [name for name in re.findall(r"\$\{(\w+)", text) if f"`{name}`" not in manual] == []


def test_grafana_is_pointed_at_prometheus_and_at_its_dashboard():
    folder = SERVICES / "grafana"

    def provisioned(kind):
        (file,) = (folder / "provisioning" / kind).iterdir()
        return yaml.safe_load(file.read_text())

    (source,) = provisioned("datasources")["datasources"]
    (port,) = SERVICE["prometheus"]["ports"]
    assert source["url"] == f"http://prometheus:{port.rpartition(':')[2]}"
    path = provisioned("dashboards")["providers"][0]["options"]["path"]
    assert f" dashboards {path}\n" in (folder / "Dockerfile").read_text()
    (file,) = (folder / "dashboards").iterdir()
    home = SERVICE["grafana"]["environment"]["GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH"]
    assert home == f"{path}/{file.name}"
    panels = json.loads(file.read_text())["panels"]
    assert {panel["datasource"]["uid"] for panel in panels} == {source["uid"]}
    assert len({panel["id"] for panel in panels}) == len(panels)


def test_a_dockerfile_by_itself_has_the_base_image_that_compose_gives_it():
    for build in (service["build"] for service in SERVICE.values()):
        default = build["args"]["BASE"].partition(":-")[2].removesuffix("}")
        dockerfile = ROOT / build["context"] / build.get("dockerfile", "Dockerfile")
        assert f"ARG BASE={default}\n" in dockerfile.read_text()


def test_git_on_windows_leaves_the_line_ends_of_scripts_and_samples_alone(tmp_path):
    clone = check_out(tmp_path / "clone", "core.autocrlf=true")
    files = [*clone.rglob("*.sh"), clone / "Makefile", *clone.glob("tests/data/*/*.*")]
    assert clone / "shared/winnable/ledger/start-redis.sh" in files
    for file in files:
        assert file.read_bytes() == (ROOT / file.relative_to(clone)).read_bytes(), file
