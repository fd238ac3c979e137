"""Where each card is, in the few words that the expert's judgment is built from."""

import numpy as np

from winnable.engines.blind.game import (
    NUMBERS,
    SUIT_STEP,
    TO_COLUMNS,
    TO_RESERVES,
    TO_WASTE,
    TOP_LEVEL,
    holds,
    is_card,
    is_run,
)
from winnable.engines.blind.moves import welcome
from winnable.engines.blind.view import MAX_PILES, is_floor, next_deal_size, next_home, reach
from winnable.engines.kernel.compiler import Record, count, inlined, int64, kernel, lowest
from winnable.game.rules import MAX_COLUMNS

# A card's depth is the runs above its own, with the card that the next deal will bring.
DEPTHS = 5
# Whether a card can be played: now, after other seen cards, or not at all.
PLAYABLE, PLAYABLE_LATER, UNPLAYABLE = range(3)
# Whether deals bring a card of the talon to the top: now, after cards are played, or not at all.
IN_REACH, NEAR_REACH, OUT_OF_REACH = range(3)

# A card's place. `BENEATH` is its place as a card above it sees it. The top rank has no parents,
# and sees `SPACE` or `NO_SPACE` where they would be.
AT_HOME, UNKNOWN, BENEATH, SPACE, NO_SPACE, IN_COLUMN = range(6)
IN_HEAP = IN_COLUMN + 2 * DEPTHS  # a reserve, a cell, or a waste that will not be dealt again
IN_STOCK = IN_HEAP + DEPTHS
PLACES = IN_STOCK + 9

WASTE = MAX_PILES

SURVEY = np.dtype(
    [
        ("heads", "i8"),  # the cards of the columns that form no run with the card under them
        ("heaped", "i8"),
        ("coming", "i8"),  # the seen cards that deals will turn onto the waste
        ("playable", "i8"),
        ("playable_later", "i8"),
        ("turning", "i8"),  # the cards that could leave a face-down card, now or later
        ("taken", "i8"),  # how many coming cards could be played, now or later
        ("locked", "i8"),  # how many are out of reach
        ("place", "u1", NUMBERS),
        ("depth", "u1", NUMBERS),
        ("pile", "u1", NUMBERS),  # for a coming card, its place in the talon
        ("run_length", "u1", NUMBERS),
        ("above", "i8", NUMBERS),
        ("cards", "i8", MAX_PILES + 1),
        ("runs", "i8", MAX_COLUMNS),
    ],
    align=True,
)


@inlined
def playability(survey: Record, card: int) -> int:
    return UNPLAYABLE - holds(survey.playable, card) - holds(survey.playable_later, card)


@inlined
def first_coming(game: Record, view: Record) -> int:
    """The place in the talon from which on its cards will be turned onto the waste."""
    if game.stock != TO_WASTE:
        return int64(view.talon_size)
    return 0 if view.redeals_left else int64(view.turned)


@inlined
def _survey_column(game: Record, view: Record, survey: Record, column: int, depth: int) -> None:
    card, above, length, runs = int64(view.top[column]), 0, 0, 0
    while is_card(card):
        under = int64(view.under[card])
        capped = min(depth + runs, DEPTHS - 1)
        survey.place[card] = IN_COLUMN + 2 * capped + (length > 0)
        survey.pile[card], survey.depth[card], survey.above[card] = column, capped, above
        length += 1
        if not is_run(game, card, under):
            survey.heads |= 1 << card
            survey.run_length[card], length, runs = length, 0, runs + 1
        card, above = under, above | 1 << card
    survey.cards[column], survey.runs[column] = above, runs


@inlined
def _heap(survey: Record, card: int, pile: int, depth: int) -> None:
    """Note a heap's cards from its top down."""
    capped = min(depth, DEPTHS - 1)
    survey.place[card], survey.pile[card], survey.depth[card] = IN_HEAP + capped, pile, capped
    survey.above[card] = survey.cards[pile]
    survey.cards[pile] |= 1 << card
    survey.heaped |= 1 << card


@inlined
def _note_playable(game: Record, view: Record, survey: Record) -> None:
    on_cards, in_spaces = welcome(game, view)
    survey.playable = survey.playable_later = on_cards | in_spaces | next_home(view)
    for base in range(0, NUMBERS, SUIT_STEP):
        survey.place[base + TOP_LEVEL + 1] = SPACE if in_spaces else NO_SPACE


