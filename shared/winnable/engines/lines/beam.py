"""Beam search: of all the positions one step further on, only the most promising are kept.

Where the stock runs out, a position that has dealt more looks nearer to a win than it is. So each
*stage* of the stock has a heap of its own, and they take turns to fill the next layer.
"""

from winnable.engines.general.core.cards import size_of
from winnable.engines.general.core.position import CELL, HOME, TALON
from winnable.engines.general.core.relaxation import is_dead_end
from winnable.engines.general.core.table import ROOT, mixed
from winnable.engines.general.core.view import survey
from winnable.engines.kernel.compiler import Array, Record, inlined, int64
from winnable.engines.kernel.signals import is_stopped
from winnable.engines.kernel.splicing import spliced
from winnable.engines.lines.estimate import MOVE, measure, measure_step
from winnable.engines.lines.nodes import KINDS, Memory, adopt, cost_of, make_child
from winnable.engines.lines.steps import choose_steps
from winnable.game.cards import DECK_SIZE

# A heap's first number is its size. Each other one is a step that may be taken:
#
#     bits 62-45   44-32             31-24   23-16    15-8    7-0
#     guess        place in layer    card    target   dealt   redeals
_PLACE_SHIFT, _GUESS_SHIFT, _BYTE = 32, 45, 255
WIDEST = 1 << _GUESS_SHIFT - _PLACE_SHIFT
STAGES, HEAP_SIZE = 8, 32 * WIDEST

# The search ends after so many layers that came no nearer to a win.
_PATIENCE = 16

# Dead ends and lookalikes do not count towards a layer's width, up to so many times that width.
_TRIES = 8


@spliced
def search_beam(game: Record, plain: Record, memory: Memory, signals: Array) -> None:
    """If there is no win, `best` is where the safe moves home from the root end."""
    desk, nodes, views = memory.desks[0], memory.nodes, memory.views
    begin, end, layer, nearest, idle = int64(ROOT), ROOT + 1, int64(0), 1 << 62, 0
    desk.best = ROOT
    for kind in range(KINDS):
        desk.kinds[kind] = 0
    while begin < end and idle < _PATIENCE:
        for stage in range(desk.stages):
            memory.heaps[stage, 0] = 0
        idle += 1
        for node in range(begin, end):
            if is_stopped(signals):
                return
            if not nodes[node].is_beaten:
                view = views[2 * (node - begin) + layer]
                guess = _offer_steps(game, desk, nodes, memory.heaps, node, node - begin, view)
                if guess < nearest:
                    nearest, idle = guess, 0
        _fill_layer(game, plain, memory, begin, layer)
        begin, end, layer = end, desk.last + 1, 1 - layer


@spliced
def _offer_steps(
    game: Record, desk: Record, nodes: Array, heaps: Array, node: int, place: int, view: Record
) -> int:
    """Put a node's steps on the heaps, and return the least guess after any."""
    position, nearest = nodes[node].position, 1 << 62
    measure(game, desk, position, view)
    if desk.gauge.is_sorted:
        length = nodes[node].length + DECK_SIZE - size_of(view.on[HOME])
        if length < desk.limit:
            desk.limit, desk.best = length, node
        return nearest
    is_safe = choose_steps(game, desk, position, view)
    if is_safe and desk.best == node == desk.last:
        desk.best += 1
    for number in range(desk.steps.count):
        step = desk.steps.each[number]
        length = nodes[node].length + cost_of(game, desk, position, view, step)
        bound, guess = measure_step(game, desk, position, view, step)
        if length + bound < desk.limit:
            nearest = min(nearest, guess)
            offer = place << _PLACE_SHIFT | int64(step.card) << 24 | int64(step.target) << 16
            offer |= int64(step.dealt) << 8 | int64(step.redeals)
            chance = mixed(mixed(desk.seed + node, offer << 8), 0)
            guess += MOVE * length + (chance & desk.noise)
            _push(heaps, _stage(game, desk, view, step), guess << _GUESS_SHIFT | offer)
    return nearest


@inlined
def _stage(game: Record, desk: Record, view: Record, step: Record) -> int:
    if desk.stages == 1:
        return 0
    a_pass = desk.stock.deals_for[desk.start.row_size]
    to_come = desk.stock.deals_for[view.row_size - step.dealt] + a_pass * step.redeals
    return int64(to_come * desk.stages // (a_pass * (game.redeals + 1) + 1))


@spliced
def _fill_layer(game: Record, plain: Record, memory: Memory, begin: int, layer: int) -> None:
    """The views of two layers alternate in one array."""
    desk, nodes, heaps, views = memory.desks[0], memory.nodes, memory.heaps, memory.views
    step, size, alive, stage, empty = desk.steps.each[0], 0, 0, 0, 0
    room = min(WIDEST, _TRIES * desk.width, desk.budget - desk.last)
    while alive < desk.width and size < room and empty < desk.stages:
        if not heaps[stage, 0]:
            stage, empty = (stage + 1 if stage + 1 < desk.stages else 0), empty + 1
            continue
        offer, empty = _pop(heaps, stage), 0
        place = offer >> _PLACE_SHIFT & WIDEST - 1
        step.card, step.target = offer >> 24 & _BYTE, offer >> 16 & _BYTE
        step.dealt, step.redeals = offer >> 8 & _BYTE, offer & _BYTE
        make_child(plain, desk, nodes, begin + place, views[2 * place + layer], step, desk.last + 1)
        if adopt(plain, desk, nodes, memory.index, desk.last + 1):
            position, view = nodes[desk.last].position, views[2 * size + 1 - layer]
            survey(game, desk.start, position, view)
            size += 1
            if _has_a_lookalike(desk, position, view, begin) or (
                game.relaxation
                and is_dead_end(game, desk.start, position, view, desk.easy, int64(0))
            ):
                nodes[desk.last].is_beaten = True
            else:
                alive, stage = alive + 1, (stage + 1 if stage + 1 < desk.stages else 0)


@inlined
def _has_a_lookalike(desk: Record, position: Record, view: Record, layer: int) -> bool:
    """Positions that differ only in which parent a card lies on would crowd out all others."""
    kind = mixed(0, layer << 16 | int64(position.dealt) << 8 | int64(position.redeals))
    for cards in (view.on[HOME], view.on[TALON], view.on[CELL], view.loose, view.heads):
        kind = mixed(kind, cards)
    is_known = desk.kinds[kind & KINDS - 1] == kind
    desk.kinds[kind & KINDS - 1] = kind
    return bool(is_known)


@inlined
def _push(heaps: Array, stage: int, offer: int) -> None:
    place = heaps[stage, 0] + 1
    if place < HEAP_SIZE:
        heaps[stage, 0] = place
        while place > 1 and heaps[stage, place >> 1] > offer:
            heaps[stage, place] = heaps[stage, place >> 1]
            place >>= 1
        heaps[stage, place] = offer


@inlined
def _pop(heaps: Array, stage: int) -> int:
    size = heaps[stage, 0]
    least, moved, place = heaps[stage, 1], heaps[stage, size], 1
    heaps[stage, 0] = size - 1
    while 2 * place < size:
        child = 2 * place + int64(heaps[stage, 2 * place + 1] < heaps[stage, 2 * place])
        if heaps[stage, child] >= moved:
            break
        heaps[stage, place] = heaps[stage, child]
        place = child
    heaps[stage, place] = moved
    return int64(least)
