"""Stand-ins: an easier game, with one position for each shape. What is lost in it is lost.

The *movers* are the cards in the cells and reserves, and those at the end of a column that lie on a
parent or the floor. Like movers may change places at any time, so one can go home for another.
"""

import numpy as np

from winnable.engines.general.core.cards import first, has, next_up, size_of
from winnable.engines.general.core.lemmas import safe_cards
from winnable.engines.general.core.moves import list_steps, take_step
from winnable.engines.general.core.position import CELL, FACE_DOWN, FLOOR, HOME, TALON, copy
from winnable.engines.general.core.proof import Memory, make_room, reindex
from winnable.engines.general.core.table import FIRST_INDEX_SIZE, ROOT, add, hash_of, mixed
from winnable.engines.general.core.view import survey
from winnable.engines.general.frontier import clear, pop, push
from winnable.engines.general.idling import does_its_duty, duty_after, idle_cards
from winnable.engines.general.shapes import has_shapes
from winnable.engines.kernel.compiler import Array, Record, inlined, int64, kernel
from winnable.engines.kernel.signals import is_stopped
from winnable.game.cards import DECK_SIZE
from winnable.game.rules import MAX_COLUMNS, Rules
from winnable.game.tables import ALL
from winnable.outcomes import LOST, UNFINISHED, UNKNOWN

STANDING = np.dtype(
    [
        ("like", "i8", DECK_SIZE),  # the like cards that began as it did, in a reserve or not
        ("tops", "i8", MAX_COLUMNS),  # the columns' last cards, in the order of their keys
        ("keys", "i8", MAX_COLUMNS),
    ]
)


def cards_can_stand_in(rules: Rules) -> bool:
    return has_shapes(rules) and not rules.take_back


@kernel
def search_with_stand_ins(
    game: Record, plan: Record, budget: int, memory: Memory, signals: Array
) -> tuple[int, int]:
    """Search from the root node. Return the verdict, which is never WON, and the nodes made."""
    desk, nodes = memory.desks[0], memory.nodes
    for card in range(DECK_SIZE):
        kin = desk.start.singles if has(desk.start.singles, card) else ~desk.start.singles
        plan.standing.like[card] = plan.like[card] & kin
    node = last = ROOT
    reindex(memory, FIRST_INDEX_SIZE, ROOT, signals)
    clear(plan.frontier)
    while node:
        position = nodes[node].position
        survey(game, desk.start, position, desk.here)
        if desk.here.on[HOME] == ALL:
            return UNKNOWN, last
        for number in range(_choose_steps(game, plan, desk, position)):
            step, after = desk.steps.each[number], nodes[last + 1].position
            estimate = _take_step(game, plan, desk, position, step, nodes[0].position, after)
            if add(nodes, memory.index, desk.index_size, last + 1, hash_of(after)):
                if last == budget:
                    return UNKNOWN, last
                last += 1
                make_room(memory, last, signals)
                push(plan.frontier, nodes, last, 0, estimate)
        if is_stopped(signals):
            return UNFINISHED, last
        node = pop(plan.frontier, nodes) if plan.frontier.stages else 0
    return LOST, last


@inlined
def _choose_steps(game: Record, plan: Record, desk: Record, position: Record) -> int:
    """A step home is the stand-in's. In place of `dealt` it has the card that arrives there."""
    start = desk.start
    view = desk.here
    steps = desk.steps
    list_steps(game, start, position, view, steps)
    idle, count = idle_cards(plan, start, view), 0
    for number in range(steps.count):
        card, target = int64(steps.each[number].card), int64(steps.each[number].target)
        if target != HOME and does_its_duty(plan, position, idle, card, target):
            steps.each[count] = steps.each[number]
            count += 1
    outside = view.on[CELL] | view.on[TALON]
    movers = outside | _read_columns(game, plan.standing, position, view.bare)
    wanted = 0 if position.duty else next_up(view.on[HOME])
    safe = safe_cards(game, start, position, view)
    while wanted:
        card = first(wanted)
        wanted &= wanted - 1
        stand_ins = plan.standing.like[card] & movers if has(movers, card) else 1 << card
        if has(safe, card) and not stand_ins & ~(view.bare | outside):
            wanted = count = 0
        stand_ins &= view.bare | outside
        while stand_ins:
            step = steps.each[count]
            step.card, step.target = first(stand_ins), HOME
            step.dealt, step.redeals = card, position.redeals
            stand_ins &= stand_ins - 1
            count += 1
    return count


