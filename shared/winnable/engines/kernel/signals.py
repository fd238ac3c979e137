"""The numbers that a search shares with the threads that watch it."""

from winnable.engines.kernel.compiler import Array, inlined, read_afresh

STOP, FINISH, PULSE, DONE = range(4)
SIGNALS = 4


@inlined
def is_stopped(signals: Array) -> bool:
    """Show that the search is alive, and say whether it must end."""
    signals[PULSE] += 1
    return bool(read_afresh(signals, STOP))
