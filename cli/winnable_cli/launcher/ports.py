"""Ports to listen on."""

import errno
import os
import random
import socket
from contextlib import suppress

from winnable.errors import InputError, WinnableError

LOOPBACK = "127.0.0.1"
LARGEST_PORT = 65535
EVERY_ADDRESS = {"": LOOPBACK, "0.0.0.0": LOOPBACK, "::": "::1"}

# Below the ports that the system lends to outgoing connections, one of which could take it.
LASTING_PORTS = range(20_000, 32_000)


def free_port(host: str = LOOPBACK, port: int = 0, flag: str = "--port") -> int:
    """`port` if it is free, or any free one for 0.

    The API would notice a busy port too, but by then the program that has it might have passed
    for ours.
    """
    if not 0 <= port <= LARGEST_PORT:
        raise InputError(f"A port is a number from 1 to {LARGEST_PORT}, not {port}.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        with socket.socket(family) as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind((host, port))
            return int(probe.getsockname()[1])
    except (socket.gaierror, TypeError, UnicodeError):
        raise InputError(f"Cannot listen on {host!r}: there is no such address.") from None
    except OSError as error:
        cause = os.strerror(error.errno or errno.EINVAL).lower()
        if error.errno == errno.EADDRINUSE:
            cause = f"it is already in use. Stop what is using it, or choose another with {flag}"
        raise WinnableError(f"Cannot listen on port {port} of {host}: {cause}.") from None


def lasting_port(wanted: int | None) -> int:
    """`wanted` if it is free, or else a port that is likely to be free at the next start too."""
    others = random.sample(LASTING_PORTS, 100)
    for port in [wanted, *others] if wanted else others:
        with suppress(WinnableError):
            return free_port(LOOPBACK, port)
    return free_port()


def host_and_port(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def url_of(host: str, port: int) -> str:
    """Where this machine reaches a server that listens on `host`."""
    return f"http://{host_and_port(EVERY_ADDRESS.get(host, host), port)}"
