"""The moves that the search joins into one step, merges or leaves out.

docs/internals/agnes-engine.md argues each rule. `game.py` switches it on where it holds.
"""

import numpy as np

from winnable.engines.agnes.cards import FLOORS, HOME, TWIN, only, suit_below
from winnable.engines.agnes.moves import Choices, in_runs, is_own_tail, legal_choices, run_on
from winnable.engines.agnes.packed_runs import without_idle_moves, without_parent_swaps
from winnable.engines.agnes.position import DEAL, card_of, deal, move_card, move_of, target_of
from winnable.engines.agnes.safe_moves import log, play_safe_moves, safe_to_home, safe_to_own_suit
from winnable.engines.agnes.suit_runs import joinable, without_idle_splits, without_idle_ways_home
from winnable.engines.kernel.compiler import Record, count, inlined, int64


@inlined
def _stock_in_play(game: Record, position: Record) -> int:
    """Late deals: the stock is dealt only to play a card of it, and never past a safe move."""
    stage, stock = position.stage, game.undealt[position.stage]
    safe = stock & (safe_to_home(game, position, stock) | safe_to_own_suit(game, position, stock))
    if position.splits or not safe:
        return int(stock)
    while not safe & ~game.undealt[stage]:
        stage += 1
    return int(stock & ~game.undealt[stage])


@inlined
def useful_choices(game: Record, position: Record) -> Choices:
    """The legal moves, less those that a rule leaves out, and with those that it joins up."""
    late_deals = position.stage >= game.late_deals_stage
    loose = position.loose | (_stock_in_play(game, position) if late_deals else 0)
    to_home, to_first, to_second, to_space, spaces, may_deal = legal_choices(game, position, loose)

    # Like columns: one of their spaces stands for all, and nothing is gained by changing floors.
    alike = spaces & game.like_floors[position.stage]
    spaces ^= alike & (alike - 1)
    if game.like_floors[position.stage] == FLOORS:
        to_space &= ~position.on_floor

    choices = Choices(to_home, to_first, to_second, to_space, spaces, may_deal and not late_deals)
    if position.stage >= game.like_parents_stage:
        choices = without_parent_swaps(game, position, choices)
        if game.idle_moves:
            choices = without_idle_moves(game, position, choices, loose)
    elif game.whole_runs:
        if game.idle_moves:
            choices = without_idle_ways_home(game, position, choices, loose)
        choices = without_idle_splits(game, position, choices, loose)
    return choices


@inlined
def _must_shed_its_run(game: Record, position: Record, card: int, target: int) -> bool:
    """A card goes home alone, and so it does into a space that takes no runs."""
    if target == HOME:
        return not (position.bare | position.loose) & only(card)
    goes_alone = FLOORS & only(target) and not game.space_takes_runs
    return bool(goes_alone and not (position.bare | position.loose | position.home) & only(card))


@inlined
def _send_its_run_home(game: Record, position: Record, card: int) -> None:
    """The lower cards of its suit that are not home lie on it."""
    for child in range(card - count(suit_below(card) & ~position.home), card):
        move_card(game, position, child, HOME)
        log(game, move_of(child, HOME))


@inlined
def take_step(game: Record, position: Record, move: int) -> None:
    """Make one of the useful moves, with all that belongs to it, and list those in `game.step`."""
    game.step_length = 0
    if move == DEAL:
        deal(game, position)
        log(game, DEAL)
    else:
        card, target = card_of(move), target_of(move)
        while game.undealt[position.stage] & only(card):
            deal(game, position)
            log(game, DEAL)
        if target == HOME and game.whole_runs:
            _send_its_run_home(game, position, card)
        splits = position.on_first & only(card) if game.whole_runs else 0
        if _must_shed_its_run(game, position, card, target):
            child = run_on(game, position, card)
            if is_own_tail(game, position, child, card ^ TWIN):
                game.met_own_tail |= only(child)
                return
            move_card(game, position, child, card ^ TWIN)
            log(game, move_of(child, card ^ TWIN))
            if target != HOME:
                move_card(game, position, card, target)
                log(game, move)
                card, target, splits = child, card, 0
        move_card(game, position, card, target)
        log(game, move_of(card, target))
        # A run that has just been split must not be joined again before it has served its purpose.
        if splits:
            position.splits = joinable(game, position)
            if position.splits & splits:
                return
    play_safe_moves(game, position)


@inlined
def search_key(game: Record, position: Record) -> int:
    """Equal for positions that the rules of like columns and like parents make equal. Never 0."""
    on_second = position.on_second
    if position.stage >= game.like_parents_stage:
        on_second &= ~(in_runs(game, position) & game.like_parents)
    mixed = np.uint64(on_second) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> np.uint64(32)) * np.uint64(0x94D049BB133111EB)
    key = position.key ^ int64(mixed ^ mixed >> np.uint64(29))
    return int(key if key else 1)
