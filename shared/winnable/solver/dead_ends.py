"""Dead ends: positions that cannot be won even in the kinder game of `outlook.py`.

That game leaves three choices, and this small search tries them all: which card to park, when to
deal, and whether a card that turned out to be in the way should have waited.
"""

import numpy as np

from winnable.solver.cards import HOME, only
from winnable.solver.compiler import Record, inlined, kernel, lowest
from winnable.solver.outlook import OUTLOOK, PILES, begin, deal, park, play_out

_MAX_DEPTH = 128
_DEAL = only(HOME)

_BRANCH = np.dtype(
    [
        ("start", OUTLOOK),
        ("end", OUTLOOK),
        ("untried", "i8"),  # the cards to park, and `_DEAL`
        ("inherited", "i8"),  # the cards that only an earlier branch can hold back
        ("tried_after_twin", "i8"),
        ("tried_after_host", "i8"),
        ("parks", "?"),
    ],
    align=True,
)

LOOKAHEAD = np.dtype(
    [("piles", PILES), ("branches", _BRANCH, _MAX_DEPTH), ("strict_branches", "i8")], align=True
)


@inlined
def _to_hold_back(branch: Record) -> tuple[int, int]:
    return (
        branch.end.in_twins_way & ~(branch.tried_after_twin | branch.inherited),
        branch.end.in_hosts_way & ~(branch.tried_after_host | branch.inherited),
    )


@inlined
def _take_next_choice(
    game: Record, position: Record, piles: Record, branch: Record, twig: Record
) -> None:
    twig.parks = False
    if branch.untried:
        choice = lowest(branch.untried)
        branch.untried ^= only(choice)
        twig.start = branch.end
        twig.inherited = branch.end.left
        if only(choice) == _DEAL:
            deal(game, position, piles, twig.start)
        else:
            park(game, position, piles, twig.start, choice)
            twig.inherited |= only(choice)
            twig.parks = True
    else:
        after_twin, after_host = _to_hold_back(branch)
        after_twin &= -after_twin
        after_host &= 0 if after_twin else -after_host
        branch.tried_after_twin |= after_twin
        branch.tried_after_host |= after_host
        twig.start = branch.start
        twig.inherited = branch.inherited
        twig.start.after_twin |= after_twin
        twig.start.after_host |= after_host
    twig.tried_after_twin = branch.tried_after_twin
    twig.tried_after_host = branch.tried_after_host


@inlined
def _has_choice(branch: Record) -> bool:
    after_twin, after_host = _to_hold_back(branch)
    return bool(branch.untried | after_twin | after_host)


@kernel
def is_dead_end(
    game: Record, position: Record, lookahead: Record, strict: bool, patience: int
) -> bool:
    """True only if the position is lost. It gives up, with False, after `patience` branches."""
    piles, branches = lookahead.piles, lookahead.branches
    branch = branches[0]
    begin(game, position, piles, branch.start)
    branch.inherited = branch.tried_after_twin = branch.tried_after_host = 0
    branch.parks = False
    depth = 0
    for _ in range(patience):
        branch = branches[depth]
        branch.end = branch.start
        lookahead.strict_branches += strict
        # Two calls, so that the lenient one is compiled without the strict one's work.
        if strict and play_out(game, position, piles, branch.end, True):
            return False
        if not strict and play_out(game, position, piles, branch.end, False):
            return False
        branch.untried = branch.end.may_park | (_DEAL if branch.end.stage < game.last_stage else 0)

        # A parked card that found a parent has cost nothing, so no other choice can do better.
        if branch.parks and not branch.end.parked & ~branches[depth - 1].end.parked:
            branches[depth - 1].untried = 0
            branch.inherited = branch.end.left

        while not _has_choice(branches[depth]):
            if not depth:
                return True
            branch, earlier = branches[depth], branches[depth - 1].end
            earlier.in_twins_way |= branch.end.in_twins_way & branch.inherited
            earlier.in_hosts_way |= branch.end.in_hosts_way & branch.inherited
            depth -= 1
        if depth + 1 == _MAX_DEPTH:
            break
        _take_next_choice(game, position, piles, branches[depth], branches[depth + 1])
        depth += 1
    return False
