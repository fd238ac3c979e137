"""The best-first search, over the core's steps."""

from winnable.engines.general.core.cards import has, size_of
from winnable.engines.general.core.moves import DEAL, take_step
from winnable.engines.general.core.position import HOME
from winnable.engines.general.core.proof import Memory, choose_steps, make_room, reindex
from winnable.engines.general.core.table import FIRST_INDEX_SIZE, ROOT, add, hash_of
from winnable.engines.general.core.view import survey
from winnable.engines.general.estimate import estimate, sum_up_step, weigh
from winnable.engines.general.frontier import clear, pop, push
from winnable.engines.general.idling import does_its_duty, duty_after, idle_cards
from winnable.engines.general.novelty import forget, repeats, staleness
from winnable.engines.general.plan import GREEDY, NARROW
from winnable.engines.general.shapes import (
    add_shape,
    begin_shapes,
    make_room_for_shapes,
    shape_after,
)
from winnable.engines.kernel.compiler import Array, Record, highest, inlined, int64, kernel
from winnable.engines.kernel.records import overwrite
from winnable.engines.kernel.signals import is_stopped
from winnable.game.cards import DECK_SIZE
from winnable.game.tables import ALL
from winnable.outcomes import LOST, UNFINISHED, UNKNOWN, WON

_CARDS_A_STAGE = 4


@kernel
def search(
    game: Record, plan: Record, kind: int, budget: int, memory: Memory, signals: Array
) -> tuple[int, int, int]:
    """Search from the root node. Return the verdict, the nodes made, and the node that wins."""
    desk, nodes = memory.desks[0], memory.nodes
    node = last = ROOT
    if kind & NARROW:
        begin_shapes(memory, signals)
    else:
        reindex(memory, FIRST_INDEX_SIZE, ROOT, signals)
    clear(plan.frontier)
    forget(plan.novelty)
    while node:
        # 1. List the node's steps.
        position, next_node = nodes[node].position, 0
        survey(game, desk.start, position, desk.here)
        if desk.here.on[HOME] == ALL:
            return WON, last, node
        count = choose_steps(game, desk, position)
        if count > 1:
            weigh(game, plan.weights, desk.here, plan.scales)

        # 2. Make a node for each new position. An only step is followed at once.
        for number in range(count):
            step = desk.steps.each[number]
            if not _make_node(game, plan, kind, memory, node, step, count == 1, last + 1):
                continue
            if last == budget:
                return UNKNOWN, last, 0
            last += 1
            nodes[last].parent = node
            if kind & NARROW:
                make_room_for_shapes(memory, last, signals)
            else:
                make_room(memory, last, signals)
            if count == 1:
                next_node = last
            else:
                _put_in_a_queue(game, plan, kind, memory, position, step, last)

        # 3. Go on from the most promising node.
        if is_stopped(signals):
            return UNFINISHED, last, 0
        node = next_node if next_node or not plan.frontier.stages else pop(plan.frontier, nodes)
    return LOST, last, 0


@inlined
def _make_node(
    game: Record,
    plan: Record,
    kind: int,
    memory: Memory,
    parent: int,
    step: Record,
    is_forced: bool,
    node: int,
) -> bool:
    """Write the position after a step into a node. Say whether it is wanted, and new."""
    desk, after = memory.desks[0], memory.nodes[node].position
    position = memory.nodes[parent].position
    card, target = int64(step.card), int64(step.target)
    idle = idle_cards(plan, desk.start, desk.here)
    if not (is_forced or card == DEAL or does_its_duty(plan, position, idle, card, target)):
        return False
    duty, is_narrow = duty_after(idle, card, target), bool(kind & NARROW)
    if is_narrow:
        shape = shape_after(game, plan.like, memory, parent, step, duty)
        if not add_shape(memory, node, shape):
            return False
    take_step(game, desk.start, position, desk.here, step, after)
    after.duty = duty
    return is_narrow or add(memory.nodes, memory.index, desk.index_size, node, hash_of(after))


@inlined
def _put_in_a_queue(
    game: Record,
    plan: Record,
    kind: int,
    memory: Memory,
    position: Record,
    step: Record,
    node: int,
) -> None:
    summary, weights, after = plan.after, plan.weights, memory.nodes[node].position
    card, target, bared = int64(step.card), int64(step.target), 0
    if card == DEAL:
        survey(game, memory.desks[0].start, after, plan.dealt_view)
        weigh(game, weights, plan.dealt_view, plan.dealt_scales)
        overwrite(summary, plan.dealt_scales.sum)
    else:
        sum_up_step(game, weights, plan.scales, card, target, summary)
        if has(plan.scales.sum.packed, card) and target < DECK_SIZE:
            bared = int64(position.under[card]) + 1
    placed = summary.home | summary.cells | summary.packed | summary.floored & game.fillers
    cost = estimate(game, weights, summary, after)
    cost += staleness(plan.novelty, weights, summary, placed)
    stage = 0 if kind & ~NARROW == GREEDY else size_of(placed) // _CARDS_A_STAGE
    seen = 0 if kind & NARROW else repeats(plan.novelty, summary, after, bared)
    if seen:
        cost += weights.repeat + weights.repeats * highest(seen)
    push(plan.frontier, memory.nodes, node, stage, cost // 4)
