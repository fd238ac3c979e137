"""The sequence: 52 cards in deck order, as typed, pasted or saved from a spreadsheet."""

import itertools
import re
from collections.abc import Iterator

from winnable.errors import InputError
from winnable.game.cards import DECK_SIZE, Deck, deck_names
from winnable.game.dealfiles import digits
from winnable.game.dealfiles.entry import Entry, as_name
from winnable.game.dealfiles.faults import fault, is_deck, not_a_card, quoted
from winnable.game.dealfiles.remarks import (
    MOST_ACCIDENTS,
    Remarks,
    check_no_deal,
    check_no_moves,
    is_comment,
    is_title,
    longest_run,
    row_without_deal,
    without_comment,
)
from winnable.game.dealfiles.stream import CardStream
from winnable.game.dealfiles.table import Header, cells_of, has_empty_cell, read_header
from winnable.game.dealfiles.text import (
    NO_CARD,
    cards_of,
    is_nearly_a_card,
    numbered_lines,
    respelled,
    words_of,
)
from winnable.game.rules import Rules

# A sign that stands this often on a deal's line may be parting piles, and not single cards.
_GROUP_SIGNS = "|/;,]\t"
_GROUP_COUNTS = range(4, 20)

_NO_HEADER = Header(order=None, name=None, has_verdicts=False)
_PIECE = re.compile(r"[^\s,;:|]+")


def read(text: str, rules: Rules, remarks: Remarks) -> Iterator[Entry]:
    """Each deck of the text. Titles may stand between deals, and a name before one."""
    reader = _Reader(rules, remarks)
    try:
        for number, line in numbered_lines(text):
            yield from reader.add(number, line)
        reader.stream.close()
    except InputError:
        _check_not_in_columns(text)
        raise


def write(deck: Deck) -> str:
    """One line, which is the same under all rules."""
    return " ".join(deck_names(deck)) + "\n"


