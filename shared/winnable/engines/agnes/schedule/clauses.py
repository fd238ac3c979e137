"""What the search has learned. A *clause* lists holds, and every win obeys at least one of them.

This is the clause learning of satisfiability solvers, as in Marques-Silva and Sakallah's GRASP,
with the watched literals of Moskewicz and others' Chaff. It knows nothing of cards.

Clauses lie end to end in one array, and each is named by its place there:

    size | next watcher of hold 0 | next watcher of hold 1 | hold 0 | hold 1 | hold 2 | …

A clause is looked at only when one of its first two holds, which it *watches*, is ruled out.
"""

import numpy as np

from winnable.engines.agnes.schedule.holds import (
    HOLD_COUNT,
    MAX_HOLDS,
    is_on,
    is_ruled_out,
    keep_decisions,
    put_on,
    reverse,
    ruled_out_at,
)
from winnable.engines.kernel.compiler import Record, inlined, int64, kernel

NO_CLAUSE = 0

_NEXT, _HOLDS = 1, 3
_ROOM = 1 << 22

CLAUSES = np.dtype(
    [
        ("size", "i8"),  # where the next clause begins
        ("draft_size", "i8"),  # its holds so far
        ("applied", "i8"),  # the holds of the stack whose watchers have been looked at
        ("conflicts", "i8"),
        ("first_watcher", "i4", HOLD_COUNT),
        ("last_conflict", "i4", HOLD_COUNT),  # the latest one that a hold had a part in
        ("words", "i4", _ROOM),
    ],
    align=True,
)


@inlined
def size_of(clauses: Record, clause: int) -> int:
    return int64(clauses.words[clause])


@inlined
def hold_in(clauses: Record, clause: int, place: int) -> int:
    return int64(clauses.words[clause + _HOLDS + place])


@kernel
def forget_clauses(clauses: Record, holds: Record) -> None:
    keep_decisions(holds, int64(-1))
    clause = NO_CLAUSE + 1
    while clause < clauses.size:
        for place in range(size_of(clauses, clause)):
            hold = hold_in(clauses, clause, place)
            clauses.first_watcher[hold] = NO_CLAUSE
            clauses.last_conflict[hold] = clauses.last_conflict[reverse(hold)] = 0
        clause += _HOLDS + size_of(clauses, clause)
    clauses.size = NO_CLAUSE + 1
    clauses.draft_size = clauses.applied = clauses.conflicts = 0


@inlined
def has_room(clauses: Record) -> bool:
    return bool(clauses.size + _HOLDS + 2 * MAX_HOLDS < _ROOM)


@inlined
def draft(clauses: Record, hold: int) -> None:
    """Add a hold to the next clause."""
    for place in range(clauses.draft_size):
        if hold_in(clauses, clauses.size, place) == hold:
            return
    clauses.words[clauses.size + _HOLDS + clauses.draft_size] = hold
    clauses.draft_size += 1


@inlined
def _swap(clauses: Record, clause: int, place: int, other: int) -> None:
    words, first = clauses.words, clause + _HOLDS
    words[first + place], words[first + other] = words[first + other], words[first + place]


@inlined
def _watch(clauses: Record, clause: int, side: int) -> None:
    hold = hold_in(clauses, clause, side)
    clauses.words[clause + _NEXT + side] = clauses.first_watcher[hold]
    clauses.first_watcher[hold] = clause


@kernel
def file_draft(clauses: Record, holds: Record) -> int:
    """Make the draft a clause, which watches the holds that were ruled out last, or not at all."""
    clause, size = clauses.size, clauses.draft_size
    clauses.words[clause], clauses.size, clauses.draft_size = size, clause + _HOLDS + size, 0
    for side in range(min(2, size)):
        for place in range(side + 1, size):
            watched, other = hold_in(clauses, clause, side), hold_in(clauses, clause, place)
            if ruled_out_at(holds, other) > ruled_out_at(holds, watched):
                _swap(clauses, clause, side, place)
        if size > 1:
            _watch(clauses, clause, side)
    return int(clause)


@inlined
def _watch_another(clauses: Record, holds: Record, clause: int, side: int) -> bool:
    for place in range(2, size_of(clauses, clause)):
        if not is_ruled_out(holds, hold_in(clauses, clause, place)):
            _swap(clauses, clause, side, place)
            return True
    return False


@kernel
def propagate(clauses: Record, holds: Record) -> int:
    """Put on each hold that is the last left in a clause. Return one with none left, if any."""
    falsified = int64(NO_CLAUSE)
    while clauses.applied < holds.size and falsified == NO_CLAUSE:
        ruled_out = reverse(int64(holds.stack[clauses.applied].hold))
        clauses.applied += 1
        following = int64(clauses.first_watcher[ruled_out])
        clauses.first_watcher[ruled_out] = NO_CLAUSE
        while following != NO_CLAUSE:
            clause = following
            side = 0 if hold_in(clauses, clause, 0) == ruled_out else 1
            following = int64(clauses.words[clause + _NEXT + side])
            other = hold_in(clauses, clause, 1 - side)
            if not (is_on(holds, other) or _watch_another(clauses, holds, clause, side)):
                if is_ruled_out(holds, other):
                    falsified = clause
                else:
                    put_on(holds, other, clause)
            _watch(clauses, clause, side)
    return falsified


@inlined
def _mark_causes(clauses: Record, holds: Record, clause: int) -> None:
    for place in range(size_of(clauses, clause)):
        hold = hold_in(clauses, clause, place)
        clauses.last_conflict[hold] = clauses.last_conflict[reverse(hold)] = clauses.conflicts
        if is_ruled_out(holds, hold):
            holds.stack[ruled_out_at(holds, hold)].marked = True


@inlined
def _is_last_marked_of_its_decision(holds: Record, place: int) -> bool:
    for earlier in range(place - 1, -1, -1):
        if holds.stack[earlier].marked:
            return bool(holds.stack[earlier].decisions != holds.stack[place].decisions)
    return True


@kernel
def learn_from_conflict(clauses: Record, holds: Record, falsified: int) -> bool:
    """Trace a conflict back until one hold stands for its latest decision, and reverse that hold.

    Return False if no decision is behind it, so that nothing wins.
    """
    clauses.conflicts += 1
    _mark_causes(clauses, holds, falsified)
    for place in range(holds.size - 1, -1, -1):
        entry = holds.stack[place]
        if entry.marked and entry.decisions:
            if clauses.draft_size or _is_last_marked_of_its_decision(holds, place):
                draft(clauses, reverse(int64(entry.hold)))
            else:
                _mark_causes(clauses, holds, int64(entry.cause))
        entry.marked = False
    if not clauses.draft_size:
        return False
    clause = file_draft(clauses, holds)
    decisions = 0
    if size_of(clauses, clause) > 1:
        decisions = int64(holds.stack[ruled_out_at(holds, hold_in(clauses, clause, 1))].decisions)
    keep_decisions(holds, decisions)
    clauses.applied = min(clauses.applied, holds.size)
    put_on(holds, hold_in(clauses, clause, 0), clause)
    return True
