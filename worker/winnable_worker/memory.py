"""The largest budget that a solver process is sure to have the memory for."""

from winnable.limits import DEFAULT_MAX_NODES
from winnable.resources import memory_bytes

# The most that any engine needs, which is when its index has just doubled: what does not grow with
# the budget, and what does. docs/operations.md has the figures.
FIXED_BYTES = 310 * 10**6
BYTES_A_NODE = 39


def largest_budget(processes: int) -> int:
    """Never under the default budget, or a crowded worker would sit idle beside a larger one."""
    return max(DEFAULT_MAX_NODES, (memory_bytes() // processes - FIXED_BYTES) // BYTES_A_NODE)
