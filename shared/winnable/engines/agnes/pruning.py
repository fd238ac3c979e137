"""The moves that the search makes at once, merges or leaves out.

docs/solver.md argues each rule, and `game.py` switches it on where the argument holds.
"""

import numpy as np

from winnable.engines.agnes.cards import (
    CARDS,
    HOME,
    TWIN,
    next_home,
    only,
    parents,
    twins,
)
from winnable.engines.agnes.moves import Choices, in_runs, is_own_tail, legal_choices, run_on
from winnable.engines.agnes.packed_runs import without_idle_moves, without_parent_swaps
from winnable.engines.agnes.position import (
    DEAL,
    card_of,
    deal,
    like_floors,
    links,
    move_card,
    move_of,
    target_of,
)
from winnable.engines.agnes.suit_runs import joinable, without_idle_splits
from winnable.engines.kernel.compiler import Record, inlined, int64, lowest


@inlined
def _safe_home(game: Record, position: Record) -> int:
    """Safe home: the cards that can go home, and that no card will ever need to pack on."""
    upcoming = next_home(position.home)
    playable = (position.bare | position.loose) & upcoming
    if not playable:
        return 0
    could_hold = CARDS if game.take_back else upcoming
    needed = reached = CARDS & ~(position.home | upcoming)
    while reached:
        reached = parents(game, reached) & could_hold & ~needed
        needed |= reached
    return int(playable & ~needed)


@inlined
def useful_choices(game: Record, position: Record) -> Choices:
    """The legal moves, less those that a rule leaves out, and with those that it joins up."""
    # Late deals: the stock is dealt only to play a card of it, so those cards count as in play.
    late_deals = position.stage >= game.late_deals_stage
    loose = position.loose | (game.undealt[position.stage] if late_deals else 0)
    to_home, to_first, to_second, to_space, spaces, may_deal = legal_choices(game, position, loose)

    # Like columns: one of their spaces stands for all.
    alike = spaces & like_floors(game, position.stage)
    spaces ^= alike & (alike - 1)

    choices = Choices(to_home, to_first, to_second, to_space, spaces, may_deal and not late_deals)
    if position.stage >= game.like_parents_stage:
        choices = without_parent_swaps(game, position, choices)
        if game.idle_moves:
            choices = without_idle_moves(game, position, choices, loose)
    elif position.stage >= game.whole_runs_stage:
        choices = without_idle_splits(game, position, choices, loose)
    return choices


@inlined
def _log(game: Record, move: int) -> None:
    game.step[game.step_length] = move
    game.step_length += 1


@inlined
def _lone_suit(game: Record, position: Record) -> tuple[int, int]:
    """Lone suit: the cards that the twin suit has no use for, to go home and to join their suit."""
    singles = position.bare | position.loose
    to_home = singles & next_home(position.home) & twins(position.on_first << 1)
    movers = in_runs(game, position) | position.loose
    if not game.split_runs:
        movers &= ~links(game, position)
    return to_home, movers & twins(position.home) & (position.bare & CARDS) >> 1


@inlined
def play_safe_moves(game: Record, position: Record) -> None:
    """Make the moves that cannot spoil a win, until none is left."""
    while True:
        to_home = to_own_suit = 0
        if position.stage >= game.lone_suit_stage:
            to_home, to_own_suit = _lone_suit(game, position)
        if position.stage >= game.safe_home_stage:
            to_home |= _safe_home(game, position)
        if position.stage >= game.whole_runs_stage:
            to_own_suit |= joinable(game, position)
        if not to_home | to_own_suit:
            return
        card = lowest(to_home if to_home else to_own_suit)
        target = HOME if to_home else card + 1
        move_card(game, position, card, target)
        _log(game, move_of(card, target))


@inlined
def _shift_run_off(game: Record, position: Record, card: int) -> bool:
    """Move the run that lies on a card to that card's twin."""
    child = run_on(game, position, card)
    if is_own_tail(game, position, child, card ^ TWIN):
        game.met_own_tail = True
        return False
    move_card(game, position, child, card ^ TWIN)
    _log(game, move_of(child, card ^ TWIN))
    return True


@inlined
def take_step(game: Record, position: Record, move: int) -> None:
    """Make one of the useful moves, with all that belongs to it, and list those in `game.step`."""
    game.step_length = splits = 0
    if move == DEAL:
        deal(game, position)
    else:
        card, target = card_of(move), target_of(move)
        while game.undealt[position.stage] & only(card):
            deal(game, position)
            _log(game, DEAL)
        is_covered = target == HOME and not (position.bare | position.loose) & only(card)
        if is_covered and not _shift_run_off(game, position, card):
            return
        splits = position.on_first & only(card) if position.stage >= game.whole_runs_stage else 0
        move_card(game, position, card, target)
    _log(game, move)
    # A run that has just been split must not be joined again before it has served its purpose.
    if not (splits and splits & joinable(game, position)):
        play_safe_moves(game, position)


@inlined
def search_key(game: Record, position: Record) -> int:
    """Equal for positions that the rules of like columns and like parents make equal. Never 0."""
    on_second = position.on_second
    if position.stage >= game.like_parents_stage:
        on_second &= ~in_runs(game, position)
    mixed = np.uint64(on_second) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> np.uint64(32)) * np.uint64(0x94D049BB133111EB)
    key = position.key ^ int64(mixed ^ mixed >> np.uint64(29))
    return int(key if key else 1)
