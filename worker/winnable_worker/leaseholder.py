"""What a solver process does for one message: claim, search while renewing the lease, commit."""

import logging
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from winnable.errors import UnavailableError, WinnableError
from winnable.ledger.assignments import Chunk, Task
from winnable.ledger.work import Order, WorkLedger
from winnable.settings import Settings
from winnable_worker import readiness
from winnable_worker.search import Search, TooSmallError, release_solver

log = logging.getLogger(__name__)
T = TypeVar("T")

# How soon a stop signal is acted on.
POLL_SECONDS = 0.05

# A renewal is also how a process learns of a cancel, so it comes far sooner than a lease needs.
RENEW_SECONDS = 0.5

# A player who withdraws one question is about to ask the next.
SINGLE_RENEW_SECONDS = 0.1

# A chunk or a batch that has taken this many times as long as planned hands in what it has.
OVERRUN = 2

# A search that has not advanced for this many leases never will, and only an exit ends it.
STALLED_LEASES = 3

REDIS_RETRY_SECONDS = 0.25

# A process that has had no work for this long gives its solver's memory back.
IDLE_SECONDS = 2


class Leaseholder:
    """Runs leases in one solver process, one at a time."""

    def __init__(
        self, settings: Settings, worker: str, largest_budget: int, send: Callable[[str, int], None]
    ) -> None:
        self._stopping = False
        self._nudged = self._made_way = False
        self._wake = threading.Event()
        self._busy = threading.Lock()
        self._idling = threading.Timer(IDLE_SECONDS, release_solver)
        self._settings, self._worker = settings, worker
        self._ledger = WorkLedger(settings, worker, largest_budget=largest_budget)
        self._send = send
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="search")

    def run_one(self) -> None:
        """Does the most urgent piece of work, if there is any."""
        with self._busy:
            self._idling.cancel()
            while not self._stopping and self._claim_and_run() and self._should_claim_again():
                pass
            self._idling = threading.Timer(IDLE_SECONDS, release_solver)
            self._idling.start()

    def nudge(self) -> None:
        """From another thread: urgent work waits, so the lease is to be renewed at once."""
        self._nudged = True
        self._wake.set()

    def stop(self) -> None:
        """From another thread: waits until the finished deals are handed in. No more are begun."""
        self._stopping = True
        self._busy.acquire()

    def _claim_and_run(self) -> bool:
        """False if there was no work for this process."""
        self._nudged = self._made_way = False
        try:
            claim = self._ledger.claim(os.getpid(), readiness.unready())
        except UnavailableError as error:
            log.debug("Could not claim work: %s", error)
            return False
        readiness.prepare(claim.needed)
        if claim.work is None:
            return False
        for version, messages in claim.messages.items():
            self._send(version, messages)
        try:
            self._run(claim.work)
        except UnavailableError as error:
            log.warning("Stopping without a commit: %s", error, extra=claim.work.log_fields)
        return True

    def _should_claim_again(self) -> bool:
        """Without a message: the work that it made way for is not to wait for one."""
        if self._made_way:
            return True
        # A worker that cannot do some work may have used up the message that was sent for it.
        with suppress(UnavailableError):
            return self._ledger.lacks_messages()
        return False

    def _run(self, work: Chunk | Task) -> None:
        try:
            if readiness.must_wait(work):
                self._persist(lambda: self._ledger.release(work.token))
            elif isinstance(work, Task):
                self._run_task(work)
            elif work.is_poison:
                self._give_up(work)
            else:
                self._run_chunk(work)
        except UnavailableError:
            raise
        except TooSmallError as error:
            log.warning("Leaving work to a larger worker: %s", error, extra=work.log_fields)
            self._persist(lambda: self._ledger.decline(work))
        except WinnableError as error:
            # Above all a win that the referee rejects. Another try would only repeat it.
            message = f"Worker {self._worker} reports: {error}"
            log.error("Failed: %s", error, extra=work.log_fields)
            self._persist(lambda: self._ledger.fail(work.token, message))
        except Exception:
            log.exception("The search crashed", extra=work.log_fields)
            release_solver()
            self._persist(lambda: self._ledger.release(work.token, crashed=True))

    def _run_chunk(self, chunk: Chunk) -> None:
        search = Search()
        started, cpu_started = time.monotonic(), time.process_time()
        future = self._thread.submit(search.solve_chunk, chunk)
        self._watch(chunk, search, future)
        finished = future.result()
        seconds, cpu_seconds = time.monotonic() - started, time.process_time() - cpu_started
        counted = self._persist(lambda: self._ledger.commit(chunk, finished, seconds, cpu_seconds))
        fields = {**chunk.log_fields, "deals": len(finished.outcomes), "seconds": round(seconds, 3)}
        log.info("Chunk committed" if counted else "Chunk had nothing new to count", extra=fields)

    def _run_task(self, task: Task) -> None:
        search = Search()
        future = self._thread.submit(search.solve_task, task)
        self._watch(task, search, future)
        solutions = future.result()
        if not solutions:
            self._persist(lambda: self._ledger.release(task.token))
            return
        self._persist(lambda: self._ledger.finish_task(task, solutions))
        is_whole = len(task.found) + len(solutions) == task.size
        fields = {**task.log_fields, "deals": len(solutions)}
        log.info("Solve finished" if is_whole else "Batch made way for other work", extra=fields)

    def _give_up(self, chunk: Chunk) -> None:
        if self._persist(lambda: self._ledger.give_up(chunk)):
            fields = {**chunk.log_fields, "deal": str(chunk.spec.first_deal + chunk.start)}
            log.error("A deal keeps crashing workers, and is counted as unknown", extra=fields)

    def _watch(self, work: Chunk | Task, search: Search, future: Future[Any]) -> None:
        """Keeps the lease until the search ends, and ends the search when it should."""
        lease_seconds = self._settings.lease_seconds
        usual = self._ledger.paced(min(RENEW_SECONDS, lease_seconds / 6))
        is_single = isinstance(work, Task) and work.size == 1
        renew_seconds = min(usual, SINGLE_RENEW_SECONDS) if is_single else usual
        started = renewed = time.monotonic()
        progress, stalls = search.progress, 0
        future.add_done_callback(lambda _: self._wake.set())
        while not self._has_ended(future):
            now = time.monotonic()
            if self._stopping:
                search.stop()
                continue
            if now - started > OVERRUN * self._settings.chunk_seconds * self._ledger.pace:
                search.finish()
            if now - renewed >= renew_seconds:
                # Stalls are counted rather than timed: a process that was frozen has not stalled.
                stalls = stalls + 1 if search.progress == progress else 0
                progress, renewed = search.progress, now
            elif not self._nudged:
                continue
            self._nudged = False
            if stalls * renew_seconds > STALLED_LEASES * lease_seconds:
                log.error("The search is stuck, so this process exits", extra=work.log_fields)
                os._exit(1)
            order = self._renew(work, advanced=stalls == 0, seconds=now - started)
            if order == "stop":
                search.stop()
            elif order == "finish":
                self._made_way = True
                search.finish()

    def _has_ended(self, future: Future[Any]) -> bool:
        """Waits a moment for that, or for a nudge."""
        if not future.done():
            self._wake.wait(POLL_SECONDS)
        self._wake.clear()
        return future.done()

    def _renew(self, work: Chunk | Task, advanced: bool, seconds: float) -> Order:
        try:
            return self._ledger.renew(work.token, advanced, readiness.unready(), seconds)
        except UnavailableError:
            # The lease will most likely still be ours when Redis is back.
            return "go_on"

    def _persist(self, call: Callable[[], T]) -> T:
        """Waits out an outage of Redis rather than throw finished work away."""
        while True:
            try:
                return call()
            except UnavailableError:
                if self._stopping:
                    raise
                time.sleep(REDIS_RETRY_SECONDS)
