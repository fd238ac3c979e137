"""Two ways to run a command: in this process, which is quick, and in one of its own."""

import contextlib
import io
import json
import os
import signal
import subprocess
import sys
import uuid
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

from support.waiting import wait_until
from winnable_cli.main import main

PROGRAM = [sys.executable, "-m", "winnable_cli"]
ROOT = Path(__file__).parents[2]
DEAL_FILES = ROOT / "tests" / "data" / "deal-files"

# More deals than any test waits for.
ENDLESS = "1e9"


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def winnable(*words, status=0):
    """Runs a command here, and checks its exit status."""
    out, err = io.StringIO(), io.StringIO()
    handler = signal.getsignal(signal.SIGINT)
    found = 0
    try:
        with (
            mock.patch.object(sys, "argv", ["winnable", *map(str, words)]),
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(err),
        ):
            main()
    except SystemExit as end:
        found = end.code or 0
    finally:
        signal.signal(signal.SIGINT, handler)
    assert found == status, err.getvalue()
    return Result(found, out.getvalue(), err.getvalue())


def refusal(*words, status=2):
    """The message of a command that must fail and print no result."""
    result = winnable(*words, status=status)
    assert result.out == ""
    return result.err


class Running:
    """A program in a session of its own, as a shell would start it. Use it in a `with`."""

    def __init__(self, folder, *words, program=PROGRAM, **variables):
        name = uuid.uuid4().hex
        self._out, self._err = (folder / f"{name}.{end}" for end in ("out", "err"))
        with self._out.open("w") as out, self._err.open("w") as err:
            self.process = subprocess.Popen(
                [*program, *map(str, words)],
                cwd=folder,
                env={**os.environ, **variables},
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
                start_new_session=True,
            )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        family = self.descendants() if self.process.poll() is None else []
        self.process.kill()
        self.process.wait()
        await_gone(family)

    @property
    def out(self):
        return self._out.read_text()

    @property
    def err(self):
        return self._err.read_text()

    def await_text(self, text):
        def printed():
            ended = self.process.poll() is not None
            found = text in self.out + self.err
            assert found or not ended, self.err
            return found

        wait_until(printed, 180, lambda: f"{text!r} in:\n{self.out}{self.err}")

    def press_ctrl_c(self):
        os.killpg(self.process.pid, signal.SIGINT)
        return self.result()

    def result(self):
        status = self.process.wait(180)
        assert "Traceback" not in self.err, self.err
        return Result(status, self.out, self.err)

    def descendants(self):
        """Each one's command line, by its process id."""
        table, family = _processes(), {}
        parents = {self.process.pid}
        while parents:
            children = {pid: line for pid, (parent, line) in table.items() if parent in parents}
            family |= children
            parents = set(children)
        return family


def await_gone(pids):
    wait_until(lambda: not _processes().keys() & set(pids), what=f"{pids} to end", interval=0.1)


def still_running(pids):
    return _processes().keys() & set(pids)


def _processes():
    command = ["ps", "-A", "-ww", "-o", "pid=,ppid=,stat=,args="]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    rows = [line.split(maxsplit=3) for line in lines]
    return {int(row[0]): (int(row[1]), row[-1]) for row in rows if not row[2].startswith("Z")}
