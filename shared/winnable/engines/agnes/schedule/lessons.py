"""What the search has learned. A *lesson* lists holds, and every win obeys at least one of them.

This is the clause learning of satisfiability solvers, as in Marques-Silva and Sakallah's GRASP,
with the watched literals of Moskewicz and others' Chaff. It knows nothing of cards.

Lessons lie end to end in one array, and each is named by its place there:

    size | next watcher of hold 0 | next watcher of hold 1 | hold 0 | hold 1 | hold 2 | …

A lesson is looked at only when one of its first two holds, which it *watches*, is ruled out.
"""

import numpy as np

from winnable.engines.agnes.schedule.holds import (
    HOLD_COUNT,
    MAX_HOLDS,
    is_on,
    is_ruled_out,
    keep_guesses,
    put_on,
    reverse,
    ruled_out_at,
)
from winnable.engines.kernel.compiler import Record, inlined, int64, kernel

NO_LESSON = 0

_NEXT, _HOLDS = 1, 3
_ROOM = 1 << 22

LESSONS = np.dtype(
    [
        ("size", "i8"),  # where the next lesson begins
        ("draft_size", "i8"),  # its holds so far
        ("applied", "i8"),  # the holds of the stack whose watchers have been looked at
        ("clashes", "i8"),
        ("first_watcher", "i4", HOLD_COUNT),
        ("last_clash", "i4", HOLD_COUNT),  # the latest one that a hold had a part in
        ("words", "i4", _ROOM),
    ],
    align=True,
)


@inlined
def size_of(lessons: Record, lesson: int) -> int:
    return int64(lessons.words[lesson])


@inlined
def hold_in(lessons: Record, lesson: int, place: int) -> int:
    return int64(lessons.words[lesson + _HOLDS + place])


@kernel
def forget_lessons(lessons: Record, holds: Record) -> None:
    keep_guesses(holds, int64(-1))
    lesson = NO_LESSON + 1
    while lesson < lessons.size:
        for place in range(size_of(lessons, lesson)):
            hold = hold_in(lessons, lesson, place)
            lessons.first_watcher[hold] = NO_LESSON
            lessons.last_clash[hold] = lessons.last_clash[reverse(hold)] = 0
        lesson += _HOLDS + size_of(lessons, lesson)
    lessons.size = NO_LESSON + 1
    lessons.draft_size = lessons.applied = lessons.clashes = 0


@inlined
def has_room(lessons: Record) -> bool:
    return bool(lessons.size + _HOLDS + 2 * MAX_HOLDS < _ROOM)


@inlined
def draft(lessons: Record, hold: int) -> None:
    """Add a hold to the next lesson."""
    for place in range(lessons.draft_size):
        if hold_in(lessons, lessons.size, place) == hold:
            return
    lessons.words[lessons.size + _HOLDS + lessons.draft_size] = hold
    lessons.draft_size += 1


@inlined
def _swap(lessons: Record, lesson: int, place: int, other: int) -> None:
    words, first = lessons.words, lesson + _HOLDS
    words[first + place], words[first + other] = words[first + other], words[first + place]


@inlined
def _watch(lessons: Record, lesson: int, side: int) -> None:
    hold = hold_in(lessons, lesson, side)
    lessons.words[lesson + _NEXT + side] = lessons.first_watcher[hold]
    lessons.first_watcher[hold] = lesson


@kernel
def file_draft(lessons: Record, holds: Record) -> int:
    """Make the draft a lesson, which watches the holds that were ruled out last, or not at all."""
    lesson, size = lessons.size, lessons.draft_size
    lessons.words[lesson], lessons.size, lessons.draft_size = size, lesson + _HOLDS + size, 0
    for side in range(min(2, size)):
        for place in range(side + 1, size):
            watched, other = hold_in(lessons, lesson, side), hold_in(lessons, lesson, place)
            if ruled_out_at(holds, other) > ruled_out_at(holds, watched):
                _swap(lessons, lesson, side, place)
        if size > 1:
            _watch(lessons, lesson, side)
    return int(lesson)


@inlined
def _watch_another(lessons: Record, holds: Record, lesson: int, side: int) -> bool:
    for place in range(2, size_of(lessons, lesson)):
        if not is_ruled_out(holds, hold_in(lessons, lesson, place)):
            _swap(lessons, lesson, side, place)
            return True
    return False


@kernel
def apply_lessons(lessons: Record, holds: Record) -> int:
    """Put on each hold that is the last left in a lesson. Return one with none left, if any."""
    clashing = int64(NO_LESSON)
    while lessons.applied < holds.size and clashing == NO_LESSON:
        ruled_out = reverse(int64(holds.stack[lessons.applied].hold))
        lessons.applied += 1
        following = int64(lessons.first_watcher[ruled_out])
        lessons.first_watcher[ruled_out] = NO_LESSON
        while following != NO_LESSON:
            lesson = following
            side = 0 if hold_in(lessons, lesson, 0) == ruled_out else 1
            following = int64(lessons.words[lesson + _NEXT + side])
            other = hold_in(lessons, lesson, 1 - side)
            if not (is_on(holds, other) or _watch_another(lessons, holds, lesson, side)):
                if is_ruled_out(holds, other):
                    clashing = lesson
                else:
                    put_on(holds, other, lesson)
            _watch(lessons, lesson, side)
    return clashing


@inlined
def _mark_causes(lessons: Record, holds: Record, lesson: int) -> None:
    for place in range(size_of(lessons, lesson)):
        hold = hold_in(lessons, lesson, place)
        lessons.last_clash[hold] = lessons.last_clash[reverse(hold)] = lessons.clashes
        if is_ruled_out(holds, hold):
            holds.stack[ruled_out_at(holds, hold)].marked = True


@inlined
def _is_last_marked_of_its_guess(holds: Record, place: int) -> bool:
    for earlier in range(place - 1, -1, -1):
        if holds.stack[earlier].marked:
            return bool(holds.stack[earlier].guesses != holds.stack[place].guesses)
    return True


@kernel
def learn_from_clash(lessons: Record, holds: Record, clashing: int) -> bool:
    """Trace a clash back until one hold stands for the latest guess behind it, and reverse that.

    Return False if no guess is behind it, so that nothing wins.
    """
    lessons.clashes += 1
    _mark_causes(lessons, holds, clashing)
    for place in range(holds.size - 1, -1, -1):
        entry = holds.stack[place]
        if entry.marked and entry.guesses:
            if lessons.draft_size or _is_last_marked_of_its_guess(holds, place):
                draft(lessons, reverse(int64(entry.hold)))
            else:
                _mark_causes(lessons, holds, int64(entry.cause))
        entry.marked = False
    if not lessons.draft_size:
        return False
    lesson = file_draft(lessons, holds)
    guesses = 0
    if size_of(lessons, lesson) > 1:
        guesses = int64(holds.stack[ruled_out_at(holds, hold_in(lessons, lesson, 1))].guesses)
    keep_guesses(holds, guesses)
    lessons.applied = min(lessons.applied, holds.size)
    put_on(holds, hold_in(lessons, lesson, 0), lesson)
    return True
