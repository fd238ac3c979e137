"""Dead ends: positions that are lost even in a game with far kinder rules.

In that game nothing is ever used up. A card that has been bare can take any number of cards for
good, and so can a space. Only a deal covers, and only the cards that could not get away.
"""

import numpy as np

from winnable.game.rules import MAX_COLUMNS
from winnable.solver.cards import (
    CARDS,
    FLOORS,
    children,
    column_of,
    first_children,
    first_parents,
    next_home,
    only,
    twins,
)
from winnable.solver.compiler import Record, inlined, kernel, lowest
from winnable.solver.moves import liftable
from winnable.solver.position import column_under

OUTLOOK = np.dtype(
    [
        ("under", "u1", 64),
        ("piles", "i8", MAX_COLUMNS),
        ("bared", "i8"),
        ("on_first", "i8"),
        ("on_second", "i8"),
        ("left", "i8"),
        ("home", "i8"),
        ("outside", "i8"),  # cards that have had no place in the tableau
    ],
    align=True,
)


@inlined
def _play_all(game: Record, outlook: Record, stage: int) -> None:
    bared, left, home, outside = outlook.bared, outlook.left, outlook.home, outlook.outside
    fillers = game.space_fillers if stage >= game.first_space_stage else 0
    while True:
        placeable = children(game, bared & ~outside) | (fillers if bared & FLOORS else 0)
        movers = liftable(game, bared, outlook.on_first & ~left, outlook.on_second & ~left)
        going_home = ((home | bared & CARDS) + 0x0001_0001_0001_0001) ^ (home | bared & CARDS)
        going_home = (going_home >> 1) & CARDS & ~home
        leaving = (movers & placeable | going_home) & ~left
        entering = outside & bared & placeable
        home |= going_home
        if not leaving | entering:
            break
        left |= leaving
        outside ^= entering
        while leaving:
            bared |= only(outlook.under[lowest(leaving)]) & (CARDS | FLOORS)
            leaving &= leaving - 1
    outlook.bared, outlook.left, outlook.home, outlook.outside = bared, left, home, outside


@inlined
def _deal(game: Record, outlook: Record, stage: int) -> None:
    moved = reached = outlook.left
    on_first, on_second = outlook.on_first & game.first_runs, outlook.on_second & game.second_runs
    while reached:
        below = first_children(game, reached)
        reached = (below & on_first | twins(below) & on_second) & ~moved
        moved |= reached
    first = stage * game.deal_width
    for pile in range(min(game.deal_width, game.stock_size - first)):
        card = np.int64(game.stock[first + pile])
        stuck = outlook.bared & outlook.piles[pile] & ~moved
        outlook.under[card] = lowest(stuck) if stuck else 63
        outlook.bared ^= stuck | only(card)
        outlook.piles[pile] |= only(card)
        if game.deals_to_columns:
            parent = first_parents(game, only(card))
            outlook.on_first |= only(card) if parent & stuck else 0
            outlook.on_second |= only(card) if twins(parent) & stuck else 0


@kernel
def is_dead_end(game: Record, position: Record, outlook: Record) -> bool:
    for card in range(64):
        outlook.under[card] = position.under[card]
    outlook.bared = position.bare | position.loose | (position.home if game.take_back else 0)
    outlook.on_first, outlook.on_second = position.on_first, position.on_second
    outlook.left = outlook.home = position.home
    outlook.outside = position.home if game.deals_to_columns else position.home | position.talon
    if not game.deals_to_columns:
        for pile in range(game.deal_width):
            outlook.piles[pile] = game.pile_cards[pile]
    elif position.stage < game.last_stage:
        tops = position.bare
        while tops:
            column = column_under(position, lowest(tops))
            outlook.piles[column_of(lowest(column & FLOORS))] = column
            tops &= tops - 1
    for stage in range(position.stage, game.last_stage + 1):
        _play_all(game, outlook, stage)
        if stage < game.last_stage:
            _deal(game, outlook, stage)
    return bool(outlook.home != CARDS)
