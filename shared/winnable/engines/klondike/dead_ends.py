"""The look ahead: a depth-first search of the kinder game, which learns from each failure."""

import numpy as np

from winnable.engines.kernel.compiler import Array, Record, inlined, int64, kernel
from winnable.engines.kernel.signals import is_stopped
from winnable.engines.klondike.attempts import (
    advice_of,
    harmless_cards,
    list_attempts,
    move_on,
    pass_blame,
)
from winnable.engines.klondike.cards import ALL
from winnable.engines.klondike.lessons import (
    LESSONS,
    NO_LESSON,
    begin_deal,
    hope_for,
    is_about,
    learn,
    recall,
)
from winnable.engines.klondike.outlook import MAX_DEPTH, TRIAL, begin_trial

# The outlooks that may be searched at once, and for each node. Thus the budget bounds the time.
_FIRST_ALLOWANCE = 200_000
_ALLOWANCE_FOR_A_NODE = 12

LOOK_AHEAD = np.dtype(
    [
        ("searched", "i8"),
        ("advice", "i8"),  # the cards that the last look moved first, if it found a win
        ("trial", TRIAL),
        ("learned", LESSONS),
    ]
)


@inlined
def renew(look: Record) -> None:
    look.searched = look.advice = 0
    begin_deal(look.learned)


@inlined
def _note_win(game: Record, look: Record, depth: int, harmless: int) -> None:
    """Leave a hope for each outlook on the way to the one at this depth, which is won."""
    for earlier in range(depth - 1, -1, -1):
        outlook = look.trial.outlooks[earlier]
        harmless = harmless & harmless_cards(game, outlook) | outlook.used
        hope = hope_for(look.learned, outlook)
        hope.key, hope.deal, hope.harmless = outlook.key, look.learned.deal, harmless
        hope.held, hope.card, hope.advice = outlook.held, outlook.card, advice_of(outlook)
        look.advice = hope.advice


@kernel
def is_dead_end(
    game: Record, start: Record, position: Record, look: Record, node_count: int, signals: Array
) -> bool:
    """Whether the position is proved lost in the kinder game, and so in the real one."""
    trial, learned, depth = look.trial, look.learned, int64(0)
    allowance = _FIRST_ALLOWANCE + _ALLOWANCE_FOR_A_NODE * node_count
    look.advice = 0
    begin_trial(game, start, position, trial)
    while True:
        # 1. The new outlook may be won, or so like a won one that it probably is.
        outlook = trial.outlooks[depth]
        if not outlook.heads | outlook.ordered:
            _note_win(game, look, depth, ALL)
            return False
        hope = hope_for(learned, outlook)
        is_familiar = is_about(learned, hope, outlook)
        if is_familiar and not outlook.used & ~hope.harmless | outlook.held & ~hope.held:
            look.advice = hope.advice
            _note_win(game, look, depth, hope.harmless)
            return False

        # 2. Unless a lesson shows that it is lost, it must be searched.
        blame = recall(learned, outlook)
        if blame == NO_LESSON:
            if look.searched >= allowance or depth == MAX_DEPTH or is_stopped(signals):
                return False
            look.searched += 1
            list_attempts(game, start, trial, outlook, hope.card if is_familiar else 0)

        # 3. Go back from lost outlooks to one with a move left, passing on the blame.
        while blame != NO_LESSON or not move_on(game, start, trial, depth):
            if blame == NO_LESSON:
                learn(learned, trial.outlooks[depth])
                blame = trial.outlooks[depth].blame
            if not depth:
                return True
            depth -= 1
            pass_blame(game, trial, depth, blame)
            blame = NO_LESSON
        depth += 1
