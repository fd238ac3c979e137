"""A game as events that happen once each, and what each of them needs.

Where any packed cards move together and no deal can cover them, it does not matter which parent or
space holds a card, only that there are enough. A card is then *seated*, when it first moves onto a
parent or into a space, and it goes home. Those and the deals are the events.

The *talon* is the stock, the waste and the reserves.
docs/internals/agnes-engine.md has the arguments.
"""

from typing import NamedTuple

import numpy as np

from winnable.engines.agnes.cards import (
    CARDS,
    FLOORS,
    HOME,
    TALON,
    children,
    first_children,
    next_home,
    only,
    parents,
    twins,
    with_twins,
)
from winnable.engines.agnes.moves import liftable
from winnable.engines.kernel.compiler import Record, count, inlined, int64, kernel, lowest

# An event is one of these plus its card, or plus the stage that the deal begins.
SEATING, HOMING, DEALING = 0, 64, 128
EVENT_COUNT = 192

NEXT_DEAL = only(HOME)


class Events(NamedTuple):
    """A set of events. `seats` may hold `NEXT_DEAL` too."""

    seats: int
    homes: int


class Progress(NamedTuple):
    """The events that have happened, and the cards that they have brought into play."""

    seated: int
    home: int
    stage: int
    uncovered: int  # the floors and cards that have been in the run at the end of a column
    reached: int  # the cards of the waste and the reserves that have nothing left on them


# What never changes while the events of one position are put in order.
OUTSET = np.dtype(
    [
        ("sitting", "i8"),  # is home, on a parent, or on a floor that it could go back to
        ("unseated", "i8"),  # the other cards of the tableau
        ("talon", "i8"),
        ("home", "i8"),
        ("returning", "i8"),  # all cards if they may come back from home, else none
        ("stage", "i8"),
        ("uncovers", "i8", 64),  # the run, the floor or the talon's card that a card lies on
        ("dealt_over", "i8", 64),  # the next card of the same pile of the talon
        ("deals", "i8", 64),  # the stage at which a card of the talon has been dealt
    ],
    align=True,
)


@inlined
def _runs_ending_in(game: Record, position: Record, cards: int) -> int:
    """A run that could go back to its floor counts as sitting there, so the floor comes along."""
    runs = liftable(game, cards, position.on_first, position.on_second) | cards & FLOORS
    fillers = runs & position.on_floor & game.space_fillers
    while fillers:
        runs |= only(position.under[lowest(fillers)])
        fillers &= fillers - 1
    return runs


@inlined
def _stack_talon(game: Record, position: Record, outset: Record) -> None:
    dealt = position.talon & ~game.undealt[position.stage]
    while dealt:
        card = lowest(dealt)
        dealt &= dealt - 1
        outset.uncovers[card] = only(position.under[card]) & CARDS
        outset.dealt_over[position.under[card]], outset.deals[card] = card, position.stage
    for pile in range(game.deal_width):
        top = position.loose & game.pile_cards[pile]
        for stage in range(position.stage, game.last_stage):
            place = stage * game.deal_width + pile
            if place < game.stock_size:
                card = int64(game.stock[place])
                outset.uncovers[card], outset.deals[card] = top, stage + 1
                outset.dealt_over[lowest(top) if top else TALON] = card
                top = only(card)


@kernel
def set_out(game: Record, position: Record, outset: Record, returns: bool) -> Progress:
    packed = position.on_first | position.on_second
    outset.sitting = packed | position.on_floor & game.space_fillers | position.home
    outset.unseated = cards = CARDS & ~(outset.sitting | position.talon)
    outset.talon, outset.home, outset.stage = position.talon, position.home, position.stage
    outset.returning = CARDS if returns else 0
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        outset.uncovers[card] = _runs_ending_in(game, position, only(position.under[card]))
    uncovered = _runs_ending_in(game, position, position.bare) | position.home & outset.returning
    if game.deals_to_columns:
        # The rest of the stock is in play at once, as if each card had a column of its own.
        outset.talon = 0
        return Progress(0, position.home, game.last_stage, uncovered | position.talon, 0)
    _stack_talon(game, position, outset)
    return Progress(0, position.home, int64(position.stage), uncovered, position.loose)


@inlined
def sitters(outset: Record, past: Progress, now: Progress) -> int:
    """The cards that take up a parent or a space."""
    return int((past.seated | outset.sitting) & now.uncovered & ~now.home)


