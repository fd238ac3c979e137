"""The search for an order of events that wins.

Each *attempt* lets every event happen that is legal and not held. If it gets stuck, the search
learns why, and holds one of the events to blame back in the next attempt.
"""

import numpy as np

from winnable.engines.agnes.cards import CARDS
from winnable.engines.agnes.position import POSITION
from winnable.engines.agnes.schedule.carry_out import LONGEST_LINE, carry_out
from winnable.engines.agnes.schedule.clauses import (
    CLAUSES,
    NO_CLAUSE,
    file_draft,
    forget_clauses,
    has_room,
    hold_in,
    learn_from_conflict,
    propagate,
    size_of,
)
from winnable.engines.agnes.schedule.conflicts import draft_clause
from winnable.engines.agnes.schedule.events import (
    EVENT_COUNT,
    OUTSET,
    Events,
    Progress,
    after,
    first_of,
    in_sight,
    just,
    set_out,
    unhindered,
    without,
)
from winnable.engines.agnes.schedule.holds import DECIDED, HOLDS, held_among, is_ruled_out, put_on
from winnable.engines.kernel.compiler import Array, Record, inlined, kernel
from winnable.engines.kernel.signals import is_stopped
from winnable.engines.kernel.splicing import spliced
from winnable.outcomes import LOST, UNKNOWN, WON

# An attempt takes about as long as this many nodes, and so counts as much against the budget.
NODES_FOR_AN_ATTEMPT = 16

SCHEDULE = np.dtype(
    [
        ("nodes", "i8"),  # spent on this deal
        ("outset", OUTSET),
        # The latest attempt: its events in order, and each one's place among them.
        ("length", "i8"),
        ("events", "u1", EVENT_COUNT),
        ("times", "u1", EVENT_COUNT),
        # The moves of an attempt that wins, and the position that they are tried on.
        ("position", POSITION),
        ("line_length", "i8"),
        ("line", "u2", LONGEST_LINE),
        ("holds", HOLDS),
        ("clauses", CLAUSES),
    ],
    align=True,
)


@inlined
def _most_promising(outset: Record, events: Events, now: Progress) -> int:
    """Uncover a card of the tableau, else go home, else play from the talon, else deal."""
    if events.seats & outset.unseated:
        return first_of(Events(events.seats & outset.unseated, 0), now)
    return first_of(Events(0, events.homes) if events.homes else events, now)


@inlined
def _attempt(game: Record, schedule: Record, now: Progress) -> Progress:
    outset, schedule.length = schedule.outset, 0
    while True:
        events, legal = in_sight(game, outset, now), unhindered(game, outset, now, now)
        events = Events(events.seats & legal.seats, events.homes & legal.homes)
        events = without(events, held_among(schedule.holds, events, now))
        if not events.seats | events.homes:
            return now
        event = _most_promising(outset, events, now)
        schedule.events[schedule.length], schedule.times[event] = event, schedule.length
        schedule.length += 1
        now = after(game, outset, now, just(event), True)


@inlined
def _act_on(schedule: Record, clause: int) -> int:
    """Put on one of a new clause's holds. Return a clause that has none left, if any."""
    clauses, holds = schedule.clauses, schedule.holds
    choices = best = best_score = 0
    for place in range(size_of(clauses, clause)):
        hold = hold_in(clauses, clause, place)
        if not is_ruled_out(holds, hold):
            # Staying with the holds of recent conflicts keeps the search on one difficulty.
            score = 1 + EVENT_COUNT * clauses.last_conflict[hold] + schedule.times[hold >> 8]
            if score > best_score:
                best, best_score = hold, score
            choices += 1
    if not choices:
        return clause
    put_on(holds, best, clause if choices == 1 else DECIDED)
    return propagate(clauses, holds)


@kernel
def _find_order(
    game: Record, position: Record, schedule: Record, signals: Array, budget: int, returns: bool
) -> int:
    """The verdict of the game of events. An order that wins is left in `schedule.events`."""
    holds, clauses = schedule.holds, schedule.clauses
    start = set_out(game, position, schedule.outset, returns)
    forget_clauses(clauses, holds)
    while has_room(clauses) and not is_stopped(signals):
        schedule.nodes += NODES_FOR_AN_ATTEMPT
        if schedule.nodes > budget:
            break
        end = _attempt(game, schedule, start)
        if end.home == CARDS:
            return WON
        draft_clause(game, schedule, end)
        falsified = _act_on(schedule, file_draft(clauses, holds))
        while falsified != NO_CLAUSE and has_room(clauses):
            if not learn_from_conflict(clauses, holds, falsified):
                return LOST
            falsified = propagate(clauses, holds)
    return UNKNOWN


@spliced
def settle(game: Record, position: Record, schedule: Record, signals: Array, budget: int) -> int:
    """A position's verdict, with the moves of a win in `schedule.line`. It may stay unknown.

    The game of events is never harder than the real one, so its losses stand. Its wins count only
    if they can be carried out. With `take_back`, those are the ones that take nothing back.
    """
    verdict = _find_order(game, position, schedule, signals, budget, game.take_back)
    if verdict != WON:
        return verdict
    if game.awaiting[position.stage]:
        return UNKNOWN
    if game.take_back and _find_order(game, position, schedule, signals, budget, False) != WON:
        return UNKNOWN
    schedule.position = position
    if carry_out(game, schedule):
        return WON
    schedule.line_length = 0
    return UNKNOWN
