"""Idle cards: one that covers nothing where it is comes into the tableau only to be covered.

Such a card is a single reserve card, or one at home. The position after its step has a `duty`,
which names it and limits the next step.
"""

from winnable.engines.general.core.cards import has
from winnable.engines.general.core.game import Lemma, lemmas_that_hold
from winnable.engines.general.core.position import HOME, TALON
from winnable.engines.kernel.compiler import Record, inlined, int64
from winnable.game.cards import SUIT_SIZE
from winnable.game.rules import Rules


def reserves_can_idle(rules: Rules) -> bool:
    has_like_parents = Lemma.LIKE_PARENTS in lemmas_that_hold(rules)
    return not has_like_parents and rules.spaces != "reserve" and rules.split_runs


def foundations_can_idle(rules: Rules) -> bool:
    packs_downward = not (rules.pack_up or rules.top_on_base)
    return reserves_can_idle(rules) and rules.take_back and packs_downward and not rules.cells


@inlined
def idle_cards(plan: Record, start: Record, view: Record) -> int:
    if not view.settled:
        return 0
    singles = start.singles & view.on[TALON] if plan.idle_reserves else 0
    return int64(singles | (view.on[HOME] if plan.idle_foundations else 0))


@inlined
def duty_after(idle: int, card: int, target: int) -> int:
    return card + 1 if has(idle, card) and target != HOME else 0


@inlined
def does_its_duty(plan: Record, position: Record, idle: int, card: int, target: int) -> bool:
    """Cover the idle card. Where foundations idle, more may come first, by level and then suit."""
    last = int64(position.duty) - 1
    if last < 0 or target == last:
        return True
    fall = last % SUIT_SIZE - card % SUIT_SIZE
    is_next = fall == 1 or (fall == 0 and card > last)
    return bool(plan.idle_foundations and is_next and duty_after(idle, card, target))
