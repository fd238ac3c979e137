"""The moves that cannot spoil a win, which the search makes at once."""

from winnable.engines.agnes.cards import CARDS, HOME, next_home, parents, twins
from winnable.engines.agnes.moves import in_runs
from winnable.engines.agnes.position import links, move_card, move_of
from winnable.engines.agnes.suit_runs import could_return, under_bare_parents
from winnable.engines.kernel.compiler import Record, inlined, lowest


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
def play_safe_moves(game: Record, position: Record) -> None:
    """Make them until none is left, and list them in `game.step`."""
    position.splits = 0
    while True:
        to_home = safe_to_home(game, position, position.loose)
        cards = to_home if to_home else safe_to_own_suit(game, position, position.loose)
        if not cards:
            return
        card = lowest(cards)
        target = HOME if to_home else card + 1
        move_card(game, position, card, target)
        log(game, move_of(card, target))
