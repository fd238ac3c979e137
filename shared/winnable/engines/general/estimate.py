"""How far a position seems from a win. It only orders the search."""

import numpy as np

from winnable.engines.general.core.cards import BASES, first, has, next_up
from winnable.engines.general.core.game import TO_WASTE
from winnable.engines.general.core.position import FLOOR, HOME, NAMED_FLOOR, TALON
from winnable.engines.kernel.compiler import Array, Record, count, highest, inlined, int64, kernel
from winnable.game.cards import DECK_SIZE, SUIT_SIZE
from winnable.game.tables import ALL

_COUNTER_BITS = 12
ORDER = np.dtype([("weights", "i8", 24), ("seen", "u4", (2, 1 << _COUNTER_BITS))])

_LOWER = np.array([BASES * ((1 << card % SUIT_SIZE) - 1) for card in range(DECK_SIZE)])
_LOWER_IN_SUIT = np.array(
    [(1 << card) - (1 << card - card % SUIT_SIZE) for card in range(DECK_SIZE)]
)


@inlined
def forget(order: Record) -> None:
    for counter in range(1 << _COUNTER_BITS):
        order.seen[0, counter] = order.seen[1, counter] = 0


@inlined
def _familiarity(counters: Array, kind: int) -> int:
    counter = (np.uint64(kind) * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(64 - _COUNTER_BITS)
    counters[counter] += 1
    return highest(int64(counters[counter]) * int64(counters[counter]))


@kernel
def estimate(game: Record, order: Record, position: Record, view: Record) -> tuple[int, int]:
    """The stage of a surveyed position, and its estimate."""
    w = order.weights
    floors = int64(view.on[FLOOR])
    for column in range(game.columns):
        floors |= view.on[NAMED_FLOOR + column]
    spaces = game.columns - count(floors)
    home, talon = int64(view.on[HOME]), int64(view.on[TALON])
    wanted = next_up(home)
    cost, unpacked = 0, floors & ~game.fillers
    while floors:
        card = first(floors)
        floors &= floors - 1
        below = 1 << card
        while view.on[card]:
            under, card = card, first(view.on[card])
            is_packed = has(game.parents[card], under)
            is_carried = has(game.carriers[card], under)
            unpacked |= int64(not is_packed) << card
            blocks = bool(below & _LOWER[card])
            cost += w[0] * (not is_packed) + w[1] * (is_packed and not is_carried)
            cost += (w[3] if is_carried else w[2]) * blocks
            if not is_carried:
                cost += w[4] * bool(below & _LOWER_IN_SUIT[card]) + w[5] * bool(below & wanted)
                cost += w[6] * count(below & game.parents[card] & ~(1 << under))
            below |= 1 << card
    cost += (
        w[7] * count(ALL & ~home)
        + w[8] * count(talon)
        + w[9] * (game.columns - min(spaces, w[17]) if game.fillers else 0)
    )
    if game.stock == TO_WASTE and not game.endless:
        cost += w[10] * position.dealt + w[11] * (game.redeals - position.redeals)
    cost += w[18] * count(unpacked & view.on[FLOOR])
    kind = (unpacked | talon) + (int64(position.dealt) << DECK_SIZE)
    cost += w[12] * _familiarity(order.seen[0], kind)
    cost += w[13] * _familiarity(order.seen[1], unpacked)
    stage = 0
    if w[14] == 1:
        stage = DECK_SIZE - count(talon)
    elif w[14] == 2:
        stage = DECK_SIZE - count(talon | unpacked)
    elif w[14] == 3:
        stage = DECK_SIZE - (view.row_size - position.dealt)
    elif w[14] == 4:
        stage = DECK_SIZE - count(unpacked)
    return stage // w[15], cost // w[16]
