"""compose.yaml at work in containers, and a job that lasts for as long as it is needed."""

import json
import os
import re
import secrets
from contextlib import suppress
from pathlib import Path

import httpx
from engine import BUILD_SECONDS
from programs import ROOT, output, run

import winnable
from support.processes import free_port
from support.waiting import wait_until

PORTS = ("WINNABLE_API_PORT", "WINNABLE_PROMETHEUS_PORT", "WINNABLE_GRAFANA_PORT")
PATIENCE_SECONDS = 300


def steps_under(heading):
    """The shell blocks of one section of the manual."""
    manual = (ROOT / "docs" / "deployment.md").read_text()
    section = re.search(rf"^#+ {heading}\n(.*?)(?=^##|\Z)", manual, re.MULTILINE | re.DOTALL)[1]
    return re.findall(r"^```sh\n(.*?)^```", section, re.MULTILINE | re.DOTALL)


class Stack:
    """The services of the copy of the repository in `folder`."""

    def __init__(self, docker, folder, images):
        self.docker, self.folder = docker, folder
        self.env = docker.env | images | {name: str(free_port()) for name in PORTS}
        self.env["WINNABLE_API_TOKEN"] = secrets.token_hex(16)
        self.url, self.prometheus, _ = (f"http://127.0.0.1:{self.env[name]}" for name in PORTS)
        self.client = winnable.Client(self.url, token=self.env["WINNABLE_API_TOKEN"])
        self.home = docker.folder / "home"

    def compose(self, *words, runner=output, **variables):
        options = {"cwd": self.folder, "env": self.env | variables, "timeout": BUILD_SECONDS}
        return runner("docker", "compose", *words, **options)

    def up(self, **replicas):
        scales = [f"--scale={service}={count}" for service, count in replicas.items()]
        self.compose("up", "--detach", *scales)

    def follow(self, steps):
        """Runs steps of the manual, with a home folder that is the check's own."""
        self.home.mkdir(exist_ok=True)
        settings = os.environ.get("DOCKER_CONFIG", str(Path.home() / ".docker"))
        env = {"DOCKER_CONFIG": settings, **self.env, "HOME": str(self.home)}
        return output("sh", "-ec", f"umask 077\n{steps}", cwd=self.folder, env=env)

    def containers(self, *services):
        """What Docker says of each that is running."""
        ids = self.compose("ps", "--quiet", "--status=running", *services).split()
        return json.loads(self.docker("inspect", *ids)) if ids else []

    def redis(self, *words):
        """The answer of `redis-cli` in Redis's container. It must not complain."""
        result = self.compose("exec", "-T", "redis", "redis-cli", *words, runner=run)
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout.split()

    def workers(self):
        """The workers that the API lists, by host name."""
        return {worker.host: worker for worker in self.client.workers()}

    def query(self, expression):
        url = f"{self.prometheus}/api/v1/query"
        answer = httpx.get(url, params={"query": expression}, timeout=60, trust_env=False).json()
        return [float(series["value"][1]) for series in answer["data"]["result"]]

    def until(self, condition):
        """Waits, also while the API is away."""

        def check():
            with suppress(winnable.UnavailableError, httpx.TransportError):
                return condition()

        return wait_until(check, PATIENCE_SECONDS, lambda: self.compose("logs", "--tail=15"), 1)

    def await_health(self, *services):
        def healthy():
            states = self.compose("ps", "--all", "--format={{.Health}}", *services)
            return set(states.splitlines()) == {"healthy"}

        self.until(healthy)

    def ended(self, job):
        return self.until(lambda: (now := self.client.job(job.id)).finished and now)

    def run(self, deals, **options):
        return self.ended(self.client.submit("agnes", deals, **options))


class LongJob:
    """A job that is extended ahead of its workers, so that every fault finds it running.

    The lead must be more than they can solve while one command of Docker's runs.
    """

    def __init__(self, stack, lead_cpu_seconds):
        self._stack, self._client = stack, stack.client
        sample = stack.run(1000, max_nodes=20_000)
        self._lead = int(lead_cpu_seconds * sample.done / sample.cpu_seconds)
        self.id = self._client.submit("agnes", self._lead, max_nodes=20_000).id

    def keep_going(self):
        """The job, which must not have ended."""
        job = self._client.job(self.id)
        assert not job.finished, job
        return self._client.extend(job, max(job.deals, job.done + self._lead))

    def until(self, condition):
        return self._stack.until(lambda: self.keep_going() and condition())

    def await_work_of(self, hosts):
        """Waits until the workers are exactly these, and each has had more deals counted."""
        self.until(lambda: self._stack.workers().keys() == set(hosts))
        before = {host: worker.deals for host, worker in self._stack.workers().items()}

        def all_have_worked():
            now = self._stack.workers()
            return all(host in now and now[host].deals > before[host] for host in hosts)

        self.until(all_have_worked)
