"""A deal's *details*: the second byte that a job with tries, scores or grades stores for it.

With `tries` it is the number of tries won. Otherwise it is one of these, and stored jobs depend on
them:

    score        a proved best score, or a blind player's
    64 + score   the best score found within the budget
    128 + grade  a win, and so a score of 52

It is 0 where there is nothing to say. An unknown deal has that if it crashed its workers.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field

from winnable.game.cards import DECK_SIZE
from winnable.jobs.grades import GRADES
from winnable.jobs.question import Approach
from winnable.outcomes import UNKNOWN, VERDICT_MASK, WON, Solution

_UNPROVED, _GRADED = 64, 128

Details = dict[str, int | bool | None]


@dataclass(frozen=True)
class Assessment(Solution):
    """A solution with what else was asked for. With a `score`, its moves reach that."""

    score: int | None = None
    score_proved: bool | None = None
    grade: int | None = None
    shortest: bool | None = None
    lower_bound: int | None = None


def byte_of(found: Assessment) -> int:
    if found.grade is not None:
        return _GRADED + found.grade
    return (found.score or 0) + _UNPROVED * (found.score_proved is False)


def details_in(approach: Approach, byte: int | None) -> Details:
    """What a byte says, by the names of an export's columns. None is that of a deal not played."""
    if approach.tries:
        return {"tries_won": byte or 0}
    is_unproved, grade = _UNPROVED <= (byte or 0) < _GRADED, (byte or 0) - _GRADED
    details: Details = {}
    if approach.score:
        details["score"] = None if byte is None else min(byte - _UNPROVED * is_unproved, DECK_SIZE)
    if approach.score and not approach.is_blind:
        details["score_proved"] = None if byte is None else not is_unproved
    if approach.graded:
        details["grade"] = grade if grade > 0 else None
    return details


def details_of(approach: Approach, outcome: int, byte: int) -> Details:
    return details_in(approach, byte if _was_played(outcome, byte) else None)


def _was_played(outcome: Any, byte: Any) -> Any:
    """Of one deal, or of arrays of them."""
    return (outcome & VERDICT_MASK != UNKNOWN) | (byte != 0)


def tally_details(
    outcomes: bytes | NDArray[np.uint8], details: bytes | NDArray[np.uint8]
) -> Counter[int]:
    """How many of the deals that were played have each byte."""
    if not len(details):
        return Counter()
    given = np.frombuffer(details, np.uint8)
    deals = np.bincount(given[_was_played(np.frombuffer(outcomes, np.uint8), given)]).tolist()
    return Counter({byte: count for byte, count in enumerate(deals) if count})


def are_possible(
    approach: Approach, outcomes: NDArray[np.uint8], details: NDArray[np.uint8]
) -> bool:
    """Whether such a job's deals can have these bytes beside their verdicts."""
    scores = range(DECK_SIZE if approach.score else 0)
    of_others, of_wins = [0, *scores, *(_UNPROVED + score for score in scores)], [DECK_SIZE]
    if approach.tries:
        of_wins = list(range(1, approach.tries + 1))
    elif approach.graded:
        of_wins = [_GRADED + grade for grade in GRADES]
    is_won = outcomes & VERDICT_MASK == WON
    return bool(np.where(is_won, np.isin(details, of_wins), np.isin(details, of_others)).all())


class DetailCounts(BaseModel):
    """How many deals have each number of tries won, each score and each grade."""

    model_config = ConfigDict(use_attribute_docstrings=True)

    tries_histogram: list[int] = Field(default_factory=list)
    """With `tries`, how many of the finished deals won none of them, one, two and so on."""
    score_histogram: list[int] = Field(default_factory=list)
    """With `score`, how many of them have each score from 0 to 52."""
    unproved_scores: int = 0
    """The scores that are only the best found within the budget."""
    grade_histogram: list[int] = Field(default_factory=list)
    """With `graded`, how many won deals have each grade from 1 to 5."""


def count_details(
    approach: Approach, deals: Mapping[int, int], before: DetailCounts | None = None
) -> dict[str, Any]:
    """The fields of `DetailCounts`, given how many more deals have each byte."""
    before = before or DetailCounts()
    tries = list(before.tries_histogram) or [0] * (approach.tries + 1 if approach.tries else 0)
    scores = list(before.score_histogram) or [0] * (DECK_SIZE + 1) * approach.score
    grades = list(before.grade_histogram) or [0] * len(GRADES) * approach.graded
    unproved = before.unproved_scores
    for byte, count in deals.items():
        details = details_in(approach, byte)
        if (won := details.get("tries_won")) is not None:
            tries[won] += count
        if (score := details.get("score")) is not None:
            scores[score] += count
        if (grade := details.get("grade")) is not None:
            grades[GRADES.index(grade)] += count
        unproved += count * (details.get("score_proved") is False)
    return {
        "tries_histogram": tries,
        "score_histogram": scores,
        "unproved_scores": unproved,
        "grade_histogram": grades,
    }
