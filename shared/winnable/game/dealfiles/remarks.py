"""The words around deals. A reader may pass over only what `Remarks` has taken from it."""

import re

from winnable.errors import InputError
from winnable.game.cards import DECK_SIZE, SUIT_SIZE
from winnable.game.dealfiles.digits import LONG_NUMBER
from winnable.game.dealfiles.entry import as_name
from winnable.game.dealfiles.faults import counted, fault, not_a_card, quoted
from winnable.game.dealfiles.text import (
    CARDS,
    NO_CARD,
    cards_of,
    is_nearly_a_card,
    is_suit_first,
    respelled,
    words_of,
)

# A file with this many lines of text and no deal among them is some other kind of file.
_MAX_REMARKS = 1000
_MOST_LISTED = 5

# Words such as "as" and "3D" turn up in a title, but not more than this many times.
MOST_ACCIDENTS = 3
_MOST_WORDS = 40

_MOVE = r"(?<![<\w])(?:10|[2-9ATJQK])[CDHS♣♦♥♠] ?(?:>|→|TO) ?(?:F|\d\d?\b)"
_MOVES = re.compile(
    rf"{_MOVE}|\bDEAL (?:\d+ )?(?:RE)?DEAL\b|^(?:\d+|MOVES?|AFTER|THEN) (?:RE)?DEAL(?:$| TURNS)"
)
_WORDS_OF_PLAY = {"DEAL", "REDEAL", "DRAW", "MOVE", "MOVES", *CARDS} - {"AS"}
# A code fence, and the line that tells Excel the separator.
_NO_NAMES = ("```", "sep=")
_PADDING = " \t,;"
_MOVES_ADVICE = "Give moves with --after on the command line, or `after` in Python and the API."
_AS_COMMENT = "If it is a remark, begin its line with '# '."


class Remarks:
    """Lists what was skipped, and refuses to skip what could be a deal or its moves."""

    def __init__(self) -> None:
        self._said: list[str] = []
        self._unsaid = 0
        self._after_a_deal = False
        self._title = ""
        self._needs_a_deal = 0  # a line that is a title only if a deal follows
        self._lines = 0  # since the last deal, with comments
        self._titles: list[int] = []  # likewise, without them

    def skip_line(self, number: int, line: str) -> None:
        """Pass over a title or a comment."""
        words = words_of(line)
        text = line.strip(_PADDING)
        text = text[1:-1] if text[0] == text[-1] == '"' else text
        if is_comment(words):
            self.note(f"Line {number} was taken as a comment: {quoted(text)}.")
            text = text.lstrip("#")
        else:
            # Above the first deal, the one word "deal" is the heading of a column.
            check_no_moves(number, words, lone_deal=self._after_a_deal)
            check_no_deal(number, words)
            self.note(f"Line {number} was taken as a title: {quoted(text)}.")
            self._titles.append(number)
            if not _WORDS_OF_PLAY.isdisjoint(words):
                self._needs_a_deal = self._needs_a_deal or number
        if not text.startswith(_NO_NAMES):
            self._title = as_name(text.removesuffix(":"))
        self._lines += 1
        if len(self._titles) == DECK_SIZE - 1:
            raise fault(
                (self._titles[0], number),
                "these lines go by without a deal, yet could be one with a card on each. Write "
                "cards like QS, 10h or 7♦, and begin a line of remarks with '# '.",
            )
        if self._lines > _MAX_REMARKS:
            raise fault((number, number), f"{_MAX_REMARKS:,} lines have gone by without a deal.")

    def skip_notes(self, number: int, words: list[str], *, may_be_moves: bool = False) -> None:
        """Pass over the words that follow the cards of a line."""
        if not may_be_moves:
            check_no_moves(number, words, lone_deal=True)
            check_no_deal(number, words)
        self.note(f"Line {number} has notes beside its cards, which were not used.")

    def note(self, sentence: str) -> None:
        """Say something that the user should know about how the file was read."""
        if len(self._said) < _MOST_LISTED:
            self._said.append(sentence)
        else:
            self._unsaid += 1

    def take_title(self) -> str:
        """The last title above a deal that has now been found, or ""."""
        title, self._lines, self._after_a_deal = self._title, 0, True
        self.drop_title()
        self._titles.clear()
        return title

    def drop_title(self) -> None:
        """Keep the last title from naming the next deal."""
        self._title, self._needs_a_deal = "", 0

    def close(self) -> tuple[str, ...]:
        """At the end of a file of any length, a few short sentences on what was skipped."""
        if self._needs_a_deal:
            raise fault(
                (self._needs_a_deal, self._needs_a_deal),
                "this line could be moves, or a deal without its cards. "
                f"{_MOVES_ADVICE} {_AS_COMMENT}",
            )
        more = [f"Text was skipped in {counted(self._unsaid, 'more place')}."]
        return tuple(self._said + more if self._unsaid else self._said)


