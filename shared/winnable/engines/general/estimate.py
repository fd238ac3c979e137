"""How far a position seems from a win. It only orders the search.

A position is weighed in full when it is expanded. Each step from it is weighed by the card that it
moves, which is far cheaper and nearly the same.
"""

import numpy as np

from winnable.engines.general.core.cards import BASES, first, has, next_up, size_of
from winnable.engines.general.core.game import TO_WASTE
from winnable.engines.general.core.position import CELL, FLOOR, HOME, NAMED_FLOOR, TALON
from winnable.engines.kernel.compiler import Record, inlined, int64, kernel
from winnable.game.cards import DECK_SIZE, SUIT_SIZE
from winnable.game.tables import ALL

# What is known of a position without looking into its columns.
SUMMARY = np.dtype(
    [(name, "i8") for name in ("cost", "home", "talon", "cells", "floored", "packed")]
)

SCALES = np.dtype(
    [
        ("sum", SUMMARY),  # its cost is that of the cards in the columns
        ("cost", "i8", DECK_SIZE),  # of each card in a column
        ("pile", "i8", DECK_SIZE),  # each such card, and those under it
    ]
)

_CARDS = range(DECK_SIZE)
_LOWER = np.array([BASES * ((1 << card % SUIT_SIZE) - 1) for card in _CARDS])
_LOWER_IN_SUIT = np.array([(1 << card) - (1 << card - card % SUIT_SIZE) for card in _CARDS])
_LOW = tuple(BASES * ((1 << level) - 1) for level in (4, 8, 11))


@inlined
def _cost_of(game: Record, weights: Record, scales: Record, card: int, under: int) -> int:
    """Of a card that lies on another."""
    pile = scales.pile[under]
    is_packed = has(game.parents[card], under)
    is_in_a_run = is_packed & has(game.carriers[card], under)
    blocks = (pile & _LOWER[card]) != 0
    if is_in_a_run:
        return int64(weights.run_blocks * blocks)
    cost = weights.packed + weights.packed_blocks * blocks
    if not is_packed:
        cost = weights.unpacked + weights.blocks * blocks
    cost += weights.blocks_suit * ((pile & _LOWER_IN_SUIT[card]) != 0)
    return int64(cost + weights.blocks_next * size_of(pile & next_up(scales.sum.home)))


@kernel
def weigh(game: Record, weights: Record, view: Record, scales: Record) -> None:
    floored = int64(view.on[FLOOR])
    for column in range(0 if view.settled else game.columns):
        floored |= view.on[NAMED_FLOOR + column]
    summary = scales.sum
    summary.home, summary.talon, summary.cells = view.on[HOME], view.on[TALON], view.on[CELL]
    summary.floored, cost, packed = floored, 0, 0
    while floored:
        card = first(floored)
        floored &= floored - 1
        scales.cost[card], scales.pile[card] = 0, 1 << card
        while view.on[card]:
            under, card = card, first(view.on[card])
            scales.cost[card] = _cost_of(game, weights, scales, card, under)
            scales.pile[card] = scales.pile[under] | 1 << card
            cost += scales.cost[card]
            packed |= (game.parents[card] >> under & 1) << card
    summary.cost, summary.packed = cost, packed


@inlined
def sum_up_step(
    game: Record, weights: Record, scales: Record, card: int, target: int, after: Record
) -> None:
    """Fill in the summary of the position after a card's step."""
    before, moved = scales.sum, 1 << card
    was_in_a_column = not (before.home | before.talon | before.cells) & moved
    after.cost = before.cost - (scales.cost[card] if was_in_a_column else 0)
    if target < DECK_SIZE:
        after.cost += _cost_of(game, weights, scales, card, target)
    after.home = before.home & ~moved | moved * (target == HOME)
    after.talon = before.talon & ~moved
    after.cells = before.cells & ~moved | moved * (target == CELL)
    after.floored = before.floored & ~moved | moved * (target >= FLOOR)
    after.packed = before.packed & ~moved | moved * (target < DECK_SIZE)


@inlined
def estimate(game: Record, weights: Record, summary: Record, position: Record) -> int:
    cost = summary.cost + weights.away * size_of(ALL & ~summary.home)
    cost += weights.talon * size_of(summary.talon) + weights.cell * size_of(summary.cells)
    cost += weights.floor * size_of(summary.floored & ~game.fillers)
    if game.fillers:
        for low in _LOW:
            cost += weights.low_floor * size_of(summary.floored & low)
        cost += weights.column * size_of(summary.floored)
    if game.stock == TO_WASTE and not game.endless:
        cost += weights.waste * position.dealt + weights.redeal * (game.redeals - position.redeals)
    return int64(cost)
