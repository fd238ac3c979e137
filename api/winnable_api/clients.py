"""What is known of the client of this request: its socket, and whether it is still there."""

import errno
import select
import socket
from collections.abc import Callable

from flask import request


def connection() -> socket.socket | None:
    """The socket that this request came by, where the server tells."""
    found: socket.socket | None = request.environ.get("gunicorn.socket")
    return found


def presence_check() -> Callable[[], None]:
    """A function that raises once the client has hung up, also after the request was answered."""
    line = connection()

    def check() -> None:
        if line is None:
            return
        watch = select.poll()
        watch.register(line, select.POLLIN)
        if watch.poll(0) and not line.recv(1, socket.MSG_PEEK):
            raise ConnectionResetError(errno.ECONNRESET, "The client has gone")

    return check
