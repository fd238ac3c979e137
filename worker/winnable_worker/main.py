"""Starts a worker and stops it: a Celery node, its pool of solver processes and its upkeep."""

import logging
import secrets
import socket
import time
from contextlib import closing
from math import inf

from winnable.engines.choice import ENGINES
from winnable.errors import FormatError, InputError, UnavailableError, WinnableError
from winnable.ledger.ledger import Ledger
from winnable.ledger.store import UnsuitableError
from winnable.logs import configure_logging
from winnable.resources import default_processes
from winnable.settings import Settings, load_settings
from winnable_worker.app import Sender, make_app
from winnable_worker.leaseholder import REDIS_RETRY_SECONDS
from winnable_worker.memory import largest_budget
from winnable_worker.pulse import Monitor
from winnable_worker.readiness import load_compiled
from winnable_worker.stopping import stop_worker_on_signals
from winnable_worker.upkeep import Upkeep

log = logging.getLogger(__name__)

# Enough for a Redis that was started at the same moment.
START_SECONDS = 2


def run_worker(
    processes: int | None = None, wait_for_redis: bool = False, exit_when_idle: float | None = None
) -> None:
    """Works for the Redis at WINNABLE_REDIS_URL until SIGTERM or Ctrl-C ends this process,
    or it has had no work for `exit_when_idle` seconds.

    By default it uses every core. Raises WinnableError if it cannot start. Once started, it waits
    out any outage of Redis; with `wait_for_redis` it does so from the first.
    """
    if processes is None:
        processes = default_processes()
    if processes < 1:
        raise InputError("A worker needs at least one process.", "processes")
    idle_seconds = inf if exit_when_idle is None else exit_when_idle
    if not idle_seconds > 0:
        raise InputError("--exit-when-idle takes a number of seconds above 0.", "exit_when_idle")
    settings = load_settings()
    configure_logging(settings)
    _await_ledger(settings, inf if wait_for_redis else START_SECONDS)
    load_compiled()
    budget, monitor = largest_budget(processes), Monitor(settings.lease_seconds)

    # Containers that are restarted have the same host name and pid.
    name = f"{secrets.token_hex(3)}@{socket.gethostname()}"
    app = make_app(settings, budget, monitor.contact)
    upkeep = Upkeep(settings, name, processes, budget, Sender(app), monitor, idle_seconds)

    def on_ready(_consumer: object) -> None:
        if upkeep.ident is None:
            monitor.start()
            upkeep.start()
            versions = " ".join(engine.version for engine in ENGINES)
            fields = {"worker": name, "processes": processes, "solver_versions": versions}
            log.info("Worker ready", extra=fields)

    node = app.WorkController(
        hostname=name,
        concurrency=processes,
        pool_cls="prefork",
        ready_callback=on_ready,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    stop_worker_on_signals(upkeep.leave)
    node.start()
    upkeep.leave()
    raise WinnableError("The worker stopped on an error. Its log has the cause.")


def _await_ledger(settings: Settings, seconds: float) -> None:
    deadline, reported = time.monotonic() + seconds, False
    with closing(Ledger(settings)) as ledger:
        while True:
            try:
                return ledger.ping()
            except UnavailableError as error:
                if isinstance(error, FormatError | UnsuitableError) or time.monotonic() > deadline:
                    raise
                if seconds == inf and not reported:
                    log.warning("Waiting: %s", error)
                    reported = True
            time.sleep(REDIS_RETRY_SECONDS)
