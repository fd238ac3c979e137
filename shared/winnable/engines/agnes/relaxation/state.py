"""The relaxation: an easier game, in which nearly every move is made at once and for good.

A card that has been bare stays a place to pack on, and a card that could get away stays within
reach. Two things are still scarce: spaces, which cards are *parked* in, and, when the check is
*strict*, parents. Whatever can be won from a position can be won here.
docs/internals/agnes-engine.md says why.

This file has the game's state, parking and dealing. `play_out.py` makes the other moves.
"""

from typing import NamedTuple

import numpy as np

from winnable.engines.agnes.cards import (
    CARDS,
    FLOORS,
    HOME,
    children,
    only,
    with_runs,
    with_twins,
)
from winnable.engines.kernel.compiler import Array, Record, count, inlined, int64, lowest

_NO_CARD = 1 << HOME

# Each field but the first two is a set of cards.
STATE = np.dtype(
    [
        ("stage", "i8"),
        ("shut_ins", "i8"),  # how many more cards the deals so far may have shut into spaces
        ("bared", "i8"),  # has had nothing on it, and no deal has covered it since
        ("once_bared", "i8"),  # was bared before some deal
        ("left", "i8"),  # has left the place where it lay
        ("moved", "i8"),  # has left, or been carried off in a run
        ("home", "i8"),
        ("outside", "i8"),  # has had no place in the tableau, so nothing packs on it
        ("parked", "i8"),  # takes up a space, for want of a parent
        ("cleared", "i8"),  # the floors that have been bared
        ("maybe_shut", "i8"),  # had left when a deal landed on a bared floor
        ("exempt", "i8"),  # may not really be on a parent, so is in nobody's way
        ("after_twin", "i8"),  # must stay until its twin has left
        ("after_host", "i8"),  # must stay until its second parent has moved
        ("after_either", "i8"),  # must stay until one of the two has happened
    ],
    align=True,
)


class Lodging(NamedTuple):
    """The top cards that a base waits for, and those that pack on none: see `lodgers.py`."""

    lodgers: int
    barred_tops: int


# The states of one position share an array `under`. It is the position's, plus the card or floor
# that each stock card was dealt over.


@inlined
def begin(game: Record, position: Record, under: Array, state: Record, exempt: int) -> None:
    state.stage = position.stage
    state.bared = position.bare | position.loose | (position.home if game.take_back else 0)
    state.moved = state.left = state.home = position.home
    state.outside = position.home if game.deals_to_columns else position.home | position.talon
    state.parked = state.cleared = state.once_bared = 0
    state.exempt = exempt
    state.after_twin = state.after_host = state.after_either = 0
    state.maybe_shut = state.shut_ins = 0
    for card in range(64):
        under[card] = position.under[card]
    under[HOME] = HOME


@inlined
def uncovered_by(under: Array, leaving: int) -> int:
    # Seldom do more than two leave, and a loop of varying length costs more than two idle turns.
    cards = 0
    for _ in range(2):
        cards |= only(under[lowest(leaving | _NO_CARD)])
        leaving &= leaving - 1
    while leaving:
        cards |= only(under[lowest(leaving)])
        leaving &= leaving - 1
    return cards & (CARDS | FLOORS)


@inlined
def never_shut(state: Record) -> int:
    """The cards that, if parked, are on a bared floor. One twin may be parked for the other."""
    return ~with_twins(state.maybe_shut)


@inlined
def may_be_shut_in(state: Record) -> int:
    """The cards that seem to be on a parent, and could really be in a space under a dealt card."""
    room = count(state.cleared) - count(state.parked)
    open_floors = count(state.bared & FLOORS) - count(state.parked & never_shut(state))
    return int(state.maybe_shut) if state.shut_ins and room > open_floors else 0


@inlined
def shut_in(state: Record, card: int) -> None:
    state.exempt |= only(card)
    state.shut_ins -= 1


@inlined
def park(game: Record, position: Record, under: Array, state: Record, card: int) -> None:
    if not state.left & only(card):
        state.bared |= only(under[card]) & (CARDS | FLOORS)
        state.parked |= only(card)
        state.left |= only(card)
        state.moved |= with_runs(game, only(card), position.on_first, position.on_second)
    state.outside &= ~only(card)


@inlined
def deal(game: Record, position: Record, under: Array, state: Record) -> None:
    """Cover the one card of each pile that was bared and could not get away."""
    state.once_bared |= state.bared
    floors = state.bared & game.awaiting[state.stage]
    state.maybe_shut |= state.left & game.space_fillers if floors else 0
    state.shut_ins += count(floors)
    stayed = state.bared & ~with_runs(game, state.left, position.on_first, position.on_second)
    first, bared, linked = state.stage * game.deal_width, state.bared, 0
    for pile in range(min(game.deal_width, game.stock_size - first)):
        card = int64(game.stock[first + pile])
        tableau = position.columns[pile] if game.deals_to_columns else 0
        covered = lowest(stayed & (tableau | game.pile_cards[pile] & position.talon) | _NO_CARD)
        under[card] = covered
        if game.dealt_links[card] & only(covered):
            linked |= only(card)
        else:
            bared &= ~only(covered)
    dealt = game.undealt[state.stage] ^ game.undealt[state.stage + 1]
    if state.stage == game.last_deal_stage:
        # The real deal may have come earlier, and its cards have since moved onto such parents.
        linked |= dealt & children(game, state.bared ^ bared | dealt)
        bared |= uncovered_by(under, linked)
    state.bared = bared | dealt
    # A card that forms a run where it lands is no better off than one that has got away.
    state.left |= linked
    state.moved |= linked
    state.exempt |= linked
    state.stage += 1