@inlined
def _take_step(
    game: Record,
    plan: Record,
    desk: Record,
    position: Record,
    step: Record,
    draft: Record,
    after: Record,
) -> int:
    """Write the one position that is kept for the step's shape, and return its estimate."""
    view, card, target = desk.here, int64(step.card), int64(step.target)
    take_step(game, desk.start, position, view, step, draft)
    draft.dealt, draft.duty = 0, duty_after(idle_cards(plan, desk.start, view), card, target)
    moved, uncovered = 1 << card, int64(position.under[card]) & ~FACE_DOWN
    bare = view.bare & ~moved | moved * (target != HOME and target != CELL)
    bare = (bare | 1 << min(uncovered, DECK_SIZE)) & ~(1 << min(target, DECK_SIZE)) & ALL
    cells, talon = view.on[CELL] & ~moved | moved * (target == CELL), view.on[TALON] & ~moved
    movers = cells | talon | _read_columns(game, plan.standing, draft, bare)
    copy(draft, after)
    home = int64(view.on[HOME])
    if target == HOME:
        home |= 1 << int64(step.dealt)
        after.under[step.dealt], movers = HOME, (movers | moved) & ~home

    # Hand the movers out again: to the reserves, the cells and the columns, in that order.
    rest = _lay_out(plan.standing, after, talon, TALON, movers)
    rest = _lay_out(plan.standing, after, cells, CELL, rest)
    for column in range(size_of(bare)):
        rest = _lay_out_column(game, plan.standing, draft, after, plan.standing.tops[column], rest)
    return 2 * size_of(ALL & ~home) - size_of(movers) + size_of(bare)


@inlined
def _read_columns(game: Record, standing: Record, position: Record, bare: int) -> int:
    """Sort the columns that end in these cards by their shapes, and return their movers."""
    movers = 0
    for column in range(size_of(bare)):
        card = top = first(bare)
        bare &= bare - 1
        key = 0
        while _is_mover(game, position, card):
            movers |= 1 << card
            key, card = mixed(key, standing.like[card]), int64(position.under[card])
        key, place = mixed(key, card), column
        while place and standing.keys[place - 1] > key:
            standing.keys[place] = standing.keys[place - 1]
            standing.tops[place] = standing.tops[place - 1]
            place -= 1
        standing.keys[place], standing.tops[place] = key, top
    return movers


@inlined
def _is_mover(game: Record, position: Record, place: int) -> bool:
    """For a place in a column that only movers lie on."""
    under = int64(position.under[place]) if place < DECK_SIZE else HOME
    return under == FLOOR or (under < DECK_SIZE and has(game.parents[place], under))


@inlined
def _lay_out(standing: Record, after: Record, cards: int, place: int, movers: int) -> int:
    """Put the first like mover in the place of each of these cards. Return the other movers."""
    while cards:
        mover = first(standing.like[first(cards)] & movers)
        after.under[mover] = place
        movers &= ~(1 << mover)
        cards &= cards - 1
    return movers


@inlined
def _lay_out_column(
    game: Record, standing: Record, draft: Record, after: Record, card: int, movers: int
) -> int:
    above = DECK_SIZE
    while _is_mover(game, draft, card):
        mover = first(standing.like[card] & movers)
        movers &= ~(1 << mover)
        if above < DECK_SIZE:
            after.under[above] = mover
        if draft.duty == card + 1:
            after.duty = mover + 1
        card, above = int64(draft.under[card]), mover
        after.under[mover] = card
    return movers
