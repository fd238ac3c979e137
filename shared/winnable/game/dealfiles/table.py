"""A spreadsheet with a header, which is understood in every cell that stands over cards.

heading = name | rule | note | deck | part [number] | word number
part    = base | tableau | cells | reserve | stock
"""

import csv
import re
from collections import Counter
from itertools import zip_longest
from typing import Self

from winnable.errors import InputError
from winnable.game.cards import DECK_SIZE
from winnable.game.dealfiles.faults import MOVES, checked_deck, fault, not_read, quoted, stopped_at
from winnable.game.dealfiles.groups import check_even
from winnable.game.dealfiles.labels import meaning_of, numbered, plain
from winnable.game.dealfiles.piles import Entry
from winnable.game.dealfiles.remarks import Remarks
from winnable.game.tokens import LONE_CARDS, Line, tokenize

# In deck order. The cards of a `deck` come after any other part's.
_PARTS = ("base", "tableau", "cells", "reserves", "stock", "deck")
_SAME_PARTS = {"foundations": "base", "number": "deck"}
_MAX_HEADER_LENGTH = 4096


class Table:
    def __init__(self, header: Line) -> None:
        text = header.text[:_MAX_HEADER_LENGTH].lstrip("# ")
        self.sign = max("\t;,|", key=re.sub('"[^"]*"', "", text).count)
        if self.sign not in text and len(text.split()) >= DECK_SIZE:
            self.sign = " "
        self._header = header._replace(text=text, comment="")
        self.headings = list(map(plain, self.cells(self._header)))
        self._sizes, self._order = dict[int, int](), list[int]()  # of the last row's cells
        stems = [numbered(heading) for heading in self.headings]
        series = Counter(stem for stem, number in stems if number is not None)
        # Whatever word 52 numbered cells share, they are the cards of a deck.
        self._places = {
            place: ("deck" if is_card else meaning_of(stem) or stem, number)
            for place, (stem, number) in enumerate(stems)
            for is_card in [number is not None and (stem == "card" or series[stem] >= DECK_SIZE)]
        }

    @classmethod
    def headed_by(cls, line: Line) -> Self | None:
        """The table under a line whose cells name a deck, its parts or its cards."""
        table = cls(line)
        parts = [number for part, number in table._places.values() if part in _PARTS]
        # Bare numbers in any other order could be a deck. Some tools sort 10 before 2.
        numbers = [heading for heading in table.headings if heading.isdecimal()]
        is_sorted = numbers in (sorted(numbers), sorted(numbers, key=lambda each: each.zfill(2)))
        has_cells = sum(map(bool, table.headings)) > 1
        return table if has_cells and is_sorted and (None in parts or len(parts) > 1) else None

    @classmethod
    def over(cls, row: Line, title: Line) -> Self | None:
        """A title is a header too if it has a cell over each of a row's."""
        table = cls(title)
        cells = sum(bool(cell.strip()) for cell in table.cells(row))
        return table if 1 < cells <= sum(map(bool, table.headings)) else None

    def cells(self, line: Line) -> list[str]:
        try:
            return next(csv.reader([line.text], delimiter=self.sign, skipinitialspace=True), [])
        except csv.Error as error:
            raise fault(line.number, f"this row cannot be read: {error}.") from None

    def read(self, row: Line, remarks: Remarks, is_named: bool) -> Entry:
        """The deal of a row."""
        if len(row.words) > _MAX_HEADER_LENGTH:
            raise fault(row.number, "this row is too long. Start each deal on a new line.")
        if "c" not in row.shape:
            raise no_deal(row)
        cells = zip_longest(self._joined(self.cells(row)), self.headings, fillvalue="")
        name, notes, found = "", list[str](), dict[int, Line]()
        for place, (text, heading) in enumerate(cells):
            cell, meaning = LONE_CARDS.get(text) or tokenize(text, row.number), meaning_of(heading)
            if meaning == "name" or not cell.words:
                name = text if meaning == "name" else name
            elif meaning == "moves":
                if "verdict" not in self.headings:  # Beside a verdict, they are our solution.
                    raise fault(row.number, MOVES)
            elif not cell.shape.strip("c"):
                found[place] = cell
            elif "cc" in cell.shape or (heading and self._places[place][0] == "deck"):
                raise stopped_at(cell, dealt=sum(len(each.words) for each in found.values()))
            elif not remarks.check_rule(heading, text, row.number):
                name, notes = (name, [*notes, text]) if place else (text, notes)
        if notes:
            remarks.skip_notes(tokenize(re.sub("[:=]", " ", " ".join(notes)), row.number))
        sizes = {place: len(cell.words) for place, cell in found.items()}
        if sizes != self._sizes:
            self._sizes, self._order = sizes, self._deck_order(sizes, remarks)
        ordered, span = [found[place] for place in self._order], (row.number, row.number)
        deck = checked_deck(b"".join(cell.cards for cell in ordered), span)
        if not is_named:
            gaps = [gap for cell in ordered for gap in cell.gaps[1:-1]] or [self.sign]
            words = [word for cell in ordered for word in cell.words]
            if len(ordered) > 1 and len({gap.strip(" ") for gap in gaps}) > 1:
                raise self._not_obeyed("the cards under a heading stand in groups", remarks)
            check_even(words, gaps if len(ordered) == 1 else [self.sign], remarks, span)
        return Entry(deck, span, *remarks.names(name))

    def _joined(self, cells: list[str]) -> list[str]:
        """A deck under the one heading `cards` may have spilled into a cell for each card."""
        for place, heading in enumerate(self.headings[: max(len(cells) - DECK_SIZE // 2, 0)]):
            end = place + DECK_SIZE
            if meaning_of(heading) == "deck" and len(cells[place].split()) == 1:
                spare = [] if any(self.headings[place + 1 : end]) else [""] * (DECK_SIZE - 1)
                return [*cells[:place], " ".join(cells[place:end]), *spare, *cells[end:]]
        return cells

    def _deck_order(self, cells: dict[int, int], remarks: Remarks) -> list[int]:
        """The places of a row's cells that hold cards, given how many each holds."""
        ordered, sizes = {}, Counter[str]()
        for place, count in cells.items():
            part, number = self._places.get(place, ("", None))
            part = _SAME_PARTS.get(part, part)
            if part not in _PARTS or (number is not None and count > 1):
                heading = quoted("".join(self.headings[place : place + 1]))
                raise self._not_obeyed(f"{heading} does not place the cards under it", remarks)
            ordered[_PARTS.index(part), number or 0] = place
            sizes[part] += count
        if len(ordered) < len(cells):
            raise self._not_obeyed("it gives one place twice", remarks)
        if sizes.keys() - {"deck"}:
            rules = remarks.rules
            wanted = {"base": int(rules.base == "dealt")}
            if sizes.keys() != {"base", "deck"}:
                wanted |= {"tableau": sum(rules.columns), "cells": rules.filled_cells}
            if sizes["reserves"] or (len(wanted) > 1 and rules.reserve):
                wanted["reserves"] = sum(rules.reserve_sizes)
            if {"stock", "deck"} <= sizes.keys() or any(
                sizes[part] != size for part, size in wanted.items()
            ):
                raise self._not_obeyed("its parts are not those of these rules", remarks)
        return [ordered[key] for key in sorted(ordered)]

    def _not_obeyed(self, cause: str, remarks: Remarks) -> InputError:
        parts = f"{'base, ' * (remarks.rules.base == 'dealt')}tableau (row by row) and stock"
        advice = f"Head a deck 'cards', or 'card 1' to 'card 52', or by its parts: {parts}."
        return fault(self._header.number, f"this header cannot be obeyed: {cause}. {advice}")


def no_deal(row: Line) -> InputError:
    """The error for a row that has a name and no cards."""
    if row.text.count('"') % 2:
        return fault(row.number, "a cell of this row has a line break. Keep it to one line.")
    return not_read(row, "is a row without a deal. Give it its cards, or delete it.")