class _Reader:
    """Parts each line into a name, cards and notes, and hands the cards to a stream."""

    def __init__(self, rules: Rules, remarks: Remarks) -> None:
        self.stream = CardStream(rules)
        self._rules, self._remarks = rules, remarks
        self._header = _NO_HEADER
        self._name = ""  # of the deal that is coming in
        self._title_card = b""  # the card that ended the title above it
        self._item = -1  # the last number of a numbered list
        self._last_line = 0  # the last one with words
        self._in_table = False  # below a header or a named deal
        self._bare_row: InputError | None = None  # a title, unless a named deal comes next

    def add(self, number: int, line: str) -> Iterator[Entry]:
        """The deals that this line completes."""
        words = words_of(line)
        cards = cards_of(words)
        if NO_CARD in cards or (words and self._header.name is not None):
            cards = self._pick_cards(number, line, words, cards)
        if words:
            self._last_line = number
        if not cards:
            return
        if len(cards) == DECK_SIZE:
            for widths in _groupings(line):
                self.stream.check_shape(widths, (number, number))
        self._take_title_card(cards)
        for deck in self.stream.add(number, cards):
            if self._name and self._bare_row:
                raise self._bare_row
            order = self._header.order
            ordered = tuple(deck[place] for place in order) if order else deck
            yield Entry(ordered, (number, number), self._name, self._remarks.take_title())
            self._in_table = bool(self._name) or self._header is not _NO_HEADER
            self._name, self._title_card, self._bare_row = "", b"", None

    def _pick_cards(self, number: int, line: str, words: list[str], cards: bytes) -> bytes:
        """The cards of a line that may hold other words too; none for a title."""
        if is_comment(words):
            self._skip(number, line, words)
            return b""
        if len(words) < DECK_SIZE:
            spelled = digits.spelled_out(number, line)
            if spelled != line:
                line, words = spelled, words_of(spelled)
                cards = cards_of(words)
        if len(cards) >= DECK_SIZE and (deck := self._row(number, line, words, cards)):
            return deck
        check_no_moves(number, words)
        words = without_comment(respelled(words))
        cards = cards_of(words)
        if len(cards) >= DECK_SIZE and (deck := self._row(number, line, words, cards)):
            return deck
        if NO_CARD not in cards:
            return cards
        if self._is_next_item(words, cards):
            return cards[1:]
        if not self.stream.pending and is_title(words):
            self._skip(number, line, words)
            return b""
        return self._beside_a_name(number, line, words, cards)

    def _row(self, number: int, line: str, words: list[str], cards: bytes) -> bytes:
        """The deck of a line that has a whole one, and a name that may well look like a card."""
        cells, place = cells_of(line), self._header.name or 0
        if len(cells) <= max(place, 1):
            cells, place = line.rsplit(":", 1), 0
        start = len(words_of(" ".join(cells[:place]))) if place else 0
        end = start + len(words_of(cells[place]))
        is_name = self._header.name is not None or NO_CARD in cards[start:end]
        if not is_name or end - start - cards.count(NO_CARD, start, end) > MOST_ACCIDENTS:
            end = start
        words, cards = words[:start] + words[end:], cards[:start] + cards[end:]
        deck = longest_run(cards)
        if len(deck) != DECK_SIZE or len(cards) - cards.count(NO_CARD) >= 2 * DECK_SIZE:
            return b""
        self.stream.close()  # a row begins, so the deal above must have ended
        first = cards.index(deck)
        if end > start:
            self._set_name(number, cells[place])
        elif first and self._header.name is None:
            self._set_name(number, _before_word(line, first))
            words, first = words[first:], 0
        if notes := words[:first] + without_comment(words[first + DECK_SIZE - 1 :])[1:]:
            self._remarks.skip_notes(number, notes, may_be_moves=self._header.has_verdicts)
        return deck

    def _beside_a_name(self, number: int, line: str, words: list[str], cards: bytes) -> bytes:
        """The cards of a line whose other words come before a deal's start or after its end."""
        span, dealt = (number, number), len(self.stream.pending)
        start = 0 if dealt else _first_meant(words, cards)
        end = cards.find(NO_CARD, start) % (len(cards) + 1)
        if end < len(cards):
            if dealt and not longest_run(cards) and len(words) > 1:
                raise fault(
                    span,
                    f"the deal above has {dealt} cards, not {DECK_SIZE}, "
                    f"and {quoted(' '.join(words))} is not one.",
                )
            is_note = not longest_run(cards[end:]) and not is_nearly_a_card(words[end])
            if not (end > start and is_note and (not dealt or dealt + end >= DECK_SIZE)):
                raise not_a_card(span, words[end], f"card {(dealt + end - start) % DECK_SIZE + 1}")
            self._remarks.skip_notes(number, words[end:])
        if start:
            self._set_name(number, _before_word(line, start))
        return cards[start:end]

    def _set_name(self, number: int, text: str) -> None:
        if len(text) > DECK_SIZE:
            check_no_deal(number, words_of(text))
        self._name = as_name(text)

    def _skip(self, number: int, line: str, words: list[str]) -> None:
        """Take a line without cards as a header, a comment or a title."""
        if header := read_header(number, line, self._rules):
            self._header, self._in_table, self._bare_row = header, True, None
            self._remarks.drop_title()
            return
        self._remarks.skip_line(number, line)
        if is_comment(words):
            return
        self._title_card = cards_of(words[-1:]).strip(bytes([NO_CARD]))
        among_rows = self._in_table and number == self._last_line + 1
        if among_rows or has_empty_cell(line):
            self._bare_row = self._bare_row or row_without_deal(number, line)
            if self._in_table and (has_empty_cell(line) or self._header is not _NO_HEADER):
                raise self._bare_row

    def _take_title_card(self, cards: bytes) -> None:
        """Begin the deal with the card that ends its title, if that is the one card it lacks."""
        if self._title_card and is_deck(self._title_card + self.stream.pending + cards):
            self.stream.pending[:0] = self._title_card
            self._name = self._remarks.take_title().rpartition(" ")[0].rstrip(":,")
            self._remarks.note(f"The deal begins with the {deck_names(self._title_card)[0]} there.")
            self._title_card = b""

    def _is_next_item(self, words: list[str], cards: bytes) -> bool:
        """Whether the line is such as `2. KS`, with its number in rising order."""
        if not (words[0].isdecimal() and len(words[0]) < 9 and cards[1:]) or NO_CARD in cards[1:]:
            return False
        last, self._item = self._item, int(words[0])
        return not self.stream.pending or self._item > last


def _groupings(line: str) -> Iterator[bytes]:
    """The sizes of the groups of cards on a line such as `QS | KS | 6H 8H | …`."""
    for sign in _GROUP_SIGNS:
        if line.count(sign) in _GROUP_COUNTS:
            groups = (cards_of(respelled(words_of(part))) for part in line.split(sign))
            sizes = (len(group) - group.count(NO_CARD) for group in groups)
            yield bytes(min(size, DECK_SIZE) for size in sizes if size)


def _first_meant(words: list[str], cards: bytes) -> int:
    """Where a name ends: at the first card, or at a mistyped one just before it."""
    start = len(cards) - len(cards.lstrip(bytes([NO_CARD])))
    if start == len(cards):
        return next(index for index, word in enumerate(words) if is_nearly_a_card(word))
    return start - 1 if start and is_nearly_a_card(words[start - 1]) else start


def _before_word(line: str, index: int) -> str:
    """The line as it was written, up to one of its words."""
    seen = 0
    for piece in _PIECE.finditer(line):
        seen += len(words_of(piece[0]))
        if seen > index:
            return line[: piece.start()].strip(' \t,;:|"=-')
    return ""


def _check_not_in_columns(text: str) -> None:
    """Name the cause when a spreadsheet has a column for each deal."""
    lines = itertools.islice(numbered_lines(text), 2 * DECK_SIZE)
    found = ((n, cards_of(words_of(line)).replace(bytes([NO_CARD]), b"")) for n, line in lines)
    rows = [(number, cards) for number, cards in found if len(cards) > 1][:DECK_SIZE]
    if is_deck([cards[0] for _, cards in rows]) and is_deck([cards[1] for _, cards in rows]):
        raise fault(
            (rows[0][0], rows[-1][0]),
            "these deals run down the columns, and each deal needs a row. Transpose the table.",
        ) from None
