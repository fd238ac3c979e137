"""A kinder game than the real one, in which nearly every move is made at once and for good.

A card that has been bare stays a place to pack on, and a card that could get away stays within
reach. Two things are still scarce: spaces, which cards are *parked* in, and, when the outlook is
*strict*, parents. Whatever can be won from a position can be won here; docs/solver.md says why.
"""

import numpy as np

from winnable.game.rules import MAX_COLUMNS
from winnable.solver.cards import (
    BASES,
    CARDS,
    FIRST_OF_EACH_COLOR,
    FLOORS,
    TWIN,
    column_of,
    first_children,
    first_parents,
    only,
    twins,
)
from winnable.solver.compiler import Record, count, inlined, int64, lowest
from winnable.solver.moves import liftable
from winnable.solver.position import column_under

# Each field but the stage is a set of cards.
OUTLOOK = np.dtype(
    [
        ("stage", "i8"),
        ("bared", "i8"),  # has had nothing on it, and no deal has covered it since
        ("once_bared", "i8"),  # was bared before some deal
        ("left", "i8"),  # has left the place where it lay
        ("moved", "i8"),  # has left, or been carried off in a run
        ("home", "i8"),
        ("outside", "i8"),  # has had no place in the tableau, so nothing packs on it
        ("parked", "i8"),  # takes up a space, for want of a parent
        ("cleared", "i8"),  # the floors that have been bared
        ("exempt", "i8"),  # may not really be on a parent, so is in nobody's way
        ("after_twin", "i8"),  # must stay until its twin has left
        ("after_host", "i8"),  # must stay until its second parent has moved
        # What `play_out` found.
        ("may_park", "i8"),
        ("in_twins_way", "i8"),
        ("in_hosts_way", "i8"),
    ],
    align=True,
)

# What the outlooks of one position share.
PILES = np.dtype(
    [
        ("cards", "i8", MAX_COLUMNS),  # all that a pile holds now or will be dealt
        ("covers", "i8", 64),  # the card or floor that each stock card was dealt over
    ],
    align=True,
)


@inlined
def begin(game: Record, position: Record, piles: Record, outlook: Record) -> None:
    outlook.stage = position.stage
    outlook.bared = position.bare | position.loose | (position.home if game.take_back else 0)
    outlook.moved = outlook.left = outlook.home = position.home
    outlook.outside = position.home if game.deals_to_columns else position.home | position.talon
    outlook.parked = outlook.cleared = outlook.once_bared = outlook.exempt = 0
    outlook.after_twin = outlook.after_host = 0
    if position.stage == game.last_stage:
        return
    for pile in range(game.deal_width):
        piles.cards[pile] = game.pile_cards[pile] & position.talon
    tops = position.bare if game.deals_to_columns else 0
    while tops:
        column = column_under(position, lowest(tops))
        piles.cards[column_of(lowest(column & FLOORS))] |= column
        tops &= tops - 1


@inlined
def free_spaces(bared: int, cleared: int, parked: int) -> int:
    return min(count(bared & FLOORS), count(cleared) - count(parked))


@inlined
def _uncovered(game: Record, position: Record, piles: Record, leaving: int) -> int:
    cards = 0
    newcomers = leaving & game.undealt[position.stage]
    leaving ^= newcomers
    while leaving:
        cards |= only(position.under[lowest(leaving)])
        leaving &= leaving - 1
    while newcomers:
        cards |= piles.covers[lowest(newcomers)]
        newcomers &= newcomers - 1
    return cards & (CARDS | FLOORS)


@inlined
def _with_runs(game: Record, position: Record, heads: int) -> int:
    """These cards, and those that they carry."""
    on_first, on_second = position.on_first & game.first_runs, position.on_second & game.second_runs
    cards = heads
    while heads:
        below = first_children(game, heads)
        heads = (below & on_first | twins(below) & on_second) & ~cards
        cards |= heads
    return cards


