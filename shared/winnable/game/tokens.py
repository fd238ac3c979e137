"""The tokenizer of deal files and moves: from bytes to lines, and from a line to its tokens.

No character is dropped: a line is its words and the gaps around them, which hold every separator
and mark. Its `shape` has a letter for each word, and the grammars are written over those letters.

    c  a card: TH, 10h, 10♥, ♥10, ten of hearts     ?  an unknown card: ?, ?? or ##
    f  the top of a foundation: S-Q, or H-0         n  a number
    x  nearly a card: 1X, 11H                       w  any other word
"""

import json
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from winnable.errors import InputError
from winnable.game.cards import SUIT_SIZE
from winnable.limits import MAX_OWN_DECKS

NO_CARD, UNKNOWN, UNKNOWN_NAME = 255, 254, "??"
# What spreadsheets and programs put around any value.
PADDING = " \t,;\"'`‘’“”"  # noqa: RUF001

# A card a line, and a few lines between deals. Junk then costs little more than a real file.
_MAX_LINES = 60 * MAX_OWN_DECKS
_MAX_LINE_LENGTH = 2**20

_RANK_NAMES = "A ACE,2 TWO,3 THREE,4 FOUR,5 FIVE,6 SIX,7 SEVEN,8 EIGHT,9 NINE,10 T TEN,J JACK"
_RANK_NAMES += ",Q QUEEN,K KING"
_SUIT_NAMES = "C ♣ ♧ CLUB CLUBS,D ♦ ♢ DIAMOND DIAMONDS,H ♥ ♡ HEART HEARTS,S ♠ ♤ SPADE SPADES"
RANK_OF, _SUIT_OF = (
    {name: index for index, names in enumerate(table.split(",")) for name in names.split()}
    for table in (_RANK_NAMES, _SUIT_NAMES)
)
_PICTURES = {
    unicodedata.lookup(f"PLAYING CARD {rank.split()[-1]} OF {suit.split()[-1]}"): SUIT_SIZE * s + r
    for s, suit in enumerate(_SUIT_NAMES.split(","))
    for r, rank in enumerate(_RANK_NAMES.split(","))
}

# A small suit letter is how some programs write a face-down card.
SMALL, CAPITAL = (
    frozenset(rank + suit for rank in (*"23456789ATJQKatjqk", "10") for suit in suits)
    for suits in ("cdhs", "CDHS")
)

_RANK, _SIGNS = "(?:10|[2-9ATJQK])", "♠-♧"
_SUIT, _LETTER = f"[CDHS{_SIGNS}]", rf"(?:[^\W_]|[{_SIGNS}])"
_SHORT = f"{_RANK}{_SUIT}|[{_SIGNS}]{_RANK}"
_BETWEEN = r"(?:[ _]OF[ _]|[ _]|[,;\t](?!\w \d))"  # The cells `c 7,c 8` are headings.
_SPELLED = f"(?:{'|'.join(RANK_OF)}){_BETWEEN}(?:{'|'.join(_SUIT_OF)})"
_TOP = f"{_SUIT} ?[-–] ?(?:0|{_RANK})"
_WORD = re.compile(
    rf"(?=[^ ,])((?:{_SHORT}|{_SPELLED}|{_TOP})(?!{_LETTER})|{_LETTER}+|[{''.join(_PICTURES)}]"
    r"|(?<![\w?])\?\??(?!\?)|##)",
    re.IGNORECASE,
)
_CARD = re.compile(_SHORT, re.IGNORECASE)
_RUN_TOGETHER = re.compile(f"(?:{_SHORT}){{2,}}+", re.IGNORECASE)
_PARTS = re.compile(rf"[{_SIGNS}]|^{_RANK}(?=[CDHS]$)|(?!OF|F[ _])[^\W_]+")
_NEARLY_A_CARD = re.compile(rf"(?:\d\d?|[ATJQK])\D|[^\d\s]{_SUIT}")
# `#17` names a deal, `## 5H` is a column, and `#N/A` or `#REF!` a spreadsheet's lost value.
_COMMENT = re.compile(
    rf"^[{PADDING}]*+(?:#(?!#|ms|\d|N/A|[\w/]++[!?]|[^\s#]++\W+(?:{_SHORT})\b)"
    rf"|###|##(?![^\w{_SIGNS}]*+(?:$|(?:{_SHORT})(?![a-z]{{2}}))))|(?<=\s)#(?![#\d])",
    re.IGNORECASE,
)
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\ufeff\ufe0e\ufe0f\u200b\u200e\u200f\u2060\x1a]")
_LINE_END = re.compile("\r\r?\n|[\r\x0b\x0c\x85\u2028\u2029]")


