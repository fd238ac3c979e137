"""The attempts on one position, until one of them settles it."""

from winnable.engines.general.core.position import TALON, read_piles
from winnable.engines.general.core.proof import Memory, prove
from winnable.engines.general.core.table import ROOT
from winnable.engines.general.core.view import survey
from winnable.engines.general.counting import search_by_counts
from winnable.engines.general.plan import AT_HAND, CORE, COUNTED, MOST_ATTEMPTS, NARROW, STAND_INS
from winnable.engines.general.search import search
from winnable.engines.general.stand_ins import search_with_stand_ins
from winnable.engines.kernel.compiler import Array, Record, inlined, int64
from winnable.game.cards import DECK_SIZE
from winnable.outcomes import LOST, UNFINISHED, UNKNOWN, WON


@inlined
def solve(
    game: Record, plan: Record, piles: Record, memory: Memory, signals: Array
) -> tuple[int, int, int]:
    """Return the verdict, the nodes made, and the node that wins."""
    nodes = 0
    for number in range(MOST_ATTEMPTS):
        kind = int64(plan.attempts[number].kind)
        budget = min(plan.attempts[number].budget, plan.max_nodes - nodes)
        if budget:
            read_piles(game, piles, memory.desks[0].start, memory.nodes[ROOT].position)
            verdict, more, winner = _attempt(game, plan, kind, budget, memory, signals)
            nodes += more
            is_won = verdict == WON and kind != AT_HAND
            is_lost = verdict == LOST and not kind & NARROW and (kind == CORE or not plan.core_only)
            if is_won or is_lost or verdict == UNFINISHED:
                return verdict, nodes, winner
    return UNKNOWN, nodes, 0


@inlined
def _attempt(
    game: Record, plan: Record, kind: int, budget: int, memory: Memory, signals: Array
) -> tuple[int, int, int]:
    desk, root = memory.desks[0], memory.nodes[ROOT].position
    if kind == CORE:
        return prove(game, memory, budget, signals)
    if kind == STAND_INS:
        verdict, nodes = search_with_stand_ins(game, plan, budget, memory, signals)
        return verdict, nodes, 0
    survey(game, desk.start, root, desk.here)
    if kind == COUNTED:
        verdict, nodes = search_by_counts(game, desk, root, plan.counting, memory.index, budget)
        return verdict, nodes, 0
    if kind == AT_HAND:
        _hand_over(desk.start, root, int64(desk.here.on[TALON]))
    return search(game, plan, kind, budget, memory, signals)


@inlined
def _hand_over(start: Record, root: Record, talon: int) -> None:
    """Stock at hand: make each card of the talon a reserve of its own."""
    start.reserves = start.singles = talon
    start.row_size = start.undealt[0] = 0
    root.dealt = root.redeals = root.closed = 0
    for card in range(DECK_SIZE):
        start.above[card] = 0
