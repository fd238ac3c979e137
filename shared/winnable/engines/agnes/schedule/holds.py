"""The holds that the search has put on events: this one may happen only after that one.

A hold is the number `256 * event + awaited`. Of a hold and its reverse, any line obeys at least
one, so the search takes each for the other's negation.
"""

from typing import NamedTuple

import numpy as np

from winnable.engines.agnes.cards import only
from winnable.engines.agnes.schedule.events import (
    DEALING,
    EVENT_COUNT,
    HOMING,
    NEXT_DEAL,
    SEATING,
    Events,
    Progress,
)
from winnable.engines.kernel.compiler import Record, inlined, lowest

HOLD_COUNT = 256 * EVENT_COUNT
DECIDED = 0

_KINDS = EVENT_COUNT // 64

# No two holds of the stack are about the same two events.
MAX_HOLDS = EVENT_COUNT * EVENT_COUNT // 2


class Blockers(NamedTuple):
    """Events that keep another from happening. `deals` has a bit for each stage."""

    seats: int
    homes: int
    deals: int


_ENTRY = np.dtype(
    [
        ("hold", "i4"),
        ("decisions", "i4"),  # how many of the holds up to this one are decisions
        ("cause", "i4"),  # the clause that called for it, or `DECIDED`
        ("marked", "?"),
    ],
    align=True,
)

HOLDS = np.dtype(
    [
        ("size", "i8"),
        ("decisions", "i8"),
        ("held", "i8", _KINDS),  # the events that wait for any, as a set of each kind
        ("awaited", "i8", (EVENT_COUNT, _KINDS)),
        ("places", "u2", HOLD_COUNT),
        ("stack", _ENTRY, MAX_HOLDS),
    ],
    align=True,
)


@inlined
def hold_of(event: int, awaited: int) -> int:
    return event << 8 | awaited


@inlined
def reverse(hold: int) -> int:
    return hold_of(hold & 255, hold >> 8)


@inlined
def is_on(holds: Record, hold: int) -> bool:
    return bool(holds.awaited[hold >> 8, hold >> 6 & 3] & only(hold & 63))


@inlined
def is_ruled_out(holds: Record, hold: int) -> bool:
    return is_on(holds, reverse(hold))


@inlined
def ruled_out_at(holds: Record, hold: int) -> int:
    """The place of a hold's reverse in the stack, or one beyond all places."""
    return int(holds.places[reverse(hold)]) if is_ruled_out(holds, hold) else MAX_HOLDS


@inlined
def put_on(holds: Record, hold: int, cause: int) -> None:
    holds.decisions += cause == DECIDED
    entry, event = holds.stack[holds.size], hold >> 8
    entry.hold, entry.decisions, entry.cause, entry.marked = hold, holds.decisions, cause, False
    holds.held[event >> 6] |= only(event & 63)
    holds.awaited[event, hold >> 6 & 3] |= only(hold & 63)
    holds.places[hold] = holds.size
    holds.size += 1


@inlined
def keep_decisions(holds: Record, decisions: int) -> None:
    """Take off the holds that came with later decisions, or all of them for -1."""
    while holds.size and holds.stack[holds.size - 1].decisions > decisions:
        holds.size -= 1
        hold = holds.stack[holds.size].hold
        event = hold >> 8
        holds.awaited[event, hold >> 6 & 3] ^= only(hold & 63)
        if not holds.awaited[event, 0] | holds.awaited[event, 1] | holds.awaited[event, 2]:
            holds.held[event >> 6] ^= only(event & 63)
    holds.decisions = max(decisions, 0)


@inlined
def still_awaited(holds: Record, event: int, now: Progress) -> Blockers:
    seats, homes = holds.awaited[event, 0] & ~now.seated, holds.awaited[event, 1] & ~now.home
    return Blockers(seats, homes, holds.awaited[event, 2] & -only(now.stage + 1))


@inlined
def _is_held(holds: Record, event: int, now: Progress) -> bool:
    seats, homes, deals = still_awaited(holds, event, now)
    return seats | homes | deals != 0


@inlined
def _held_cards(holds: Record, kind: int, cards: int, now: Progress) -> int:
    held, cards = 0, cards & holds.held[kind >> 6]
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        held |= only(card) if _is_held(holds, kind + card, now) else 0
    return held


@inlined
def held_among(holds: Record, events: Events, now: Progress) -> Events:
    seats = _held_cards(holds, SEATING, events.seats, now)
    if events.seats & NEXT_DEAL and _is_held(holds, DEALING + now.stage + 1, now):
        seats |= NEXT_DEAL
    return Events(seats, _held_cards(holds, HOMING, events.homes, now))
