"""What the dead-end check has learned about a deal: where the relaxation is lost, or won.

A *clause* proves a loss, and is matched exactly. A *memo* notes a win. Keeping a position is never
wrong, so a memo is matched roughly and may be overwritten.
"""

import numpy as np

from winnable.engines.kernel.compiler import Record, inlined, int64, kernel

_LISTS = 1 << 15
_CLAUSES = 1 << 18
_MEMOS = 1 << 12

NO_CLAUSE = -1

# With these heads and this order, the game is lost if the cards of the conflict are loose and
# the held ones are not home.
_CLAUSE = np.dtype(
    [
        ("heads", "i8"),
        ("order", "i8"),
        ("conflict", "i8"),
        ("held", "i8"),
        ("list", "u4"),
        ("older", "u4"),
    ]
)

_MEMO = np.dtype(
    [
        ("key", "i8"),
        ("deal", "i8"),
        ("harmless", "i8"),  # the cards that may have left the stock
        ("held", "i8"),
        ("card", "i8"),  # the one that moved first
        ("advice", "i8"),  # it, and those that had to move for it
    ]
)

CLAUSES = np.dtype(
    [
        ("deal", "i8"),
        ("count", "i8"),
        ("memos", _MEMO, _MEMOS),
        ("newest", "u4", _LISTS),
        ("clauses", _CLAUSE, _CLAUSES),  # from 1
    ]
)


@kernel
def _forget_clauses(learned: Record) -> None:
    for number in range(1, learned.count + 1):
        learned.newest[learned.clauses[number].list] = 0
    learned.count = 0


@inlined
def begin_deal(learned: Record) -> None:
    _forget_clauses(learned)
    learned.deal += 1


@inlined
def recall(learned: Record, state: Record) -> int:
    """The conflict of a clause that applies."""
    number, loose = learned.newest[state.key & _LISTS - 1], state.loose | state.used
    while number:
        clause = learned.clauses[number]
        differences = clause.heads ^ state.heads | clause.order ^ state.order
        if not differences | clause.conflict & ~loose | clause.held & ~state.held:
            return int64(clause.conflict)
        number = clause.older
    return NO_CLAUSE


@inlined
def learn(learned: Record, state: Record) -> None:
    if learned.count == _CLAUSES - 1:
        _forget_clauses(learned)
    learned.count += 1
    clause = learned.clauses[learned.count]
    clause.heads, clause.order = state.heads, state.order
    clause.conflict, clause.held = state.conflict, state.held
    clause.list = state.key & _LISTS - 1
    clause.older = learned.newest[clause.list]
    learned.newest[clause.list] = learned.count


@inlined
def memo_for(learned: Record, state: Record) -> Record:
    return learned.memos[state.key & _MEMOS - 1]


@inlined
def is_about(learned: Record, memo: Record, state: Record) -> bool:
    return bool(memo.key == state.key and memo.deal == learned.deal)
