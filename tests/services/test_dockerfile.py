"""The Dockerfile's steps, carried out in a folder, since the tests have no Docker engine."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import httpx
import pytest
from compose_stack import ROOT, SERVICES, Stack, compose_services, output

from support.waiting import wait_until

LINES = (SERVICES / "Dockerfile").read_text().splitlines()
STEPS = [line.split(" ", 1) for line in LINES if line and not line.startswith("#")]
OWN_PATHS = re.compile(r"(?<![\w/.])/(src|opt/winnable|home/winnable)\b")


def test_the_build_context_is_exactly_what_is_copied():
    copies = [rest.split()[:-1] for verb, rest in STEPS if verb == "COPY" and "--from" not in rest]
    copied = {source for sources in copies for source in sources}
    patterns = (ROOT / ".dockerignore").read_text().splitlines()
    assert "*" in patterns
    assert copied == {line[1:] for line in patterns if line.startswith("!")}
    assert all((ROOT / source).exists() for source in copied)


def test_the_kernel_is_compiled_by_the_user_who_runs_it_and_that_is_not_root():
    (user,) = [index for index, (verb, _) in enumerate(STEPS) if verb == "USER"]
    assert int(STEPS[user][1]) > 0
    assert [verb for verb, rest in STEPS[user:] if "compile_all" in rest] == ["RUN"]


class Image:
    """Each stage's files are built under `root`, and put aside when the next stage begins."""

    def __init__(self, folder):
        self.folder, self.root = folder, folder / "root"
        self.stage = None
        # The base image's `python`.
        (folder / "bin").mkdir()
        (folder / "bin" / "python").symlink_to(Path(sys.executable).resolve())

    def build(self):
        for verb, rest in STEPS:
            getattr(self, f"_{verb.lower()}")(OWN_PATHS.sub(rf"{self.root}/\1", rest))

    def _from(self, rest):
        if self.stage:
            self.root.rename(self.folder / self.stage)
        self.root.mkdir()
        self.stage, self.cwd = rest.partition(" AS ")[2], self.root
        # The rest of the environment stays, since it may tell pip where to find packages.
        ours = ("WINNABLE", "PYTHON", "NUMBA", "XDG", "VIRTUAL_ENV")
        self.variables = {key: text for key, text in os.environ.items() if not key.startswith(ours)}
        self.variables["PATH"] = f"{self.folder / 'bin'}:/usr/bin:/bin"

    def _workdir(self, rest):
        self.cwd = Path(rest)
        self.cwd.mkdir(parents=True, exist_ok=True)

    def _copy(self, rest):
        *sources, target = rest.split()
        paths = [ROOT / source for source in sources]
        if sources[0].startswith("--from="):
            stage = self.folder / sources[0].removeprefix("--from=")
            paths = [stage / Path(source).relative_to(self.root) for source in sources[1:]]
        for path in paths:
            if path.is_dir():
                ignore = shutil.ignore_patterns("__pycache__") if ROOT in path.parents else None
                shutil.copytree(path, self.cwd / target, symlinks=True, ignore=ignore)
            else:
                shutil.copy2(path, self.cwd / target)

    def _run(self, rest):
        # Adding a user would change this machine.
        if not rest.startswith("useradd "):
            output("sh", "-c", rest, cwd=self.cwd, env=self.variables)

    def _env(self, rest):
        name, _, value = rest.partition("=")
        self.variables[name] = value.replace("$PATH", self.variables["PATH"])

    def _user(self, _):
        """The user stays the same, so what it could not write is recorded, to compare later."""
        self.read_only = files_under(self.root / "opt")

    def _expose(self, rest):
        self.port = rest

    def _cmd(self, rest):
        self.command = json.loads(rest)


def files_under(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


@pytest.mark.long
def test_the_image_builds_and_serves_a_job_without_compiling(tmp_path):
    image = Image(tmp_path)
    image.build()
    home = files_under(image.root / "home")
    assert home
    services = compose_services()
    assert services["worker"]["command"][:2] == image.command[:2]

    with Stack(tmp_path, services, image) as stack:
        for name in ("redis", "api", "worker"):
            stack.start(name)
        stack.await_health("redis", "api", "worker")
        with httpx.Client(base_url=stack.url(image.port), timeout=60, trust_env=False) as api:
            assert "<html" in api.get("/").text
            job = api.post("/api/v1/jobs", json={"variant": "agnes", "deals": 1000})
            path = job.headers["Location"]
            wait_until(lambda: api.get(path).json()["state"] == "done", 600, stack.logs)
            assert api.get(path).json()["won"] == 664
        assert "Compiling" not in stack.logs()
    assert files_under(image.root / "home") == home
    assert files_under(image.root / "opt") == image.read_only
