"""The choices that the relaxation leaves, and what a branch of the dead-end check knows of them.

They are which card to park, when to deal, and whether a card that turned out to be in the way was
shut into a space, or should have waited. A *subbranch* is the branch that one of them leads to.
"""

import numpy as np

from winnable.engines.agnes.cards import HOME, only
from winnable.engines.agnes.relaxation.findings import Findings
from winnable.engines.agnes.relaxation.state import STATE, deal, may_be_shut_in, park, shut_in
from winnable.engines.kernel.compiler import Array, Record, inlined, lowest
from winnable.engines.kernel.records import overwrite

# A set of choices holds the cards to park, and `_DEAL`.
_DEAL = only(HOME)
_ANY_CHOICE = -1

BRANCH = np.dtype(
    [
        ("start", STATE),
        ("end", STATE),
        ("choice", "i8"),  # what led here from the branch before, or `_ANY_CHOICE`
        ("allowed", "i8"),  # the choices that no other branch answers for
        ("inherited", "i8"),  # the cards that only an earlier branch can hold back
        ("untried", "i8"),
        ("put_off", "i8"),  # `_DEAL`, unless that was among the choices
        ("to_shut_in", "i8"),
        # The cards that were in the way, here or further on.
        ("in_twins_way", "i8"),
        ("in_hosts_way", "i8"),
        ("always_in_the_way", "i8"),
        ("in_the_way_after", "i8", 64),  # for each of the others, the choices that led to that
        # The cards that this branch need not hold back, and those that no later one need either.
        ("done_after_twin", "i8"),
        ("done_after_host", "i8"),
        ("tried_after_twin", "i8"),
        ("tried_after_host", "i8"),
    ],
    align=True,
)


@inlined
def open_all_choices(branch: Record) -> None:
    branch.choice = branch.allowed = _ANY_CHOICE
    branch.inherited = branch.tried_after_twin = branch.tried_after_host = 0


@inlined
def list_choices(position: Record, branch: Record, found: Findings) -> None:
    branch.put_off = 0 if found.may_deal else _DEAL
    branch.untried = (found.may_park | _DEAL ^ branch.put_off) & branch.allowed
    in_the_way = found.in_twins_way | found.in_hosts_way
    branch.to_shut_in = in_the_way & may_be_shut_in(branch.end) if in_the_way else 0
    # A card that was packed to begin with is no less in the way for waiting.
    branch.always_in_the_way = in_the_way & ~(position.on_first | position.on_second)
    branch.in_twins_way = found.in_twins_way & branch.always_in_the_way
    branch.in_hosts_way = found.in_hosts_way & branch.always_in_the_way
    branch.done_after_twin = branch.tried_after_twin | branch.end.after_twin
    branch.done_after_host = branch.tried_after_host | branch.end.after_host


@inlined
def _to_hold_back(branch: Record) -> tuple[int, int]:
    return (
        branch.in_twins_way & ~(branch.done_after_twin | branch.inherited),
        branch.in_hosts_way & ~(branch.done_after_host | branch.inherited),
    )


@inlined
def has_choice(branch: Record) -> bool:
    after_twin, after_host = _to_hold_back(branch)
    return bool(branch.untried | branch.to_shut_in | after_twin | after_host)


@inlined
def _hold_back(branch: Record, subbranch: Record, state: Record) -> None:
    """Begin the branch again with one card waiting, and the choices under which that matters.

    A card that is in two ways waits for either, and may then be held back again for the other.
    """
    after_twin, after_host = _to_hold_back(branch)
    after_twin &= -after_twin
    after_either = after_twin & after_host & ~branch.start.after_either
    after_host &= after_either if after_twin else -after_host
    branch.done_after_twin |= after_twin
    branch.done_after_host |= after_host
    overwrite(state, branch.start)
    state.after_twin |= after_twin ^ after_either
    state.after_host |= after_host ^ after_either
    state.after_either |= after_either
    subbranch.inherited = branch.inherited
    choices = branch.allowed
    if (after_twin | after_host) & branch.always_in_the_way:
        branch.tried_after_twin |= after_twin
        branch.tried_after_host |= after_host
    else:
        choices &= branch.in_the_way_after[lowest(after_twin | after_host)]
    # A card that got away by itself may now have to be parked, or need a card of the last deal.
    subbranch.allowed = choices | branch.end.left | branch.put_off


@inlined
def park_or_deal(
    game: Record, position: Record, under: Array, branch: Record, subbranch: Record, state: Record
) -> None:
    """Take the next of the untried choices, and leave the subbranch's start in `state`."""
    choice = lowest(branch.untried)
    branch.untried ^= only(choice)
    subbranch.choice, subbranch.allowed = only(choice), _ANY_CHOICE
    subbranch.inherited = branch.end.left | only(choice)
    overwrite(state, branch.end)
    if only(choice) == _DEAL:
        deal(game, position, under, state)
    else:
        park(game, position, under, state, choice)


@inlined
def clear_the_way(branch: Record, subbranch: Record, state: Record) -> None:
    """Take the next card that was in the way to be shut in, or else hold it back."""
    subbranch.choice = _ANY_CHOICE
    if branch.to_shut_in:
        subbranch.allowed, subbranch.inherited = _ANY_CHOICE, branch.end.left
        overwrite(state, branch.end)
        shut_in(state, lowest(branch.to_shut_in))
        branch.to_shut_in &= branch.to_shut_in - 1
    else:
        _hold_back(branch, subbranch, state)


@inlined
def hand_on(branch: Record, subbranch: Record) -> None:
    """Tell a subbranch which cards it need not hold back."""
    subbranch.tried_after_twin = branch.tried_after_twin
    subbranch.tried_after_host = branch.tried_after_host


@inlined
def adopt_free_parking(subbranch: Record, branch: Record) -> None:
    """If a parked card has given its space back, count the subbranch's moves as the branch's.

    They cost nothing, like those that `play_out` makes, and each of the branch's other choices is
    still open after them. A card that they put in the way is held back by the branch, with all its
    choices open again.
    """
    has_parked = subbranch.choice not in (_DEAL, _ANY_CHOICE)
    if has_parked and not subbranch.end.parked & ~branch.end.parked:
        branch.untried = 0
        subbranch.inherited, subbranch.choice = subbranch.end.left, _ANY_CHOICE


@inlined
def hand_back(subbranch: Record, branch: Record) -> None:
    """Tell a branch which of its cards were in the way in a subbranch that has failed."""
    known = branch.in_twins_way | branch.in_hosts_way
    branch.in_twins_way |= subbranch.in_twins_way & subbranch.inherited
    branch.in_hosts_way |= subbranch.in_hosts_way & subbranch.inherited
    cards = (subbranch.in_twins_way | subbranch.in_hosts_way) & subbranch.inherited
    branch.always_in_the_way |= cards if subbranch.choice == _ANY_CHOICE else 0
    cards &= ~branch.always_in_the_way
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        earlier = branch.in_the_way_after[card] if known & only(card) else 0
        branch.in_the_way_after[card] = earlier | subbranch.choice