@inlined
def gone_for_good(outset: Record, past: Progress) -> int:
    return int(past.home & ~outset.returning)


@inlined
def in_play(outset: Record, now: Progress) -> int:
    return int(now.uncovered | now.reached | now.home & outset.returning)


@inlined
def may_hold_cards(outset: Record, past: Progress) -> int:
    """The cards that must shed any child before they go home."""
    return int(CARDS & ~outset.talon | past.seated)


@inlined
def room_and_crowding(
    game: Record, outset: Record, past: Progress, now: Progress
) -> tuple[int, int]:
    """The twins that have room for one more to sit, and those that spill over into spaces.

    A card that may return from home counts as a parent if there is room for it.
    """
    sitting, hosts = sitters(outset, past, now), now.uncovered & ~past.home
    one_sits, two_sit = with_twins(sitting), sitting & twins(sitting)
    while True:
        first = first_children(game, hosts)
        one_parent, two_parents = first | twins(first), first & twins(first)
        room = one_parent & ~one_sits | two_parents & ~two_sit
        first_spills = one_sits & ~one_parent & game.space_fillers
        second_spills = two_sit & ~two_parents & game.space_fillers
        # Each of those sets has both twins for every card that spills.
        if 2 * count(hosts & FLOORS) > count(first_spills) + count(second_spills):
            room |= game.space_fillers
        returning = outset.returning & now.uncovered & room & ~hosts
        if not returning:
            return room, first_spills | second_spills
        hosts |= returning


@inlined
def in_sight(game: Record, outset: Record, now: Progress) -> Events:
    """What could happen next if no event ever stood in another's way."""
    cards = now.uncovered | outset.talon & ~game.undealt[now.stage]
    room = children(game, now.uncovered) | (game.space_fillers if now.uncovered & FLOORS else 0)
    seats = cards & room & ~(now.seated | outset.sitting)
    deals = NEXT_DEAL if now.stage < game.last_stage else 0
    return Events(seats | deals, cards & next_home(now.home))


@inlined
def unhindered(game: Record, outset: Record, past: Progress, now: Progress) -> Events:
    """The events that nothing of `past` stands in the way of, given the help of all in `now`.

    If the two are the same, those that are also in sight are just the legal ones.
    """
    room, cards = room_and_crowding(game, outset, past, now)[0], in_play(outset, now)
    stuck_under_child = parents(game, CARDS & ~room) & may_hold_cards(outset, past)
    seats = cards & room & ~gone_for_good(outset, past)
    return Events(seats | NEXT_DEAL, cards & ~stuck_under_child)


@inlined
def after(game: Record, outset: Record, now: Progress, events: Events, covers: bool) -> Progress:
    """Let the events happen. Unless it `covers`, a deal leaves the older cards within reach."""
    seated, home = now.seated | events.seats & CARDS, now.home | events.homes
    stage, uncovered, reached = now.stage, now.uncovered | events.seats & CARDS, now.reached
    leaving = (seated | home) & ~(now.seated | now.home) & (outset.unseated | reached)
    while leaving:
        card = lowest(leaving)
        leaving &= leaving - 1
        if outset.talon & only(card):
            reached |= outset.uncovers[card]
            leaving |= outset.uncovers[card] & (seated | home)
        else:
            uncovered |= outset.uncovers[card]
    if events.seats & NEXT_DEAL:
        first = stage * game.deal_width
        for pile in range(min(game.deal_width, game.stock_size - first)):
            reached &= ~game.pile_cards[pile] if covers else CARDS
            reached |= only(game.stock[first + pile])
        stage += 1
    return Progress(seated, home, stage, uncovered, reached)


@inlined
def first_of(events: Events, now: Progress) -> int:
    """One event of a set that is not empty."""
    if events.seats & CARDS:
        return SEATING + lowest(events.seats)
    return HOMING + lowest(events.homes) if events.homes else DEALING + now.stage + 1


@inlined
def just(event: int) -> Events:
    if event >= DEALING:
        return Events(NEXT_DEAL, 0)
    return Events(0, only(event - HOMING)) if event >= HOMING else Events(only(event), 0)


@inlined
def without(events: Events, others: Events) -> Events:
    return Events(events.seats & ~others.seats, events.homes & ~others.homes)
