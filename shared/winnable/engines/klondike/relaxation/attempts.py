"""The moves of the relaxation, and the conflicts that make them fail."""

from winnable.engines.kernel.compiler import Record, count, highest, inlined, int64, kernel, lowest
from winnable.engines.klondike.cards import (
    LEVEL,
    SUIT_CARDS,
    TOPS,
    and_above,
    and_below,
    children,
    crowded,
    either,
    first,
    highest_home,
    next_up,
    roomy,
    twins,
)
from winnable.engines.klondike.position import count_spaces
from winnable.engines.klondike.relaxation.state import cards_at_hand, complete


@inlined
def _push(trial: Record, card: int, fetched: int, home: int) -> None:
    attempt = trial.attempts[trial.attempt_count]
    attempt.card, attempt.fetched, attempt.home = card, fetched, home
    trial.attempt_count += 1


@kernel
def _push_moves(game: Record, start: Record, trial: Record, cards: int, home: int) -> None:
    """The last columns come out on top, and the stock above them."""
    ready = next_up(home)
    for column in range(game.columns):
        card = cards & start.column_cards[column]
        if card:
            _push(trial, card, 0, home | card & ready)
    untried = cards & start.stock
    while untried:
        card = first(untried)
        untried ^= card
        _push(trial, card, card, home | card & ready)


@inlined
def list_attempts(game: Record, start: Record, trial: Record, state: Record, favorite: int) -> None:
    """Stack up a state's moves, with the likeliest on top."""
    at_hand = cards_at_hand(start, trial, state)
    home = state.highest = highest_home(at_hand & ~state.held)
    state.earlier_attempts, state.conflict = trial.attempt_count, state.held
    ready, packed = next_up(home), (state.loose | state.used) & ~home
    untried = state.held & ready
    while untried:
        _push(trial, first(untried), 0, home)
        untried ^= first(untried)
    easy = ready | roomy(packed, packed | state.heads) >> LEVEL
    untried = state.heads | trial.in_reach[state.ordered]
    untried &= ready | children(at_hand | state.heads) | TOPS
    for later in (easy | favorite, ready | favorite, favorite, int64(0)):
        if untried & ~later:
            _push_moves(game, start, trial, untried & ~later, home)
            untried &= later


@inlined
def _find_places(game: Record, start: Record, trial: Record, state: Record) -> bool:
    """Fetch or take back parents, from low to high, until the move leaves no card without one.

    Where either twin would do, the other is stacked up as a further attempt.
    """
    card, fetched, home = int64(state.card), int64(state.fetched), int64(state.home)
    at_hand = cards_at_hand(start, trial, state) | card
    heads, spaces = state.heads & ~card, count_spaces(game, state.heads)
    loose, released = state.loose | state.used, card & state.held
    while True:
        packed = (loose | fetched | card) & ~home
        if count(packed & TOPS) > spaces:
            state.conflict |= packed & TOPS & loose & ~fetched
            return False
        short = crowded(packed, (packed | heads) & ~released)
        if not short:
            state.fetched, state.home = fetched, home
            return not released & ~next_up(home)
        pair = twins(first(short))
        state.conflict |= pair >> LEVEL & packed & loose & ~fetched
        parents = pair & at_hand & ~packed
        if not parents:
            return False
        parent = first(parents & ~home or parents)
        other = parents ^ parent
        if other:
            _push(trial, card, fetched | other & start.stock, home & ~and_above(other))
        fetched, home = fetched | parent & start.stock, home & ~and_above(parent)


@inlined
def _fetch_for_foundations(start: Record, trial: Record, state: Record) -> None:
    """Fetch the stock cards that lie under a loose card at home.

    If the highest of them stayed away instead, so would the cards above it: a further attempt.
    """
    card, used = int64(state.card), state.used | state.fetched
    loose_at_home = (state.loose | used | card) & state.home
    for suit in SUIT_CARDS:
        if loose_at_home & suit:
            needed = start.stock & ~used & and_below(1 << highest(loose_at_home & suit))
            if needed:
                _push(trial, card, state.fetched, state.home & ~and_above(1 << highest(needed)))
                state.fetched |= needed


@inlined
def _follow(game: Record, start: Record, trial: Record, state: Record, after: Record) -> None:
    card, released = int64(state.card), state.card & state.held
    after.heads, after.loose, after.ordered = state.heads, state.loose, state.ordered
    after.used = state.used | state.fetched
    if card & state.heads:
        after.heads ^= card | start.next_head[lowest(card)]
        after.loose |= start.loosened[lowest(card)]
    elif not released:
        after.ordered = count(trial.front[state.ordered] & start.before[lowest(card)])
    complete(game, start, trial, after, state.home | released)
    if released:
        # Only higher cards are held anew, so that releases cannot go round in a circle.
        after.held &= state.held | -(either(released) << 2)


@kernel
def move_on(game: Record, start: Record, trial: Record, depth: int) -> bool:
    """Make the next state by a move that has not been tried from this one, if there is any."""
    state = trial.states[depth]
    while trial.attempt_count > state.earlier_attempts:
        trial.attempt_count -= 1
        attempt = trial.attempts[trial.attempt_count]
        state.card, state.fetched, state.home = attempt.card, attempt.fetched, attempt.home
        if _find_places(game, start, trial, state):
            if game.sent_cards:
                _fetch_for_foundations(start, trial, state)
            _follow(game, start, trial, state, trial.states[depth + 1])
            return True
    return False


@inlined
def pass_conflict(game: Record, trial: Record, depth: int, conflict: int) -> None:
    """Tell a state that its move has led to a lost one, because of these cards."""
    state, after = trial.states[depth], trial.states[depth + 1]
    loose = state.loose | state.used
    is_irrelevant = not conflict & ~loose | after.held & state.highest | state.card & state.held
    if game.backjumping and is_irrelevant:
        # The move did no harm, so no other can do better.
        state.conflict, trial.attempt_count = conflict, state.earlier_attempts
    else:
        state.conflict |= conflict & loose & ~state.fetched


@inlined
def harmless_cards(game: Record, state: Record) -> int:
    """Roughly, the cards that could have left the stock without spoiling the state's move."""
    packed = (state.loose | state.used | state.fetched | state.card) & ~state.home
    tops = TOPS if count(packed & TOPS) < count_spaces(game, state.heads) else 0
    return int64(state.home | packed | roomy(packed, packed | state.heads) >> LEVEL | tops)


@inlined
def advice_of(state: Record) -> int:
    """The card of the state's move, and those that must move before it."""
    card = int64(state.card)
    moving = and_below(card) if card & state.home else card
    return int64(moving | state.fetched & ~state.used)
