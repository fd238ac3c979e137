"""Child processes that log to a file and are certain to be ended."""

import json
import os
import shutil
import signal
import socket
import subprocess
from contextlib import suppress


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def redis_program():
    program = shutil.which("redis-server") or shutil.which("valkey-server")
    if program is None:
        raise RuntimeError("These tests need redis-server or valkey-server: `make test` gets one.")
    return program


def _living(column, value):
    """The ids of the processes that have this value in a column of `ps`."""
    table = subprocess.check_output(["ps", "-A", "-o", f"pid=,{column}=,stat="], text=True)
    rows = map(str.split, table.splitlines())
    return [int(pid) for pid, found, stat in rows if int(found) == value and stat[0] != "Z"]


class Process:
    """A program in a process group of its own, so that a signal can reach all that it started."""

    def __init__(self, command, log_path, env=None):
        self.log_path = log_path
        with log_path.open("ab") as log:
            self._popen = subprocess.Popen(
                [str(word) for word in command],
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
                start_new_session=True,
                # So that a limit on file size acts as a full disk does, and does not kill.
                restore_signals=False,
            )
        self.pid = self._popen.pid
        self._killed = False

    @property
    def running(self):
        return self._popen.poll() is None

    @property
    def log(self):
        return self.log_path.read_text(errors="replace")

    def records(self):
        """The JSON lines of its log."""
        lines = self.log.splitlines()
        return [json.loads(line) for line in lines if line.startswith("{") and line.endswith("}")]

    def children(self):
        return _living("ppid", self.pid)

    def group(self):
        """Itself and all that it started, even if they are orphans by now."""
        return _living("pgid", self.pid)

    def signal(self, number):
        self._popen.send_signal(number)

    def signal_group(self, number):
        # macOS answers with PermissionError when only zombies are left.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, number)

    def wait(self, timeout=30):
        """Its exit code."""
        return self._popen.wait(timeout)

    def stop(self, timeout=30):
        """Asks it to end, and gives its exit code."""
        self.signal(signal.SIGTERM)
        return self.wait(timeout)

    def kill(self):
        """Ends it and its children at once, as a power cut would."""
        if not self._killed:
            self._killed = True
            self.signal_group(signal.SIGKILL)
            self.wait()