@inlined
def play_out(game: Record, position: Record, piles: Record, outlook: Record, strict: bool) -> bool:
    """Make every move but parking and dealing, and say whether that leaves a win likely."""
    bared, left, moved, home = outlook.bared, outlook.left, outlook.moved, outlook.home
    outside, parked, cleared = outlook.outside, outlook.parked, outlook.cleared
    fillers = game.space_fillers if outlook.stage >= game.first_space_stage else 0
    taken = pinned = held = contested = 0
    while True:
        # 1. Where could each card go?
        cleared |= bared & FLOORS
        spaces = free_spaces(bared, cleared, parked)
        if spaces >= game.plenty_of_spaces + strict:
            return True
        parkable = fillers if spaces > 0 else 0
        if not game.space_takes_runs:
            parkable &= bared | twins(left)
        first = first_children(game, bared & ~outside)
        packable = may_settle = first | twins(first)
        parks_freely = parkable if game.parking_is_free else 0

        # 2. A card that has left, and has had only one parent to go to, is on that parent. Its
        #    twin cannot go there, and a parent of another suit cannot move from under it.
        if strict:
            first = first_children(game, (bared | outlook.once_bared) & ~outside)
            one_parent = first ^ twins(first)
            sitting = left & one_parent & ~(home | parked | outlook.exempt)
            taken = twins(sitting)
            may_settle = (first | twins(first)) & ~taken
            contested = one_parent & ~outlook.exempt
            if game.suit_runs:
                pinned = twins((sitting & ~(first | twins(parked) | parkable)) << 1) & ~moved
            held = outlook.after_twin & ~twins(left) | outlook.after_host & ~twins(moved >> 1)

        # 3. Move. Of twins that want the same parent, a parked one goes first.
        on_first, on_second = position.on_first & ~left, position.on_second & ~left
        movers = liftable(game, bared & ~pinned, on_first, on_second) & ~(left | held)
        in_reach = home | bared & CARDS
        going_home = in_reach & ~(in_reach + BASES) & ~home
        packing = movers & packable & ~(taken | twins(parked) & contested)
        packing &= ~((packing & contested & FIRST_OF_EACH_COLOR) << TWIN)
        stepping_aside = movers & (parkable & (on_first | on_second) | parks_freely)
        changing_floor = movers & parkable & position.on_floor & ~(going_home | parks_freely)
        leaving = packing | stepping_aside | changing_floor | going_home & ~left
        settling = parked & (may_settle | going_home)
        left |= leaving
        entering = outside & bared & (packable | parks_freely) & left
        home |= going_home
        # A card that goes home gets out of the way, even if it had left before.
        if not leaving | entering | settling | (going_home if strict else 0):
            break
        outside ^= entering
        parked = parked ^ settling | changing_floor
        bared |= _uncovered(game, position, piles, leaving)
        if strict and game.suit_runs:
            moved |= _with_runs(game, position, leaving)

    # 4. Note what else could be tried.
    outlook.bared, outlook.left, outlook.moved, outlook.home = bared, left, moved, home
    outlook.outside, outlook.parked, outlook.cleared = outside, parked, cleared
    outlook.may_park = parkable & (movers | outside & bared & left)
    outlook.in_twins_way = outlook.in_hosts_way = 0
    if strict:
        unpinned = liftable(game, bared, on_first, on_second) & ~(left | held)
        outlook.in_twins_way = twins(taken & (unpinned & packable | parked))
        stuck = _with_runs(game, position, unpinned & ~movers & (packable | parkable))
        outlook.in_hosts_way = twins((stuck & pinned) >> 1)
    return bool(home == CARDS)


@inlined
def park(game: Record, position: Record, piles: Record, outlook: Record, card: int) -> None:
    if not outlook.left & only(card):
        outlook.bared |= _uncovered(game, position, piles, only(card))
        outlook.parked |= only(card)
        outlook.left |= only(card)
        outlook.moved |= _with_runs(game, position, only(card))
    outlook.outside &= ~only(card)


@inlined
def deal(game: Record, position: Record, piles: Record, outlook: Record) -> None:
    """Cover the one card of each pile that was bared and could not get away."""
    outlook.once_bared |= outlook.bared
    if outlook.bared & game.awaiting[outlook.stage]:
        # The deal may shut cards into spaces.
        has_space = free_spaces(outlook.bared, outlook.cleared, outlook.parked) > 0
        outlook.exempt |= outlook.left & game.space_fillers if has_space else 0
        outlook.exempt |= outlook.parked | twins(outlook.parked)
    stayed = outlook.bared & ~_with_runs(game, position, outlook.left)
    first = outlook.stage * game.deal_width
    for pile in range(min(game.deal_width, game.stock_size - first)):
        card = int64(game.stock[first + pile])
        covered = stayed & piles.cards[pile]
        piles.covers[card] = covered
        outlook.bared |= only(card)
        parent = first_parents(game, only(card)) if game.deals_to_columns else 0
        if covered & (parent & game.first_runs | twins(parent) & game.second_runs):
            # It forms a run there, which is no better than having got away.
            outlook.left |= only(card)
            outlook.moved |= only(card)
            outlook.exempt |= only(card)
        else:
            outlook.bared ^= covered
    outlook.stage += 1
