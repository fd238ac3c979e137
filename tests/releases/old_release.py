"""An earlier release, installed from this repository's history into an environment of its own."""

import io
import os
import subprocess
import sys
import tarfile
import venv
from pathlib import Path

import httpx

from support.processes import free_port
from support.waiting import wait_until

ROOT = Path(__file__).parents[2]
COMMITS = {"1.1.0": "787f899", "1.2.0": "68ec47e", "1.3.0": "70b0dc2", "1.4.0": "42d9683"}


def install(release, folder):
    """With the versions of its dependencies that it was tested with."""
    archive = subprocess.run(["git", "archive", COMMITS[release]], cwd=ROOT, stdout=subprocess.PIPE)
    assert archive.returncode == 0, "This needs the whole history: git fetch --unshallow"
    source, environment = folder / "source", folder / "venv"
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(source, filter="data")
    venv.create(environment, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", environment / "bin" / "python"]
    subprocess.run([*pip, "install", "-q", "-c", source / "constraints.txt", source], check=True)
    return OldRelease(release, environment)


class OldRelease:
    """Its programs, which run on the Redis of a `Fleet`."""

    def __init__(self, release, environment):
        # What points this environment at its own code or compiled engines must not reach that one.
        ours = [name for name in os.environ if name.startswith(("PYTHON", "NUMBA_"))]
        apart = ["env", *(word for name in ours for word in ("-u", name))]
        self.python = [*apart, environment / "bin" / "python"]
        self.command = [*apart, environment / "bin" / "winnable"]
        assert release in self.output(*self.command, "--version")
        # Compiled here, and not by a worker that somebody is waiting for.
        self.output(*self.command, "run", "agnes", "--deals", 1)

    def output(self, *command):
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=900)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def start_worker(self, fleet, **settings):
        worker = fleet.start("old-worker", [*self.command, "worker", "--processes=1"], **settings)
        fleet.await_worker(worker)
        return worker

    def start_api(self, fleet):
        """The process, with its address as `url`."""
        port = free_port()
        api = fleet.start("old-api", [*self.command, "api", f"--port={port}"], api_processes=1)
        api.url = f"http://127.0.0.1:{port}"
        with httpx.Client(transport=httpx.HTTPTransport(retries=8), timeout=120) as patient:
            wait_until(lambda: patient.get(f"{api.url}/healthz").is_success, what=fleet.last_logs)
        return api
