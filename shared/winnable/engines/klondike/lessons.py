"""What the look ahead has learned about a deal: where the kinder game is lost, and where it is won.

A *lesson* is a proof, and is matched exactly. A *hope* only saves time, since keeping a position is
never wrong, so it is matched roughly and may be overwritten.
"""

import numpy as np

from winnable.engines.kernel.compiler import Record, inlined, int64, kernel

_LISTS = 1 << 15
_LESSONS = 1 << 18
_HOPES = 1 << 12

NO_LESSON = -1

# With these heads and this order, the game is lost if the blamed cards are loose and the held
# ones are not home.
_LESSON = np.dtype(
    [
        ("heads", "i8"),
        ("order", "i8"),
        ("blame", "i8"),
        ("held", "i8"),
        ("list", "u4"),
        ("older", "u4"),
    ]
)

_HOPE = np.dtype(
    [
        ("key", "i8"),
        ("deal", "i8"),
        ("harmless", "i8"),  # the cards that may have left the stock
        ("held", "i8"),
        ("card", "i8"),  # the one that moved first
        ("advice", "i8"),  # it, and those that had to move for it
    ]
)

LESSONS = np.dtype(
    [
        ("deal", "i8"),
        ("count", "i8"),
        ("hopes", _HOPE, _HOPES),
        ("newest", "u4", _LISTS),
        ("lessons", _LESSON, _LESSONS),  # from 1
    ]
)


@kernel
def _forget_lessons(learned: Record) -> None:
    for number in range(1, learned.count + 1):
        learned.newest[learned.lessons[number].list] = 0
    learned.count = 0


@inlined
def begin_deal(learned: Record) -> None:
    _forget_lessons(learned)
    learned.deal += 1


@inlined
def recall(learned: Record, outlook: Record) -> int:
    """The blamed cards of a lesson that applies."""
    number, loose = learned.newest[outlook.key & _LISTS - 1], outlook.loose | outlook.used
    while number:
        lesson = learned.lessons[number]
        differences = lesson.heads ^ outlook.heads | lesson.order ^ outlook.order
        if not differences | lesson.blame & ~loose | lesson.held & ~outlook.held:
            return int64(lesson.blame)
        number = lesson.older
    return NO_LESSON


@inlined
def learn(learned: Record, outlook: Record) -> None:
    if learned.count == _LESSONS - 1:
        _forget_lessons(learned)
    learned.count += 1
    lesson = learned.lessons[learned.count]
    lesson.heads, lesson.order = outlook.heads, outlook.order
    lesson.blame, lesson.held = outlook.blame, outlook.held
    lesson.list = outlook.key & _LISTS - 1
    lesson.older = learned.newest[lesson.list]
    learned.newest[lesson.list] = learned.count


@inlined
def hope_for(learned: Record, outlook: Record) -> Record:
    return learned.hopes[outlook.key & _HOPES - 1]


@inlined
def is_about(learned: Record, hope: Record, outlook: Record) -> bool:
    return bool(hope.key == outlook.key and hope.deal == learned.deal)
