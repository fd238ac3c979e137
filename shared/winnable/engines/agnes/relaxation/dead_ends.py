"""Dead ends: positions that cannot be won even in the relaxation of `state.py`.

That game leaves a few choices, and this small search tries them all, depth first.
"""

from typing import NamedTuple

import numpy as np

from winnable.engines.agnes.cards import CARDS
from winnable.engines.agnes.relaxation.branches import (
    BRANCH,
    adopt_free_parking,
    clear_the_way,
    hand_back,
    hand_on,
    has_choice,
    list_choices,
    open_all_choices,
    park_or_deal,
)
from winnable.engines.agnes.relaxation.play_out import play_out
from winnable.engines.agnes.relaxation.room import Style
from winnable.engines.agnes.relaxation.state import Lodging, begin
from winnable.engines.kernel.compiler import Record, inlined, kernel
from winnable.engines.kernel.records import local_like, overwrite

_MAX_DEPTH = 128

CHECKER = np.dtype(
    [
        ("under", "u1", 64),
        ("branches", BRANCH, _MAX_DEPTH),
        ("work", "i8"),  # the branches played out since the caller last set this
    ],
    align=True,
)


class Check(NamedTuple):
    strict: bool
    exempt: int  # the cards that are taken to be in nobody's way
    patience: int  # the branches after which it gives up


@inlined
def _every_branch_loses(
    game: Record, style: Style, position: Record, checker: Record, check: Check, strict: bool
) -> bool:
    """`strict` is the check's, as a constant. A lenient check finds no card in the way."""
    under, branches, depth = checker.under, checker.branches, 0
    branch = branches[0]
    state = local_like(branch.start)
    begin(game, position, under, state, check.exempt)
    open_all_choices(branch)
    for _ in range(check.patience):
        # 1. Play the branch out, and see what it leaves to choose.
        checker.work += 1
        if strict:
            overwrite(branch.start, state)
        found = play_out(game, style, position, under, state, strict)
        if found.is_hopeful:
            return False
        overwrite(branch.end, state)
        list_choices(position, branch, found)
        if depth:
            adopt_free_parking(branch, branches[depth - 1])

        # 2. Go back to the last branch that has a choice left.
        while not (has_choice(branch) if strict else branch.untried):
            if not depth:
                return True
            depth -= 1
            subbranch, branch = branch, branches[depth]
            if strict:
                hand_back(subbranch, branch)

        # 3. Take that choice.
        depth += 1
        if depth == _MAX_DEPTH:
            break
        subbranch = branches[depth]
        hand_on(branch, subbranch)
        if branch.untried or not strict:
            park_or_deal(game, position, under, branch, subbranch, state)
        else:
            clear_the_way(branch, subbranch, state)
        branch = subbranch
    return False


@kernel
def loses_relaxation(
    game: Record, position: Record, checker: Record, lodging: Lodging, check: Check
) -> bool:
    """True only if every branch loses. Constants let the compiler make four leaner copies."""
    if game.suit_runs and not game.parking_is_free:
        style = Style(0, 0, CARDS, 0, True, game.space_takes_runs, False, 0, 0)
        if check.strict:
            return _every_branch_loses(game, style, position, checker, check, True)
        return _every_branch_loses(game, style, position, checker, check, False)
    style = Style(
        game.color_step,
        game.wrapping,
        game.first_runs,
        game.second_runs,
        game.suit_runs,
        game.space_takes_runs,
        game.parking_is_free,
        lodging.lodgers,
        lodging.barred_tops,
    )
    if check.strict:
        return _every_branch_loses(game, style, position, checker, check, True)
    return _every_branch_loses(game, style, position, checker, check, False)
