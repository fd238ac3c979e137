"""The OpenAPI document, and the manual's list of routes and fields."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from api_calls import id_of

from winnable.ledger.assignments import Finished
from winnable.outcomes import encode

MANUAL = Path(__file__).parents[2] / "docs" / "api.md"

# The schema cannot say which variants exist or that a job takes one of three sizes, so some
# requests that fit it are rightly refused.
NOT_CHECKED = "positive_data_acceptance"

# Made-up ids would never get past a 404. The job has to outlive the tests of DELETE.
REAL_IDS = """
[[operations]]
exclude-method = "DELETE"
[operations.parameters]
"path.id" = "{id}"
"path.first" = "{id}"
"path.second" = "{id}"
"query.wait" = 0

[[operations]]
include-method = "DELETE"
parameters = {{ "path.id" = "{spare}" }}
"""


def schemathesis(api, clerk, folder, phases, examples):
    # A worker must be listed or solutions get a 503, but a real one would take on any job of
    # the largest size and budget. With no win, no solution has to be found.
    clerk.sign_on()
    command = [sys.executable, "-c", "from schemathesis.cli import schemathesis as run; run()"]
    command += ["run", f"{api.url}/openapi/openapi.json", "--max-examples", str(examples)]
    # These wait for the workers.
    command += ["--exclude-path-regex", "/(audit|estimates)$"]
    command += ["--phases", phases, "--exclude-checks", NOT_CHECKED]
    # Without it, the first token that is made would close the server to all later requests.
    token = api.post("/tokens", json={"name": "tester", "role": "admin"}).json()["token"]
    command += ["--header", f"Authorization: Bearer {token}"]
    command += ["--seed", "1", "--suppress-health-check", "all"]
    result = subprocess.run(
        command, cwd=folder, env={**os.environ, "NO_PROXY": "*"}, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize("examples", [10, pytest.param(200, marks=pytest.mark.long)])
def test_schemathesis_finds_no_fault_in_any_route(api, clerk, tmp_path, examples):
    job, spare = api.submit(deals=5), api.submit(deals=5)
    while chunk := clerk.take():
        clerk.commit(chunk, Finished(bytes([encode("lost", 9)] * (chunk.stop - chunk.start))), 1, 1)
    (tmp_path / "schemathesis.toml").write_text(REAL_IDS.format(id=id_of(job), spare=id_of(spare)))
    schemathesis(api, clerk, tmp_path, "examples,coverage,fuzzing", examples)
    for route in ("<id>/deals.csv", "<first>/compare/<second>"):
        labels = f"method=GET,route=/api/v1/jobs/{route},status=200"
        assert api.metrics()[f"winnable_http_requests_total{{{labels}}}"] > 0


@pytest.mark.long
def test_schemathesis_finds_no_fault_in_chains_of_requests(api, clerk, tmp_path):
    (tmp_path / "schemathesis.toml").write_text('parameters = { "query.wait" = 0 }')
    schemathesis(api, clerk, tmp_path, "stateful", 100)


def test_the_manual_names_every_route_parameter_and_field(api):
    document, manual = api.root("/openapi/openapi.json").json(), MANUAL.read_text()
    expected = set()
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            expected.add(f"{method.upper()} {path.removeprefix('/api/v1')}")
            expected.update(each["name"] for each in operation.get("parameters", ()))
    for schema in document["components"]["schemas"].values():
        if schema.get("title") != "Rules":
            expected.update(schema.get("properties", ()))
    assert sorted(name for name in expected if f"`{name}`" not in manual) == []
