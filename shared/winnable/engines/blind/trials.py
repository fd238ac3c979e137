"""The expert's second thoughts: it plays on from its best stops, with made-up hidden cards.

An imagined game is played blind too, so no stop gets credit for knowledge that the player will not
have. Every stop meets the same cards, which takes most of the luck out of comparing them.
"""

from typing import NamedTuple

from winnable.engines.blind.hidden import PEEK_SIZE, end_turn
from winnable.engines.blind.judgment import CERTAIN, chance
from winnable.engines.blind.search import NOWHERE, Tree, dequeue, enqueue, merit, search
from winnable.engines.blind.view import fingerprint, is_open, is_won, scramble
from winnable.engines.kernel.compiler import (
    Array,
    Record,
    count,
    highest,
    inlined,
    int64,
    kernel,
    lowest,
)
from winnable.engines.kernel.signals import is_stopped
from winnable.engines.kernel.splicing import spliced
from winnable.game.cards import DECK_SIZE

# Trials are not worth their time once the game is this near to being decided.
_DECIDED = CERTAIN // 100


class Head(NamedTuple):
    """All that a player has beside its view. None of it is ever given a hidden card."""

    settings: Array
    judges: Array
    guesses: Array
    tree: Tree


@kernel
def _guess(game: Record, head: Head, sample: int) -> None:
    """Make up an order of the unseen cards.

    Samples come in sets that each turn one shuffle round, so that every card has every place once.
    """
    view, pack, guess = head.tree.views[0], head.settings[0].pack, head.guesses[0]
    waiting, size = view.unseen, max(count(view.unseen), 1)
    lot = fingerprint(game, view) ^ sample // size
    for place in range(count(waiting)):
        lot = scramble(lot)
        other = lot % (place + 1)
        pack[place] = pack[other]
        pack[other] = lowest(waiting)
        waiting &= waiting - 1
    for place in range(size):
        guess.cards[place] = pack[(place + sample) % size]


@kernel
def _try_out(game: Record, head: Head, stop: int, root: int, is_last: bool) -> int:
    """The chance of winning some turns after this stop, if the guess is right.

    The last trials of a game are few. So they search harder, and play to its end.
    """
    settings, guess, judge, tree = head.settings[0], head.guesses[0], head.judges[0], head.tree
    turns = DECK_SIZE if is_last else int64(settings.trial_turns)
    patience = settings.last_patience if is_last else settings.trial_patience
    is_keen = is_last and settings.is_keen
    guess.shown = 0
    while True:
        tree.views[root] = tree.views[stop]
        end_turn(game, tree.views[root], guess)
        stop, end = search(game, judge, tree, root, settings.trial_budget, patience, is_keen)
        settings.nodes += end - root
        turns -= 1
        if stop == NOWHERE:
            return 0
        if is_won(tree.views[stop]):
            return CERTAIN
        if not turns:
            return chance(tree.nodes[stop].odds)


@inlined
def _queue_stops(tree: Tree, end: int) -> int:
    size = 0
    for index in range(end):
        if tree.nodes[index].is_stop:
            enqueue(tree.queue, 0, size, merit(tree.nodes[index]), index)
            size += 1
    return size


@spliced
def _try_every_order(game: Record, head: Head, best: int, end: int, signals: Array) -> int:
    """With two cards or fewer unseen, find the first stop that wins however they lie."""
    settings, orders = head.settings[0], max(count(head.tree.views[0].unseen), 1)
    waiting, limit, most = _queue_stops(head.tree, end), settings.nodes + settings.trial_nodes, 0
    while waiting and most < orders and settings.nodes < limit and not is_stopped(signals):
        waiting -= 1
        stop, wins = dequeue(head.tree.queue, 0, waiting), 0
        for order in range(orders):
            if wins + orders - order > most:
                _guess(game, head, order)
                wins += _try_out(game, head, stop, end, True) // CERTAIN
        if wins > most:
            best, most = stop, wins
    return best


@inlined
def _nominate(settings: Record, tree: Tree, end: int) -> int:
    waiting, size = _queue_stops(tree, end), 0
    while waiting and size < settings.width:
        waiting -= 1
        stop = dequeue(tree.queue, 0, waiting)
        judged = chance(merit(tree.nodes[stop]))
        if size and settings.trust * (judged + settings.margin) < settings.totals[0]:
            break
        settings.candidates[size], settings.totals[size] = stop, settings.trust * judged
        size += 1
    return size


@inlined
def _rank(settings: Record, size: int) -> None:
    candidates, totals = settings.candidates, settings.totals
    for last in range(1, size):
        for place in range(last, 0, -1):
            if totals[place] > totals[place - 1]:
                totals[place], totals[place - 1] = totals[place - 1], totals[place]
                candidates[place], candidates[place - 1] = candidates[place - 1], candidates[place]


@spliced
def _halve_the_field(game: Record, head: Head, end: int, signals: Array) -> int:
    """Each round has an equal share of the budget, and drops the worse half of the stops."""
    settings = head.settings[0]
    size, sample = _nominate(settings, head.tree, end), 0
    share = settings.trial_nodes // (highest(2 * size - 1) or 1)
    while size > 1:
        limit = settings.nodes + share
        while settings.nodes < limit and not is_stopped(signals):
            _guess(game, head, sample)
            sample += 1
            for index in range(size):
                stop = settings.candidates[index]
                settings.totals[index] += _try_out(game, head, stop, end, False)
        _rank(settings, size)
        size = (size + 1) // 2
    return int(settings.candidates[0])


@spliced
def think_again(game: Record, head: Head, best: int, end: int, signals: Array) -> int:
    """The stop to play for, of those that the search of a real turn left in the tree."""
    view = head.tree.views[0]
    if not head.settings[0].trial_nodes or is_open(game, view):
        return best
    if count(view.unseen) <= PEEK_SIZE:
        return _try_every_order(game, head, best, end, signals)
    if _DECIDED < chance(head.tree.nodes[best].odds) < CERTAIN - _DECIDED:
        return _halve_the_field(game, head, end, signals)
    return best
