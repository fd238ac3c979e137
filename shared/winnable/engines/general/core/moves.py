"""The move generator: the steps from a position, and the position after each.

A step is a move. Under late deals it includes the deals that bring its card into play, and under
like parents the shift of a run that bares its card.
"""

import numpy as np

from winnable.engines.general.core.cards import first, has, next_up
from winnable.engines.general.core.game import TO_COLUMNS, TO_WASTE
from winnable.engines.general.core.lemmas import deals_late, has_like_parents, make_canonical
from winnable.engines.general.core.position import (
    FACE_DOWN,
    FLOOR,
    HOME,
    NAMED_FLOOR,
    TALON,
    copy,
    named_columns,
)
from winnable.engines.general.core.view import talon_tops, top_of
from winnable.engines.kernel.compiler import Record, inlined, int64, kernel
from winnable.game.cards import DECK_SIZE
from winnable.game.rules import MAX_COLUMNS

DEAL = DECK_SIZE  # in place of a card: a deal or redeal, and nothing else

# `dealt` and `redeals` are the position's, after the step's deals and before its card moves.
STEP = np.dtype([("card", "u1"), ("target", "u1"), ("dealt", "u1"), ("redeals", "u1")])
STEPS = np.dtype([("count", "i8"), ("each", STEP, DECK_SIZE * (MAX_COLUMNS + 2) + 1)], align=True)


@kernel
def list_steps(game: Record, start: Record, position: Record, view: Record, steps: Record) -> None:
    steps.count = 0
    dealt, redeals = int64(position.dealt), int64(position.redeals)
    _list_column_steps(game, position, view, steps)
    if game.take_back:
        tops = view.on[HOME] & ~(view.on[HOME] >> 1 & ~_LAST_LEVEL)
        _list_single_cards(game, position, view, steps, tops, dealt, redeals)
    seen, has_redealt = 0, False
    while True:
        tops = talon_tops(game, start, view, dealt) & ~seen
        _list_single_cards(game, position, view, steps, tops, dealt, redeals)
        seen |= tops
        if dealt < view.row_size:
            dealt = min(dealt + game.deal_size, view.row_size)
        elif dealt and redeals and not has_redealt:
            dealt, redeals, has_redealt = 0, redeals - (not game.endless), True
        else:
            return
        if not deals_late(game, position):
            _add(steps, DEAL, 0, dealt, redeals)
            return


_LAST_LEVEL = sum(1 << card for card in range(12, DECK_SIZE, 13))


@inlined
def _list_column_steps(game: Record, position: Record, view: Record, steps: Record) -> None:
    dealt, redeals = int64(position.dealt), int64(position.redeals)
    like_parents, tops = has_like_parents(game, view), int64(view.bare)
    while tops:
        card = top = first(tops)
        tops &= tops - 1
        is_bare = True
        while True:
            is_head = has(view.heads, card)
            if is_bare and has(next_up(view.on[HOME]), card):
                _add(steps, card, HOME, dealt, redeals)
            if is_head or game.split_runs:
                parents = game.parents[card] & view.bare & ~(1 << top)
                _add_each(
                    steps, card, parents if is_head or not like_parents else 0, 0, dealt, redeals
                )
                if is_bare or game.space_takes_runs:
                    _add_each(
                        steps, card, _spaces_for(game, position, view, card), FLOOR, dealt, redeals
                    )
            if is_head:
                break
            is_bare = like_parents and bool(game.parents[card] & view.bare)
            card = int64(position.under[card])


@kernel
def _list_single_cards(
    game: Record,
    position: Record,
    view: Record,
    steps: Record,
    cards: int,
    dealt: int,
    redeals: int,
) -> None:
    while cards:
        card = first(cards)
        cards &= cards - 1
        if has(next_up(view.on[HOME]), card):
            _add(steps, card, HOME, dealt, redeals)
        _add_each(steps, card, game.parents[card] & view.bare, 0, dealt, redeals)
        _add_each(steps, card, _spaces_for(game, position, view, card), FLOOR, dealt, redeals)


@inlined
def _spaces_for(game: Record, position: Record, view: Record, card: int) -> int:
    return int64(view.spaces) if has(game.fillers, card) and not position.closed else 0


@inlined
def _add_each(
    steps: Record, card: int, targets: int, offset: int, dealt: int, redeals: int
) -> None:
    while targets:
        _add(steps, card, offset + first(targets), dealt, redeals)
        targets &= targets - 1


@inlined
def _add(steps: Record, card: int, target: int, dealt: int, redeals: int) -> None:
    step = steps.each[steps.count]
    step.card, step.target, step.dealt, step.redeals = card, target, dealt, redeals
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
    under = int64(position.under[card])
    after.under[card] = step.target
    if under < DECK_SIZE:
        after.under[under] &= FACE_DOWN - 1
    elif under == TALON and game.stock == TO_WASTE and not has(start.reserves, card):
        after.dealt -= 1
    make_canonical(game, position, view, card, after)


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
