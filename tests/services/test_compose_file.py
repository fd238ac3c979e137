"""What compose.yaml promises, read without Docker. `make check-docker` runs it."""

import re

import yaml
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
