"""The containers' health checks: `health.py api PORT` and `health.py worker`."""

import socket
import sys
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException

TIMEOUT_SECONDS = 5


def api_trouble(port: int) -> str | None:
    """What keeps the API on this port from serving, if anything."""
    connection = HTTPConnection("127.0.0.1", port, timeout=TIMEOUT_SECONDS)
    try:
        connection.request("GET", "/healthz")
        response = connection.getresponse()
        return None if response.status == HTTPStatus.OK else response.read().decode()
    except (OSError, HTTPException) as error:
        return f"The API does not answer: {error}"


def worker_trouble() -> str | None:
    """A worker is healthy while the ledger hears from it. Each container has its own host name."""
    # Late, so that the API's check stays light.
    from winnable.errors import WinnableError
    from winnable.ledger.ledger import Ledger
    from winnable.settings import load_settings

    try:
        hosts = {worker.host for worker in Ledger(load_settings()).workers()}
    except WinnableError as error:
        return str(error)
    return None if socket.gethostname() in hosts else "No worker on this host is reporting."


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["api", port]:
            sys.exit(api_trouble(int(port)))
        case ["worker"]:
            sys.exit(worker_trouble())
        case _:
            sys.exit(__doc__)
