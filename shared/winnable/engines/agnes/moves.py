"""The legal moves of a position, as one set of cards for each kind of target."""

from typing import NamedTuple

from winnable.engines.agnes.cards import (
    CARDS,
    FLOORS,
    HOME,
    TWIN,
    children,
    first_children,
    first_parents,
    next_home,
    only,
    twins,
)
from winnable.engines.agnes.position import DEAL, card_of, column_under, links, move_of, target_of
from winnable.engines.kernel.compiler import Array, Record, inlined, kernel, lowest

# Each card has two parents, a foundation and at most ten spaces to go to.
MAX_MOVES = 52 * 13 + 1


class Choices(NamedTuple):
    to_home: int
    to_first: int
    to_second: int
    to_space: int
    spaces: int
    may_deal: bool


@inlined
def liftable(game: Record, bare: int, on_first: int, on_second: int) -> int:
    """The bare cards, and those with nothing but a run on them."""
    on_first &= game.first_runs
    cards = bare & CARDS
    if game.suit_runs:
        # Adding a run's last card to its links carries all the way up to its head.
        return int(cards | ((cards & on_first) + on_first) ^ on_first)
    on_second &= game.second_runs
    reached = cards
    while reached:
        reached = first_parents(game, reached & on_first | twins(reached & on_second)) & ~cards
        cards |= reached
    return cards


@inlined
def in_runs(game: Record, position: Record) -> int:
    """The cards of the run that ends each column."""
    return liftable(game, position.bare, position.on_first, position.on_second)


@inlined
def legal_choices(game: Record, position: Record, loose: int) -> Choices:
    """The moves of the tableau, the foundations and the `loose` cards of the talon."""
    singles = position.bare & CARDS | loose
    to_home = singles & next_home(position.home)
    movers = in_runs(game, position) | loose
    if not game.split_runs:
        movers &= ~links(game, position)
    if game.take_back:
        foundation_tops = position.home & ~(position.home >> 1)
        movers |= foundation_tops
        singles |= foundation_tops
    to_first = first_children(game, position.bare)
    spaces = position.bare & FLOORS if position.stage >= game.first_space_stage else 0
    to_space = movers & game.space_fillers if spaces else 0
    if not game.space_takes_runs:
        to_space &= singles
    may_deal = position.stage < game.last_stage
    return Choices(to_home, movers & to_first, movers & twins(to_first), to_space, spaces, may_deal)


@inlined
def is_own_tail(game: Record, position: Record, card: int, target: int) -> bool:
    """Only a run that wraps round the ranks can end in a parent of its own head."""
    return bool(game.wrapping and column_under(position, target) & only(card))


@inlined
def run_on(game: Record, position: Record, card: int) -> int:
    """The child that lies on a card which has one."""
    child = lowest(children(game, only(card)))
    return child if position.under[child] == card else child ^ TWIN


@inlined
def _add_packing(
    game: Record, position: Record, cards: int, twin: int, moves: Array, size: int
) -> int:
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        target = game.first_parents[card] ^ twin
        if is_own_tail(game, position, card, target):
            game.met_own_tail |= only(card) if position.stage >= game.like_parents_stage else 0
        else:
            moves[size] = move_of(card, target)
            size += 1
    return size


@inlined
def _add_moves_to(cards: int, target: int, moves: Array, size: int) -> int:
    while cards:
        moves[size] = move_of(lowest(cards), target)
        cards &= cards - 1
        size += 1
    return size


@inlined
def list_moves(game: Record, position: Record, choices: Choices, moves: Array) -> int:
    """Write out the choices, and return their number. Of equals, the search tries the last."""
    moves[0] = DEAL
    size = 1 if choices.may_deal else 0
    spaces = choices.spaces
    while spaces:
        size = _add_moves_to(choices.to_space, lowest(spaces), moves, size)
        spaces &= spaces - 1
    size = _add_packing(game, position, choices.to_second, TWIN, moves, size)
    size = _add_packing(game, position, choices.to_first, 0, moves, size)
    return _add_moves_to(choices.to_home, HOME, moves, size)


@kernel
def is_legal(game: Record, position: Record, move: int) -> bool:
    choices = legal_choices(game, position, position.loose)
    if move == DEAL:
        return choices.may_deal
    card, target = card_of(move), target_of(move)
    if target == HOME:
        return choices.to_home & only(card) != 0
    if only(target) & FLOORS:
        return choices.spaces & only(target) != 0 and choices.to_space & only(card) != 0
    cards = choices.to_first if target == game.first_parents[card] else choices.to_second
    packs = (target ^ game.first_parents[card]) & ~TWIN == 0
    return packs and cards & only(card) != 0 and not is_own_tail(game, position, card, target)
