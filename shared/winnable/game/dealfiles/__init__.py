"""Deal files. Each format has a grammar over the lines of `winnable.game.tokens`.

A file is read only if one grammar accounts for all of it. Otherwise the grammar that it is nearest
to raises an `InputError` with the line where it stopped.

This package is private: use what `winnable` exports.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Literal

from winnable.errors import InputError
from winnable.game.cards import DECK_SIZE, Deck
from winnable.game.dealfiles import board, numbers, numerals, objects, sequence
from winnable.game.dealfiles.faults import fault
from winnable.game.dealfiles.piles import Entry, Piles, deck_of, misfit, position_of
from winnable.game.dealfiles.remarks import Remarks
from winnable.game.dealfiles.writing import FORMATS, POSITION_FORMATS, write_deal, write_position
from winnable.game.numbering import Numbering
from winnable.game.referee import Board
from winnable.game.rules import Rules
from winnable.game.tokens import UNKNOWN, decode, lines_of
from winnable.limits import MAX_OWN_DECKS

__all__ = ["FORMATS", "POSITION_FORMATS", "write_deal", "write_position"]

InputFormat = Literal["sequence", "quagnes", "board", "solvitaire", "digits", "json", "numbers"]

# One deal takes under 5 KiB in its roomiest form, indented JSON in UTF-32.
MAX_DEAL_BYTES = 64 * 2**10
# 100,000 deals take 42 MB in the longest of the forms that we write.
MAX_FILE_BYTES = 64 * 2**20

# The format is told from so many characters at the start, and so many of their lines with words.
_HEAD, _HEAD_LINES = 64 * 2**10, 120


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
    has_numbers: bool
    """The file gave the deals by their numbers, which are the names."""
    depends_on: set[str]
    """The options that the reading looked at. Rules that agree in them read the same decks."""


def read_decks(
    data: bytes | str,
    rules: Rules,
    format: InputFormat | None = None,
    numbering: Numbering = "winnable",
) -> DeckFile:
    """Every deal of a file, in order: at least one, and at most `MAX_OWN_DECKS`."""
    found, entries, remarks = _read(decode(data, MAX_FILE_BYTES), rules, format, numbering)
    decks, names, titles = list[Deck](), list[str](), list[str]()
    for cards, span, name, title in entries:
        if len(names) == MAX_OWN_DECKS:
            raise InputError(f"The file holds more than {MAX_OWN_DECKS:,} deals. Split it.")
        if isinstance(cards, Piles) and UNKNOWN in cards.cards_in_play():
            raise fault(span, "the layout has unknown cards, and a job needs every card.")
        if isinstance(cards, Piles) and (cause := misfit(cards, remarks.rules)):
            advice = "A job takes only openings; a game in play is solved on its own."
            raise fault(span, f"the layout does not fit these rules. {cause} {advice}")
        decks.append(deck_of(cards, rules, span) if isinstance(cards, Piles) else cards)
        names.append(name)
        titles.append(name or title)
    first = list(map(int, names[:DECK_SIZE])) if found == "numbers" and not format else []
    if len(set(first)) == DECK_SIZE >= max(first, default=0) and first != sorted(first):
        raise InputError(
            "These numbers could be the cards of a deck. Write cards like QS, or give "
            "--format numbers if they are the numbers of deals."
        )
    # Unless every deal has one, a title may be the whole file's, or a note on the deal above.
    names = titles if all(titles) else names
    return DeckFile(decks, names, remarks.close(), found == "numbers", remarks.depends_on)


def read_start(data: bytes | str, rules: Rules, format: InputFormat | None = None) -> Start:
    """The deal or the game in play in a file or a pasted text that holds exactly one."""
    _, entries, remarks = _read(decode(data, MAX_DEAL_BYTES), rules, format, None)
    starts = [(*_set_up(entry, remarks), entry.name or entry.title or None) for entry in entries]
    if len(starts) > 1:
        raise InputError(
            f"The text holds {len(starts):,} deals, where one is wanted. "
            "Keep one, or run a job over the file to solve them all."
        )
    return Start(*starts[0], remarks.close())


def _set_up(entry: Entry, remarks: Remarks) -> tuple[Board, Deck | None]:
    cards, rules = entry.cards, remarks.rules
    if isinstance(cards, Piles) and (misfit(cards, rules) or UNKNOWN in cards.cards_in_play()):
        if cards.redeals is None and rules.passes not in (1, "unlimited"):
            remarks.note("The redeals made are not given, so this was taken as the first pass.")
        if cards.hidden is None and rules.runs == "any" and any(rules.hidden_counts):
            remarks.note("No card is marked as face down, so all were taken as face up.")
        return position_of(cards, rules, entry.span), None
    deck = deck_of(cards, rules, entry.span) if isinstance(cards, Piles) else cards
    return Board(rules, deck), deck


def _read(
    text: str, rules: Rules, format: InputFormat | None, numbering: Numbering | None
) -> tuple[InputFormat, Iterator[Entry], Remarks]:
    """The first of the likely grammars that reads a deal goes on to read the whole file."""
    errors = []
    for each in [format] if format else _likely_formats(text[:_HEAD]):
        remarks = Remarks(rules)
        entries = _entries(text, each, remarks, numbering, is_named=format is not None)
        try:
            if first := next(entries, None):
                return each, chain([first], entries), remarks
            fact = "holds no cards" if text.strip() else "is empty: it holds no cards"
            raise InputError(f"The text {fact}. A deal is 52 cards, written like QS, 10h or 7♦.")
        except InputError as error:
            errors.append(error)
    raise errors[0]


def _likely_formats(head: str) -> list[InputFormat]:
    """The nearest grammar first."""
    if objects.OBJECT.search(head):
        return ["json"]
    lines = list(islice((line for line in lines_of(head) if line.words), _HEAD_LINES))
    if any(map(board.shows_a_board, lines)):
        return ["board"]
    cards = sum(line.shape.count("c") for line in lines)
    if sum(len(line.words) for line in lines if numerals.is_pairs(line)) > max(cards, DECK_SIZE):
        return ["quagnes"]
    if cards <= len(lines) // 2 and any(map(numbers.shows_numbers, lines)):
        return ["sequence", "numbers"] if numerals.LONG_NUMBER.search(head) else ["numbers"]
    return ["sequence", "board"]


def _entries(
    text: str, format: InputFormat, remarks: Remarks, numbering: Numbering | None, is_named: bool
) -> Iterator[Entry]:
    match format:
        case "json" | "solvitaire":
            yield from objects.read(text, remarks)
        case "board":
            yield from board.read(lines_of(text), remarks)
        case "quagnes":
            yield from sequence.read(numerals.lines_of_pairs(text), remarks, is_named)
        case "sequence" | "digits":
            yield from sequence.read(map(numerals.from_digits, lines_of(text)), remarks, is_named)
        case "numbers" if numbering:
            yield from numbers.read(lines_of(text), remarks, numbering)
        case "numbers":
            raise InputError(
                "The text holds numbers, and no cards. A deal is 52 cards, written like QS. Give "
                "a deal's number with --deal, or a file of such numbers to a job with --decks."
            )
