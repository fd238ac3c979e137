"""How far a position seems from a win. It only orders the search."""

import numpy as np

from winnable.engines.kernel.compiler import Array, Record, count, highest, inlined, int64, lowest
from winnable.engines.klondike.cards import ALL, LEVEL, outnumber, scrambled
from winnable.engines.klondike.position import stock_of

_COUNTERS = 1024
_FRONT_CARDS = 10
_LEAST = 192  # keeps the estimate above zero

# Counting the positions that look alike steers the search away from where it has failed.
FAMILIARITY = np.dtype([("tableaus", "u4", _COUNTERS), ("stocks", "u4", _COUNTERS)])


@inlined
def forget(familiarity: Record) -> None:
    for counter in range(_COUNTERS):
        familiarity.tableaus[counter] = familiarity.stocks[counter] = 0


@inlined
def _half_doublings(counters: Array, cards: int) -> int:
    counter = scrambled(cards) & _COUNTERS - 1
    counters[counter] += 1
    return highest(int64(counters[counter]) * int64(counters[counter]))


@inlined
def _front_of_the_stock(start: Record) -> int:
    if start.stock_size <= _FRONT_CARDS:
        return int64(start.stock)
    return int64(start.before[lowest(start.stock_order[_FRONT_CARDS])])


@inlined
def _tableau_cost(tuning: Record, start: Record, position: Record) -> int:
    cards, squares, heads = 0, 0, int64(position.heads)
    while heads:
        depth = count(start.buried[lowest(heads)]) + 1
        cards, squares = cards + depth, squares + depth * depth
        heads &= heads - 1
    packed = position.loose & ~position.home
    room = count(outnumber(packed | position.heads, packed << LEVEL))
    return int64(tuning.buried * cards + tuning.deep * squares // 4 - tuning.room * room)


@inlined
def _stock_cost(tuning: Record, start: Record, position: Record) -> int:
    spent = tuning.waste * position.waste + tuning.passes * position.passes
    return int64(tuning.stock * count(stock_of(start, position)) + spent)


@inlined
def estimate(
    tuning: Record, start: Record, position: Record, is_advised: bool, familiarity: Record
) -> int:
    front = stock_of(start, position) & _front_of_the_stock(start)
    likeness = tuning.like_tableau * _half_doublings(familiarity.tableaus, position.heads)
    likeness += tuning.like_stock * _half_doublings(familiarity.stocks, front)
    cost = _tableau_cost(tuning, start, position) + _stock_cost(tuning, start, position)
    cost += tuning.away * count(ALL & ~position.home) - tuning.advice * is_advised
    return int64(_LEAST + cost + likeness // 2) // 2
