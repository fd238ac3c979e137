"""How many moves a win still needs: a lower bound that proofs rest on, and a guess for the beam.

The bound adds up moves of different kinds: one home for each card, those aside from the columns,
and the deals with those aside from the waste. A position is measured once, from the floors up. Each
of its steps is then measured from the two columns that it changes, without being taken.
"""

import numpy as np

from winnable.engines.general.core.cards import BASES, first, has, size_of
from winnable.engines.general.core.game import TO_COLUMNS, TO_WASTE
from winnable.engines.general.core.moves import DEAL
from winnable.engines.general.core.position import (
    CELL,
    FACE_DOWN,
    FLOOR,
    HOME,
    NAMED_FLOOR,
    TALON,
    named_columns,
)
from winnable.engines.general.core.view import top_of
from winnable.engines.kernel.compiler import Record, inlined, int64, kernel
from winnable.engines.kernel.records import local_like, overwrite
from winnable.engines.kernel.splicing import spliced
from winnable.engines.lines.columns import LOWER_IN_SUIT, floor_cards, moves_aside
from winnable.engines.lines.stock import moves_for_the_waste
from winnable.game.cards import DECK_SIZE, SUIT_SIZE

# A guess counts in parts of a move.
MOVE = 16

# What the guess adds to the bound for each of these.
WEIGHTS = np.dtype(
    [
        ("unpacked", "i8"),  # card that lies on a card that is not its parent
        ("head", "i8"),  # card that lies on a card that does not carry it
        ("covering", "i8"),  # head above a card of a lower level
        ("covered", "i8"),  # card of a lower level under an unpacked card, for each such card
        ("face_down", "i8"),
        ("column", "i8"),  # column that is not empty, unless a card of the top rank begins it
        ("talon", "i8"),  # card in the stock, the waste or a reserve
        ("cell", "i8"),  # card in a cell
        ("out", "i8"),  # card that is not home
        ("aside", "i8"),  # move aside from the columns that the bound counts
    ]
)

# A column from its floor up to some card.
PILE = np.dtype(
    [
        ("cards", "i8"),
        ("heights", "i8"),  # its part of the index into the column table
        ("blocking", "i8"),  # runs above a lower card of a suit of theirs, which the table omits
        ("guess", "i8"),
        ("is_unmoved", "i8"),  # whether it is as it was when the search began
        ("stride", "i8"),  # what its last run adds to `heights`
        ("is_counted", "i8"),  # whether a move aside is counted for its last run
    ]
)
GAUGE = np.dtype(
    [
        ("piles", PILE, DECK_SIZE),
        # Sums over the columns.
        ("heights", "i8"),
        ("blocking", "i8"),
        ("guess", "i8"),
        ("left", "i8"),  # the waste and the stock, as the stock table knows them
        ("turned", "i8"),
        ("is_sorted", "i8"),  # whether the cards can go home, lowest first, with no other move
    ]
)

_LOWER = np.array([BASES * ((1 << card % SUIT_SIZE) - 1) for card in range(DECK_SIZE)])


@kernel
def measure(game: Record, desk: Record, position: Record, view: Record) -> None:
    gauge = desk.gauge
    pile = local_like(gauge.piles[0])
    gauge.heights = gauge.blocking = gauge.guess = gauge.left = gauge.turned = 0
    floors, inversions = floor_cards(game, view), 0
    while floors:
        under, card, is_hidden = int64(FLOOR), first(floors), bool(0)
        floors &= floors - 1
        _begin(gauge, pile, under)
        while True:
            inversions |= pile.cards & _LOWER[card]
            _lay(game, desk, pile, card, under, is_hidden)
            overwrite(gauge.piles[card], pile)
            if not view.on[card]:
                break
            under, card, is_hidden = card, first(view.on[card]), position.under[card] >= FACE_DOWN
        gauge.heights += pile.heights
        gauge.blocking += pile.blocking
        gauge.guess += pile.guess
    gauge.is_sorted = not (inversions or view.on[TALON])
    if game.stock == TO_WASTE:
        for place in range(view.row_size):
            gauge.left += desk.stock.bit[view.row[place]]
        gauge.turned = desk.stock.turned[view.row[position.dealt - 1]] if position.dealt else 0


@inlined
def _begin(gauge: Record, pile: Record, top: int) -> None:
    if top < DECK_SIZE:
        overwrite(pile, gauge.piles[top])
    else:
        pile.cards = pile.heights = pile.blocking = pile.guess = pile.stride = pile.is_counted = 0
        pile.is_unmoved = 1


