"""Steps that gain nothing by themselves, and must be followed by the step that they prepare.

The one reduction that a proof may use is here: idle reserves.
"""

from enum import IntFlag

from winnable.engines.general.core.cards import has
from winnable.engines.general.core.game import Lemma, lemmas_that_hold
from winnable.engines.general.core.position import HOME
from winnable.engines.kernel.compiler import Record, inlined, int64
from winnable.game.rules import Rules

# A position's `duty` is 0, or one of these plus the card that the next step must move or cover.
MOVE, COVER = 64, 128
_CARD = 63


class Reduction(IntFlag):
    """A switch for each speed-up outside the core that leaves anything out."""

    NONE = 0
    NARROW_TRIES = 1
    IDLE_RESERVES = 2
    ALL = 3


def idle_reserves_hold(rules: Rules) -> bool:
    has_like_parents = Lemma.LIKE_PARENTS in lemmas_that_hold(rules)
    return not has_like_parents and rules.spaces != "reserve" and rules.split_runs


@inlined
def idle_reserve_duty(start: Record, card: int, target: int) -> int:
    """A reserve card that covers nothing leaves its pile only to go home or to be covered."""
    return COVER + card if has(start.singles, card) and target != HOME else 0


@inlined
def does_its_duty(position: Record, card: int, target: int) -> bool:
    duty = int64(position.duty)
    if duty & MOVE:
        return card == duty & _CARD
    # A take-back may also make way for the next one.
    is_next_back = position.under[card] == HOME and card + 1 == duty & _CARD
    return not duty or target == duty & _CARD or is_next_back
