"""The kernel's one entrance: deal, solve and tally a run of deals."""

from winnable.engines.general.attempts import solve
from winnable.engines.general.core.proof import Memory
from winnable.engines.general.tracing import trace
from winnable.engines.kernel.compiler import Array, entry
from winnable.engines.kernel.dealing import shuffle
from winnable.engines.kernel.tally import count_deal, goes_on
from winnable.outcomes import UNFINISHED, WON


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
        verdict, nodes, winner = solve(game, plan, dealer.piles, memory, signals)
        if verdict == UNFINISHED:
            return
        if verdict == WON and len(line):
            tally.line_length = trace(game, memory, winner, line)
            if tally.line_length > len(line):
                return
        count_deal(tally, outcomes, signals, verdict, nodes)
