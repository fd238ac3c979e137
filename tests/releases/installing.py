"""A release, installed from this repository's history so that its data can be recorded."""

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


def install(commit, folder):
    """With the versions of its dependencies that it was tested with."""
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, stdout=subprocess.PIPE)
    assert archive.returncode == 0, "This needs the whole history: git fetch --unshallow"
    source, environment = folder / "source", folder / "venv"
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(source, filter="data")
    venv.create(environment, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", environment / "bin" / "python"]
    subprocess.run([*pip, "install", "-q", "-c", source / "constraints.txt", source], check=True)
    return Release(environment)


class Release:
    """Its programs, which run on the Redis of a `Fleet`."""

    def __init__(self, environment):
        # What points this environment at its own code or compiled engines must not reach that one.
        ours = [name for name in os.environ if name.startswith(("PYTHON", "NUMBA_"))]
        apart = ["env", *(word for name in ours for word in ("-u", name))]
        self.python = [*apart, environment / "bin" / "python"]
        self.command = [*apart, environment / "bin" / "winnable"]
        self.version = self.output(*self.command, "--version").split()[1].rstrip(",")
        # Compiled here, and not by a worker that somebody is waiting for.
        self.output(*self.command, "run", "agnes", "--deals", 1)

    def output(self, *command):
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=900)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def start_worker(self, fleet, **settings):
        worker = fleet.start("worker", [*self.command, "worker", "--processes=1"], **settings)
        wait_until(lambda: "Worker ready" in worker.log, 180, fleet.last_logs)
        return worker

    def start_api(self, fleet):
        """The process, with its address as `url`."""
        port = free_port()
        api = fleet.start("api", [*self.command, "api", f"--port={port}"], api_processes=1)
        api.url = f"http://127.0.0.1:{port}"
        with httpx.Client(transport=httpx.HTTPTransport(retries=8), timeout=120) as patient:
            wait_until(lambda: patient.get(f"{api.url}/healthz").is_success, what=fleet.last_logs)
        return api
