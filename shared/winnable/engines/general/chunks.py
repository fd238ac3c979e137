"""The kernel's one entrance: deal, solve and tally a run of deals."""

from winnable.engines.general.core.position import read_piles
from winnable.engines.general.core.proof import Memory, prove
from winnable.engines.general.core.table import ROOT
from winnable.engines.general.search import search
from winnable.engines.general.tracing import trace
from winnable.engines.kernel.compiler import Array, entry
from winnable.engines.kernel.dealing import shuffle
from winnable.engines.kernel.tally import count_deal, goes_on
from winnable.outcomes import UNFINISHED, WON

# The core searches breadth first, and would seldom reach a win.
_TRY_BEFORE_THE_CORE = 100_000


@entry
def solve_chunk(
    games: Array,
    plans: Array,
    memory: Memory,
    dealers: Array,
    decks: Array,
    signals: Array,
    outcomes: Array,
    tallies: Array,
    line: Array,
) -> None:
    """The entrance that `CompiledSolver` describes."""
    game, plan, dealer, tally = games[0], plans[0], dealers[0], tallies[0]
    tally.line_length = 0
    while goes_on(tally, outcomes, signals):
        shuffle(dealer, decks, tally.done)
        read_piles(game, dealer.piles, memory.desks[0].start, memory.nodes[ROOT].position)
        budget = min(plan.budget, _TRY_BEFORE_THE_CORE) if plan.core_only else plan.budget
        verdict, nodes, winner = search(game, plan, memory, budget, signals)
        if plan.core_only and verdict not in (WON, UNFINISHED):
            verdict, nodes, winner = prove(game, memory, plan.budget, signals)
        if verdict == UNFINISHED:
            return
        if verdict == WON and len(line):
            tally.line_length = trace(game, memory, winner, line)
            if tally.line_length > len(line):
                return
        count_deal(tally, outcomes, signals, verdict, nodes)
