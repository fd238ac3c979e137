"""The API under gunicorn."""

import errno
import logging
import os
import socket
import threading
import time
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask
from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger

from winnable.errors import InputError, UnavailableError, WinnableError
from winnable.ledger.ledger import Ledger
from winnable.ledger.store import UnsuitableError
from winnable.logs import configure_logging
from winnable.settings import Settings, load_settings
from winnable_api.access import check_exposure
from winnable_api.app import create_app
from winnable_api.context import CONNECTIONS, THREADS

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8000
LARGEST_PORT = 65535

# Nothing lives in the API, so a stop need wait only for quick requests, not for downloads.
GRACE_SECONDS = 2

# Longer than a proxy or a client keeps an idle connection, so that we never close one under it.
KEEPALIVE_SECONDS = 75

# A client that reads nothing for this long is cut off, to free its thread.
STALL_SECONDS = 600

# How much of a refused body is still read, in what pieces, and how long a piece is waited for.
DISCARD_BYTES = 256 * 2**20
DISCARD_PIECE_BYTES = 2**16
DISCARD_SECONDS = 5

CHORE_SECONDS = 1

# Workers prove that they live by touching a file, which can stall on a container's disk.
MEMORY_FOLDER = Path("/dev/shm")

log = logging.getLogger(__name__)


def serve(
    host: str = DEFAULT_HOST,
    port: int = DEFAULT_PORT,
    allow_open: bool = False,
    *,
    wait_for_redis: bool = False,
) -> None:
    """Serves until a signal ends this process.

    Raises WinnableError if the address cannot be used, if it is open to other machines with
    neither a token nor `allow_open`, or if Redis cannot be reached. With `wait_for_redis` the API
    starts without Redis, and answers 503 until it is there.
    """
    settings = load_settings()
    family, address = _resolve(host, port)
    check_exposure(settings, address[0], allow_open)
    listener = _listen(family, address)
    with listener:
        configure_logging(settings)
        _check_ledger(settings, wait_for_redis)
        app = create_app(settings, host)
        log.info("Serving", extra={"host": address[0], "port": listener.getsockname()[1]})
        _Gunicorn(app, _options(settings, listener.detach())).run()


def _check_ledger(settings: Settings, wait_for_redis: bool) -> None:
    """This also migrates a ledger of an earlier format, before any request has to."""
    try:
        with closing(Ledger(settings)) as ledger:
            ledger.ping()
    except UnavailableError as error:
        if not wait_for_redis or isinstance(error, UnsuitableError):
            raise


def _resolve(host: str, port: int) -> tuple[socket.AddressFamily, Any]:
    if not 0 <= port <= LARGEST_PORT:
        raise InputError(f"A port is a number from 1 to {LARGEST_PORT}, not {port}.", "port")
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise InputError(f"Cannot listen on {host!r}: there is no such address.", "host") from None
    # IPv4 first: "localhost" may be both, and clients are usually given 127.0.0.1.
    family, *_, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
    return family, address


def _listen(family: socket.AddressFamily, address: Any) -> socket.socket:
    """Binds the port here, since gunicorn would retry a busy one and only log why it gave up."""
    host, port = address[:2]
    try:
        return socket.create_server(address, family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise WinnableError(
                f"Port {port} on {host} is already in use. Stop what is using it, or choose"
                " another with --port."
            ) from None
        reason = os.strerror(error.errno or errno.EINVAL)
        raise WinnableError(f"Cannot listen on {host} port {port}: {reason}.") from None


def _options(settings: Settings, listener: int) -> dict[str, Any]:
    return {
        "bind": f"fd://{listener}",
        "workers": settings.api_processes,
        # Threads, because gunicorn kills a plain worker whose download outlasts its time-out.
        "worker_class": "gthread",
        "threads": THREADS,
        "worker_connections": CONNECTIONS,
        "graceful_timeout": GRACE_SECONDS,
        "keepalive": KEEPALIVE_SECONDS,
        "worker_tmp_dir": str(MEMORY_FOLDER) if os.access(MEMORY_FOLDER, os.W_OK) else None,
        "post_worker_init": lambda _worker: _start_chores(settings),
        "post_request": _discard_body,
        "logger_class": _SharedLogger,
        "proc_name": "winnable-api",
        # Its default path is the same for every server of this user.
        "control_socket_disable": True,
    }


def _start_chores(settings: Settings) -> None:
    """Every process does them, so that none has to stay alive for it."""
    ledger = Ledger(settings)

    def do_chores() -> None:
        while True:
            time.sleep(CHORE_SECONDS)
            try:
                ledger.do_chores()
            except UnavailableError:
                pass
            except Exception:
                log.exception("A chore failed")

    threading.Thread(target=do_chores, name="chores", daemon=True).start()


def _discard_body(_worker: Any, request: Any, environ: WSGIEnvironment) -> None:
    """Most clients send a whole body before they read, and would see a reset, not the refusal."""
    line = environ["gunicorn.socket"]
    # Whatever goes wrong, the answer has been sent and gunicorn closes the connection.
    with suppress(Exception):
        line.settimeout(DISCARD_SECONDS)
        for _ in range(DISCARD_BYTES // DISCARD_PIECE_BYTES):
            if not request.body.read(DISCARD_PIECE_BYTES):
                return
    # Or gunicorn would wait for this client's end as it closes, and all the others with it.
    with suppress(OSError):
        line.shutdown(socket.SHUT_RDWR)


class _SharedLogger(Logger):  # type: ignore[misc]
    """Sends gunicorn's messages through the same formatter as ours."""

    def setup(self, cfg: Any) -> None:
        self.cfg = cfg
        self._access_log_enabled = False
        self.error_log.propagate = True


class _Gunicorn(BaseApplication):  # type: ignore[misc]
    def __init__(self, app: Flask, options: dict[str, Any]) -> None:
        self._app = app
        self._options = options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            # Older releases have no control socket to turn off.
            if name in self.cfg.settings:
                self.cfg.set(name, value)

    def load(self) -> WSGIApplication:
        return self._handle

    def _handle(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        environ["gunicorn.socket"].settimeout(STALL_SECONDS)
        return self._app(environ, start_response)
