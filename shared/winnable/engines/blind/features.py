"""A view as a list of small facts, each of which has a row of learned weights.

No fact names a suit, so what is learned of one suit holds for all four.
"""

from itertools import accumulate
from math import prod

from winnable.engines.blind.game import (
    CARDS,
    LEVEL_MASK,
    TO_COLUMNS,
    TWIN,
    holds,
    is_card,
    lower_in_suit,
    packs,
)
from winnable.engines.blind.survey import (
    AT_HOME,
    BENEATH,
    DEPTHS,
    PLACES,
    UNKNOWN,
    UNPLAYABLE,
    first_coming,
    playability,
    take_survey,
)
from winnable.engines.blind.view import is_floor, next_deal_size, reach
from winnable.engines.kernel.compiler import Array, Record, count, inlined, int64, kernel, lowest
from winnable.engines.kernel.splicing import spliced
from winnable.game.cards import DECK_SIZE, SUIT_SIZE
from winnable.game.rules import MAX_COLUMNS

# What the head of a run lies on.
_FLOOR, _FEW_FACE_DOWN, _MANY_FACE_DOWN, _PARENT, _STRANGER, _OWN_SUIT = range(6)
_FOOTINGS = 6

# A card's plight, if it must move by itself: a head by its depth and footing, a card of a heap by
# its depth and whether it buries its suit, a coming card by its reach, or an unknown card.
_HEAPED = (DEPTHS - 1) * _FOOTINGS
_COMING = _HEAPED + 6
_UNKNOWN = _COMING + 3
_PLIGHTS = _UNKNOWN + 1

_GAPS, _SHORT, _LONG = 4, 6, 8
_MOST_SPACES = 10

# Each kind of fact is a table, with these sides.
_TABLES = (
    (PLACES, SUIT_SIZE),  # a card's place, and its level
    (PLACES, PLACES, _GAPS),  # its place, that of the card before it, and how far it is from home
    (_PLIGHTS, PLACES, PLACES),  # its plight, and the places of its parents
    (_PLIGHTS, SUIT_SIZE, 3),  # its plight, its level, and whether it can be played
    (_PLIGHTS, PLACES, _SHORT),  # its plight, its twin's place, and the length of its run
    (_PLIGHTS, _SHORT, 4),  # its plight, how far it is from home, and the lower cards it buries
    (_LONG, _LONG, 2),  # a column's runs, its face-down cards, and whether the deal reaches it
    (SUIT_SIZE + 1, 4, 2),  # the level of its top, its runs, and whether the deal reaches it
    (3, 3, 4, 4),  # a coming card's way to the top, playability, the next one's, and shifts before
    (DECK_SIZE, 3),  # its place in the stock, and its playability
    (DECK_SIZE + 1,),  # the unknown cards
    (_MOST_SPACES + 1, 4),  # the spaces, and the redeals left
    (_LONG, _LONG, _LONG),  # the cards that could turn up, be taken from the talon, and are unknown
    (_LONG, _LONG, _LONG),  # those that could turn up, are out of reach, and are coming
    (_LONG, _LONG, _LONG),  # those that could turn up, are unknown but playable, and are unknown
)
(
    _LEVEL,
    _WAY_HOME,
    _PARENTS,
    _PLIGHT,
    _TWIN,
    _BURIES,
    _COLUMN,
    _TOP,
    _NEIGHBORS,
    _ORDER,
    _PROGRESS,
    _ROOM,
    _PROSPECTS,
    _LOCKED,
    _LUCK,
    FEATURES,
) = accumulate(map(prod, _TABLES), initial=0)

MAX_FEATURES = 7 * DECK_SIZE + 2 * MAX_COLUMNS + 5


@inlined
def _cell(table: int, first: int, second: int, seconds: int, third: int, thirds: int) -> int:
    return table + (first * seconds + second) * thirds + third


@inlined
def _seen_from(survey: Record, beneath: int, card: int) -> int:
    return BENEATH if holds(beneath, card) else int64(survey.place[card])


@inlined
def _footing(game: Record, view: Record, survey: Record, card: int, beneath: int) -> int:
    under = int64(view.under[card])
    if is_floor(under):
        return _FLOOR
    if not is_card(under):
        return _FEW_FACE_DOWN if view.face_down[survey.pile[card]] <= 2 else _MANY_FACE_DOWN
    if beneath & lower_in_suit(card):
        return _OWN_SUIT
    return _PARENT if packs(game, card, under) else _STRANGER


@inlined
def _plight(game: Record, view: Record, survey: Record, card: int, beneath: int) -> int:
    depth = int64(survey.depth[card])
    if holds(survey.heads, card):
        return min(depth, DEPTHS - 2) * _FOOTINGS + _footing(game, view, survey, card, beneath)
    if holds(survey.heaped, card):
        return _HEAPED + 2 * min(depth, 2) + (beneath & lower_in_suit(card) != 0)
    return _COMING + depth if holds(survey.coming, card) else _UNKNOWN


