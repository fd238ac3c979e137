"""The position that a search starts from: an opening, or any other that the rules allow."""

import numpy as np

from winnable.engines.agnes.cards import (
    CARDS,
    HOME,
    SUIT_STEP,
    TALON,
    first_parents,
    floor_of,
    only,
    twins,
)
from winnable.engines.agnes.position import note_blocking, put, put_on_face_down
from winnable.engines.kernel.compiler import Array, Record, inlined, int64, kernel, lowest
from winnable.game.cards import DECK_SIZE, SUIT_SIZE

# The kernel's place for each of the suits CDHS, which puts twins two apart.
_SUIT_PLACES = np.array([0, 1, 3, 2])


@inlined
def _renumber(name: int, base_rank: int) -> int:
    rank = name % SUIT_SIZE
    level = rank - base_rank if rank >= base_rank else rank - base_rank + SUIT_SIZE
    return int(SUIT_STEP * _SUIT_PLACES[name // SUIT_SIZE] + level)


@inlined
def _describe(game: Record, card: int, name: int) -> None:
    """Fill in the tables that are quicker to read than to work out."""
    parent = first_parents(game, only(card))
    links = parent & game.first_runs | twins(parent) & game.second_runs
    game.names[card] = name
    game.first_parents[card] = lowest(parent) if parent else -1
    game.dealt_links[card] = links if game.deals_to_columns else 0


@inlined
def _stack_stock(game: Record, position: Record, piles: Record) -> None:
    """Fill in `game.stock` from the position's stage on. Nothing looks at the earlier deals."""
    dealt = game.stock_size - piles.stock_size
    position.stage = (dealt + game.deal_width - 1) // game.deal_width
    for pile in range(game.deal_width):
        game.pile_cards[pile] = 0
    game.undealt[game.last_stage] = 0
    for stage in range(game.last_stage - 1, position.stage - 1, -1):
        first = stage * game.deal_width
        for pile in range(min(game.deal_width, game.stock_size - first)):
            card = _renumber(piles.stock[first + pile - dealt], piles.base_rank)
            game.stock[first + pile] = card
            game.pile_cards[pile] |= only(card)
            position.under[card] = TALON
            position.talon |= only(card)
        game.undealt[stage] = position.talon


@inlined
def _stack_pile(
    game: Record, position: Record, pile: int, names: Array, size: int, base_rank: int
) -> None:
    """The waste, or a reserve."""
    top, cards = int64(TALON), 0
    for place in range(size):
        card = _renumber(names[place], base_rank)
        position.under[card] = top
        note_blocking(position, card, cards)
        top, cards = card, cards | only(card)
    position.loose |= only(top) & CARDS
    position.talon |= cards
    game.pile_cards[pile] |= cards


@inlined
def _stack_column(game: Record, position: Record, piles: Record, column: int) -> None:
    top, cards = floor_of(column), 0
    for place in range(piles.column_sizes[column]):
        card = _renumber(piles.columns[column, place], piles.base_rank)
        if 0 < place <= piles.hidden[column]:
            put_on_face_down(position, card, top)
        else:
            put(game, position, card, top)
        note_blocking(position, card, cards)
        top, cards = card, cards | only(card)
    position.bare |= only(top)
    position.columns[column] = cards | only(floor_of(column))


@kernel
def lay_out(game: Record, position: Record, piles: Record) -> None:
    """Take over a position in the form that all engines are handed."""
    position.on_first = position.on_second = position.on_floor = position.home = position.key = 0
    position.splits = position.talon = position.loose = position.blocking = position.bare = 0
    for name in range(DECK_SIZE):
        _describe(game, _renumber(name, piles.base_rank), name)
    _stack_stock(game, position, piles)
    _stack_pile(game, position, 0, piles.waste, int64(piles.waste_size), piles.base_rank)
    for suit in range(len(_SUIT_PLACES)):
        for level in range(piles.home[suit]):
            put(game, position, SUIT_STEP * _SUIT_PLACES[suit] + level, int64(HOME))
    for column in range(game.columns):
        _stack_column(game, position, piles, column)
        reserve, size = piles.reserves[column], int64(piles.reserve_sizes[column])
        _stack_pile(game, position, column, reserve, size, piles.base_rank)
