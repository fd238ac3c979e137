"""Spreadsheets: the cells of a row, and the header that says what they hold."""

import csv
import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from winnable.game.cards import DECK_SIZE
from winnable.game.dealfiles.faults import fault
from winnable.game.dealfiles.piles import base_cards
from winnable.game.dealfiles.text import words_of
from winnable.game.rules import Rules

_SIGNS = "\t;,|"
_QUOTED = re.compile(r'"[^"]*"')
_EMPTY_CELL = re.compile(r'[,;\t](?:"")? *(?:$|[,;\t])')
_NUMBERED = re.compile(r"([^\s\d]*) ?(\d{1,2})(?:ST|ND|RD|TH)?(?!\S)")

# The parts of a deck, in its order. Cells named after any other pile are not in deck order.
_BASE, _TABLEAU, _RESERVE, _STOCK, _OTHER = range(5)
_PARTS = {
    **dict.fromkeys(["BASE", "FOUNDATION"], _BASE),
    **dict.fromkeys(["TABLEAU", "CARD", "DECK"], _TABLEAU),
    "RESERVE": _RESERVE,
    **dict.fromkeys(["STOCK", "TALON"], _STOCK),
    **dict.fromkeys(["COLUMN", "COL", "PILE", "WASTE"], _OTHER),
}
_PART = re.compile(rf"({'|'.join(_PARTS)})S?(?: CARDS?)? ?(\d{{0,2}})")


@dataclass(frozen=True)
class Header:
    """`order` says which of a row's cards comes at each place of the deck, and `name` is a cell.

    In a table of verdicts, the moves beside a deck are its solution and not a game so far.
    """

    order: list[int] | None
    name: int | None
    has_verdicts: bool


def cells_of(line: str) -> list[str]:
    """A row's cells, parted by the sign that it has most of."""
    if '"' not in line:
        return line.split(max(_SIGNS, key=line.count))
    sign = max(_SIGNS, key=_QUOTED.sub("", line).count)
    try:
        return next(csv.reader([line], delimiter=sign, skipinitialspace=True))
    except csv.Error:
        return [line]


def has_empty_cell(line: str) -> bool:
    return _EMPTY_CELL.search(line) is not None


def read_header(number: int, line: str, rules: Rules) -> Header | None:
    """The header that a line is, if it is one. Raises `InputError` if it cannot be obeyed."""
    if len(line) < DECK_SIZE and not any(sign in line for sign in _SIGNS):
        return None
    cells = [" ".join(words_of(cell.lstrip("# "))) for cell in cells_of(line)]
    parts = [(_PARTS[cell[1]], int(cell[2] or 0)) for cell in map(_PART.fullmatch, cells) if cell]
    if len({part for part, _ in parts}) > 1:
        order: list[int] | None = _order_of_parts(number, parts, rules)
    else:
        order = _order_of_numbers(" ".join(cells))
        if order is None and (len(cells) == 1 or {"CARDS", "DECK"}.isdisjoint(cells)):
            return None
    return Header(
        order=order if order and order != sorted(order) else None,
        name=cells.index("NAME") if "NAME" in cells else None,
        has_verdicts="VERDICT" in cells,
    )


def _order_of_parts(number: int, parts: list[tuple[int, int]], rules: Rules) -> list[int]:
    """For cells such as `base`, `tableau 1` and `stock 1`, which hold a card or a part each."""
    sizes = Counter(part for part, _ in parts)
    if sizes[_BASE] == base_cards(rules) and not sizes[_OTHER] and len(set(parts)) == len(parts):
        if len(parts) == DECK_SIZE and sizes[_TABLEAU] == sum(rules.columns):
            return sorted(range(DECK_SIZE), key=parts.__getitem__)
        if parts == sorted(parts) and (len(parts) == len(sizes) or max(sizes) == _TABLEAU):
            return list(range(DECK_SIZE))
    raise fault(
        (number, number),
        "this header does not name the cells as these rules deal them: "
        f"{'the base card, ' * base_cards(rules)}the {sum(rules.columns)} cards of the tableau row "
        "by row, and then the stock. Move the cards into that order, or write boards.",
    )


def _order_of_numbers(text: str) -> list[int] | None:
    """For numbered cells. Tools that sort them by name put `card 10` before `card 2`."""
    series: dict[str, list[int]] = defaultdict(list)
    headings = _NUMBERED.findall(text)
    for heading, number in headings:
        series[heading].append(int(number))
    for heading, found in [*series.items(), ("", [int(number) for _, number in headings])]:
        first = min(found, default=0)
        if first > 1 or len(found) < DECK_SIZE:
            continue
        if found == list(range(first, first + len(found))):
            return list(range(DECK_SIZE))
        # Bare numbers in any other order could be a deck.
        is_named = heading or found == sorted(found, key=str)
        if is_named and sorted(found) == list(range(first, first + DECK_SIZE)):
            return sorted(range(DECK_SIZE), key=found.__getitem__)
    return None
