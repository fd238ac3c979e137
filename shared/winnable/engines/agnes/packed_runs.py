"""Pruning for games where any packed cards move together, once no deal can cover the tableau.

There it does not matter which of two twins a run lies on, and a move that uncovers nothing can
wait until it is needed.
"""

from winnable.engines.agnes.cards import BASES, FLOORS, children, next_home, twins, with_twins
from winnable.engines.agnes.moves import Choices, in_runs
from winnable.engines.kernel.compiler import Record, inlined


@inlined
def without_parent_swaps(game: Record, position: Record, choices: Choices) -> Choices:
    """Like parents: a run changes parents only as part of sending the one that it leaves home."""
    to_home, to_first, to_second, to_space, spaces, may_deal = choices
    packed = (position.on_first | position.on_second) & game.like_parents
    movers = in_runs(game, position) & game.like_parents
    to_home |= next_home(position.home) & movers & twins(position.bare)
    return Choices(to_home, to_first & ~packed, to_second & ~packed, to_space, spaces, may_deal)


@inlined
def _needed_home(game: Record, position: Record, movers: int, seeking: int) -> int:
    """The packed cards that must go home before an unpacked one can, or can find a parent."""
    packed = movers & (position.on_first | position.on_second)
    in_reach = position.home | packed
    could_go = in_reach & ~(in_reach + BASES) & packed
    needed = next_home(position.home | could_go) & movers
    needed |= twins(seeking & ~children(game, position.bare)) & could_go
    covered = ~(with_twins(position.bare) | position.talon)
    while True:
        more = (needed >> 1 | children(game, needed & covered)) & could_go & ~needed
        if not more:
            return int(needed)
        needed |= more


@inlined
def without_idle_moves(game: Record, position: Record, choices: Choices, loose: int) -> Choices:
    """Idle moves: a column is emptied, and a packed card goes home, only when that is needed."""
    to_home, to_first, to_second, to_space, spaces, may_deal = choices
    packed = position.on_first | position.on_second
    movers = in_runs(game, position) | loose
    needs_space = movers & game.space_fillers & ~position.on_floor and not position.bare & FLOORS
    idle = 0 if needs_space else position.on_floor & game.like_parents
    if to_home & packed and not game.wrapping:
        to_home &= ~packed | _needed_home(game, position, movers, movers & ~(packed | idle))
    return Choices(to_home, to_first & ~idle, to_second & ~idle, to_space, spaces, may_deal)
