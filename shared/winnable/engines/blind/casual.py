"""The casual player: it makes one move at a time, by the first rule of thumb that gives one.

Every game ends. A move takes a card out of the talon or a reserve, sends one home, or puts a run on
something better than it lay on: from worst to best, a stranger, a cell, the floor, a parent, and
the parent that it forms a run with. The one exception frees a card, which then goes home at once.
"""

from winnable.engines.blind.game import holds, is_card, is_run, packs
from winnable.engines.blind.moves import (
    DEAL,
    FOUNDATION,
    NO_MOVE,
    REDEAL,
    card_of,
    list_moves,
    make_move,
    safe_move,
    source_of,
    target_of,
    waste_top,
)
from winnable.engines.blind.view import fingerprint, is_floor, next_home, scramble, stock_size
from winnable.engines.kernel.compiler import Array, Record, inlined, int64, kernel

# The rules of thumb, the last resort first. docs/blind-play.md has them in words.
NEVER, USE_CELL, FILL_SPACE, FREE_A_CARD, BUILD, JOIN_SUIT = range(6)

# A move's lot comes from its numbers, with those past the piles counted from here.
_PAST_THE_PILES = 20


@inlined
def _lot(seed: int, move: int) -> int:
    source, target, shift = source_of(move), target_of(move), FOUNDATION - _PAST_THE_PILES
    source, target = (
        source - shift * (source >= FOUNDATION),
        target - shift * (target == FOUNDATION),
    )
    return scramble(seed ^ make_move(card_of(move), source, target))


@inlined
def _covers_a_wanted_card(view: Record, card: int) -> bool:
    while is_card(card) and not holds(next_home(view), card):
        card = int64(view.under[card])
    return is_card(card)


@inlined
def _rule(game: Record, view: Record, move: int) -> int:
    card, source, target = card_of(move), source_of(move), target_of(move)
    if target == FOUNDATION:
        return BUILD
    if source == FOUNDATION:
        return NEVER
    under, onto = int64(view.under[card]), int64(view.top[target])
    joins = game.suit_runs and is_run(game, card, onto)
    if source < game.columns and packs(game, card, under):
        if joins and not is_run(game, card, under):
            return JOIN_SUIT
        return FREE_A_CARD if holds(next_home(view), under) else NEVER
    if target >= game.columns:
        return USE_CELL if source < game.columns and _covers_a_wanted_card(view, under) else NEVER
    if is_card(onto):
        return JOIN_SUIT if joins else BUILD
    return NEVER if is_floor(under) else FILL_SPACE


@inlined
def _from_the_stock(view: Record) -> int:
    if stock_size(view):
        return DEAL
    return REDEAL if view.redeals_left and view.turned and view.has_played else NO_MOVE


@kernel
def plan_move(game: Record, view: Record, attempt: int, moves: Array, plan: Array) -> int:
    """Fill `plan` and count its moves: one, two to free a card, or none to give up."""
    plan[0] = safe_move(game, view)
    if plan[0] != NO_MOVE:
        return 1
    seed = scramble(fingerprint(game, view) ^ attempt)
    choice, best_rule, best_lot = _from_the_stock(view), NEVER, 0
    for index in range(list_moves(game, view, waste_top(game, view), False, moves)):
        move = int64(moves[index])
        rule, lot = _rule(game, view, move), _lot(seed, move)
        if rule > best_rule or (rule == best_rule != NEVER and lot > best_lot):
            choice, best_rule, best_lot = move, rule, lot
    plan[0] = choice
    if best_rule == FREE_A_CARD:
        plan[1] = make_move(int64(view.under[card_of(choice)]), source_of(choice), FOUNDATION)
        return 2
    return int(choice != NO_MOVE)
