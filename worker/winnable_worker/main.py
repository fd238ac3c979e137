"""Starts a worker and stops it: a Celery node, its pool of solver processes and its upkeep."""

import logging
import os
import secrets
import signal
import socket
import threading
import time
from contextlib import closing, suppress
from math import inf

import billiard
from celery.worker import state

from winnable.errors import InputError, WinnableError
from winnable.jobs.errors import FormatError, UnavailableError
from winnable.jobs.ledger import Ledger
from winnable.logs import configure_logging
from winnable.settings import Settings, load_settings
from winnable.solver import is_compiled, warm_up
from winnable.version import SOLVER_VERSION
from winnable_worker.app import Sender, make_app
from winnable_worker.runner import REDIS_RETRY_SECONDS
from winnable_worker.upkeep import Upkeep

log = logging.getLogger(__name__)

# A stop takes a fraction of this, unless Redis has gone silent. Then the leases recover the work.
STOP_SECONDS = 2.5

# Enough for a Redis that was started at the same moment.
START_SECONDS = 2


def run_worker(processes: int | None = None, wait_for_redis: bool = False) -> None:
    """Works for the Redis at WINNABLE_REDIS_URL until SIGTERM or Ctrl-C, by default on every core.

    Raises WinnableError if it cannot start. Once started, it waits out any outage of Redis; with
    `wait_for_redis` it does so from the first.
    """
    if processes is None:
        processes = usable_cores()
    if processes < 1:
        raise InputError("A worker needs at least one process.", "processes")
    settings = load_settings()
    configure_logging(settings)
    _await_ledger(settings, inf if wait_for_redis else START_SECONDS)
    if not is_compiled():
        log.info("Compiling the solver for this machine. This happens once")
    warm_up()

    # Containers that are restarted have the same host name and pid.
    name = f"{secrets.token_hex(3)}@{socket.gethostname()}"
    app = make_app(settings)
    upkeep = Upkeep(settings, name, processes, Sender(app))

    def on_ready(_consumer: object) -> None:
        if upkeep.ident is None:
            upkeep.start()
            fields = {"worker": name, "processes": processes, "solver_version": SOLVER_VERSION}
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
    _stop_on_signals()
    node.start()
    upkeep.leave()
    if node.exitcode:
        raise WinnableError("The worker stopped on an error. Its log has the cause.")
    log.info("Worker stopped", extra={"worker": name})


def usable_cores() -> int:
    """The cores that this process may run on."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _await_ledger(settings: Settings, seconds: float) -> None:
    deadline, reported = time.monotonic() + seconds, False
    with closing(Ledger(settings)) as ledger:
        while True:
            try:
                return ledger.ping()
            except UnavailableError as error:
                if isinstance(error, FormatError) or time.monotonic() > deadline:
                    raise
                if seconds == inf and not reported:
                    log.warning("Waiting: %s", error)
                    reported = True
            time.sleep(REDIS_RETRY_SECONDS)


def _stop_on_signals() -> None:
    """Celery waits for running tasks without limit, so we tell them to hand in their work."""
    main_pid = os.getpid()

    def stop(*_: object) -> None:
        if os.getpid() != main_pid or state.should_stop is not None:
            return
        state.should_stop = os.EX_OK
        _signal_pool(signal.SIGTERM)
        deadline = threading.Timer(STOP_SECONDS, _exit_now)
        deadline.daemon = True
        deadline.start()

    signal.signal(signal.SIGTERM, stop)
    signal.signal(signal.SIGINT, stop)


def _signal_pool(number: int) -> None:
    for child in billiard.active_children():
        with suppress(ProcessLookupError):
            os.kill(child.pid, number)


def _exit_now() -> None:
    log.warning("The worker did not stop in time, and exits")
    _signal_pool(signal.SIGKILL)
    os._exit(os.EX_OK)
