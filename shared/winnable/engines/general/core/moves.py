"""The move generator: the steps from a position, and the position after each.

A step is a move. Under late deals it includes the deals that bring its card into play, and under
like parents the shift of a run that bares its card.
"""

import numpy as np

from winnable.engines.general.core.cards import first, foundation_tops, has, next_up
from winnable.engines.general.core.game import TO_COLUMNS
from winnable.engines.general.core.lemmas import deals_late, has_like_parents, regroup, rewind
from winnable.engines.general.core.position import (
    CELL,
    FACE_DOWN,
    FLOOR,
    HOME,
    NAMED_FLOOR,
    TALON,
    copy,
    named_columns,
)
from winnable.engines.general.core.view import reserve_tops, talon_tops, top_of
from winnable.engines.kernel.compiler import Record, inlined, int64, kernel
from winnable.game.cards import DECK_SIZE
from winnable.game.rules import MAX_COLUMNS

DEAL = DECK_SIZE  # in place of a card: a deal or redeal, and nothing else

# `dealt` and `redeals` are the position's, after the step's deals and before its card moves.
STEP = np.dtype([("card", "u1"), ("target", "u1"), ("dealt", "u1"), ("redeals", "u1")])
_MOST_STEPS = DECK_SIZE * (MAX_COLUMNS + 2) + 1
STEPS = np.dtype(
    [("count", "i8"), ("dealt", "i8"), ("redeals", "i8"), ("each", STEP, _MOST_STEPS)], align=True
)


@kernel
def list_steps(game: Record, start: Record, position: Record, view: Record, steps: Record) -> None:
    steps.count, steps.dealt, steps.redeals = 0, position.dealt, position.redeals
    _list_column_cards(game, position, view, steps)
    taken_back = foundation_tops(view.on[HOME]) if game.take_back else 0
    _list_single_cards(game, position, view, steps, view.on[CELL] | taken_back)
    seen, has_redealt = 0, False
    while True:
        tops = talon_tops(game, start, view, steps.dealt) & ~seen
        _list_single_cards(game, position, view, steps, tops)
        seen |= tops
        if steps.dealt < view.row_size:
            steps.dealt = min(steps.dealt + game.deal_size, view.row_size)
        elif steps.dealt and steps.redeals and not has_redealt:
            steps.dealt, steps.redeals, has_redealt = 0, steps.redeals - (not game.endless), True
        else:
            return
        if not deals_late(game, position):
            _add(steps, DEAL, 0)
            return


@inlined
def _list_column_cards(game: Record, position: Record, view: Record, steps: Record) -> None:
    like_parents, tops = has_like_parents(game, view), int64(view.bare)
    while tops:
        card = top = first(tops)
        tops &= tops - 1
        is_bare = True
        while True:
            is_head = has(view.heads, card)
            if is_bare:
                _add_home_and_cell(view, steps, card, True)
            if is_head or (game.split_runs and not like_parents):
                _add_parents(game, steps, card, view.bare & ~(1 << top))
            if (is_head or game.split_runs) and (is_bare or game.space_takes_runs):
                _add_spaces(game, position, view, steps, card)
            if is_head:
                break
            # Under like parents, the next card can be bared if this one has another parent.
            is_bare = like_parents and bool(game.parents[card] & view.bare)
            card = int64(position.under[card])


@inlined
def _list_single_cards(
    game: Record, position: Record, view: Record, steps: Record, cards: int
) -> None:
    while cards:
        card = first(cards)
        cards &= cards - 1
        _add_home_and_cell(view, steps, card, position.under[card] == TALON)
        _add_parents(game, steps, card, view.bare)
        _add_spaces(game, position, view, steps, card)


@inlined
def _add_home_and_cell(view: Record, steps: Record, card: int, may_take_a_cell: bool) -> None:
    if has(next_up(view.on[HOME]), card):
        _add(steps, card, HOME)
    if may_take_a_cell and view.has_free_cell:
        _add(steps, card, CELL)


@inlined
def _add_parents(game: Record, steps: Record, card: int, bare: int) -> None:
    parents = game.parents[card] & bare
    while parents:
        _add(steps, card, first(parents))
        parents &= parents - 1


@inlined
def _add_spaces(game: Record, position: Record, view: Record, steps: Record, card: int) -> None:
    spaces = int64(view.spaces) if has(game.fillers, card) and not position.closed else 0
    while spaces:
        _add(steps, card, FLOOR + first(spaces))
        spaces &= spaces - 1


@inlined
def _add(steps: Record, card: int, target: int) -> None:
    step = steps.each[steps.count]
    step.card, step.target, step.dealt, step.redeals = card, target, steps.dealt, steps.redeals
    steps.count += 1


@kernel
def take_step(
    game: Record, start: Record, position: Record, view: Record, step: Record, after: Record
) -> None:
    copy(position, after)
    after.dealt, after.redeals = step.dealt, step.redeals
    card = int64(step.card)
    if card == DEAL:
        after.closed = False
        if game.stock == TO_COLUMNS:
            _deal_to_columns(game, start, position, view, after)
        return
    under = uncovered = int64(position.under[card])
    after.under[card] = step.target
    is_from_the_waste = under == TALON and not has(start.reserves, card)
    after.dealt -= is_from_the_waste
    if under < DECK_SIZE:
        after.under[under] &= FACE_DOWN - 1
    elif under >= FLOOR and game.refills and start.reserves & view.on[TALON]:
        uncovered = first(reserve_tops(game, start, view.on[TALON], 0))
        after.under[uncovered] = under
    if game.endless:
        rewind(game, view.row_size - is_from_the_waste, after)
    if has_like_parents(game, view):
        regroup(game, view, card, uncovered, after)


@inlined
def _deal_to_columns(
    game: Record, start: Record, position: Record, view: Record, after: Record
) -> None:
    reached = named_columns(game, start, position)
    for column in range(reached):
        after.under[start.row[position.dealt + column]] = top_of(view, NAMED_FLOOR + column)
    for column in range(named_columns(game, start, after), reached):
        floored = view.on[NAMED_FLOOR + column]
        card = first(floored) if floored else start.row[position.dealt + column]
        after.under[card] = FLOOR | after.under[card] & FACE_DOWN
