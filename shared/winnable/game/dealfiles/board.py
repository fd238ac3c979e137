"""The board of Freecell Solver and PySolFC: labelled piles, and a line for each column.

Talon: 5S KD 7S …
Foundations: S-Q
KS
<6H> 8H
"""

import re
from collections.abc import Iterator

from winnable.game.cards import DECK_SIZE, Card, Deck, card_name
from winnable.game.dealfiles.faults import fault, not_a_card
from winnable.game.dealfiles.piles import Piles, gather, lay_out
from winnable.game.dealfiles.remarks import Remarks, is_comment, is_title, without_comment
from winnable.game.dealfiles.text import (
    CARDS,
    NO_CARD,
    cards_of,
    numbered_lines,
    respelled,
    words_of,
)
from winnable.game.rules import Rules

# Each label, and the field of `Piles` that it fills. PySolFC writes a reserve as free cells.
_PILES = {
    **dict.fromkeys(["TALON", "STOCK"], "stock"),
    **dict.fromkeys(["FOUNDATIONS", "FOUNDATION", "FOUNDS", "FOUND", "BASE"], "foundations"),
    **dict.fromkeys(["FREECELLS", "FC", "RESERVES", "RESERVE"], "reserves"),
    "WASTE": "waste",
}
_COLUMN_LABELS = {"COLUMN", "COL", "PILE"}
_FACE_DOWN = re.compile(r"<([^<>]{1,8})>")
_SUIT_THEN_RANK = re.compile(r"(?<!\w)([CDHS♣♦♥♠]) ?[-–] ?(10|[02-9ATJQK])(?!\w)", re.IGNORECASE)


def recognizes(head: str) -> bool:
    """Whether a text has a labelled pile, a face-down card or a column marked by a colon."""
    for line in head.split("\n"):
        words = words_of(_FACE_DOWN.sub(r" \1 ", _rank_first(line)))
        if not words:
            continue
        if words[0] in _PILES and (len(words) == 1 or respelled(words[1:4])[0] in CARDS):
            return True
        if words[0] in CARDS and (line.lstrip().startswith(":") or _FACE_DOWN.search(line)):
            return True
    return False


def read(text: str, rules: Rules) -> Iterator[Deck]:
    """The deck of each board. A board ends with its 52nd card, or where the next one begins."""
    _check_not_drawn(text, rules)
    draft, remarks = _Draft(), Remarks()
    for number, line in numbered_lines(text):
        words = words_of(line)
        if not words:
            continue
        pile = _PILES.get(words[0])
        if pile in draft.labelled and draft.cards:
            yield draft.deck(rules)
            draft = _Draft()
        if is_comment(words) or not draft.add(number, line, words, pile):
            remarks.count(number)
        if draft.cards >= DECK_SIZE:
            yield draft.deck(rules)
            draft = _Draft()
            remarks.reset()
    if draft.cards:
        yield draft.deck(rules)


def write(deck: Deck, rules: Rules) -> str:
    """A board in the order of lines that PySolFC's generator uses."""
    layout = lay_out(deck, rules)

    def pile(cards: list[Card]) -> str:
        return " ".join(
            f"<{card_name(card)}>" if card in layout.face_down else card_name(card)
            for card in cards
        )

    lines = [f"Talon: {pile(layout.stock)}".rstrip()]
    lines += [f"Foundations: {name[1]}-{name[0]}" for name in map(card_name, layout.foundations)]
    if layout.reserves:
        lines.append(f"Freecells: {pile(layout.reserves)}")
    return "\n".join([*lines, *map(pile, layout.columns), ""])


class _Draft:
    """A board while its lines come in."""

    def __init__(self) -> None:
        self.layout = Piles()
        self.labelled: set[str] = set()
        self.cards = 0
        self.span = (0, 0)

    def add(self, number: int, line: str, words: list[str], pile: str | None) -> bool:
        """Take in a pile or a column. Returns False for a line that holds no part of a deal."""
        if pile == "foundations":
            words = words_of(_rank_first(line))
        if "<" in line:
            words = words_of(_FACE_DOWN.sub(r" \1 ", line))
        cards = cards_of(words[1:] if pile else words)
        if NO_CARD in cards:
            words = without_comment(respelled(words))
            words = words[1:] if pile else self._without_column_label(words)
            cards = cards_of(words)
        if NO_CARD in cards:
            within = (pile or self.cards) and cards.count(NO_CARD) < len(cards)
            if not within and is_title(words, cards):
                return False
            raise not_a_card((number, number), words[cards.index(NO_CARD)], self._name(pile))
        if pile:
            self.labelled.add(pile)
            setattr(self.layout, pile, list(cards))
        elif cards:
            self._add_column(line, cards)
        self.span = (self.span[0] if self.cards else number, number)
        self.cards += len(cards)
        return bool(cards)

    def deck(self, rules: Rules) -> Deck:
        """The finished board's deck."""
        if "stock" not in self.labelled and self.cards != DECK_SIZE:
            raise fault(self.span, "the board has no line that begins with 'Talon:' for its stock.")
        return gather(self.layout, rules, self.span)

    def _add_column(self, line: str, cards: bytes) -> None:
        self.layout.columns.append(list(cards))
        if "<" in line:
            marked = respelled(words_of(" ".join(_FACE_DOWN.findall(line))))
            self.layout.face_down.update(set(cards_of(marked)) & set(cards))

    def _without_column_label(self, words: list[str]) -> list[str]:
        """`Column 3: …` and `3. …` are taken only in their place, so none can be out of order."""
        start = 1 if words[0] in _COLUMN_LABELS else 0
        if words[start : start + 1] == [str(len(self.layout.columns) + 1)]:
            return words[start + 1 :]
        return words

    def _name(self, pile: str | None) -> str:
        return f"in the {pile}" if pile else f"in column {len(self.layout.columns) + 1}"


def _check_not_drawn(text: str, rules: Rules) -> None:
    """Under a row of column numbers stand rows, and those of 7 to 1 cards would fit as columns."""
    numbers = r"[^\w\n]+".join(str(column + 1) for column in range(len(rules.columns)))
    heading = re.search(rf"^[^\w\n]*{numbers}[^\w\n]*$", text, re.MULTILINE)
    if heading and len(rules.columns) > 1:
        line = text.count("\n", 0, heading.start()) + 1
        raise fault(
            (line, line),
            "this layout's columns seem to run down the page. Give each column a line, "
            "as `winnable deal --format board` does.",
        )


def _rank_first(line: str) -> str:
    """A foundation `S-Q` as the card `QS`, and an empty one, `S-0`, as nothing."""
    return _SUIT_THEN_RANK.sub(lambda m: "" if m[2] == "0" else m[2] + m[1], line)
