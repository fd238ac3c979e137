"""The kinder game of the look ahead: its positions, called outlooks, and its moves.

Loose cards change places freely, and a stock card is fetched whenever a move needs it. Once fetched
it is *used*, and needs a place like any loose card. docs/klondike.md has the argument.
"""

import numpy as np

from winnable.engines.kernel.compiler import Record, count, inlined, int64, kernel, lowest
from winnable.engines.klondike.cards import (
    LEVEL,
    TOPS,
    and_above,
    children,
    crowded,
    either,
    first,
    highest_home,
    next_up,
    roomy,
    scrambled,
    suit_of,
    twins,
)
from winnable.engines.klondike.position import count_spaces, stock_of
from winnable.engines.klondike.stock import may_redeal
from winnable.game.cards import DECK_SIZE

OUTLOOK = np.dtype(
    [
        ("heads", "i8"),
        ("loose", "i8"),  # without those from the stock
        ("used", "i8"),
        ("held", "i8"),  # cards that are not home, and need a move of their own to get there
        ("ordered", "i8"),  # how many cards at the front of the stock still keep their order
        ("order", "i8"),  # those cards, marked if they lie in the waste for good
        ("key", "i8"),
        # While it is being searched.
        ("blame", "i8"),  # the used cards that have been in the way
        ("earlier_attempts", "i8"),
        ("card", "i8"),  # the move that is being tried, and what it does
        ("fetched", "i8"),
        ("home", "i8"),
    ]
)

# A card's move, with the cards fetched for it so far and those that can still be home.
_ATTEMPT = np.dtype([("card", "i8"), ("fetched", "i8"), ("home", "i8")])

MAX_DEPTH = 2 * DECK_SIZE

# An outlook has at most a move for each card, and one of them a choice for each pair.
_MAX_ATTEMPTS = MAX_DEPTH * 2 * DECK_SIZE

_FOR_GOOD = 1 << DECK_SIZE

TRIAL = np.dtype(
    [
        # By the number of ordered cards: the last of them, all of them, and those within reach.
        ("last", "i8", DECK_SIZE + 1),
        ("front", "i8", DECK_SIZE + 1),
        ("in_reach", "i8", DECK_SIZE + 1),
        ("for_good", "i8"),
        ("attempt_count", "i8"),
        ("outlooks", OUTLOOK, MAX_DEPTH + 1),
        ("attempts", _ATTEMPT, _MAX_ATTEMPTS),
    ]
)


@inlined
def _at_hand(start: Record, trial: Record, outlook: Record) -> int:
    """The cards that can be packed or sent home without a move of their own."""
    return int64(outlook.loose | start.stock & ~trial.front[outlook.ordered])


@inlined
def _stuck_cards(outlook: Record, at_hand: int, home: int) -> int:
    """The next cards that cannot be bared unless their twins, which are at hand, take over."""
    while True:
        packed, ready = (outlook.loose | outlook.used) & ~home, next_up(home) & at_hand
        going = ready & (~packed | roomy(packed, packed | outlook.heads))
        if not going:
            return ready & twins(either(at_hand & ~packed))
        home |= first(going)


@inlined
def _complete(game: Record, start: Record, trial: Record, outlook: Record, home: int) -> None:
    """Fill in what follows from an outlook's cards. No card but those in `home` is home."""
    if outlook.ordered == 1:
        outlook.ordered = 0
    outlook.order = trial.front[outlook.ordered] | trial.for_good if outlook.ordered else 0
    outlook.key = scrambled(outlook.heads + 3 * outlook.order)
    at_hand = _at_hand(start, trial, outlook)
    outlook.held = _stuck_cards(outlook, at_hand, home) if game.held_cards else 0


@inlined
def _count_ordered(game: Record, start: Record, position: Record) -> int:
    """How many cards at the front of the stock come up only as they do in a fresh pass."""
    if not game.stock_order:
        return 0
    if not may_redeal(game, position.passes):
        return int64(min(position.waste, game.tuning.last_ordered))
    if game.draw == 1:
        return 0
    length = count(stock_of(start, position))
    if not game.turned_up[0] >> position.waste & 1:
        length = position.waste
    return int64(min(length, game.tuning.ordered))


@inlined
def begin_trial(game: Record, start: Record, position: Record, trial: Record) -> None:
    """Make the first outlook, from a real position."""
    outlook = trial.outlooks[0]
    outlook.heads, outlook.ordered = position.heads, _count_ordered(game, start, position)
    outlook.loose, outlook.used = position.loose & ~start.stock, position.loose & start.stock
    trial.for_good = 0 if may_redeal(game, position.passes) else _FOR_GOOD
    trial.attempt_count, place, turned_up = 0, 0, 0
    for length in range(1, outlook.ordered + 1):
        while start.stock_order[place] & position.loose:
            place += 1
        card, place = start.stock_order[place], place + 1
        if not trial.for_good and game.turned_up[0] >> length & 1:
            turned_up |= card
        trial.last[length], trial.in_reach[length] = card, turned_up | card
        trial.front[length] = trial.front[length - 1] | card
    _complete(game, start, trial, outlook, position.home)


