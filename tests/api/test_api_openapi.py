"""The OpenAPI document, and the manual's list of routes and fields."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from api_calls import id_of

from winnable.jobs.work import Finished
from winnable.outcomes import encode

MANUAL = Path(__file__).parents[2] / "docs" / "api.md"

# The schema cannot say which variants exist or that a job takes one of three sizes, so some
# requests that fit it are rightly refused.
NOT_CHECKED = "positive_data_acceptance"

# Made-up ids would never get past a 404.
REAL_IDS = """
[[operations]]
exclude-method = "DELETE"
parameters = {{ "path.id" = "{id}", "path.first" = "{id}", "path.second" = "{id}" }}
"""


@pytest.mark.parametrize("examples", [10, pytest.param(500, marks=pytest.mark.long)])
def test_schemathesis_finds_no_fault(api, clerk, tmp_path, examples):
    # A worker must be listed or solutions get a 503, but a real one would take on any job of
    # the largest size and budget. With no win, no solution has to be found.
    clerk.sign_on()
    job = api.submit(deals=5)
    while chunk := clerk.take():
        clerk.commit(chunk, Finished(bytes([encode("lost", 9)] * (chunk.stop - chunk.start))), 1, 1)
    (tmp_path / "schemathesis.toml").write_text(REAL_IDS.format(id=id_of(job)))
    command = [sys.executable, "-c", "from schemathesis.cli import schemathesis as run; run()"]
    command += ["run", f"{api.url}/openapi/openapi.json", "--max-examples", str(examples)]
    command += ["--seed", "1", "--exclude-checks", NOT_CHECKED, "--suppress-health-check", "all"]
    result = subprocess.run(
        command, cwd=tmp_path, env={**os.environ, "NO_PROXY": "*"}, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr
    compared = "method=GET,route=/api/v1/jobs/<first>/compare/<second>,status=200"
    assert api.metrics()[f"winnable_http_requests_total{{{compared}}}"] > 0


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
