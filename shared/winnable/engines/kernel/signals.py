"""How a compiled search listens to its `Control`."""

from winnable.engines.control import PULSE, STOP
from winnable.engines.kernel.compiler import Array, inlined, read_afresh


@inlined
def is_stopped(signals: Array) -> bool:
    """Show that the search is alive, and say whether it must end."""
    signals[PULSE] += 1
    return bool(read_afresh(signals, STOP))
