"""The kernel's one entrance: it keeps the hidden cards, and lets a player play a run of deals.

A player is called with its view and its head. It is never handed the dealer or the table.
"""

import numpy as np

from winnable.engines.blind.casual import plan_move
from winnable.engines.blind.expert import plan_turn
from winnable.engines.blind.hidden import HIDDEN, play_and_show
from winnable.engines.blind.moves import DEAL, REDEAL, TALON, source_of
from winnable.engines.blind.seating import our_card, seat, their_move
from winnable.engines.blind.trials import Head
from winnable.engines.blind.view import is_won, stock_size
from winnable.engines.kernel.compiler import Array, Record, count, entry, inlined, int64
from winnable.engines.kernel.dealing import shuffle
from winnable.engines.kernel.signals import is_stopped
from winnable.engines.kernel.splicing import spliced
from winnable.engines.kernel.tally import count_deal, goes_on
from winnable.game.cards import DECK_SIZE
from winnable.outcomes import LOST, UNFINISHED, UNKNOWN, WON

# Every game ends by itself, in a few hundred moves. This only guards the room for them.
_MAX_LINE = 50_000

TABLE = np.dtype([("hidden", HIDDEN), ("moves_made", "i8"), ("moves", "i4", _MAX_LINE)], align=True)


@inlined
def _stand_ins(piles: Record) -> int:
    cards = 0
    for card in range(DECK_SIZE if piles.unknown else 0):
        cards |= (piles.unknown >> card & 1) << our_card(piles, card)
    return cards


@inlined
def _next_step(view: Record, move: int) -> int:
    """The move, or a deal on the way to its card."""
    if source_of(move) < TALON or source_of(move) - TALON == view.turned - 1:
        return move
    return DEAL if stock_size(view) else REDEAL


@spliced
def _play_game(
    game: Record,
    view: Record,
    head: Head,
    table: Record,
    piles: Record,
    attempt: int,
    signals: Array,
) -> int:
    """One game's verdict. Its moves are left on the table."""
    settings, stand_ins = head.settings[0], _stand_ins(piles)
    seat(game, piles, view, table.hidden)
    table.moves_made, planned, done = 0, 0, 0
    while not (is_won(view) or stand_ins & ~view.unseen):
        if done == planned:
            if settings.is_expert:
                planned, done = plan_turn(game, view, head, signals), 0
            else:
                planned, done = plan_move(game, view, attempt, head.tree.moves, settings.plan), 0
                settings.nodes += 1
            if is_stopped(signals):
                return UNFINISHED
        if not planned or table.moves_made == _MAX_LINE:
            return LOST
        step = _next_step(view, int64(settings.plan[done]))
        done += step == settings.plan[done]
        play_and_show(game, view, table.hidden, step)
        table.moves[table.moves_made] = step
        table.moves_made += 1
    return WON if is_won(view) else UNKNOWN


@inlined
def _hand_back(game: Record, table: Record, piles: Record, line: Array) -> int:
    """Write the game's moves as far as they fit, and count them, if a line is wanted."""
    for index in range(min(table.moves_made, len(line))):
        line[index] = their_move(game, piles, int64(table.moves[index]))
    return int(table.moves_made) if len(line) else 0


@entry
def play_chunk(
    games: Array,
    views: Array,
    head: Head,
    tables: Array,
    dealers: Array,
    decks: Array,
    signals: Array,
    outcomes: Array,
    tallies: Array,
    line: Array,
    details: Array,
) -> None:
    """The entrance that `CompiledSolver` describes."""
    game, view, settings, table = games[0], views[0], head.settings[0], tables[0]
    dealer, tally = dealers[0], tallies[0]
    tally.line_length = 0
    while goes_on(tally, outcomes, signals):
        shuffle(dealer, decks, tally.done)
        settings.nodes, wins, verdict = 0, 0, UNFINISHED
        # From the last try to the first, so that the one to be shown is the last one written.
        for attempt in range(settings.tries - 1, -1, -1):
            ending = _play_game(game, view, head, table, dealer.piles, attempt, signals)
            if ending == UNFINISHED:
                tally.line_length = 0
                return
            wins += ending == WON
            if ending == WON or not wins:
                verdict = ending
                tally.line_length = _hand_back(game, table, dealer.piles, line)
        if tally.line_length > len(line):
            return
        if len(details):
            details[tally.done] = count(view.home) if settings.counts_home else wins
        count_deal(tally, outcomes, signals, verdict, settings.nodes)
