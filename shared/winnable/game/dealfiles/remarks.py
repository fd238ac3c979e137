"""The lines that people put around deals: titles, comments and a header row."""

import re
from collections import defaultdict

from winnable.game.cards import DECK_SIZE
from winnable.game.dealfiles.faults import fault
from winnable.game.dealfiles.text import CARDS, NO_CARD, is_nearly_a_card

# A file with this many lines of text and no deal among them is some other kind of file.
_MAX_REMARKS = 1000

# Words such as "as" and "3D" turn up in titles, but never this many in a row.
LONGEST_ACCIDENT = 3

_NUMBERED_HEADING = re.compile(r"([^\s\d]*) ?(\d{1,2})(?:ST|ND|RD|TH)?(?!\S)")


class Remarks:
    """Counts the lines passed over since the last deal."""

    def __init__(self) -> None:
        self._lines = 0

    def count(self, number: int) -> None:
        """Note a line without cards. Raises `InputError` after very many."""
        self._lines += 1
        if self._lines > _MAX_REMARKS:
            raise fault((number, number), f"{_MAX_REMARKS:,} lines have gone by without a deal.")

    def reset(self) -> None:
        """Note a finished deal."""
        self._lines = 0


def is_comment(words: list[str]) -> bool:
    """Whether a line begins with `#` standing alone; `#17` is the name of a deal."""
    return not words[0].strip("#")


def without_comment(words: list[str]) -> list[str]:
    """The words up to a `#` that follows a card."""
    for index, word in enumerate(words[1:]):
        if word.startswith("#") and words[index] in CARDS:
            return words[: index + 1]
    return words


def is_title(words: list[str], cards: bytes) -> bool:
    """Whether a line is prose, as opposed to cards with a mistake among them."""
    if len(longest_run(cards)) > LONGEST_ACCIDENT:
        return False
    meant = sum(word in CARDS or is_nearly_a_card(word) for word in words)
    return 2 * meant <= len(words)


def longest_run(cards: bytes) -> bytes:
    """The longest stretch of a line's words that are all cards."""
    return max(cards.split(bytes([NO_CARD])), key=len)


def header_order(words: list[str]) -> list[int] | None:
    """For a header row that numbers its 52 columns: which column holds each card of the deck.

    Tools that sort columns by name put `card 10` before `card 2`.
    """
    numbers: dict[str, list[int]] = defaultdict(list)
    if len(words) >= DECK_SIZE:
        for heading, number in _NUMBERED_HEADING.findall(" ".join(words)):
            numbers[heading].append(int(number))
    for found in numbers.values():
        if sorted(found) in (list(range(DECK_SIZE)), list(range(1, DECK_SIZE + 1))):
            return sorted(range(DECK_SIZE), key=found.__getitem__)
    return None
