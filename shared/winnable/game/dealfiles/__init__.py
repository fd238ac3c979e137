"""Deals in the forms people have them: a sequence, digits, quagnes, a board, Solvitaire's JSON.

The format is recognized from the text. Every line is read, or listed as skipped, or refused with
an `InputError` that names it.

This package is private: use what `winnable` exports.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from winnable.errors import InputError
from winnable.game.cards import Deck
from winnable.game.dealfiles import board, digits, quagnes, sequence, solvitaire
from winnable.game.dealfiles.entry import Entry
from winnable.game.dealfiles.piles import Piles, gather, is_opening
from winnable.game.dealfiles.position import position
from winnable.game.dealfiles.remarks import Remarks
from winnable.game.dealfiles.text import decode
from winnable.game.referee import Board
from winnable.game.rules import Rules
from winnable.limits import MAX_OWN_DECKS

__all__ = [
    "FORMATS",
    "MAX_DEAL_BYTES",
    "MAX_FILE_BYTES",
    "POSITION_FORMATS",
    "DeckFile",
    "Format",
    "Start",
    "read_decks",
    "read_start",
    "write_deal",
    "write_position",
]

Format = Literal["sequence", "quagnes", "board", "solvitaire", "digits"]
FORMATS: tuple[Format, ...] = get_args(Format)
POSITION_FORMATS: tuple[Format, ...] = ("board", "solvitaire")

# One deal takes under 5 KiB in its roomiest form, indented JSON in UTF-32.
MAX_DEAL_BYTES = 64 * 2**10
# 100,000 deals take 42 MB in the longest of the forms that we write.
MAX_FILE_BYTES = 64 * 2**20

# The format is told from this many characters at the start.
_HEAD = 64 * 2**10

_DECK_WRITERS: dict[str, Callable[[Deck], str]] = {
    "sequence": sequence.write,
    "quagnes": quagnes.write,
    "digits": digits.write,
}
_POSITION_WRITERS: dict[str, Callable[[Board], str]] = {
    "board": board.write,
    "solvitaire": solvitaire.write,
}


@dataclass(frozen=True)
class Start:
    """One deal or position. `deck` is None unless it is an opening with every card known."""

    board: Board
    deck: Deck | None
    name: str | None
    skipped: tuple[str, ...]


@dataclass(frozen=True)
class DeckFile:
    """The deals of a file, each with its name or "". `skipped` is a few short sentences."""

    decks: list[Deck]
    names: list[str]
    skipped: tuple[str, ...]


def read_decks(data: bytes | str, rules: Rules) -> DeckFile:
    """Every deal of a file, in order: at least one, and at most `MAX_OWN_DECKS`."""
    remarks = Remarks()
    decks: list[Deck] = []
    names, titles = [], []
    for entry in _read(data, rules, remarks, MAX_FILE_BYTES):
        if len(decks) == MAX_OWN_DECKS:
            raise InputError(
                f"The file holds more than {MAX_OWN_DECKS:,} deals. Split it in parts."
            )
        cards = entry.cards
        decks.append(gather(cards, rules, entry.span) if isinstance(cards, Piles) else cards)
        names.append(entry.name)
        titles.append(entry.name or entry.title)
    # Unless every deal has one, a title may be the whole file's, or a note on the deal above.
    return DeckFile(decks, titles if all(titles) else names, remarks.close())


def read_start(data: bytes | str, rules: Rules) -> Start:
    """The deal or the game in play in a file or a pasted text that holds exactly one."""
    remarks = Remarks()
    starts = [
        (*_set_up(entry, rules, remarks), entry.name or entry.title or None)
        for entry in _read(data, rules, remarks, MAX_DEAL_BYTES)
    ]
    if len(starts) > 1:
        raise InputError(
            f"The text holds {len(starts):,} deals, where one is wanted. "
            "Keep one, or run a job over the file to solve them all."
        )
    return Start(*starts[0], remarks.close())


def write_deal(deck: Deck, rules: Rules, format: str) -> str:
    """A deal in one of `FORMATS`, ending in a line break. Join several to make a file of many."""
    _check_format(format, FORMATS)
    if format in _DECK_WRITERS:
        return _DECK_WRITERS[format](deck)
    return write_position(Board(rules, deck), format)


def write_position(board: Board, format: str) -> str:
    """An opening or a game in play in one of `POSITION_FORMATS`, ending in a line break."""
    if format in _DECK_WRITERS:
        raise InputError(
            f"The {format} format holds only a whole deck. "
            f"Write a position as {' or '.join(POSITION_FORMATS)}.",
            "format",
        )
    _check_format(format, POSITION_FORMATS)
    return _POSITION_WRITERS[format](board)


def _check_format(format: str, known: Sequence[str]) -> None:
    if format not in known:
        raise InputError(f"Unknown format {format!r}. Use one of: {', '.join(known)}.", "format")


def _set_up(entry: Entry, rules: Rules, remarks: Remarks) -> tuple[Board, Deck | None]:
    if not isinstance(entry.cards, Piles):
        return Board(rules, entry.cards), entry.cards
    if is_opening(entry.cards, rules):
        deck = gather(entry.cards, rules, entry.span)
        return Board(rules, deck), deck
    if entry.cards.redeals is None and rules.passes not in (1, "unlimited"):
        remarks.note("The redeals made are not given, so this was taken as the first pass.")
    return position(entry.cards, rules, entry.span), None


def _read(data: bytes | str, rules: Rules, remarks: Remarks, max_bytes: int) -> Iterator[Entry]:
    text = decode(data, max_bytes)
    entries = _reader_for(text[:_HEAD])(text, rules, remarks)
    first = next(entries, None)
    if first is None:
        raise InputError(
            "The text holds no cards. A deal is 52 cards, written like QS, 10h or 7♦."
            if text.strip()
            else "The text is empty: it holds no cards. A deal is 52 cards, such as QS KS 6H …"
        )
    return itertools.chain([first], entries)


def _reader_for(head: str) -> Callable[[str, Rules, Remarks], Iterator[Entry]]:
    if solvitaire.recognizes(head):
        return solvitaire.read
    if board.recognizes(head):
        return board.read
    if quagnes.recognizes(head):
        return quagnes.read
    return sequence.read