@inlined
def _lay(game: Record, desk: Record, pile: Record, card: int, under: int, is_hidden: bool) -> None:
    """Add a card to a pile, whose last card or floor is `under`, and may be face down."""
    weights, stride = desk.weights, desk.columns.stride[card]
    is_head = is_hidden or not has(game.carriers[card], under)
    is_blocking = bool(pile.cards & LOWER_IN_SUIT[card])
    pile.is_unmoved &= (desk.columns.under[card] == under) & (is_head == (stride != 0))
    if is_head:
        pile.stride = stride if pile.is_unmoved else 0
        pile.heights += pile.stride
        pile.is_counted = pile.is_unmoved & is_blocking
    if is_blocking and not pile.is_counted:
        # The run's one sure move is counted here, so the table must not count its head.
        pile.heights -= pile.stride
        pile.blocking += 1
        pile.is_counted, pile.is_unmoved = 1, 0
    covered = pile.cards & _LOWER[card]
    if under == FLOOR:
        pile.guess += weights.column * (card % SUIT_SIZE < SUIT_SIZE - 1)
    else:
        is_unpacked = is_hidden or not has(game.parents[card], under)
        pile.guess += is_unpacked * (weights.unpacked + weights.covered * size_of(covered))
        pile.guess += is_head * (weights.head + weights.covering * (covered != 0))
        pile.guess += weights.face_down * is_hidden
    pile.cards |= 1 << card


@kernel
def measure_step(
    game: Record, desk: Record, position: Record, view: Record, step: Record
) -> tuple[int, int]:
    """The bound and the guess after a step from the position that was last measured."""
    gauge, weights = desk.gauge, desk.weights
    heights, blocking, guess = _columns_after(game, desk, position, view, step)
    card, left, turned = int64(step.card), int64(gauge.left), int64(gauge.turned)
    out = DECK_SIZE - size_of(view.on[HOME])
    if card != DEAL:
        source = position.under[card]
        out += int64(source == HOME) - int64(step.target == HOME)
        guess += weights.cell * (int64(step.target == CELL) - int64(source == CELL))
        guess -= weights.talon * (source == TALON)
        left &= ~desk.stock.bit[card]
    if game.stock != TO_WASTE:
        for_the_stock = int64(desk.stock.deals_for[view.row_size - step.dealt])
    else:
        if step.dealt != position.dealt:
            turned = desk.stock.turned[view.row[step.dealt - 1]] if step.dealt else 0
        for_the_stock = moves_for_the_waste(desk.stock, left, turned)
    aside = blocking + moves_aside(desk.columns, heights)
    bound = out + aside + for_the_stock
    guess += weights.cell * size_of(view.on[CELL]) + weights.talon * size_of(view.on[TALON])
    return bound, MOVE * bound + guess + weights.out * out + weights.aside * aside


@spliced
def _columns_after(
    game: Record, desk: Record, position: Record, view: Record, step: Record
) -> tuple[int, int, int]:
    gauge, card = desk.gauge, int64(step.card)
    pile = local_like(gauge.piles[0])
    heights, blocking, guess = int64(gauge.heights), int64(gauge.blocking), int64(gauge.guess)
    if card != DEAL and has(view.loose, card):
        whole = gauge.piles[top_of(view, card)]
        _begin(gauge, pile, int64(position.under[card]))
        heights += pile.heights - whole.heights
        blocking += pile.blocking - whole.blocking
        guess += pile.guess - whole.guess
    if card == DEAL:
        receivers = named_columns(game, desk.start, position) if game.stock == TO_COLUMNS else 0
    else:
        receivers = int64(step.target != HOME and step.target != CELL)
    for column in range(receivers):
        under, laid = int64(step.target), card
        if card == DEAL:
            under, laid = (
                top_of(view, NAMED_FLOOR + column),
                desk.start.row[position.dealt + column],
            )
        under = min(under, FLOOR)
        _begin(gauge, pile, under)
        heights, blocking, guess = (
            heights - pile.heights,
            blocking - pile.blocking,
            guess - pile.guess,
        )
        while True:
            _lay(game, desk, pile, laid, under, bool(0))
            if not view.on[laid]:
                break
            under, laid = laid, first(view.on[laid])
        heights, blocking, guess = (
            heights + pile.heights,
            blocking + pile.blocking,
            guess + pile.guess,
        )
    return heights, blocking, guess
