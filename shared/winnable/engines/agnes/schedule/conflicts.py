"""Why an attempt got stuck: a few of its events, of which a win must put off at least one.

From where the attempt ended, let events go on happening, with nothing in their way but the holds
and what the attempt did. Any win must get beyond that, by an event that is *refused* there, and so
must make that event come before one of its *blockers*. Each refusal that can be overlooked without
reaching a win is overlooked, so that few are left.
"""

from winnable.engines.agnes.cards import CARDS, children, only, parents, with_twins
from winnable.engines.agnes.schedule.clauses import draft
from winnable.engines.agnes.schedule.events import (
    DEALING,
    HOMING,
    NEXT_DEAL,
    SEATING,
    Events,
    Progress,
    after,
    first_of,
    gone_for_good,
    in_play,
    in_sight,
    just,
    may_hold_cards,
    room_and_crowding,
    sitters,
    unhindered,
    without,
)
from winnable.engines.agnes.schedule.holds import (
    MAX_HOLDS,
    Blockers,
    held_among,
    hold_of,
    ruled_out_at,
    still_awaited,
)
from winnable.engines.kernel.compiler import Record, inlined, int64, kernel, lowest
from winnable.engines.kernel.splicing import spliced

_EVERY_EVENT = CARDS | NEXT_DEAL
_NO_REASON_YET = 1 << 62


@inlined
def _first_blocker(blockers: Blockers) -> tuple[int, Blockers]:
    """One of them, and the rest."""
    seats, homes, deals = blockers
    if seats:
        return SEATING + lowest(seats), Blockers(seats & seats - 1, homes, deals)
    if homes:
        return HOMING + lowest(homes), Blockers(seats, homes & homes - 1, deals)
    return DEALING + lowest(deals), Blockers(seats, homes, deals & deals - 1)


@inlined
def _covering_deal(outset: Record, now: Progress, card: int) -> Blockers:
    """The deal of the nearest card over this one that is stuck too, unless it was made already."""
    cover = outset.dealt_over[card]
    while (now.seated | now.home) & only(cover):
        cover = outset.dealt_over[cover]
    return Blockers(0, 0, only(outset.deals[cover]) & ~only(outset.stage))


@inlined
def _crowd(
    game: Record,
    outset: Record,
    past: Progress,
    now: Progress,
    seekers: int,
    room: int,
    crowding: int,
) -> Blockers:
    """Why some twins have no room: others took the parents and the spaces, or parents went home.

    A parent that may return from home is missing only for want of room for itself.
    """
    gone, more = 0, seekers
    while more:
        seekers |= more | (crowding if more & game.space_fillers else 0)
        gone = parents(game, seekers) & now.uncovered & past.home & ~(room & outset.returning)
        more = with_twins(gone & outset.returning) & ~seekers
    return Blockers(seekers & sitters(outset, past, now) & past.seated, gone & ~outset.home, 0)


@kernel
def _weight(holds: Record, blockers: Blockers, event: int) -> int:
    """How poor a reason these are. Each that may yet be put off is worse than any that may not."""
    weight = 0
    while blockers.seats | blockers.homes | blockers.deals:
        blocker, blockers = _first_blocker(blockers)
        weight += 1 + ruled_out_at(holds, hold_of(blocker, event))
    return weight


@inlined
def _better(
    holds: Record, event: int, reason: tuple[int, Blockers], blockers: Blockers
) -> tuple[int, Blockers]:
    weight = _weight(holds, blockers, event)
    return (weight, blockers) if weight < reason[0] else reason


@kernel
def _reason(
    game: Record, schedule: Record, past: Progress, now: Progress, event: int
) -> tuple[int, Blockers]:
    """The best reason for a refusal, and its weight. Each way to be refused has its case here."""
    outset, holds, card = schedule.outset, schedule.holds, only(event & 63)

    # 1. It is held. Any event that it waits for will do.
    awaited = still_awaited(holds, event, now)
    reason = int64(_NO_REASON_YET), awaited
    while awaited.seats | awaited.homes | awaited.deals:
        seats, homes, deals = awaited
        awaited = _first_blocker(awaited)[1]
        one = Blockers(seats ^ awaited.seats, homes ^ awaited.homes, deals ^ awaited.deals)
        reason = _better(holds, event, reason, one)
    if event >= DEALING:
        return reason

    # 2. A deal has covered its card, or its card has gone home.
    if card & ~in_play(outset, now):
        reason = _better(holds, event, reason, _covering_deal(outset, now, event & 63))
    if event < HOMING and card & gone_for_good(outset, past):
        reason = _better(holds, event, reason, Blockers(0, card, 0))

    # 3. There is no room for its card, or for the child that must get off it.
    seekers = with_twins(card)
    if event >= HOMING:
        seekers = children(game, card & may_hold_cards(outset, past))
    room, crowding = room_and_crowding(game, outset, past, now)
    if seekers & ~room:
        crowd = _crowd(game, outset, past, now, seekers, room, crowding)
        reason = _better(holds, event, reason, crowd)
    return reason


@kernel
def _go_on(
    game: Record, schedule: Record, past: Progress, now: Progress, checked: Events
) -> tuple[Progress, Events]:
    """How far the events get if only the `checked` ones can be refused, and which of those are."""
    while True:
        events = in_sight(game, schedule.outset, now)
        doubtful = Events(events.seats & checked.seats, events.homes & checked.homes)
        hindered = without(doubtful, unhindered(game, schedule.outset, past, now))
        held = held_among(schedule.holds, without(doubtful, hindered), now)
        refused = Events(hindered.seats | held.seats, hindered.homes | held.homes)
        events = without(events, refused)
        if not events.seats | events.homes:
            return now, refused
        now = after(game, schedule.outset, now, events, False)


@kernel
def _overlook(
    game: Record, schedule: Record, past: Progress, now: Progress, checked: Events, is_open: bool
) -> tuple[Progress, Events]:
    """Overlook as many refusals as can be: those with a blocker to put off, or else the others."""
    now, refused = _go_on(game, schedule, past, now, checked)
    untried = checked
    while refused.seats & untried.seats | refused.homes & untried.homes:
        event = first_of(Events(refused.seats & untried.seats, refused.homes & untried.homes), now)
        untried = without(untried, just(event))
        weight = _reason(game, schedule, past, now, event)[0]
        if weight and (weight > MAX_HOLDS) == is_open:
            fewer = without(checked, just(event))
            further, refused_there = _go_on(game, schedule, past, now, fewer)
            if further.home != CARDS:
                now, refused, checked = further, refused_there, fewer
    return now, refused


@spliced
def draft_clause(game: Record, schedule: Record, past: Progress) -> None:
    """Draft the clause of an attempt that got stuck at `past`."""
    # First spare the search decisions, and then spare the clause holds that have no part in it.
    now, refused = past, Events(int64(_EVERY_EVENT), int64(_EVERY_EVENT))
    for is_open in (True, False):
        now, refused = _overlook(game, schedule, past, now, refused, is_open)
    while refused.seats | refused.homes:
        event = first_of(refused, now)
        refused = without(refused, just(event))
        blockers = _reason(game, schedule, past, now, event)[1]
        while blockers.seats | blockers.homes | blockers.deals:
            blocker, blockers = _first_blocker(blockers)
            draft(schedule.clauses, hold_of(blocker, event))
