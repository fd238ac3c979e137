"""A list of deal numbers.

    file = (remark | number)* | remark* number ("," number)* | remark* header row*

A number may be written as PySolFC shows it. A header has one cell such as `deal` or `seed`.
"""

import re
from collections.abc import Iterable, Iterator

from winnable.errors import InputError
from winnable.game.dealfiles.faults import fault, quoted
from winnable.game.dealfiles.labels import meaning_of
from winnable.game.dealfiles.piles import Entry
from winnable.game.dealfiles.remarks import Remarks
from winnable.game.dealfiles.table import Table
from winnable.game.numbering import Numbering, numbered_deck, read_shown_number
from winnable.game.tokens import PADDING, Line

# A leading zero is that of a card in digits, or follows a thousands separator.
_NUMBER = re.compile("0|[1-9][0-9]{0,67}")
_ONE_NUMBER = re.compile(r"[0-9]{1,3}(?:[ ,][0-9]{3})+|\D.*")
_ADVICE = "Give one a line, in plain digits, or a table with the heading 'deal'."


def shows_numbers(line: Line) -> bool:
    """Whether a line begins as one of a list or a table of numbers would."""
    return bool(re.match(r"(?:ms|#|\[ ?)?\d", line.bare) or _header(line))


def read(lines: Iterable[Line], remarks: Remarks, numbering: Numbering) -> Iterator[Entry]:
    """The deck of each number, with that number as its name."""
    for line, text in _listed(lines, remarks):
        shown = read_shown_number(text)
        if not shown and not _NUMBER.fullmatch(text):
            raise fault(line, f"{quoted(text)} is not a deal's number. {_ADVICE}")
        number, meant = shown or (int(text), numbering)
        try:
            deck = numbered_deck(number, remarks.rules, numbering)
            if meant != numbering and deck != numbered_deck(number, remarks.rules, meant):
                raise InputError(f"choose {meant}")
        except InputError as error:
            raise fault(line, f"{text} is no deal of the numbering {numbering}: {error}.") from None
        yield Entry(deck, (line, line), *remarks.names(str(number)))


def _header(line: Line) -> tuple[Table, int] | None:
    table = Table(line)
    places = [n for n, heading in enumerate(table.headings) if meaning_of(heading) == "number"]
    return (table, places[0]) if len(places) == 1 else None


def _listed(lines: Iterable[Line], remarks: Remarks) -> Iterator[tuple[int, str]]:
    header, found = None, list[str]()
    for line in lines:
        text = line.bare.strip(PADDING + "[]")
        if not line.words or not (found or header or shows_numbers(line)):
            remarks.skip(line)
            continue
        if not (found or header) and (header := _header(line)):
            continue
        if len(found) > 1:  # With more lines, its numbers would be the cells of a table.
            raise fault(line.number, f"the line above has several numbers. {_ADVICE}")
        if header:
            table, place = header
            cells = table.cells(line)
            for heading, cell in zip(table.headings, cells, strict=False):
                if cell.strip() and heading != table.headings[place]:
                    remarks.check_rule(heading, cell, line.number)
            is_too_wide = any(cells[len(table.headings) :])
            found = [text if is_too_wide else "".join(cells[place : place + 1]).strip()]
        else:
            remarks.skip_comment(line)
            is_one = found or _ONE_NUMBER.fullmatch(text)
            found = [text] if is_one else re.split(f"[{PADDING}]+", text)
        yield from ((line.number, each) for each in found)
