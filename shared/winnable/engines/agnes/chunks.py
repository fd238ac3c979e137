"""The kernel's one entrance: deal, solve and tally a run of deals."""

import numpy as np

from winnable.engines.agnes.lines import tidy, trace, translate
from winnable.engines.agnes.search import Memory, search
from winnable.engines.kernel.compiler import Array, entry, inlined, read_afresh
from winnable.engines.kernel.dealing import shuffle
from winnable.engines.kernel.signals import DONE, FINISH, STOP
from winnable.outcomes import EFFORT_CLASSES, UNFINISHED, VERDICT_BITS, WON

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
    """Go on from `tally.done` until every outcome is written or a signal ends the work.

    Given room for a `line`, it returns after each win too, with that win's moves. If they do not
    fit, `tally.line_length` says how much room they need, and the deal is not counted.
    """
    game, dealer, tally = games[0], dealers[0], tallies[0]
    tally.line_length = 0
    while tally.done < len(outcomes) and not tally.line_length:
        if read_afresh(signals, STOP) or (tally.done and read_afresh(signals, FINISH)):
            return
        shuffle(dealer, decks, tally.done)
        verdict, nodes, last = search(game, memory, dealer.deck, signals)
        if verdict == UNFINISHED:
            return
        if verdict == WON and len(line):
            position = memory.slots[0].position
            tally.line_length = trace(game, position, dealer.deck, memory.nodes, last, line)
            if tally.line_length > len(line):
                return
            tally.line_length = tidy(game, memory.slots, dealer.deck, line, tally.line_length)
            translate(game, position, dealer.deck, line, tally.line_length)
        outcomes[tally.done] = _effort_class(nodes) << VERDICT_BITS | verdict
        tally.verdicts[verdict] += 1
        tally.nodes += nodes
        if nodes > tally.hardest_nodes:
            tally.hardest_index, tally.hardest_nodes = tally.done, nodes
        tally.done += 1
        signals[DONE] += 1