class Line(NamedTuple):
    """`gaps` has one more than `words`, `shape` and `cards`, which go word by word."""

    number: int
    text: str
    words: tuple[str, ...]
    gaps: tuple[str, ...]
    shape: str
    cards: bytes
    comment: str

    @property
    def bare(self) -> str:
        """The text without its comment and its padding."""
        return self.text.removesuffix(self.comment).strip(PADDING)

    def part(self, start: int, end: int | None = None) -> "Line":
        """Some of the words, with the gaps around them."""
        end = len(self.words) if end is None else end
        words, gaps = self.words[start:end], self.gaps[start : end + 1]
        text = "".join(map(str.__add__, gaps, (*words, "")))
        return Line(
            self.number, text, words, gaps, self.shape[start:end], self.cards[start:end], ""
        )


def decode(data: bytes | str, max_bytes: int) -> str:
    """The text of a file, with plain line feeds and without invisible characters."""
    if len(data) > max_bytes:
        limit = f"{max_bytes >> 20} MiB" if max_bytes >> 20 else f"{max_bytes >> 10} KiB"
        raise InputError(f"The file is too large: the limit here is {limit}.")
    # Cards are ASCII in every legacy encoding, so only a title can lose letters here.
    text = data if isinstance(data, str) else data.decode(json.detect_encoding(data), "replace")
    if "\0" in text.rstrip("\0"):
        raise InputError("The file is not text. Save it as plain text, CSV or JSON.")
    text = _LINE_END.sub("\n", _INVISIBLE.sub("", text.rstrip("\0")))
    if text.count("\n") > _MAX_LINES:
        raise InputError(f"The file is too large: the limit is {_MAX_LINES:,} lines.")
    return text


def lines_of(text: str, first: int = 1) -> Iterator[Line]:
    """The lines that are not blank, with their numbers."""
    for number, found in enumerate(re.finditer("^.*", text, re.MULTILINE), first):
        if len(found[0]) > _MAX_LINE_LENGTH:
            raise InputError(f"Line {number} is too long. Start each deal on a new line.")
        if found[0].strip(PADDING):
            yield tokenize(found[0], number)


def tokenize(text: str, number: int) -> Line:
    # A file with a card on each line has few different lines.
    return Line(number, text, *(_short_tokens if len(text) < 16 else _tokens)(text))


def _tokens(text: str) -> tuple[tuple[str, ...], tuple[str, ...], str, bytes, str]:
    if not text.isascii():
        # A no-break space in a legacy encoding decodes to U+FFFD.
        text = unicodedata.normalize("NFKC", text).replace("\ufffd", " ")
    found = _COMMENT.search(text) if "#" in text else None
    text, comment = (text[: found.start()], text[found.start() :]) if found else (text, "")
    pieces = _WORD.split(text)
    kinds = "".join([_USUAL_KINDS.get(word) or _kind(word) for word in pieces[1::2]])
    if "+" in kinds[::2]:
        joined, pieces = pieces, pieces[:1]
        for word, kind, gap in zip(joined[1::2], kinds[::2], joined[2::2], strict=True):
            pieces += chain(
                *((each, "") for each in (_CARD.findall(word) if kind == "+" else [word]))
            )
            pieces[-1] = gap
        kinds = "".join([_USUAL_KINDS.get(word) or _kind(word) for word in pieces[1::2]])
    cards = kinds[1::2].encode("latin-1")
    return tuple(pieces[1::2]), tuple(pieces[::2]), kinds[::2], cards, comment


def _kind(word: str) -> str:
    """Two characters: the word's letter in a shape, or + for cards run together, and its card."""
    if word in ("?", "??", "##"):
        return "?" + chr(UNKNOWN)
    if word in _PICTURES:
        return "c" + chr(_PICTURES[word])
    if _RUN_TOGETHER.fullmatch(word):
        return "+" + chr(NO_CARD)
    parts = _PARTS.findall(word.upper())
    if len(parts) == 2:
        rank, suit = sorted(parts, key=_SUIT_OF.__contains__)
        if suit in _SUIT_OF and (rank in RANK_OF or rank == "0"):
            card = NO_CARD if rank == "0" else SUIT_SIZE * _SUIT_OF[suit] + RANK_OF[rank]
            return ("f" if rank == "0" or re.search("[-–]", word) else "c") + chr(card)
    if word.isascii() and word.isdecimal():
        return "n" + chr(NO_CARD)
    return ("x" if _NEARLY_A_CARD.fullmatch(word.upper()) else "w") + chr(NO_CARD)


_USUAL_KINDS = {word: _kind(word) for word in (*SMALL, *CAPITAL, *map(str, range(13)))}
_short_tokens = lru_cache(maxsize=1024)(_tokens)
# Most cells of a table and items of a JSON list are one of these.
LONE_CARDS = {word: tokenize(word, 0) for word in SMALL | CAPITAL}
