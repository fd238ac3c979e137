"""The chores that every worker shares, so that no scheduler can be a single point of failure."""

import logging
import os
import signal
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from winnable.errors import UnavailableError
from winnable.ledger.work import WorkLedger
from winnable.settings import Settings
from winnable.version import VERSION
from winnable_worker.pulse import Monitor, is_alive

log = logging.getLogger(__name__)

BEAT_SECONDS = 1.0


class Upkeep(threading.Thread):
    """Says that this worker lives, takes back dead leases, sizes pilots and tops up the queues."""

    def __init__(
        self,
        settings: Settings,
        worker: str,
        processes: int,
        largest_budget: int,
        send: Callable[[str, int], None],
        monitor: Monitor,
        idle_seconds: float,
    ) -> None:
        super().__init__(name="upkeep", daemon=True)
        self._ledger = WorkLedger(settings, worker, largest_budget=largest_budget)
        self._processes, self._send, self._monitor = processes, send, monitor
        self._lease_seconds = settings.lease_seconds
        self._beat_seconds = min(BEAT_SECONDS, settings.lease_seconds / 8)
        self._about: dict[str, object] = {
            "host": socket.gethostname(),
            "pid": os.getpid(),
            "version": VERSION,
        }
        self._idle_seconds = idle_seconds
        self._leaving = False
        self._chores = threading.Lock()
        self._last_beat = self._in_touch_since = time.monotonic()
        self._trouble: str | None = None

    def run(self) -> None:
        # A solver process forked in the middle of a chore would inherit Celery's locks, held.
        os.register_at_fork(before=self._chores.acquire, after_in_parent=self._chores.release)
        while not self._leaving:
            try:
                with self._chores:
                    if not self._leaving:
                        self._do_chores()
                if not self._ledger.wait_for_bell(self._beat_seconds):
                    # In a large fleet, enough others are listening meanwhile.
                    time.sleep(max(self._ledger.paced(self._beat_seconds) - self._beat_seconds, 0))
            except Exception as error:
                self._report(error)
                time.sleep(self._beat_seconds)
                self._in_touch_since = time.monotonic()

    def leave(self) -> None:
        """Ends the upkeep and signs the worker off, if Redis is there to hear it."""
        self._leaving = True
        with self._chores, suppress(UnavailableError):
            self._ledger.leave()

    def _do_chores(self) -> None:
        cores = max(self._processes - self._monitor.silent_processes, 0)
        beat = self._ledger.beat(self._about | {"processes": cores})
        if beat.urgent_work_waits and len(beat.holders) >= cores:
            self._monitor.nudge(beat.holders.values())
        if self._trouble:
            log.info("The ledger is back")
            self._trouble = None
        for token, pid in beat.holders.items():
            if not is_alive(pid) and (lease := self._ledger.release(token, crashed=True)):
                fields = self._ledger.log_fields(lease)
                log.warning("A solver process died, and its lease is reclaimed", extra=fields)
        if self._may_reap() and beat.needs_reaping:
            for lease in self._ledger.reap():
                log.warning(
                    "A lease expired, and is reclaimed", extra=self._ledger.log_fields(lease)
                )
        for job_id in beat.finished_pilots:
            self._ledger.size_from_pilot(job_id)
        for version in beat.starved_queues:
            self._send(version, self._processes)
        if beat.idle_seconds > self._idle_seconds:
            log.info("No work has come, so the worker stops")
            os.kill(os.getpid(), signal.SIGTERM)

    def _may_reap(self) -> bool:
        """An outage expires every lease. Their owners get time to renew before any is taken."""
        now = time.monotonic()
        if now - self._last_beat > self._lease_seconds / 2:
            self._in_touch_since = now
        self._last_beat = now
        return now - self._in_touch_since > self._lease_seconds / 3

    def _report(self, error: Exception) -> None:
        """Once for each trouble, not once a second."""
        if str(error) != self._trouble:
            self._trouble = str(error)
            log.warning("%s", error, exc_info=not isinstance(error, UnavailableError))
