"""What the handlers of one application share."""

import threading
from dataclasses import dataclass, field

from flask import current_app

from winnable.ledger.ledger import Ledger
from winnable.settings import Settings

EXTENSION = "winnable"

# Requests mostly wait for Redis, so each process takes many at once.
THREADS = 32

# Reading a whole job can hold a thread for minutes. The other half stay free for quick requests.
LONG_READS = THREADS // 2


@dataclass(frozen=True)
class AppContext:
    """The settings, the ledger, and the places for requests that read whole jobs."""

    settings: Settings
    ledger: Ledger
    host_names: frozenset[str]
    long_reads: threading.Semaphore = field(default_factory=lambda: threading.Semaphore(LONG_READS))


def service() -> AppContext:
    """The service of the application that is handling this request."""
    found: AppContext = current_app.extensions[EXTENSION]
    return found
