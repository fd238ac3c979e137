"""Redis, the API and the workers: started together, kept running, and stopped together."""

import contextlib
import os
import sys
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from threading import Event
from typing import Self

import httpx

from winnable.errors import FormatError, InputError, UnavailableError, WinnableError
from winnable.game.variants import resolve_rules
from winnable.jobs.question import Question
from winnable.ledger.ledger import Ledger
from winnable.ledger.store import UnsuitableError
from winnable.library.local.machine import MAX_PROCESSES
from winnable.library.local.pool import load_solver
from winnable.resources import default_processes
from winnable.settings import load_settings
from winnable_cli.launcher import redis_server
from winnable_cli.launcher.children import Children, Program
from winnable_cli.launcher.folder import DataFolder
from winnable_cli.launcher.ports import LOOPBACK, free_port, url_of
from winnable_cli.launcher.remote import RemoteAccess
from winnable_cli.terminal import tell

POLL_SECONDS = 0.05
WATCH_SECONDS = 0.5

# Redis needs minutes to read the file of a very large job, so a slow start is only remarked on.
SLOW_START_SECONDS = 30

# A program that ends this often, each time soon after its start, will not get better by itself.
MAX_QUICK_ENDS = 5
QUICK_SECONDS = 30


class Service:
    """The whole service, with `workers` workers of one core each. It runs inside a `with`."""

    def __init__(
        self,
        data_dir: Path,
        port: int = 0,
        workers: int | None = None,
        host: str = LOOPBACK,
        allow_open: bool = False,
        remote: RemoteAccess | None = None,
    ) -> None:
        self.workers = default_processes() if workers is None else workers
        if not 0 <= self.workers <= MAX_PROCESSES:
            raise InputError(f"--workers must be from 0 to {MAX_PROCESSES}.")
        self._data_dir, self._host, self._port = data_dir, host, port
        self._allow_open, self._remote = allow_open, remote
        self._started: dict[str, float] = {}
        self._quick_ends: Counter[str] = Counter()

    def __enter__(self) -> Self:
        server = redis_server.find_redis()
        with contextlib.ExitStack() as cleanup:
            self.folder = cleanup.enter_context(contextlib.closing(DataFolder(self._data_dir)))
            self._port = free_port(self._host, self._port)
            self.url = url_of(self._host, self._port)
            self._children = cleanup.enter_context(contextlib.closing(Children()))
            redis_url = self._start_redis(server)
            self._start_the_rest({**os.environ, "WINNABLE_REDIS_URL": redis_url})
            self.folder.record_address(self.url)
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._cleanup.close()

    def watch(self, stop: Event) -> None:
        """Keep the programs running until `stop` is set."""
        while not stop.wait(WATCH_SECONDS):
            self.restart_ended()

    def restart_ended(self) -> None:
        """Start again whatever has ended. Raises WinnableError for one that keeps ending."""
        for program in self._children.collect_ended():
            quick = time.monotonic() - self._started[program.name] < QUICK_SECONDS
            self._quick_ends[program.name] = self._quick_ends[program.name] + 1 if quick else 0
            if self._quick_ends[program.name] >= MAX_QUICK_ENDS:
                raise _failure(program, "keeps ending")
            tell(f"{program.name} ended, and starts again. Its log is {program.log}.")
            self._start(program)

    def _start_redis(self, server: str) -> str:
        program, url = redis_server.configure(server, self.folder, self._remote)
        with contextlib.closing(Ledger(load_settings(redis_url=url))) as ledger:
            self._start(program)
            self._await("Redis", ledger.ping)
        return url

    def _start_the_rest(self, environment: dict[str, str]) -> None:
        def start(name: str, log: str, module: str, *flags: str) -> int:
            # -P keeps the files of the current folder from standing in for modules.
            command = [sys.executable, "-P", "-m", module, *flags]
            return self._start(Program(name, command, self.folder.logs / log, 1, environment))

        address = [f"--host={self._host}", f"--port={self._port}"]
        start("The API", "api.log", "winnable_api", *address, *["--allow-open"] * self._allow_open)
        if self.workers:
            # Once and in plain view, or every worker would compile it in its log. The other
            # engines wait until somebody needs them.
            load_solver(Question(rules=resolve_rules("agnes", {})))
        pids = {
            start(f"Worker {number}", f"worker-{number}.log", "winnable_worker", "--processes=1")
            for number in range(1, self.workers + 1)
        }
        self._await("the API", partial(_require_health, self.url))
        settings = load_settings(redis_url=environment["WINNABLE_REDIS_URL"])
        with contextlib.closing(Ledger(settings)) as ledger:
            self._await("the workers", partial(_require_workers, ledger, pids))

    def _start(self, program: Program) -> int:
        self._started[program.name] = time.monotonic()
        return self._children.start(program)

    def _await(self, what: str, check: Callable[[], None]) -> None:
        """Wait until `check` stops raising UnavailableError."""
        remark_at = time.monotonic() + SLOW_START_SECONDS
        while True:
            for program in self._children.collect_ended():
                raise _failure(program, "could not start")
            try:
                return check()
            except (FormatError, UnsuitableError):
                raise
            except UnavailableError:
                pass
            if time.monotonic() > remark_at:
                remark_at = time.monotonic() + SLOW_START_SECONDS
                tell(f"Still waiting for {what}. The logs are in {self.folder.logs}.")
            time.sleep(POLL_SECONDS)


def _require_health(url: str) -> None:
    """It needs no token, and the launcher may have none of those that the ledger holds."""
    try:
        httpx.get(f"{url}/healthz", trust_env=False).raise_for_status()
    except httpx.HTTPError as error:
        raise UnavailableError("The API is not up yet.") from error


def _require_workers(ledger: Ledger, pids: set[int]) -> None:
    # By process id, since the workers of a service that was killed stay listed for a while.
    if not pids <= {worker.pid for worker in ledger.workers()}:
        raise UnavailableError("Not every worker is up yet.")


def _failure(program: Program, what: str) -> WinnableError:
    return WinnableError(f"{program.name} {what}. From {program.log}:\n{program.last_words()}")
