"""How a worker hears that its solver processes live, and tells them of urgent work.

Each process sends a datagram over loopback every second, from a thread of its own. One that is
frozen cannot, whether it holds a lease or not, and Celery alone would wait for it for ever.
"""

import logging
import os
import secrets
import signal
import socket
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass

log = logging.getLogger(__name__)

PULSE_SECONDS = 1.0

# A process is killed, and so replaced, after two leases of silence, but within these bounds.
# After a third of that time it no longer counts as a core.
LEAST_PATIENCE, MOST_PATIENCE = 9, 30

DATAGRAM_BYTES = 64


@dataclass
class _Heard:
    address: tuple[str, int]
    silent_seconds: float = 0


class Monitor(threading.Thread):
    """In a worker's main process. `contact` is what its solver processes give to `Pulse`."""

    def __init__(self, lease_seconds: float) -> None:
        super().__init__(name="monitor", daemon=True)
        self._patience = min(max(2 * lease_seconds, LEAST_PATIENCE), MOST_PATIENCE)
        self._socket = _loopback_socket()
        self._secret = secrets.token_hex(8)
        self._heard: dict[int, _Heard] = {}
        self.contact = (self._socket.getsockname()[1], self._secret)

    @property
    def silent_processes(self) -> int:
        return sum(each.silent_seconds > self._patience / 3 for each in list(self._heard.values()))

    def nudge(self, pids: Iterable[int]) -> None:
        """Has these processes ask the ledger at once whether they are to make way."""
        for heard in filter(None, map(self._heard.get, pids)):
            with suppress(OSError):
                self._socket.sendto(b"!", heard.address)

    def run(self) -> None:
        checked = time.monotonic()
        while True:
            self._listen()
            if (now := time.monotonic()) - checked >= PULSE_SECONDS:
                # Time in which this process was frozen too is not held against the others.
                self._check(min(now - checked, 2 * PULSE_SECONDS))
                checked = now

    def _listen(self) -> None:
        with suppress(OSError, ValueError):
            datagram, address = self._socket.recvfrom(DATAGRAM_BYTES)
            secret, pid = datagram.decode().split()
            if secret == self._secret:
                self._heard[int(pid)] = _Heard(address)

    def _check(self, seconds: float) -> None:
        for pid, heard in list(self._heard.items()):
            heard.silent_seconds += seconds
            if not is_alive(pid):
                del self._heard[pid]
            elif heard.silent_seconds > self._patience:
                log.error("A solver process is frozen, and is replaced", extra={"solver_pid": pid})
                del self._heard[pid]
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)


class Pulse(threading.Thread):
    """In a solver process. Calls `on_nudge` whenever the monitor tells of urgent work."""

    def __init__(self, contact: tuple[int, str], on_nudge: Callable[[], None]) -> None:
        super().__init__(name="pulse", daemon=True)
        self._port, self._secret = contact
        self._on_nudge = on_nudge

    def run(self) -> None:
        line, datagram = _loopback_socket(), f"{self._secret} {os.getpid()}".encode()
        while True:
            with suppress(OSError):
                line.sendto(datagram, ("127.0.0.1", self._port))
            with suppress(OSError):
                line.recv(DATAGRAM_BYTES)
                self._on_nudge()


def is_alive(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except (ProcessLookupError, PermissionError):
        return False
    return True


def _loopback_socket() -> socket.socket:
    line = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    line.bind(("127.0.0.1", 0))
    line.settimeout(PULSE_SECONDS)
    return line
