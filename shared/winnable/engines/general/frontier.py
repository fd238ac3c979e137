"""The nodes that wait to be expanded: a queue for each stage of the game, lowest estimate first."""

import numpy as np

from winnable.engines.kernel.compiler import Array, Record, inlined, int64, lowest

STAGES, ESTIMATES = 14, 1024

FRONTIER = np.dtype(
    [
        ("stages", "i8"),  # a bit for each that has a node waiting
        ("turn", "i8"),
        ("lowest", "i8", STAGES),
        ("waiting", "i8", STAGES),
        ("firsts", "u4", (STAGES, ESTIMATES)),
    ]
)


@inlined
def clear(frontier: Record) -> None:
    while frontier.stages:
        stage = lowest(frontier.stages)
        for estimate in range(frontier.lowest[stage], ESTIMATES):
            frontier.firsts[stage, estimate] = 0
        frontier.waiting[stage] = 0
        frontier.stages &= frontier.stages - 1
    frontier.turn = 0


@inlined
def push(frontier: Record, nodes: Array, node: int, stage: int, estimate: int) -> None:
    estimate = max(0, min(estimate, ESTIMATES - 1))
    if not frontier.waiting[stage] or estimate < frontier.lowest[stage]:
        frontier.lowest[stage] = estimate
    nodes[node].next, frontier.firsts[stage, estimate] = frontier.firsts[stage, estimate], node
    frontier.waiting[stage] += 1
    frontier.stages |= 1 << stage


@inlined
def pop(frontier: Record, nodes: Array) -> int:
    """The best node of the next stage that has one. The stages take turns, from the first."""
    later = frontier.stages >> frontier.turn << frontier.turn
    stage = lowest(later if later else frontier.stages)
    frontier.turn = stage + 1
    while not frontier.firsts[stage, frontier.lowest[stage]]:
        frontier.lowest[stage] += 1
    node = int64(frontier.firsts[stage, frontier.lowest[stage]])
    frontier.firsts[stage, frontier.lowest[stage]] = nodes[node].next
    frontier.waiting[stage] -= 1
    if not frontier.waiting[stage]:
        frontier.stages &= ~(1 << stage)
    return node
