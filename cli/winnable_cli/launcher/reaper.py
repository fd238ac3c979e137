"""Stop the launcher's children when the launcher is gone, however it went.

This file runs as a process of its own. Its standard input is a pipe on which each child announces
its process id, and the launcher withdraws it (as a negative number) once that child has ended. The
pipe closes when the launcher dies, even by SIGKILL. Linux has a parent-death signal for this, but
macOS has none, and it would stop Redis while the workers still had results to commit.

It imports only the standard library, so that it is small and ready at once.
"""

import contextlib
import os
import signal
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

# A worker commits and leaves within 3 s; Redis may have a large file to flush.
GRACE_SECONDS = 15.0
POLL_SECONDS = 0.02


def stop_groups(leaders: Sequence[int], is_running: Callable[[int], bool]) -> None:
    """Ask each process to end, and then kill whatever is left of its process group.

    SIGTERM goes to the leader alone: sent to the group, it would kill a worker's solver before
    that had committed its finished deals.
    """
    for leader in leaders:
        if is_running(leader):
            _signal(os.kill, leader, signal.SIGTERM)
    deadline = time.monotonic() + GRACE_SECONDS
    while any(map(is_running, leaders)) and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)
    for leader in leaders:
        _signal(os.killpg, leader, signal.SIGKILL)


def exists(pid: int) -> bool:
    """Whether this user has a live process with this id."""
    # In a container, an orphan that has ended may stay listed for good, as a zombie.
    with contextlib.suppress(OSError):
        if Path(f"/proc/{pid}/stat").read_bytes().rpartition(b") ")[2].startswith(b"Z"):
            return False
    return _signal(os.kill, pid, 0)


def _signal(send: Callable[[int, int], None], target: int, number: int) -> bool:
    # macOS answers "not permitted" for a group that holds only zombies.
    with contextlib.suppress(ProcessLookupError, PermissionError):
        send(target, number)
        return True
    return False


def _read_children(lines: Iterable[str]) -> dict[int, int]:
    """The stage of each child that was announced and not withdrawn, by process id."""
    stages: dict[int, int] = {}
    for line in lines:
        pid, stage = map(int, line.split())
        if pid > 0:
            stages[pid] = stage
        else:
            stages.pop(-pid, None)
    return stages


def main() -> None:
    stages = _read_children(sys.stdin)
    for stage in sorted(set(stages.values()), reverse=True):
        leaders = [pid for pid in stages if stages[pid] == stage]
        stop_groups(leaders, exists)


if __name__ == "__main__":
    main()
