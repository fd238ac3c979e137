"""The sequence: 52 cards in deck order, as typed, pasted or saved from a spreadsheet.

    file = (remark | deal | header row*)*
    deal = [name] card{52} [notes]       in even groups, over any number of lines

The lines of a deal may each be numbered, in rising order.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from winnable.game.cards import DECK_SIZE
from winnable.game.dealfiles.faults import checked_deck, fault, quoted, stopped_at
from winnable.game.dealfiles.groups import check_even
from winnable.game.dealfiles.labels import meaning_of, numbered, plain
from winnable.game.dealfiles.piles import Entry
from winnable.game.dealfiles.remarks import Remarks, check_order, check_prose, is_prose
from winnable.game.dealfiles.table import Table, no_deal
from winnable.game.tokens import PADDING, Line

_OF_A_DEAL = re.compile("cc|^n?[cx?]n?$")
_WHOLE_DEAL = re.compile(f"c{{{DECK_SIZE},}}")
_PART_OF_A_DEAL = re.compile("(?:[wnx]*[wn])?(c+)(?:[wn][wnx]*)?")
# Up to this many cards too many, or repeated, are a slip.
_FEW = 6


def read(lines: Iterable[Line], remarks: Remarks, is_named: bool = False) -> Iterator[Entry]:
    """Each deck. If the user has named the format, its cards may be grouped in any way."""
    deck, table = _Deck(remarks, is_named), None
    title, row = None, -1  # the title just above, and the line of the last named deal or row
    for line in lines:
        has_cards = _OF_A_DEAL.search(line.shape) or (deck.words and line.words)
        if not has_cards and (header := Table.headed_by(line)):
            table, title, row = header, None, line.number
            remarks.names()
            continue
        if title and line.shape.count("c") >= DECK_SIZE:
            table = table or Table.over(line, title)
        if (
            table
            and line.words
            and (has_cards or line.number == row + 1 or table.sign in line.text)
        ):
            yield table.read(line, remarks, is_named)
            row = line.number
        elif has_cards:
            if title and title.shape[-1] == "c" and line.shape == "c" * (DECK_SIZE - 1):
                remarks.note(f"The deal begins with the {title.words[-1]} of line {title.number}.")
                yield from deck.add(title.part(len(title.words) - 1))
            if title and line.shape[0] != "c" and title.text.endswith((",,", ";;")):
                raise no_deal(title)
            yield from deck.add(line)
            title, row = None, line.number if line.shape[0] != "c" else -1
        elif remarks.skip(line):
            if line.number == row + 1:
                raise no_deal(line)
            _check_no_pile(title := line)
    deck.close()


def _check_no_pile(name: Line) -> None:
    if meaning_of(numbered(plain(name.text))[0]) in ("tableau", "stock", "waste", "foundations"):
        raise fault(name.number, f"{quoted(name.bare)} is a pile of a board, and a deck has none.")


class _Deck:
    """A deck while its lines come in. A line may also hold several."""

    def __init__(self, remarks: Remarks, is_named: bool) -> None:
        self._remarks, self._is_named = remarks, is_named
        self.words: list[str] = []
        self._cards = bytearray()
        self._gaps: list[str] = []  # the one before each card
        self._numbers: list[int] = []
        self._names, self._first, self._last = ("", ""), 0, 0
        self._trail, self._runs_on = "", False

    def add(self, line: Line) -> Iterator[Entry]:
        """Take the cards of a line, and give the decks that they complete."""
        start, end = self._cards_in(line)
        name = self._beside(line, start, end)
        self._remarks.skip_comment(line)
        if not self.words:
            self._first, self._names, self._runs_on = line.number, self._remarks.names(name), False
        lead, trail = line.gaps[start].strip(PADDING), line.gaps[end].strip(PADDING)
        if line.shape == "c":  # With a card on each line, even its padding could mark a pile.
            lead, trail = line.gaps[0], line.gaps[1].strip() + line.comment[:1]
        joint = self._trail + "\n" * min(line.number - self._last, _FEW) + lead
        self._gaps += joint, *line.gaps[start + 1 : end]
        self.words += line.words[start:end]
        self._cards += line.cards[start:end]
        self._last, self._trail = line.number, trail
        if self._first == self._last and DECK_SIZE < len(self.words) <= DECK_SIZE + _FEW:
            self.close()
        whole = len(self.words) - len(self.words) % DECK_SIZE
        yield from map(self._cut, range(0, whole, DECK_SIZE))
        del self.words[:whole], self._cards[:whole], self._gaps[:whole]

    def close(self) -> None:
        """Raises `InputError` if a deal is unfinished."""
        if self.words:
            checked_deck(self._cards, (self._first, self._last))

    def _cards_in(self, line: Line) -> tuple[int, int]:
        if row := _WHOLE_DEAL.search(line.shape):
            start, end = row.span()
            # A name may end in what looks like a card: `Class 4C, …`.
            is_in_name = start and line.gaps[start] == " " != line.gaps[start + 1]
            return start + bool(is_in_name and end - start == DECK_SIZE + 1), end
        if part := _PART_OF_A_DEAL.fullmatch(line.shape):
            return part.span(1)
        if len(line.words) > 1 and is_prose(line):
            self.close()
        first = re.search("x?c|[x?]", line.shape)
        raise stopped_at(line.part(first.start() if first else 0), dealt=len(self.words))

    def _beside(self, line: Line, start: int, end: int) -> str:
        """The name on a line. A name or a whole deck begins a deal, and notes end one."""
        if re.fullmatch("nc+|cn", line.shape) and end - start < DECK_SIZE:
            self._numbers.append(int(line.words[line.shape.index("n")][:9]))
            return ""
        if start or end - start == DECK_SIZE:
            self.close()
        if end < len(line.words):
            if (dealt := len(self.words) + end - start) % DECK_SIZE:
                raise stopped_at(line.part(end), dealt=dealt)
            self._remarks.skip_notes(line.part(end))
        if not start:
            return ""
        check_prose(name := line.part(0, start))
        _check_no_pile(name)
        check_order(name.text, line.number)
        cell = re.match('"((?:[^"]|"")*+)"', name.text)
        bare = name.text.lstrip(PADDING + "|").rstrip(PADDING + ":|=-[(")
        return cell[1].replace('""', '"') if cell else bare

    def _cut(self, start: int) -> Entry:
        span, end = (self._first, self._last), start + DECK_SIZE
        if self._last - self._first > _FEW and len(set(self._cards[start:end])) < DECK_SIZE - _FEW:
            raise fault(span, "many cards come twice. In a table, each deal needs a row.")
        deck = checked_deck(self._cards[start:end], span)
        if any(above >= below for above, below in pairwise(self._numbers)):
            raise fault(span, "the numbers beside these cards do not rise. Sort them by position.")
        if not self._is_named:
            gaps = self._gaps[start + 1 : end]
            check_even(self.words[start:end], gaps, self._remarks, span, self._runs_on)
        entry = Entry(deck, span, *self._names)
        self._first, self._names, self._numbers, self._runs_on = self._last, ("", ""), [], True
        return entry
