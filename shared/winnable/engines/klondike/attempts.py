"""The moves of the kinder game, and who is to blame when they fail."""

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
from winnable.engines.klondike.outlook import cards_at_hand, complete
from winnable.engines.klondike.position import count_spaces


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
def list_attempts(
    game: Record, start: Record, trial: Record, outlook: Record, favorite: int
) -> None:
    """Stack up an outlook's moves, with the likeliest on top."""
    at_hand = cards_at_hand(start, trial, outlook)
    home = outlook.highest = highest_home(at_hand & ~outlook.held)
    outlook.earlier_attempts, outlook.blame = trial.attempt_count, outlook.held
    ready, packed = next_up(home), (outlook.loose | outlook.used) & ~home
    untried = outlook.held & ready
    while untried:
        _push(trial, first(untried), 0, home)
        untried ^= first(untried)
    easy = ready | roomy(packed, packed | outlook.heads) >> LEVEL
    untried = outlook.heads | trial.in_reach[outlook.ordered]
    untried &= ready | children(at_hand | outlook.heads) | TOPS
    for later in (easy | favorite, ready | favorite, favorite, int64(0)):
        if untried & ~later:
            _push_moves(game, start, trial, untried & ~later, home)
            untried &= later


@inlined
def _find_places(game: Record, start: Record, trial: Record, outlook: Record) -> bool:
    """Fetch or take back parents, from low to high, until the move leaves no card without one.

    Where either twin would do, the other is stacked up as a further attempt.
    """
    card, fetched, home = int64(outlook.card), int64(outlook.fetched), int64(outlook.home)
    at_hand = cards_at_hand(start, trial, outlook) | card
    heads, spaces = outlook.heads & ~card, count_spaces(game, outlook.heads)
    loose, released = outlook.loose | outlook.used, card & outlook.held
    while True:
        packed = (loose | fetched | card) & ~home
        if count(packed & TOPS) > spaces:
            outlook.blame |= packed & TOPS & loose & ~fetched
            return False
        short = crowded(packed, (packed | heads) & ~released)
        if not short:
            outlook.fetched, outlook.home = fetched, home
            return not released & ~next_up(home)
        pair = twins(first(short))
        outlook.blame |= pair >> LEVEL & packed & loose & ~fetched
        parents = pair & at_hand & ~packed
        if not parents:
            return False
        parent = first(parents & ~home or parents)
        other = parents ^ parent
        if other:
            _push(trial, card, fetched | other & start.stock, home & ~and_above(other))
        fetched, home = fetched | parent & start.stock, home & ~and_above(parent)


@inlined
def _fetch_for_foundations(start: Record, trial: Record, outlook: Record) -> None:
    """Fetch the stock cards that lie under a loose card at home.

    If the highest of them stayed away instead, so would the cards above it: a further attempt.
    """
    card, used = int64(outlook.card), outlook.used | outlook.fetched
    loose_at_home = (outlook.loose | used | card) & outlook.home
    for suit in SUIT_CARDS:
        if loose_at_home & suit:
            needed = start.stock & ~used & and_below(1 << highest(loose_at_home & suit))
            if needed:
                _push(trial, card, outlook.fetched, outlook.home & ~and_above(1 << highest(needed)))
                outlook.fetched |= needed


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
    complete(game, start, trial, after, outlook.home | released)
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
            if game.sent_cards:
                _fetch_for_foundations(start, trial, outlook)
            _follow(game, start, trial, outlook, trial.outlooks[depth + 1])
            return True
    return False


@inlined
def pass_blame(game: Record, trial: Record, depth: int, blame: int) -> None:
    """Tell an outlook that its move has led to a lost one, because of these cards."""
    outlook, after = trial.outlooks[depth], trial.outlooks[depth + 1]
    loose = outlook.loose | outlook.used
    is_blameless = not blame & ~loose | after.held & outlook.highest | outlook.card & outlook.held
    if game.blameless_moves and is_blameless:
        # The move did no harm, so no other can do better.
        outlook.blame, trial.attempt_count = blame, outlook.earlier_attempts
    else:
        outlook.blame |= blame & loose & ~outlook.fetched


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
    moving = and_below(card) if card & outlook.home else card
    return int64(moving | outlook.fetched & ~outlook.used)