@inlined
def _reach_after(game: Record, view: Record, taken: int) -> int:
    """The places of the talon that taking some of the cards at these places brings within reach.

    Taking a card lays bare the one before it, and in the next pass all that follow come sooner.
    """
    places = taken >> 1
    for shift in range(game.deal_size - 1 if view.redeals_left else 0):
        if taken:
            places |= game.strides << shift & -(taken & -taken)
            taken &= taken - 1
    return places


@inlined
def _play_relaxation(game: Record, view: Record, survey: Record) -> int:
    """Play every seen card that can be played, in a relaxation where no move uses anything up.

    Gives the places of the talon that came within reach.
    """
    on_cards, in_spaces = welcome(game, view)
    in_columns, at_home, bare, in_play = on_cards | in_spaces, next_home(view), 0, 0
    for column in range(game.columns):
        in_play |= survey.cards[column]
        bare |= 1 << int64(view.top[column]) if is_card(view.top[column]) else 0
    in_reach, taken, packed, homed, out_of_reach = reach(game, view), 0, 0, 0, 0
    while True:
        to_pack = (in_play | survey.coming) & in_columns & ~packed
        to_home = (bare | survey.coming) & at_home & ~homed
        if not (to_pack | to_home) & ~out_of_reach:
            break
        card = lowest((to_pack | to_home) & ~out_of_reach)
        under = int64(view.under[card])
        if holds(survey.coming, card):
            if not holds(in_reach, survey.pile[card]):
                out_of_reach |= 1 << card
                continue
            taken |= 1 << int64(survey.pile[card])
            in_reach, out_of_reach = in_reach | _reach_after(game, view, taken), 0
            in_columns |= game.children[card] if holds(to_pack, card) else 0
        elif is_card(under):
            bare, in_columns = bare | 1 << under, in_columns | game.children[under]
        elif is_floor(under):
            in_columns |= game.fill_spaces
        else:
            survey.turning |= 1 << card
        packed, homed = packed | to_pack & 1 << card, homed | to_home & 1 << card
        at_home |= homed << 1
    survey.playable_later, survey.taken = in_columns | at_home, count(taken)
    return in_reach


@inlined
def _survey_stock(game: Record, view: Record, survey: Record) -> None:
    now, later, survey.locked = reach(game, view), _play_relaxation(game, view, survey), 0
    waiting = survey.coming
    while waiting:
        card = lowest(waiting)
        waiting &= waiting - 1
        distance = OUT_OF_REACH - holds(now, survey.pile[card]) - holds(later, survey.pile[card])
        survey.place[card] = IN_STOCK + 3 * distance + playability(survey, card)
        survey.depth[card] = distance
        survey.locked += distance == OUT_OF_REACH


@kernel
def take_survey(game: Record, view: Record, survey: Record) -> None:
    """Cards that were peeked at count as unknown until they are dealt in a row."""
    for card in range(NUMBERS):
        survey.place[card] = AT_HOME if holds(view.home, card) else UNKNOWN
    survey.heads, survey.heaped, survey.coming, survey.turning = 0, 0, 0, 0
    dealt_on = next_deal_size(game, view)
    for column in range(game.columns):
        _survey_column(game, view, survey, column, game.stock == TO_COLUMNS and column < dealt_on)
    for reserve in range(game.piles - game.columns):
        pile, depth = game.columns + reserve, int(game.stock == TO_RESERVES and reserve < dealt_on)
        card, survey.cards[pile] = int64(view.top[pile]), 0
        while is_card(card):
            _heap(survey, card, pile, depth)
            card, depth = int64(view.under[card]), depth + 1
    if game.stock == TO_WASTE:
        border, survey.cards[WASTE] = first_coming(game, view), 0
        for depth in range(border):
            _heap(survey, int64(view.talon[border - 1 - depth]), WASTE, depth)
        for place in range(border, view.talon_size):
            if is_card(view.talon[place]):
                survey.coming |= 1 << int64(view.talon[place])
                survey.pile[view.talon[place]] = place
    _note_playable(game, view, survey)
    if survey.coming:
        _survey_stock(game, view, survey)
