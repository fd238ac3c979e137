"""The steps that a shortest line may need. docs/internals/lines.md says why no others are."""

from winnable.engines.general.core.cards import has, next_up
from winnable.engines.general.core.lemmas import safe_cards
from winnable.engines.general.core.moves import DEAL, list_steps
from winnable.engines.general.core.position import FLOOR, HOME
from winnable.engines.kernel.compiler import Record, int64, kernel
from winnable.game.cards import DECK_SIZE


@kernel
def choose_steps(game: Record, desk: Record, position: Record, view: Record) -> bool:
    """List them on the desk, and say whether the only one is a safe move home."""
    steps = desk.steps
    list_steps(game, desk.start, position, view, steps)
    safe, kept = safe_cards(game, desk.start, position, view), 0
    inner = view.loose & ~view.heads if desk.shifts_late and view.settled else 0
    for number in range(steps.count):
        step = steps.each[number]
        card, target = int64(step.card), int64(step.target)
        if target == HOME and has(safe, card) and step.dealt == position.dealt:
            steps.each[0] = step
            steps.count = 1
            return True
        under = int64(position.under[card]) if card != DEAL else HOME
        is_early = (
            target < DECK_SIZE and has(inner, card) and not has(next_up(view.on[HOME]), under)
        )
        if not (is_early or under == target == FLOOR):
            steps.each[kept] = step
            kept += 1
    steps.count = kept
    return False