@inlined
def _push(trial: Record, card: int, fetched: int, home: int) -> None:
    attempt = trial.attempts[trial.attempt_count]
    attempt.card, attempt.fetched, attempt.home = card, fetched, home
    trial.attempt_count += 1


@inlined
def list_attempts(
    game: Record, start: Record, trial: Record, outlook: Record, favorite: int
) -> None:
    """Stack up an outlook's moves, with the likeliest on top."""
    outlook.earlier_attempts, outlook.blame = trial.attempt_count, outlook.held & outlook.used
    at_hand = _at_hand(start, trial, outlook)
    home = highest_home(at_hand & ~outlook.held)
    ready = next_up(home)
    wanted = ready | children(at_hand | outlook.heads) | TOPS
    leaving = wanted & (outlook.heads | trial.in_reach[outlook.ordered])
    favorite &= leaving
    untried = outlook.held & ready
    while untried:
        card = first(untried)
        untried ^= card
        _push(trial, card, 0, home)
    for column in range(game.columns):
        card = start.column_cards[column] & leaving & ~favorite
        if card:
            _push(trial, card, 0, home | card & ready)
    for length in range(outlook.ordered, 0, -1):
        card = trial.last[length] & leaving & ~favorite
        if card:
            _push(trial, card, card, home | card & ready)
    if favorite:
        _push(trial, favorite, favorite & start.stock, home | favorite & ready)


@inlined
def _find_places(game: Record, start: Record, trial: Record, outlook: Record) -> bool:
    """Fetch or take back parents, from low to high, until the move leaves no card without one.

    Where either twin would do, the other is stacked up as a further attempt.
    """
    card, fetched, home = int64(outlook.card), int64(outlook.fetched), int64(outlook.home)
    at_hand = _at_hand(start, trial, outlook) | card
    heads, spaces = outlook.heads & ~card, count_spaces(game, outlook.heads)
    released = card & outlook.held
    while True:
        packed = (outlook.loose | outlook.used | fetched | card) & ~home
        if count(packed & TOPS) > spaces:
            outlook.blame |= packed & TOPS & outlook.used & ~fetched
            return False
        short = crowded(packed, (packed | heads) & ~released)
        if not short:
            outlook.fetched, outlook.home = fetched, home
            return not released & ~next_up(home)
        pair = twins(first(short))
        outlook.blame |= pair >> LEVEL & packed & outlook.used & ~fetched
        parents = pair & at_hand & ~packed
        if not parents:
            return False
        parent = first(parents & ~home or parents)
        other = parents ^ parent
        if other:
            _push(trial, card, fetched | other & start.stock, home & ~and_above(other))
        fetched, home = fetched | parent & start.stock, home & ~and_above(parent)


@inlined
def _follow(game: Record, start: Record, trial: Record, outlook: Record, after: Record) -> None:
    card, released = int64(outlook.card), outlook.card & outlook.held
    after.heads, after.loose, after.ordered = outlook.heads, outlook.loose, outlook.ordered
    after.used = outlook.used | outlook.fetched
    if card & outlook.heads:
        after.heads ^= card | start.next_head[lowest(card)]
        after.loose |= start.loosened[lowest(card)]
    elif not released:
        after.ordered = count(trial.front[outlook.ordered] & start.before[lowest(card)])
    _complete(game, start, trial, after, outlook.home | released)
    if released:
        # Only higher cards are held anew, so that releases cannot go round in a circle.
        after.held &= outlook.held | -(either(released) << 2)


@kernel
def move_on(game: Record, start: Record, trial: Record, depth: int) -> bool:
    """Make the next outlook by a move that has not been tried from this one, if there is any."""
    outlook = trial.outlooks[depth]
    while trial.attempt_count > outlook.earlier_attempts:
        trial.attempt_count -= 1
        attempt = trial.attempts[trial.attempt_count]
        outlook.card, outlook.fetched, outlook.home = attempt.card, attempt.fetched, attempt.home
        if _find_places(game, start, trial, outlook):
            _follow(game, start, trial, outlook, trial.outlooks[depth + 1])
            return True
    return False


@inlined
def harmless_cards(game: Record, outlook: Record) -> int:
    """Roughly, the cards that could have left the stock without spoiling the outlook's move."""
    packed = (outlook.loose | outlook.used | outlook.fetched | outlook.card) & ~outlook.home
    tops = TOPS if count(packed & TOPS) < count_spaces(game, outlook.heads) else 0
    return int64(outlook.home | packed | roomy(packed, packed | outlook.heads) >> LEVEL | tops)


@inlined
def advice_of(outlook: Record) -> int:
    """The card of the outlook's move, and those that must move before it."""
    card = int64(outlook.card)
    lower = suit_of(card) & card - 1 if card & outlook.home else 0
    return int64(card | lower | outlook.fetched & ~outlook.used)
