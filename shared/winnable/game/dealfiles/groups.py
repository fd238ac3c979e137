"""Whether 52 cards are one even list. The cards of a layout, read as a deck, are another deal."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from winnable.game.cards import DECK_SIZE
from winnable.game.dealfiles.faults import BOARD_ADVICE, Span, fault, listed
from winnable.game.dealfiles.remarks import Remarks
from winnable.game.tokens import CAPITAL, SMALL

_ADVICE = (
    "If they are in deck order, write them alike and evenly spaced, or give --format sequence. "
    f"If they are a layout: {BOARD_ADVICE}"
)
# As many as the tens, beside which lined-up cards have other spacing.
_MOST_SLIPS = 4
_SPACING = re.compile(r" |\n(?=\n)")


def check_even(
    words: Sequence[str], gaps: Sequence[str], remarks: Remarks, span: Span, runs_on: bool = False
) -> None:
    """`gaps` are those between the cards. With `runs_on`, the deck begins within a line."""
    if not (SMALL.isdisjoint(words) or CAPITAL.isdisjoint(words)):
        raise fault(span, f"some suits have small letters, as face-down cards would. {_ADVICE}")
    (usual, _), *others = Counter(gaps).most_common()
    if others and _are_rows(_sizes([n for n, gap in enumerate(gaps, 1) if gap != usual]), remarks):
        remarks.note(f"Line {span[0]} was taken as the base card, followed by the rows as dealt.")
        return
    cuts: list[int] = []
    # The rarest gap parts the largest groups, and each commoner one parts those further.
    for gap, count in reversed(others):
        rules, places = remarks.rules, [n for n, each in enumerate(gaps, 1) if each == gap]
        is_spacing = count <= _MOST_SLIPS and _SPACING.sub("", gap) == _SPACING.sub("", usual)
        are_piles = rules.stock_size in _sizes(places) or count == len(rules.columns) - 1
        if is_spacing and (len(gap) < len(usual) or not are_piles):
            continue
        cuts += places
        sizes = _sizes(cuts)
        rest = sizes[runs_on or (sizes[0] == 1 and rules.base == "dealt") :]
        are_columns = len(rules.columns) > 1 and tuple(rest[: len(rules.columns)]) == rules.columns
        is_stock_apart = len(set(rest)) == len(rest) == 2 and rules.stock_size in rest
        if are_columns or is_stock_apart or not _are_even(rest):
            groups = f"groups of {listed(sizes)}, like the piles of a layout"
            raise fault(span, f"these cards stand in {groups}. {_ADVICE}")


def _are_even(sizes: list[int]) -> bool:
    """All but the last are alike, give or take what wrapping does to long lines."""
    return not sizes or max(sizes) - min(sizes[:-1] or sizes) <= max(sizes) // 8


def _are_rows(sizes: list[int], remarks: Remarks) -> bool:
    """Without a base card in front, rows could as well be the columns from the longest."""
    columns = remarks.rules.columns
    rows = tuple(sum(height > row for height in columns) for row in range(max(columns)))
    if remarks.rules.base != "dealt" or rows == columns or len(rows) < 2:
        return False
    return tuple(sizes[: len(rows) + 1]) == (1, *rows) and _are_even(sizes[len(rows) + 1 :])


def _sizes(cuts: list[int]) -> list[int]:
    return [end - start for start, end in pairwise([0, *sorted(cuts), DECK_SIZE])]
