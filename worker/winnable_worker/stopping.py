"""How a worker ends on SIGTERM or Ctrl-C: promptly, and with its finished deals counted.

Celery's own shutdown waits for running tasks without limit, and its solver processes exit at once
when they get the signal themselves, as they do under systemd. Neither will do. Nothing that Celery
holds needs saving, so we end the processes ourselves.
"""

import logging
import os
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress

import billiard

log = logging.getLogger(__name__)

# A stop takes a fraction of these, unless Redis has gone silent. Then the leases recover the work.
HAND_IN_SECONDS = 2.0
EXIT_SECONDS = 2.5


def stop_worker_on_signals(sign_off: Callable[[], None]) -> None:
    """For the main process. The handler never returns, so Celery starts nothing new meanwhile."""
    main_pid = os.getpid()
    once = threading.Lock()

    def stop(*_: object) -> None:
        if os.getpid() != main_pid or not once.acquire(blocking=False):
            return
        threading.Timer(EXIT_SECONDS, _exit_late).start()
        _end_pool()
        sign_off()
        log.info("Worker stopped")
        os._exit(os.EX_OK)

    signal.signal(signal.SIGTERM, stop)
    signal.signal(signal.SIGINT, stop)


class SigtermWaiter(threading.Thread):
    """In a solver process: on SIGTERM, waits for `hand_in` and exits.

    The pool replaces any handler that is set while a process starts, so the signal is blocked and
    waited for. Make this before any other thread: threads inherit the block.
    """

    def __init__(self, hand_in: Callable[[], None]) -> None:
        super().__init__(name="sigterm", daemon=True)
        self._hand_in = hand_in
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGTERM})
        self.start()

    def run(self) -> None:
        signal.sigwait({signal.SIGTERM})
        self._hand_in()
        os._exit(os.EX_OK)

    def catch_strays(self) -> None:
        """In a process that was spawned, as on macOS, a library's older threads may get it."""
        signal.signal(
            signal.SIGTERM, lambda *_: signal.pthread_kill(self.ident or 0, signal.SIGTERM)
        )


def _end_pool() -> None:
    deadline = time.monotonic() + HAND_IN_SECONDS
    _signal_pool(signal.SIGTERM)
    while billiard.active_children() and time.monotonic() < deadline:
        time.sleep(0.01)
    _signal_pool(signal.SIGKILL)


def _signal_pool(number: int) -> None:
    for child in billiard.active_children():
        with suppress(ProcessLookupError):
            os.kill(child.pid, number)


def _exit_late() -> None:
    log.warning("Redis did not answer in time, so the worker exits without signing off")
    os._exit(os.EX_OK)
