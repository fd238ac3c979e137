"""How an engine's entrance works through a run of deals, and what it hands back."""

import numpy as np

from winnable.engines.control import DONE, FINISH, STOP
from winnable.engines.kernel.compiler import Array, Record, inlined, read_afresh
from winnable.outcomes import EFFORT_CLASSES, VERDICT_BITS

# A line's move is `MOVE_STEP * card + column`, with a card of `winnable.game` and a column from 1,
# or 0 for its foundation. Otherwise it is one of these.
MOVE_STEP = 64
DEAL_MOVE, REDEAL_MOVE = 63 * MOVE_STEP, 62 * MOVE_STEP

TALLY = np.dtype(
    [
        ("done", "i8"),
        ("verdicts", "i8", 4),
        ("nodes", "i8"),
        ("hardest_index", "i8"),
        ("hardest_nodes", "i8"),
        ("line_length", "i8"),
    ]
)


@inlined
def _effort_class(nodes: int) -> int:
    effort = 0
    while nodes * nodes >> (effort + 1) and effort < EFFORT_CLASSES - 2:
        effort += 1
    return effort


@inlined
def goes_on(tally: Record, outcomes: Array, signals: Array) -> bool:
    """Whether to begin another deal. A line that was written is handed back first."""
    if tally.done == len(outcomes) or tally.line_length or read_afresh(signals, STOP):
        return False
    return not (tally.done and read_afresh(signals, FINISH))


@inlined
def count_deal(tally: Record, outcomes: Array, signals: Array, verdict: int, nodes: int) -> None:
    outcomes[tally.done] = _effort_class(nodes) << VERDICT_BITS | verdict
    tally.verdicts[verdict] += 1
    tally.nodes += nodes
    if nodes > tally.hardest_nodes:
        tally.hardest_index, tally.hardest_nodes = tally.done, nodes
    tally.done += 1
    signals[DONE] += 1
