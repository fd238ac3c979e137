"""A private Redis: behind a password, with its append-only file in the data folder."""

import os
import re
import secrets
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from winnable.errors import InputError, WinnableError
from winnable.ledger.server import redis_command
from winnable.ledger.store import OLDEST_REDIS
from winnable.resources import memory_bytes
from winnable_cli.launcher.children import Program
from winnable_cli.launcher.folder import DataFolder, write_secret
from winnable_cli.launcher.ports import LOOPBACK, lasting_port
from winnable_cli.launcher.remote import RemoteAccess
from winnable_cli.terminal import tell

# The password is in a file because any user of the machine can read a command line.
CONFIGURATION = """\
# Written afresh by every `winnable up`.
bind {addresses}
port {port}
requirepass {password}
appendonly yes
appendfsync everysec
save ""
maxmemory {maxmemory}
maxmemory-policy noeviction
"""
KEPT_URL = re.compile(r"redis://:(?P<password>\w+)@[\d.]+:(?P<port>\d{1,5})/0\s*", re.ASCII)


def find_redis() -> str:
    """The path of a Redis or Valkey server that is new enough."""
    for program in _candidates():
        answer = subprocess.run([program, "--version"], capture_output=True, check=False)
        version = re.search(rb" v=(\d+)", answer.stdout)
        if version and int(version[1]) >= OLDEST_REDIS:
            return program
    raise WinnableError(
        f"The service needs redis-server or valkey-server, version {OLDEST_REDIS} or later, and "
        "there is none on the PATH. Install one with your package manager, or run `make up` in a "
        "clone. `winnable run` and `winnable solve` need no Redis."
    )


def configure(server: str, folder: DataFolder, remote: RemoteAccess | None) -> tuple[Program, str]:
    """The program to run, and the URL at which it will answer."""
    port, password = _port_and_password(folder)
    addresses = remote.addresses if remote else LOOPBACK
    path = folder.redis / "redis.conf"
    fields = {"addresses": addresses, "port": port, "password": password, "maxmemory": _maxmemory()}
    write_secret(path, CONFIGURATION.format(**fields))
    options = ["--pidfile", str(folder.redis_pid)]
    if remote:
        options += remote.prepare(folder, password)
    url = f"redis://:{password}@{LOOPBACK}:{port}/0"
    write_secret(folder.redis_url, f"{url}\n")
    command = redis_command(folder.redis, server, str(path), *options)
    program = Program("Redis", command, folder.logs / "redis.log", 0, inherited_files=[folder.lock])
    return program, url


def _maxmemory() -> str:
    """Half of the memory leaves room for the workers, and for Redis to rewrite its file."""
    size = os.environ.get("WINNABLE_REDIS_MAXMEMORY") or str(memory_bytes() // 2)
    if not re.fullmatch(r"\d{1,18}([kmg]b?)?", size, re.ASCII | re.IGNORECASE):
        raise InputError("WINNABLE_REDIS_MAXMEMORY should look like 500mb or 8gb.")
    return size


def _port_and_password(folder: DataFolder) -> tuple[int, str]:
    """Those of the last start, so that workers that were added by hand find their way back."""
    if not folder.redis_url.exists():
        return lasting_port(None), secrets.token_hex(16)
    kept = KEPT_URL.fullmatch(folder.redis_url.read_text("utf-8", errors="replace"))
    if not kept:
        raise WinnableError(
            f"{folder.redis_url} is damaged. Delete it, and Redis gets a new port and password."
        )
    port = lasting_port(int(kept["port"]))
    if port != int(kept["port"]):
        tell(
            f"Port {kept['port']} is in use, so Redis moves to {port}. Workers that you added on "
            f"this machine need the new URL, from {folder.redis_url}."
        )
    return port, kept["password"]


def _candidates() -> Iterator[str]:
    # make may have put one into the environment, which need not be activated.
    for path in (str(Path(sys.executable).parent), os.environ.get("PATH")):
        for name in ("redis-server", "valkey-server"):
            if program := shutil.which(name, path=path):
                yield program
