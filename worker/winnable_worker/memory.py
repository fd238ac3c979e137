"""The largest budget that a solver process is sure to have the memory for."""

import os
from pathlib import Path

from winnable.limits import DEFAULT_MAX_NODES

# The most that any engine needs, which is when its index has just doubled: what does not grow with
# the budget, and what does. docs/operations.md has the figures.
FIXED_BYTES = 310 * 10**6
BYTES_A_NODE = 39

# A container's limit, under the second version of control groups and under the first.
LIMIT_FILES = (
    Path("/sys/fs/cgroup/memory.max"),
    Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"),
)


def largest_budget(processes: int) -> int:
    """Never under the default budget, or a crowded worker would sit idle beside a larger one."""
    return max(DEFAULT_MAX_NODES, (memory_bytes() // processes - FIXED_BYTES) // BYTES_A_NODE)


def memory_bytes() -> int:
    """The machine's memory, or the container's if that is less."""
    texts = [path.read_text().strip() for path in LIMIT_FILES if os.access(path, os.R_OK)]
    limits = [int(text) for text in texts if text.isdecimal()]
    return min([os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"), *limits])