def check_no_moves(number: int, words: list[str], *, lone_deal: bool = False) -> None:
    """Refuse moves: a verdict on the opening would be taken for one on the game after them."""
    if _MOVES.search(" ".join(words)) or (lone_deal and words in (["DEAL"], ["REDEAL"])):
        raise moves_in_file(number)


def moves_in_file(number: int) -> InputError:
    """The error for moves beside a deal."""
    return fault(
        (number, number), f"these are moves, and a deal file holds only cards. {_MOVES_ADVICE}"
    )


def check_no_deal(number: int, words: list[str]) -> None:
    """Refuse words that could be a deal in a form that is not read here."""
    if len(words) <= MOST_ACCIDENTS and sum(map(len, words)) < SUIT_SIZE:
        return
    span = (number, number)
    backward = [word for word in words if is_suit_first(word)]
    if len(backward) > MOST_ACCIDENTS and 2 * len(backward) > len(words) - MOST_ACCIDENTS:
        raise not_a_card(span, backward[0], "card 1")
    courts = [word for word in words if word in ("A", "J", "Q", "K")]
    if len(courts) >= SUIT_SIZE - 1:
        raise not_a_card(span, courts[0], "on a row without suits")
    if (
        len(words) > _MOST_WORDS
        or sum(len(word) <= 2 or word.isdecimal() for word in words) >= SUIT_SIZE
        or any(len(word) >= DECK_SIZE or LONG_NUMBER.match(word) for word in words)
        or sum(word in CARDS for word in respelled(words)) > MOST_ACCIDENTS
    ):
        raise fault(
            span,
            f"{quoted(' '.join(words))} could be a deal or a header, but not in a form that is "
            "read here. Keep to one format in a file, with cards written like QS, in deck order "
            f"under any header (card 1 to card 52). {_AS_COMMENT}",
        )


def row_without_deal(number: int, line: str) -> InputError:
    """The error for a row of a table that has a name and no deal."""
    if line.count('"') % 2:
        return fault((number, number), "a cell of this row has a line break. Keep it to one line.")
    return fault(
        (number, number),
        f"the row {quoted(line.strip(_PADDING))} holds no deal. "
        f"Give it its {DECK_SIZE} cards, or delete it. {_AS_COMMENT}",
    )


def is_comment(words: list[str]) -> bool:
    """Whether a line begins with `#` standing alone; `#17` is the name of a deal."""
    return not words[0].strip("#")


def without_comment(words: list[str]) -> list[str]:
    """The words up to a `#` that follows a card."""
    for index, word in enumerate(words[1:]):
        if word.startswith("#") and words[index] in CARDS:
            return words[: index + 1]
    return words


def is_title(words: list[str]) -> bool:
    """Whether a line is prose, as opposed to cards with a name or a mistake among them."""
    if len(longest_run(cards_of(words))) > 1:
        return False
    meant = sum(word in CARDS or is_nearly_a_card(word) for word in words)
    return 2 * meant <= len(words)


def longest_run(cards: bytes) -> bytes:
    """The longest stretch of a line's words that are all cards."""
    return max(cards.split(bytes([NO_CARD])), key=len)
