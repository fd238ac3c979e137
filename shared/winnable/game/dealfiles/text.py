"""From bytes to numbered lines, and from a line to words, some of which are cards."""

import json
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence

from winnable.errors import InputError
from winnable.game.cards import DECK_SIZE, RANKS, SUITS, Card, rank_of, suit_of
from winnable.limits import MAX_OWN_DECKS

# Stands for a word that is no card, so that a line's cards fit in a `bytes`.
NO_CARD = 255
# A hidden card that a layout does not name.
UNKNOWN, UNKNOWN_NAME = 254, "??"

# A card a line and a few lines between deals. The limits keep a junk file from costing much
# more time and memory than a real one.
_MAX_LINES = 60 * MAX_OWN_DECKS
_MAX_LINE_LENGTH = 2**20

_SUIT_SIGNS = {"C": "♣♧", "D": "♦♢", "H": "♥♡", "S": "♠♤"}
_SUIT_WORDS = {"C": "CLUB", "D": "DIAMOND", "H": "HEART", "S": "SPADE"}
_RANK_WORDS = dict(
    zip(
        RANKS,
        re.split(" ", "ACE TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE TEN JACK QUEEN KING"),
        strict=True,
    )
)

# U+FFFD is among the separators because a no-break space in a legacy encoding decodes to it.
_SEPARATORS = (
    ",;:|/\\\"'`()[]{}.-_*=+" + "\u2018\u2019\u201c\u201d\u2013\u2014\u2022\u00b7\u3001\ufffd"
)
_TO_SPACES = bytes.maketrans(
    _SEPARATORS.encode("ascii", "ignore"), b" " * sum(map(str.isascii, _SEPARATORS))
)
_WIDE_SEPARATORS = [sign for sign in _SEPARATORS if not sign.isascii()]
_INVISIBLE = "\ufeff\ufe0e\ufe0f\u200b\u200e\u200f\u2060\x1a"
_TERMINAL_COLOR = re.compile(r"\x1b\[[0-9;]*m")
_LINE_ENDS = ["\r\r\n", "\r\n", "\r", "\x0b", "\x0c", "\x85", "\u2028", "\u2029"]


def _spellings(card: Card) -> Iterator[str]:
    rank, suit = RANKS[rank_of(card)], SUITS[suit_of(card)]
    for written in (rank, "10") if rank == "T" else (rank,):
        yield written + suit
        for sign in _SUIT_SIGNS[suit]:
            yield written + sign
            yield sign + written
    yield unicodedata.lookup(f"PLAYING CARD {_RANK_WORDS[rank]} OF {_SUIT_WORDS[suit]}S")


CARDS: dict[str, Card] = {word: card for card in range(DECK_SIZE) for word in _spellings(card)}

_RANKS = {"10": "T"} | {w: rank for rank, word in _RANK_WORDS.items() for w in (rank, word)}
_SUITS = {
    written: suit
    for suit, word in _SUIT_WORDS.items()
    for written in (suit, word, word + "S", *_SUIT_SIGNS[suit])
}
_CARD = re.compile("(?:10|[2-9ATJQK])[CDHS♣♧♦♢♥♡♠♤]")
_CARDS_RUN_TOGETHER = re.compile(f"(?:{_CARD.pattern}){{2,}}")
_SUIT_FIRST = re.compile("[CDHS](?:10|[2-9ATJQK])")
_NEARLY_A_CARD = re.compile(r"(?:\d\d?|[ATJQK])\D|[^\d\s][CDHS♣♦♥♠]")


def decode(data: bytes | str, max_bytes: int) -> str:
    """The text of a file, with plain line feeds and without invisible characters."""
    if len(data) > max_bytes:
        limit = f"{max_bytes >> 20} MiB" if max_bytes >> 20 else f"{max_bytes >> 10} KiB"
        raise InputError(f"The file is too large: the limit here is {limit}.")
    # Cards are ASCII in every legacy encoding, so only a title can lose letters here.
    text = data if isinstance(data, str) else data.decode(json.detect_encoding(data), "replace")
    text = text.rstrip("\0")
    if "\0" in text:
        raise InputError("The file is not text. Save it as plain text, CSV or JSON.")
    text = _TERMINAL_COLOR.sub("", text)
    for sign in _INVISIBLE:
        text = text.replace(sign, "")
    for line_end in _LINE_ENDS:
        text = text.replace(line_end, "\n")
    if text.count("\n") > _MAX_LINES:
        raise InputError(f"The file is too large: the limit is {_MAX_LINES:,} lines.")
    return text


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not empty, numbered from 1. They are split off a block at a time."""
    start, number = 0, 1
    while start < len(text):
        end = text.rfind("\n", start, start + _MAX_LINE_LENGTH)
        if len(text) - start < _MAX_LINE_LENGTH:
            end = len(text)
        elif end < 0:
            raise InputError(f"Line {number} is too long. Start each deal on a new line.")
        lines = text[start:end].split("\n")
        yield from ((n, line) for n, line in enumerate(lines, number) if line)
        start, number = end + 1, number + len(lines)


def words_of(line: str) -> list[str]:
    """A line's words in upper case, whatever separates them."""
    if not line.isascii():
        line = unicodedata.normalize("NFKC", line)
        for sign in _WIDE_SEPARATORS:
            line = line.replace(sign, " ")
    # Bytes translate many times faster than strings do.
    return line.upper().encode(errors="replace").translate(_TO_SPACES).decode().split()


def cards_of(words: Sequence[str], known: Mapping[str, Card] = CARDS) -> bytes:
    """A byte for each word: its card, or `NO_CARD`."""
    return bytes([known.get(word, NO_CARD) for word in words])


def respelled(words: Sequence[str]) -> list[str]:
    """Words with one card to each: `Q ♠` and `queen of spades` joined, and `QSKS6H` split."""
    result: list[str] = []
    for word in words:
        before = result[-2:-1] if result[-1:] == ["OF"] else result[-1:]
        if word in _SUITS and before and before[0] in _RANKS:
            if result.pop() == "OF":
                result.pop()
            result.append(_RANKS[before[0]] + _SUITS[word])
        elif len(word) > 3 and _CARDS_RUN_TOGETHER.fullmatch(word):
            result += _CARD.findall(word)
        else:
            result.append(word)
    return result


def parse_rank(word: str) -> int | None:
    """The rank that `Q`, `10` or `queen` names, from 0 for the ace."""
    rank = _RANKS.get(word.strip().upper())
    return RANKS.index(rank) if rank else None


def is_suit_first(word: str) -> bool:
    """Whether a word is a card written as `D6`, which could as well be the name of a cell."""
    return _SUIT_FIRST.fullmatch(word) is not None


def is_nearly_a_card(word: str) -> bool:
    """Whether a word that is no card was probably meant as one, as `1X` or `11H` would be."""
    return _NEARLY_A_CARD.fullmatch(word) is not None
