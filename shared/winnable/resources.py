"""The cores and the memory that this process may use, within its control groups.

Containers, systemd and Slurm set their limits at any depth, and the tightest one holds. The
libraries that size a pool read only the top of the tree, so this walks it.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from math import ceil
from pathlib import Path, PurePosixPath

# What a solver process needs at the default budget.
PROCESS_BYTES = 600 * 10**6

PROC = Path("/proc/self")


def default_processes() -> int:
    """One for each core, as far as a limit on memory allows."""
    return max(1, min([available_cores(), *(limit // PROCESS_BYTES for limit in _memory_limits())]))


def available_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    quotas = []
    for group in _groups("cpu"):
        # "max" and -1 mean no quota.
        match _words(group / "cpu.max", group / "cpu.cfs_quota_us", group / "cpu.cfs_period_us"):
            case [quota, period] if quota.isdecimal():
                quotas.append(ceil(int(quota) / int(period)))
    return min([cores or 1, *quotas])


def memory_bytes() -> int:
    """The machine's memory, or the limit if that is less. Not on Windows."""
    return min([os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"), *_memory_limits()])


def _memory_limits() -> Iterator[int]:
    for group in _groups("memory"):
        words = _words(group / "memory.max", group / "memory.limit_in_bytes")
        yield from (int(word) for word in words if word.isdecimal())


def _groups(controller: str) -> Iterator[Path]:
    """The folder of this process's group and of each above it, in either version of cgroups."""
    # The second version has one tree, whose list of controllers is empty.
    entries = [line.split(":", 2) for line in _text(PROC / "cgroup").splitlines()]
    own = {name: PurePosixPath(path) for _, names, path in entries for name in names.split(",")}
    for line in _text(PROC / "mountinfo").splitlines():
        (_, _, _, root, mount, *_), (kind, *_, options) = map(str.split, line.split(" - ", 1))
        if kind == "cgroup2" or (kind == "cgroup" and controller in options.split(",")):
            group = own.get("" if kind == "cgroup2" else controller)
            if group and group.is_relative_to(root):
                inside = group.relative_to(root)
                yield from (Path(mount, part) for part in (inside, *inside.parents))


def _words(*paths: Path) -> list[str]:
    return " ".join(map(_text, paths)).split()


def _text(path: Path) -> str:
    with suppress(OSError):
        return path.read_text("utf-8", "surrogateescape")
    return ""
