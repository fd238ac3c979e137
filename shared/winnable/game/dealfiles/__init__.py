"""Deals in the forms people have them: a sequence, quagnes, a board and Solvitaire's JSON.

The format is recognized from the text. Whatever is read must be 52 different cards, and a layout
must be the opening position of the rules; anything else is an `InputError` that names its line.

This package is private: use what `winnable` exports.
"""

import itertools
from collections.abc import Callable, Iterator
from typing import Literal, get_args

from winnable.errors import InputError
from winnable.game.cards import Deck
from winnable.game.dealfiles import board, quagnes, sequence, solvitaire
from winnable.game.dealfiles.text import decode
from winnable.game.rules import Rules
from winnable.limits import MAX_OWN_DECKS

__all__ = [
    "FORMATS",
    "MAX_DEAL_BYTES",
    "MAX_FILE_BYTES",
    "Format",
    "read_deal",
    "read_deals",
    "write_deal",
]

Format = Literal["sequence", "quagnes", "board", "solvitaire"]
FORMATS: tuple[Format, ...] = get_args(Format)

# One deal takes under 5 KiB in its roomiest form, indented JSON in UTF-32.
MAX_DEAL_BYTES = 64 * 2**10
# 100,000 deals take 42 MB in the longest of the forms that we write.
MAX_FILE_BYTES = 64 * 2**20

# The format is told from this many characters at the start.
_HEAD = 64 * 2**10

_WRITERS: dict[str, Callable[[Deck, Rules], str]] = {
    "sequence": sequence.write,
    "quagnes": quagnes.write,
    "board": board.write,
    "solvitaire": solvitaire.write,
}


def read_deals(data: bytes | str, rules: Rules) -> list[Deck]:
    """Every deal of a file, in order: at least one, and at most `MAX_OWN_DECKS`."""
    decks = list(itertools.islice(_read(data, rules, MAX_FILE_BYTES), MAX_OWN_DECKS + 1))
    if len(decks) > MAX_OWN_DECKS:
        raise InputError(f"The file holds more than {MAX_OWN_DECKS:,} deals. Split it in parts.")
    return decks


def read_deal(data: bytes | str, rules: Rules) -> Deck:
    """The deal in a file or a pasted text that holds exactly one."""
    decks = list(_read(data, rules, MAX_DEAL_BYTES))
    if len(decks) > 1:
        raise InputError(
            f"The text holds {len(decks):,} deals, where one is wanted. "
            "Keep one, or run a job over the file to solve them all."
        )
    return decks[0]


def write_deal(deck: Deck, rules: Rules, format: str) -> str:
    """A deal in one of `FORMATS`, ending in a line break. Join several to make a file of many."""
    if format not in _WRITERS:
        raise InputError(f"Unknown format {format!r}. Use one of: {', '.join(FORMATS)}.", "format")
    return _WRITERS[format](deck, rules)


def _read(data: bytes | str, rules: Rules, max_bytes: int) -> Iterator[Deck]:
    text = decode(data, max_bytes)
    decks = _reader_for(text[:_HEAD])(text, rules)
    first = next(decks, None)
    if first is None:
        raise InputError(
            "The text holds no cards. A deal is 52 cards, written like QS, 10h or 7♦."
            if text.strip()
            else "The text is empty: it holds no cards. A deal is 52 cards, such as QS KS 6H …"
        )
    return itertools.chain([first], decks)


def _reader_for(head: str) -> Callable[[str, Rules], Iterator[Deck]]:
    if solvitaire.recognizes(head):
        return solvitaire.read
    if board.recognizes(head):
        return board.read
    if quagnes.recognizes(head):
        return quagnes.read
    return sequence.read
