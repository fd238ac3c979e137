"""A private Redis: on loopback, behind a password, with its append-only file in the data folder."""

import os
import re
import secrets
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from winnable.errors import WinnableError
from winnable.ledger.server import redis_command
from winnable.ledger.store import OLDEST_REDIS
from winnable_cli.launcher.children import Program
from winnable_cli.launcher.folder import DataFolder
from winnable_cli.launcher.ports import LOOPBACK, free_port

# The password is in a file because any user of the machine can read a command line.
CONFIGURATION = """\
# Written afresh by every `winnable up`.
bind {host}
port {port}
requirepass {password}
appendonly yes
appendfsync everysec
save ""
maxmemory-policy noeviction
"""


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


def configure(server: str, folder: DataFolder) -> tuple[Program, str]:
    """The program to run, and the URL at which it will answer."""
    port, password = free_port(), secrets.token_hex(16)
    configuration = CONFIGURATION.format(host=LOOPBACK, port=port, password=password)
    path = folder.write_secret("redis/redis.conf", configuration)
    command = redis_command(folder.redis, server, str(path), "--pidfile", str(folder.redis_pid))
    program = Program("Redis", command, folder.logs / "redis.log", 0, inherited_files=[folder.lock])
    return program, f"redis://:{password}@{LOOPBACK}:{port}/0"


def _candidates() -> Iterator[str]:
    # make may have put one into the environment, which need not be activated.
    for path in (str(Path(sys.executable).parent), os.environ.get("PATH")):
        for name in ("redis-server", "valkey-server"):
            if program := shutil.which(name, path=path):
                yield program