@spliced
def _describe_card(
    game: Record, view: Record, survey: Record, card: int, facts: Array, size: int
) -> int:
    place, level = int64(survey.place[card]), card & LEVEL_MASK
    gap = count(lower_in_suit(card) & ~view.home)
    is_piled = place != UNKNOWN and not holds(survey.coming, card)
    beneath = survey.cards[survey.pile[card]] & ~survey.above[card] if is_piled else 0
    before = _seen_from(survey, beneath, card - 1) if gap else AT_HOME
    facts[size] = _LEVEL + place * SUIT_SIZE + level
    facts[size + 1] = _cell(_WAY_HOME, place, before, PLACES, min(gap >> 1, _GAPS - 1), _GAPS)
    if is_piled and not holds(survey.heads | survey.heaped, card):
        return size + 2
    plight, parent = _plight(game, view, survey, card, beneath), int64(game.parent[card])
    first = _seen_from(survey, beneath, parent)
    second = _seen_from(survey, beneath, parent ^ game.to_second)
    if game.alternate:
        first, second = min(first, second), max(first, second)
    facts[size + 2] = _cell(_PARENTS, plight, first, PLACES, second, PLACES)
    facts[size + 3] = _cell(_PLIGHT, plight, level, SUIT_SIZE, playability(survey, card), 3)
    if place == UNKNOWN:
        # With no cards coming, the places of its parents say whether it could be played.
        return size + (4 if survey.coming else 3)
    length = min(int64(survey.run_length[card]), _SHORT - 1) if holds(survey.heads, card) else 0
    twin = _seen_from(survey, beneath, card ^ TWIN)
    facts[size + 4] = _cell(_TWIN, plight, twin, PLACES, length, _SHORT)
    if not is_piled:
        return size + 5
    buried = min(count(beneath & (lower_in_suit(card) | lower_in_suit(card ^ TWIN))), 3)
    facts[size + 5] = _cell(_BURIES, plight, min(gap, _SHORT - 1), _SHORT, buried, 4)
    return size + 6


@inlined
def _describe_columns(game: Record, view: Record, survey: Record, facts: Array, size: int) -> int:
    dealt_on, spaces = next_deal_size(game, view) if game.stock == TO_COLUMNS else 0, 0
    for column in range(game.columns):
        top, runs, is_reached = int64(view.top[column]), survey.runs[column], column < dealt_on
        face_down = min(int64(view.face_down[column]), _LONG - 1)
        level = top & LEVEL_MASK if is_card(top) else SUIT_SIZE
        facts[size] = _cell(_COLUMN, min(runs, _LONG - 1), face_down, _LONG, is_reached, 2)
        facts[size + 1] = _cell(_TOP, level, min(runs, 3), 4, is_reached, 2)
        spaces += is_floor(top)
        size += 2
    facts[size] = _ROOM + min(spaces, _MOST_SPACES) * 4 + min(view.redeals_left, 3)
    return size + 1


@inlined
def _describe_stock(game: Record, view: Record, survey: Record, facts: Array, size: int) -> int:
    """A playable card within reach is a shift: taking it moves all the later cards up."""
    in_reach, shifts, first = reach(game, view), 0, first_coming(game, view)
    for place in range(first, view.talon_size):
        card = int64(view.talon[place])
        if is_card(card):
            way, own, following = min(lowest(in_reach >> place), 2), playability(survey, card), 3
            if place + 1 < view.talon_size and is_card(view.talon[place + 1]):
                following = playability(survey, int64(view.talon[place + 1]))
            facts[size] = _cell(_NEIGHBORS, way * 3 + own, following, 4, min(shifts, 3), 4)
            facts[size + 1] = _ORDER + (place - first) * 3 + own
            shifts += way == 0 and own != UNPLAYABLE
            size += 2
    return size


@inlined
def _three_counts(table: int, first: int, second: int, third: int) -> int:
    most = _LONG - 1
    return _cell(table, min(first, most), min(second, most), _LONG, min(third, most), _LONG)


@inlined
def _describe_prospects(view: Record, survey: Record, facts: Array, size: int) -> int:
    turning, unknown = count(survey.turning), count(view.unseen) // 3
    lucky = count(view.unseen & survey.playable_later) // 2
    facts[size] = _three_counts(_PROSPECTS, turning, (survey.taken + 1) // 2, unknown)
    facts[size + 1] = _three_counts(_LOCKED, turning, survey.locked // 2, count(survey.coming) // 3)
    facts[size + 2] = _three_counts(_LUCK, turning, lucky, unknown)
    return size + 3


@inlined
def unknown_cards(game: Record, view: Record) -> int:
    """How many cards the survey calls unknown."""
    peeked = first_coming(game, view) - view.turned - view.talon_unseen
    return int(count(view.unseen) + max(peeked, 0))


@kernel
def describe(game: Record, view: Record, survey: Record, facts: Array) -> int:
    """Fill `facts` with the numbers of the view's facts, and say how many there are."""
    take_survey(game, view, survey)
    facts[0] = _PROGRESS + unknown_cards(game, view)
    size = _describe_columns(game, view, survey, facts, 1)
    waiting = CARDS & ~view.home
    while waiting:
        size = _describe_card(game, view, survey, lowest(waiting), facts, size)
        waiting &= waiting - 1
    if not survey.coming:
        return size
    size = _describe_prospects(view, survey, facts, size)
    return _describe_stock(game, view, survey, facts, size)
