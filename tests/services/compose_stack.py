"""Runs the services of compose.yaml as plain processes, since the tests have no Docker engine.

Commands, variables, health checks and mounted files are those of `docker-compose config`. Only
what a container would have to itself is changed: paths move into a folder, host names become
loopback, and ports become free ones.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.processes import Process, free_port, redis_program
from support.waiting import wait_until

ROOT = Path(__file__).parents[2]
SERVICES = ROOT / "services"
REMOTE_WORKERS = SERVICES / "compose.remote-workers.yaml"
PORTS = ("6379", "6380", "8000", "9090")
TEXT_FILES = (".conf", ".yml")


def run(program, *arguments, **options):
    """Runs a program to its end. The test is skipped if the program is not installed."""
    if not shutil.which(program, path=options.get("env", os.environ)["PATH"]):
        pytest.skip(f"needs {program}")
    command = [program, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=600, **options)


def output(program, *arguments, **options):
    result = run(program, *arguments, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def compose_config(*overrides, runner=output, **variables):
    """The result of `docker-compose config`, whatever is in this environment or in .env."""
    files = [word for path in (ROOT / "compose.yaml", *overrides) for word in ("--file", path)]
    arguments = [*files, "--env-file", os.devnull, "config", "--format", "json"]
    environment = {"PATH": os.environ["PATH"], **variables}
    return runner("docker-compose", *arguments, env=environment)


def compose_services(*overrides, **variables):
    return json.loads(compose_config(*overrides, **variables))["services"]


class Stack:
    """Use it as a context manager. Without an `image`, it runs the code under test in place."""

    def __init__(self, folder, services, image=None):
        self.folder, self.services = folder, services
        self.ports = {port: free_port() for port in PORTS}
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        inherited = {name: value for name, value in os.environ.items() if "WINNABLE" not in name}
        self._variables = image.variables if image else {**inherited, "PATH": path}
        self._health = image.root / "opt/winnable/health.py" if image else SERVICES / "health.py"
        self._processes = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in reversed(self._processes):
            process.kill()

    def url(self, port):
        return f"http://127.0.0.1:{self.ports[port]}"

    def start(self, name, **variables):
        self._mount(name)
        command = [self._moved(name, word) for word in self.services[name]["command"]]
        if name == "redis":
            command[command.index("redis-server")] = redis_program()
            command += ["--bind", "127.0.0.1", "--port", self.ports["6379"]]
        elif name == "prometheus":
            output("prometheus", "--version")
            command = ["prometheus", *command]
        log = self.folder / f"{name}-{len(self._processes)}.log"
        self._processes.append(Process(command, log, {**self._environment(name), **variables}))
        return self._processes[-1]

    def is_healthy(self, name):
        kind, *words = self.services[name]["healthcheck"]["test"]
        words = [self._moved(name, word) for word in words]
        command = ["sh", "-c", *words] if kind == "CMD-SHELL" else words
        return run(*command, env=self._environment(name) | {"no_proxy": "*"}).returncode == 0

    def await_health(self, *names):
        for name in names:
            wait_until(lambda name=name: self.is_healthy(name), 300, self.logs, interval=0.2)

    def logs(self):
        return "\n".join(f"--- {each.log_path}\n{each.log[-2000:]}" for each in self._processes)

    def _environment(self, name):
        variables = self.services[name].get("environment", {})
        return self._variables | {key: self._moved(name, value) for key, value in variables.items()}

    def _place(self, name, target):
        return self.folder / name / target.lstrip("/")

    def _mount(self, name):
        for volume in self.services[name].get("volumes", ()):
            place, source = self._place(name, volume["target"]), Path(volume["source"])
            if volume["type"] == "volume":
                place.mkdir(parents=True, exist_ok=True)
                continue
            for file in [source] if source.is_file() else source.iterdir():
                copy = place if file == source else place / file.name
                copy.parent.mkdir(parents=True, exist_ok=True)
                text = file.read_text()
                copy.write_text(self._moved(name, text) if file.suffix in TEXT_FILES else text)

    def _moved(self, name, text):
        """The text with what it says of the container's surroundings made true of this machine."""
        text = re.sub(r"\b(redis|api)(?=:\d)|0\.0\.0\.0", "127.0.0.1", text)
        text = re.sub(rf"\b({'|'.join(PORTS)})\b", lambda port: str(self.ports[port[0]]), text)
        # So that a test need not wait long for the two samples that a rate takes.
        text = re.sub(r"scrape_interval: \w+", "scrape_interval: 1s", text)
        for volume in self.services[name].get("volumes", ()):
            target = volume["target"]
            text = re.sub(rf"(?<![\w/.]){target}\b", str(self._place(name, target)), text)
        return text.replace("/opt/winnable/health.py", str(self._health))
