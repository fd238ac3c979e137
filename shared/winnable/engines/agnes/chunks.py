"""The kernel's one entrance: deal, solve and tally a run of deals."""

from winnable.engines.agnes.lines import tidy, trace, translate
from winnable.engines.agnes.search import Memory, search
from winnable.engines.kernel.compiler import Array, entry
from winnable.engines.kernel.dealing import shuffle
from winnable.engines.kernel.tally import count_deal, goes_on
from winnable.outcomes import UNFINISHED, WON


@entry
def solve_chunk(
    games: Array,
    memory: Memory,
    dealers: Array,
    decks: Array,
    signals: Array,
    outcomes: Array,
    tallies: Array,
    line: Array,
) -> None:
    """The entrance that `CompiledSolver` describes."""
    game, dealer, tally = games[0], dealers[0], tallies[0]
    tally.line_length = 0
    while goes_on(tally, outcomes, signals):
        shuffle(dealer, decks, tally.done)
        verdict, nodes = search(game, memory, dealer.piles, signals)
        if verdict == UNFINISHED:
            return
        if verdict == WON and len(line):
            position = memory.slots[0].position
            tally.line_length = trace(game, position, dealer.piles, memory, line)
            if tally.line_length > len(line):
                return
            tally.line_length = tidy(game, memory.slots, dealer.piles, line, tally.line_length)
            translate(game, position, dealer.piles, line, tally.line_length)
        count_deal(tally, outcomes, signals, verdict, nodes)
