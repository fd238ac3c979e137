"""The dead-end check: a depth-first search of the relaxation, which learns from each failure."""

import numpy as np

from winnable.engines.kernel.compiler import Array, Record, inlined, int64, kernel
from winnable.engines.kernel.signals import is_stopped
from winnable.engines.klondike.cards import ALL
from winnable.engines.klondike.relaxation.attempts import (
    advice_of,
    harmless_cards,
    list_attempts,
    move_on,
    pass_conflict,
)
from winnable.engines.klondike.relaxation.clauses import (
    CLAUSES,
    NO_CLAUSE,
    begin_deal,
    is_about,
    learn,
    memo_for,
    recall,
)
from winnable.engines.klondike.relaxation.state import MAX_DEPTH, TRIAL, begin_trial

# The states that may be searched at once, and for each node. Thus the budget bounds the time.
_FIRST_ALLOWANCE = 200_000
_ALLOWANCE_FOR_A_NODE = 12

CHECKER = np.dtype(
    [
        ("searched", "i8"),
        ("advice", "i8"),  # the cards that the last check moved first, if it found a win
        ("trial", TRIAL),
        ("learned", CLAUSES),
    ]
)


@inlined
def renew(checker: Record) -> None:
    checker.searched = checker.advice = 0
    begin_deal(checker.learned)


@inlined
def _note_win(game: Record, checker: Record, depth: int, harmless: int) -> None:
    """Leave a memo for each state on the way to the one at this depth, which is won."""
    for earlier in range(depth - 1, -1, -1):
        state = checker.trial.states[earlier]
        harmless = harmless & harmless_cards(game, state) | state.used
        memo = memo_for(checker.learned, state)
        memo.key, memo.deal, memo.harmless = state.key, checker.learned.deal, harmless
        memo.held, memo.card, memo.advice = state.held, state.card, advice_of(state)
        checker.advice = memo.advice


@kernel
def is_dead_end(
    game: Record, start: Record, position: Record, checker: Record, node_count: int, signals: Array
) -> bool:
    """Whether the position is proved lost in the relaxation, and so in the real one."""
    trial, learned, depth = checker.trial, checker.learned, int64(0)
    allowance = _FIRST_ALLOWANCE + _ALLOWANCE_FOR_A_NODE * node_count
    checker.advice = 0
    begin_trial(game, start, position, trial)
    while True:
        # 1. The new state may be won, or so like a won one that it probably is.
        state = trial.states[depth]
        if not state.heads | state.ordered:
            _note_win(game, checker, depth, ALL)
            return False
        memo = memo_for(learned, state)
        is_familiar = is_about(learned, memo, state)
        if is_familiar and not state.used & ~memo.harmless | state.held & ~memo.held:
            checker.advice = memo.advice
            _note_win(game, checker, depth, memo.harmless)
            return False

        # 2. Unless a clause shows that it is lost, it must be searched.
        conflict = recall(learned, state)
        if conflict == NO_CLAUSE:
            if checker.searched >= allowance or depth == MAX_DEPTH or is_stopped(signals):
                return False
            checker.searched += 1
            list_attempts(game, start, trial, state, memo.card if is_familiar else 0)

        # 3. Go back from lost states to one with a move left, passing on the conflict.
        while conflict != NO_CLAUSE or not move_on(game, start, trial, depth):
            if conflict == NO_CLAUSE:
                learn(learned, trial.states[depth])
                conflict = trial.states[depth].conflict
            if not depth:
                return True
            depth -= 1
            pass_conflict(game, trial, depth, conflict)
            conflict = NO_CLAUSE
        depth += 1
