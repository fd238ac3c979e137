"""Child processes that never outlive the launcher."""

import contextlib
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from winnable_cli.launcher import reaper

# The shell announces the process id to the reaper and then becomes the program. As the child does
# this itself, there is no moment at which the launcher could die and leave it unannounced.
_ANNOUNCE_AND_RUN = 'echo "$$ $0" >&0 && exec "$@" </dev/null'

# A blank line parts one start from the one before, and troubles no reader of JSON lines.
_LOG_START = "\n"
_LOG_ROTATION_BYTES = 20_000_000
_LOG_TAIL_BYTES = 2_000
_LOG_TAIL_LINES = 5


@dataclass(frozen=True)
class Program:
    """What to run. Programs of a higher `stage` depend on lower ones, and are stopped first."""

    name: str
    command: Sequence[str]
    log: Path
    stage: int
    environment: Mapping[str, str] | None = field(default=None, repr=False)
    inherited_files: Sequence[int] = ()

    def last_words(self) -> str:
        """The end of the log, which usually says why the program ended."""
        with self.log.open("rb") as log:
            log.seek(max(self.log.stat().st_size - _LOG_TAIL_BYTES, 0))
            tail = log.read().decode(errors="replace").strip()
        return "\n".join(tail.rpartition(f"\n{_LOG_START}")[2].splitlines()[-_LOG_TAIL_LINES:])


class Children:
    """The running programs. Each leads a session of its own, out of reach of Ctrl-C."""

    def __init__(self) -> None:
        self._running: dict[int, tuple[Program, subprocess.Popen[bytes]]] = {}
        self._reaper = subprocess.Popen(
            [sys.executable, "-I", "-S", reaper.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
        )
        assert self._reaper.stdin is not None
        self._announcements = self._reaper.stdin

    def start(self, program: Program) -> int:
        """Start a program, with its output appended to its log. Gives its process id."""
        _rotate(program.log)
        with program.log.open("ab", buffering=0) as log:
            log.write(_LOG_START.encode())
            process = subprocess.Popen(
                ["/bin/sh", "-c", _ANNOUNCE_AND_RUN, str(program.stage), *program.command],
                stdin=self._announcements,
                stdout=log,
                stderr=log,
                env=program.environment,
                pass_fds=program.inherited_files,
                start_new_session=True,
            )
        self._running[process.pid] = program, process
        return process.pid

    def collect_ended(self) -> list[Program]:
        """The programs that have ended since the last call. What they left behind is killed."""
        ended = [pid for pid in self._running if not self._is_running(pid)]
        programs = [self._running[pid][0] for pid in ended]
        self._stop(ended)
        return programs

    def close(self) -> None:
        """Stop every program and wait for it. If this is interrupted, the reaper finishes it."""
        try:
            stages = {pid: program.stage for pid, (program, _) in self._running.items()}
            for stage in sorted(set(stages.values()), reverse=True):
                self._stop([pid for pid in stages if stages[pid] == stage])
        finally:
            self._announcements.close()
        self._reaper.wait()

    def _is_running(self, pid: int) -> bool:
        return self._running[pid][1].poll() is None

    def _stop(self, pids: list[int]) -> None:
        reaper.stop_groups(pids, self._is_running)
        for pid in pids:
            program, process = self._running.pop(pid)
            process.wait()
            with contextlib.suppress(BrokenPipeError):
                self._announcements.write(f"-{pid} {program.stage}\n".encode())


def _rotate(log: Path) -> None:
    if log.exists() and log.stat().st_size > _LOG_ROTATION_BYTES:
        log.replace(log.with_suffix(".old.log"))
