"""A private Redis with workers and APIs, all real processes on loopback."""

import json
import os
import sys
from functools import cache
from pathlib import Path
from urllib.parse import quote

import httpx
import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from support.processes import Process, free_port, redis_program
from support.waiting import wait_until
from winnable.errors import UnavailableError
from winnable.jobs.models import JobRequest
from winnable.ledger.ledger import Ledger
from winnable.ledger.server import redis_command
from winnable.settings import PREFIX, Settings

TESTS = Path(__file__).parents[1]


@cache
def compile_solver():
    """Once, here, so that the workers find the kernel in the cache."""
    from winnable.engines import lines
    from winnable.engines.agnes.front import AgnesSolver

    AgnesSolver.warm_up()
    lines.kernel().warm_up()


def as_variables(settings):
    """Takes both `api_token` and `WINNABLE_API_TOKEN`."""
    return {
        name if name.isupper() else PREFIX + name.upper(): str(value)
        for name, value in settings.items()
    }


class Fleet:
    """Starts Redis at once, and the rest on request. Keyword arguments are settings for all.

    Use it as a context manager: on leaving, everything that it started is killed.
    """

    def __init__(self, folder, redis_options=(), password=None, database=0, **settings):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.redis_port = free_port()
        credentials = f":{quote(password, safe='')}@" if password else ""
        self.redis_url = f"redis://{credentials}127.0.0.1:{self.redis_port}/{database}"
        settings = {"redis_url": self.redis_url, **settings}
        defaults = {name: field.default for name, field in Settings.model_fields.items()}
        self.settings = Settings(**{**defaults, **settings})
        inherited = {name: value for name, value in os.environ.items() if PREFIX not in name}
        self.env = {**inherited, **as_variables(settings)}
        self.ledger = Ledger(self.settings)
        self.redis = redis.Redis.from_url(
            settings["redis_url"], socket_timeout=30, retry=Retry(NoBackoff(), 1)
        )
        self.url = None
        self.processes = []
        self._redis_options = [*redis_options, *(["--requirepass", password] if password else [])]
        try:
            self.start_redis()
        except BaseException:
            self.close()
            raise

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        for process in reversed(self.processes):
            process.kill()
        self.ledger.close()
        self.redis.close()

    def start(self, name, command, **settings):
        """Any program, with the fleet's environment. It is killed with the fleet."""
        log_path = self.folder / f"{name}-{len(self.processes)}.log"
        process = Process(command, log_path, {**self.env, **as_variables(settings)})
        self.processes.append(process)
        return process

    def start_redis(self):
        """Starts Redis, or starts it again on the same port and data."""
        options = ["--port", self.redis_port, "--bind", "127.0.0.1"]
        options += ["--appendonly", "yes", "--save", "", *self._redis_options]
        command = redis_command(self.folder, redis_program(), *options)
        self.redis_server = self.start("redis", command)
        self._await(self.redis_server, self._ledger_answers)
        return self.redis_server

    def start_replica(self):
        """A fleet of its own, whose Redis is a replica of this one's. It ends with this one."""
        self.redis.config_set("repl-diskless-sync-delay", 0)
        replica = Fleet(self.folder / f"replica-{len(self.processes)}")
        self.processes.append(replica.redis_server)
        replica.redis.config_set("repl-diskless-sync-delay", 0)
        replica.redis.replicaof("127.0.0.1", self.redis_port)
        return replica

    def fail_over_to(self, replica):
        """The two swap roles and lose nothing. Their clients stay connected."""

        def standing():
            return self.redis.info("replication")

        wait_until(lambda: standing().get("slave0", {}).get("state") == "online")
        self.redis.execute_command("FAILOVER", "TO", "127.0.0.1", replica.redis_port)
        wait_until(lambda: standing().get("master_link_status") == "up")
        wait_until(lambda: standing()["master_failover_state"] == "no-failover")

    def start_worker(self, processes=1, module="winnable_worker", wait=True, **settings):
        """Starts a worker, and waits until it is listed. `module` may be one of the tests'."""
        compile_solver()
        command = [sys.executable, "-m", module, "--processes", processes]
        folders = filter(None, [str(TESTS), self.env.get("PYTHONPATH")])
        worker = self.start(
            "worker", command, **{"PYTHONPATH": os.pathsep.join(folders), **settings}
        )
        if wait:
            self.await_worker(worker)
        return worker

    def await_worker(self, worker):
        self._await(worker, lambda: any(live.pid == worker.pid for live in self.ledger.workers()))

    def start_api(self, port=None, **settings):
        """Starts the API and waits until it answers. Its address is its `url`, and the fleet's."""
        port = port or free_port()
        api = self.start("api", [sys.executable, "-m", "winnable_api", "--port", port], **settings)
        api.port = port
        self.url = api.url = f"http://127.0.0.1:{port}"
        self._await(api, lambda: _answers(f"{api.url}/healthz"))
        return api

    def submit(self, variant="agnes", **fields):
        return self.ledger.create(JobRequest(variant=variant, **fields))

    def wait_for(self, job_id, condition=lambda job: job.finished, timeout=120):
        """The job, once it has ended or meets `condition`."""

        def check():
            job = self.ledger.get(job_id)
            return job if condition(job) else None

        return wait_until(check, timeout, lambda: f"{self.ledger.get(job_id)}\n{self.last_logs()}")

    def run(self, variant="agnes", **fields):
        """Submits a job and gives it when it has ended."""
        return self.wait_for(self.submit(variant, **fields).id)

    def outcomes(self, job):
        return b"".join(self.ledger.outcomes(job))

    def leases(self, holder=None):
        """The leases in the ledger: all, or those of one worker or solver process."""
        leases = map(json.loads, self.redis.hvals("winnable:leases"))
        if holder is None:
            return list(leases)
        pids = holder.children() if isinstance(holder, Process) else [holder]
        return [lease for lease in leases if lease["pid"] in pids]

    def keys(self, kind):
        return self.redis.keys(f"winnable:{kind}:*")

    def last_logs(self):
        return "\n".join(f"--- {each.log_path}\n{each.log[-1500:]}" for each in self.processes[-6:])

    def _await(self, process, ready):
        def check():
            assert process.running, f"{process.log_path.stem} exited:\n{process.log}"
            return ready()

        wait_until(check, 180, lambda: f"{process.log_path.stem} to start:\n{process.log}")

    def _ledger_answers(self):
        try:
            self.ledger.ping()
        except UnavailableError:
            return False
        return True


def _answers(url):
    try:
        httpx.get(url, timeout=10, trust_env=False)
    except httpx.TransportError:
        return False
    return True
