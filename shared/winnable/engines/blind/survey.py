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
from winnable.engines.blind.view import MAX_PILES, next_deal_size, next_home, reach
from winnable.engines.kernel.compiler import Record, inlined, int64, kernel, lowest

# A card's depth is the runs above its own, with the card that the next deal will bring.
DEPTHS = 5
# Whether a card can be played: now, after other cards of the talon, or not at all.
PLAYABLE, PLAYABLE_LATER, UNPLAYABLE = range(3)
# Whether deals bring a card of the talon to the top: now, after a card is played, or not at all.
IN_REACH, NEAR_REACH, OUT_OF_REACH = range(3)

# A card's place. `BENEATH` is its place as a card above it sees it. The top rank has no parents,
# and sees `SPACE` or `NO_SPACE` where they would be.
AT_HOME, UNKNOWN, BENEATH, SPACE, NO_SPACE, IN_COLUMN = range(6)
IN_HEAP = IN_COLUMN + 2 * DEPTHS  # a reserve, or a waste that will not be dealt again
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
        ("place", "u1", NUMBERS),
        ("depth", "u1", NUMBERS),
        ("pile", "u1", NUMBERS),
        ("run_length", "u1", NUMBERS),
        ("above", "i8", NUMBERS),
        ("cards", "i8", MAX_PILES + 1),
        ("runs", "i8", MAX_PILES),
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
def _find_playable(game: Record, view: Record, survey: Record) -> None:
    on_cards, in_spaces = welcome(game, view)
    in_columns, at_home = on_cards | in_spaces, next_home(view)
    survey.playable = in_columns | at_home
    for base in range(0, NUMBERS, SUIT_STEP):
        survey.place[base + TOP_LEVEL + 1] = SPACE if in_spaces else NO_SPACE
    waiting = survey.coming
    while waiting & in_columns:
        card = lowest(waiting & in_columns)
        waiting ^= 1 << card
        in_columns |= game.children[card]
    # Adding a card to a suit's bits carries through all the coming cards that follow it.
    at_home |= (survey.coming + (at_home & survey.coming)) ^ survey.coming
    survey.playable_later = in_columns | at_home


@inlined
def _survey_stock(game: Record, view: Record, survey: Record) -> None:
    in_reach, can_shift = reach(game, view), False
    for place in range(first_coming(game, view), view.talon_size):
        card = int64(view.talon[place])
        if is_card(card):
            distance = NEAR_REACH if can_shift else OUT_OF_REACH
            if holds(in_reach, place):
                distance = IN_REACH
                can_shift |= playability(survey, card) != UNPLAYABLE
            elif holds(in_reach, place + 1):
                cover = int64(view.talon[place + 1])
                if is_card(cover) and playability(survey, cover) != UNPLAYABLE:
                    distance = NEAR_REACH
            survey.place[card] = IN_STOCK + 3 * distance + playability(survey, card)
            survey.depth[card] = distance


@kernel
def take_survey(game: Record, view: Record, survey: Record) -> None:
    """Cards that were peeked at count as unknown until they are dealt in a row."""
    for card in range(NUMBERS):
        survey.place[card] = AT_HOME if holds(view.home, card) else UNKNOWN
    survey.heads, survey.heaped, survey.coming = 0, 0, 0
    dealt_on = next_deal_size(game, view)
    for column in range(game.columns):
        _survey_column(game, view, survey, column, game.stock == TO_COLUMNS and column < dealt_on)
    for reserve in range(game.reserves):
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
    _find_playable(game, view, survey)
    if survey.coming:
        _survey_stock(game, view, survey)
