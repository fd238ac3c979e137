"""The best-first search, over the core's steps."""

import numpy as np

from winnable.engines.general.core.cards import size_of
from winnable.engines.general.core.moves import DEAL, take_step
from winnable.engines.general.core.position import HOME, TALON
from winnable.engines.general.core.proof import Memory, choose_steps, make_room, prove, reindex
from winnable.engines.general.core.table import FIRST_INDEX_SIZE, ROOT, add, hash_of
from winnable.engines.general.core.view import survey
from winnable.engines.general.duties import does_its_duty, idle_reserve_duty
from winnable.engines.general.estimate import estimate, sum_up_step, weigh
from winnable.engines.general.frontier import clear, pop, push
from winnable.engines.general.narrowing import is_new, mixed, narrow_duty
from winnable.engines.general.plan import COUNTERS, LAST_ATTEMPT
from winnable.engines.kernel.compiler import Array, Record, highest, inlined, int64, kernel
from winnable.engines.kernel.records import overwrite
from winnable.engines.kernel.signals import is_stopped
from winnable.game.tables import ALL
from winnable.outcomes import LOST, UNFINISHED, UNKNOWN, WON

_CARDS_A_STAGE = 4


@inlined
def solve(game: Record, plan: Record, memory: Memory, signals: Array) -> tuple[int, int, int]:
    """Solve the root node. Return the verdict, the nodes made, and the node that wins."""
    verdict, nodes, winner = UNKNOWN, 0, 0
    for number in range(LAST_ATTEMPT):
        attempt = plan.attempts[number]
        if attempt.budget and verdict == UNKNOWN:
            verdict, more, winner = _search(game, plan, attempt, attempt.budget, memory, signals)
            nodes += more
            if verdict == LOST and not (attempt.is_narrow or plan.core_only):
                return verdict, nodes, winner
    if verdict in (WON, UNFINISHED):
        return verdict, nodes, winner
    attempt = plan.attempts[LAST_ATTEMPT]
    if plan.core_only:
        verdict, more, winner = prove(game, memory, attempt.budget - nodes, signals)
    else:
        verdict, more, winner = _search(
            game, plan, attempt, attempt.budget - nodes, memory, signals
        )
    return verdict, nodes + more, winner


@kernel
def _search(
    game: Record, plan: Record, attempt: Record, budget: int, memory: Memory, signals: Array
) -> tuple[int, int, int]:
    desk, nodes = memory.desks[0], memory.nodes
    node = last = ROOT
    _begin(plan, memory, signals)
    while node:
        # 1. List the node's steps.
        position, next_node = nodes[node].position, 0
        survey(game, desk.start, position, desk.here)
        if desk.here.on[HOME] == ALL:
            return WON, last, node
        count = choose_steps(game, desk, position)
        if count:
            weigh(game, plan.weights, desk.here, plan.scales)

        # 2. Make a node for each new position. An only step is followed at once.
        for number in range(count):
            step = desk.steps.each[number]
            if not _make_node(game, plan, attempt, memory, position, step, count == 1, last + 1):
                continue
            if last == budget:
                return UNKNOWN, last, 0
            last += 1
            nodes[last].parent = node
            if not attempt.is_narrow:
                make_room(memory, last, signals)
            if count == 1:
                next_node = last
            else:
                _put_in_a_queue(game, plan, attempt, nodes, last)

        # 3. Go on from the most promising node.
        if is_stopped(signals):
            return UNFINISHED, last, 0
        node = next_node if next_node or not plan.frontier.stages else pop(plan.frontier, nodes)
    return LOST, last, 0


@inlined
def _begin(plan: Record, memory: Memory, signals: Array) -> None:
    reindex(memory, FIRST_INDEX_SIZE, ROOT, signals)
    clear(plan.frontier)
    plan.sketches.search += np.uint64(1)
    for counter in range(COUNTERS):
        plan.counters[0, counter] = plan.counters[1, counter] = 0


@inlined
def _make_node(
    game: Record,
    plan: Record,
    attempt: Record,
    memory: Memory,
    position: Record,
    step: Record,
    is_forced: bool,
    node: int,
) -> bool:
    """Write the position after a step into a node, and its summary, unless it is not wanted."""
    desk, after = memory.desks[0], memory.nodes[node].position
    card, target = int64(step.card), int64(step.target)
    if position.duty and not (is_forced or card == DEAL or does_its_duty(position, card, target)):
        return False
    take_step(game, desk.start, position, desk.here, step, after)
    after.duty = 0
    if card != DEAL and desk.here.settled:
        if plan.idle_reserves and position.under[card] == TALON:
            after.duty = idle_reserve_duty(desk.start, card, target)
        elif attempt.is_narrow:
            after.duty = narrow_duty(position, plan.scales.sum.packed, card, target)
    if not attempt.is_narrow and not add(
        memory.nodes, memory.index, desk.index_size, node, hash_of(after)
    ):
        return False
    if card == DEAL:
        survey(game, desk.start, after, plan.dealt_view)
        weigh(game, plan.weights, plan.dealt_view, plan.dealt_scales)
        overwrite(plan.after, plan.dealt_scales.sum)
    else:
        sum_up_step(game, plan.weights, plan.scales, card, target, plan.after)
    return not attempt.is_narrow or is_new(plan.sketches, plan.after, after)


@inlined
def _put_in_a_queue(game: Record, plan: Record, attempt: Record, nodes: Array, node: int) -> None:
    """Counting the positions that look alike steers the search away from where it has failed."""
    summary, weights = plan.after, plan.weights
    placed = summary.home | summary.cells | summary.packed | summary.floored & game.fillers
    tableau = mixed(0, ALL & ~placed & ~summary.talon)
    cost = estimate(game, weights, summary, nodes[node].position)
    cost += weights.same_tableau * _familiarity(plan.counters[0], tableau)
    cost += weights.same_talon * _familiarity(plan.counters[1], mixed(tableau, summary.talon))
    stage = size_of(placed) // _CARDS_A_STAGE if attempt.is_staged else 0
    push(plan.frontier, nodes, node, stage, cost // 4)


@inlined
def _familiarity(counters: Array, kind: int) -> int:
    counter = kind >> 8 & COUNTERS - 1
    counters[counter] += 1
    return highest(int64(counters[counter]) * int64(counters[counter]))
