"""The moves that cannot spoil a win, which the search makes at once."""

from winnable.engines.agnes.cards import CARDS, FLOORS, HOME, next_home, parents, twins
from winnable.engines.agnes.moves import in_runs
from winnable.engines.agnes.position import card_of, links, move_card, move_of, target_of
from winnable.engines.agnes.suit_runs import could_return, crossed_twins, under_bare_parents
from winnable.engines.kernel.compiler import Record, inlined, lowest

_NO_MOVE = -1


@inlined
def _spare(game: Record, position: Record) -> int:
    """Safe home: the cards that no card will ever need to pack on."""
    upcoming = next_home(position.home)
    could_hold = CARDS if game.take_back else upcoming
    needed = reached = CARDS & ~(position.home | upcoming)
    while reached:
        reached = parents(game, reached) & could_hold & ~needed
        needed |= reached
    return int(~needed)


@inlined
def safe_to_home(game: Record, position: Record, loose: int) -> int:
    """Those of the tableau and of the `loose` cards that go home at once."""
    playable = (position.bare | loose) & next_home(position.home)
    if not playable:
        return 0
    safe = _spare(game, position) if position.stage >= game.safe_home_stage else 0
    if position.stage >= game.lone_suit_stage:
        # Lone suit: the child of the twin suit lies on its own parent, or has that to go to.
        safe |= twins(position.on_first << 1 | position.bare)
    return int(playable & safe)


@inlined
def safe_to_own_suit(game: Record, position: Record, loose: int) -> int:
    """Those of the tableau and of the `loose` cards that join their own suit at once."""
    welcome = under_bare_parents(position)
    safe = could_return(game, position) if game.whole_runs else 0
    if position.stage >= game.lone_suit_stage:
        safe |= twins(position.home) & (CARDS if game.split_runs else ~links(game, position))
    if game.talon_joins:
        # Twin runs: the twin lies on its own parent, or has that to go to.
        safe |= loose & twins(position.on_first | welcome)
    safe &= welcome
    return int(safe & (in_runs(game, position) | loose)) if safe else 0


@inlined
def log(game: Record, move: int) -> None:
    game.step[game.step_length] = move
    game.step_length += 1


@inlined
def _safe_move(game: Record, position: Record) -> int:
    to_home = safe_to_home(game, position, position.loose)
    if to_home:
        return move_of(lowest(to_home), HOME)
    to_own_suit = safe_to_own_suit(game, position, position.loose)
    if to_own_suit:
        return move_of(lowest(to_own_suit), lowest(to_own_suit) + 1)
    # Once one of these is in a space, its twin joins its suit, and then it does so too.
    to_space = crossed_twins(game, position)
    return move_of(lowest(to_space), lowest(position.bare & FLOORS)) if to_space else _NO_MOVE


@inlined
def play_safe_moves(game: Record, position: Record) -> None:
    """Make them until none is left, and list them in `game.step`."""
    position.splits = 0
    while True:
        move = _safe_move(game, position)
        if move == _NO_MOVE:
            return
        move_card(game, position, card_of(move), target_of(move))
        log(game, move)
