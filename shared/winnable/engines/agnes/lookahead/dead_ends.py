"""Dead ends: positions that cannot be won even in the kinder game of `outlook.py`.

That game leaves a few choices, and this small search tries them all, depth first.
"""

from typing import NamedTuple

import numpy as np

from winnable.engines.agnes.cards import CARDS
from winnable.engines.agnes.lookahead.branches import (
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
from winnable.engines.agnes.lookahead.outlook import Lodging, begin
from winnable.engines.agnes.lookahead.play_out import play_out
from winnable.engines.agnes.lookahead.room import Style
from winnable.engines.kernel.compiler import Record, inlined, kernel
from winnable.engines.kernel.records import local_like, overwrite

_MAX_DEPTH = 128

LOOKAHEAD = np.dtype(
    [
        ("under", "u1", 64),
        ("branches", BRANCH, _MAX_DEPTH),
        ("work", "i8"),  # the branches played out since the caller last set this
    ],
    align=True,
)


class Look(NamedTuple):
    strict: bool
    exempt: int  # the cards that are taken to be in nobody's way
    patience: int  # the branches after which it gives up


@inlined
def _every_branch_loses(
    game: Record, style: Style, position: Record, lookahead: Record, look: Look, strict: bool
) -> bool:
    """`strict` is the look's, as a constant. A lenient look finds no card in the way."""
    under, branches, depth = lookahead.under, lookahead.branches, 0
    branch = branches[0]
    outlook = local_like(branch.start)
    begin(game, position, under, outlook, look.exempt)
    open_all_choices(branch)
    for _ in range(look.patience):
        # 1. Play the branch out, and see what it leaves to choose.
        lookahead.work += 1
        if strict:
            overwrite(branch.start, outlook)
        found = play_out(game, style, position, under, outlook, strict)
        if found.is_hopeful:
            return False
        overwrite(branch.end, outlook)
        list_choices(position, branch, found)
        if depth:
            adopt_free_parking(branch, branches[depth - 1])

        # 2. Go back to the last branch that has a choice left.
        while not (has_choice(branch) if strict else branch.untried):
            if not depth:
                return True
            depth -= 1
            twig, branch = branch, branches[depth]
            if strict:
                hand_back(twig, branch)

        # 3. Take that choice.
        depth += 1
        if depth == _MAX_DEPTH:
            break
        twig = branches[depth]
        hand_on(branch, twig)
        if branch.untried or not strict:
            park_or_deal(game, position, under, branch, twig, outlook)
        else:
            clear_the_way(branch, twig, outlook)
        branch = twig
    return False


@kernel
def loses_kinder_game(
    game: Record, position: Record, lookahead: Record, lodging: Lodging, look: Look
) -> bool:
    """True only if every branch loses. Constants let the compiler make four leaner copies."""
    if game.suit_runs and not game.parking_is_free:
        style = Style(0, 0, CARDS, 0, True, game.space_takes_runs, False, 0, 0)
        if look.strict:
            return _every_branch_loses(game, style, position, lookahead, look, True)
        return _every_branch_loses(game, style, position, lookahead, look, False)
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
    if look.strict:
        return _every_branch_loses(game, style, position, lookahead, look, True)
    return _every_branch_loses(game, style, position, lookahead, look, False)
