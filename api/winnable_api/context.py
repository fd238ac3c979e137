"""What the handlers of one application share."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from flask import current_app

from winnable.ledger.ledger import Ledger
from winnable.settings import Settings

EXTENSION = "winnable"

# A client that stalls holds a thread, and so does one that waits for a solve. Threads are made only
# when they are needed, so there can be many. Both figures stay well under a usual limit of 1,024
# open files, with a socket to Redis for each thread.
THREADS = 300
CONNECTIONS = 600

# Reading a whole job can take minutes of the CPU, and a large upload much memory.
LONG_READS = 16
LARGE_UPLOADS = 32

# Beyond this many, one who would wait for a solve is answered at once.
WAITERS = THREADS // 2


@dataclass(frozen=True)
class AppContext:
    """The settings, the ledger, and the places for requests that take long."""

    settings: Settings
    ledger: Ledger
    host_names: frozenset[str]
    long_reads: threading.Semaphore = field(default_factory=lambda: threading.Semaphore(LONG_READS))
    uploads: threading.Semaphore = field(default_factory=lambda: threading.Semaphore(LARGE_UPLOADS))
    waiters: threading.Semaphore = field(default_factory=lambda: threading.Semaphore(WAITERS))


def service() -> AppContext:
    """The service of the application that is handling this request."""
    found: AppContext = current_app.extensions[EXTENSION]
    return found


@contextmanager
def place_among(places: threading.Semaphore) -> Iterator[bool]:
    """Takes one of the places meanwhile, if one is free, and says whether it has."""
    has_place = places.acquire(blocking=False)
    try:
        yield has_place
    finally:
        if has_place:
            places.release()
