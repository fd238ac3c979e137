"""The kernel's one entrance: deal, solve and tally a run of deals."""

import numpy as np

from winnable.engines.kernel.compiler import Array, Record, entry, inlined
from winnable.engines.kernel.dealing import shuffle
from winnable.engines.kernel.tally import count_deal, goes_on
from winnable.engines.klondike.board import lay_out
from winnable.engines.klondike.lines import tidy, translate
from winnable.engines.klondike.search import Memory, search
from winnable.engines.klondike.start import START, read_start
from winnable.engines.klondike.tracing import WRITER, trace
from winnable.outcomes import UNFINISHED, WON

WORKSPACE = np.dtype([("start", START), ("writer", WRITER)])


@inlined
def _write_line(game: Record, workspace: Record, memory: Memory, last: int, line: Array) -> int:
    """Return the room that the line needs. Its second half holds the moves without their deals."""
    start, writer, half = workspace.start, workspace.writer, len(line) // 2
    moves = line[len(line) - half :]
    trace(game, start, memory, last, writer, moves)
    if writer.length <= half:
        tidy(game, start, writer, moves)
        translate(game, start, writer, moves, line[:half])
    return int(writer.length if writer.length <= half else 2 * writer.length)


@entry
def solve_chunk(
    games: Array,
    workspaces: Array,
    memory: Memory,
    dealers: Array,
    decks: Array,
    signals: Array,
    outcomes: Array,
    tallies: Array,
    line: Array,
) -> None:
    """The entrance that `CompiledSolver` describes."""
    game, workspace, dealer, tally = games[0], workspaces[0], dealers[0], tallies[0]
    tally.line_length = 0
    while goes_on(tally, outcomes, signals):
        shuffle(dealer, decks, tally.done)
        read_start(game, workspace.start, dealer.piles)
        lay_out(game, workspace.start, dealer.piles, workspace.writer.root)
        verdict, nodes = search(game, workspace.start, memory, signals)
        if verdict == UNFINISHED:
            return
        if verdict == WON and len(line):
            tally.line_length = _write_line(game, workspace, memory, nodes - 1, line)
            if tally.line_length > len(line):
                return
        count_deal(tally, outcomes, signals, verdict, nodes)
