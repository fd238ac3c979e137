"""The board of Freecell Solver and PySolFC: labelled piles, and a line for each column.

Talon: 5S KD 7S …
Foundations: S-Q
KS
<6H> 8H
"""

import re
from collections.abc import Iterator
from itertools import chain

from winnable.game.cards import DECK_SIZE, RANKS, Card, card_name, rank_of
from winnable.game.dealfiles.entry import Entry
from winnable.game.dealfiles.faults import fault, not_a_card, quoted
from winnable.game.dealfiles.piles import BOARD_ADVICE, Piles, misfit
from winnable.game.dealfiles.position import piles_of
from winnable.game.dealfiles.remarks import (
    Remarks,
    check_no_moves,
    is_comment,
    is_title,
    without_comment,
)
from winnable.game.dealfiles.text import (
    CARDS,
    NO_CARD,
    UNKNOWN,
    UNKNOWN_NAME,
    cards_of,
    numbered_lines,
    parse_rank,
    respelled,
    words_of,
)
from winnable.game.referee import Board
from winnable.game.rules import Rules

# Each label, and what it gives. PySolFC writes a reserve as free cells.
_PILES = {
    **dict.fromkeys(["TALON", "STOCK"], "stock"),
    **dict.fromkeys(["FOUNDATIONS", "FOUNDATION", "FOUNDS", "FOUND"], "foundations"),
    **dict.fromkeys(["FREECELLS", "FC", "RESERVES", "RESERVE"], "reserves"),
    "WASTE": "waste",
    "BASE": "base",
}
_COLUMN_LABELS = {"COLUMN", "COL", "PILE"}
_EMPTY_PILE = 253
_HIDDEN_CARDS = CARDS | {UNKNOWN_NAME: UNKNOWN}
_WORDS = {"base": CARDS, "foundations": CARDS, "reserves": _HIDDEN_CARDS | {"~": _EMPTY_PILE}}

_FACE_DOWN = re.compile(r"<([^<>]{1,8})>")
_SUIT_THEN_RANK = re.compile(r"(?<!\w)([CDHS♣♦♥♠]) ?[-–] ?(10|[02-9ATJQK])(?!\w)", re.IGNORECASE)
_LONE_DASH = re.compile(r'(?<![^\s,;"])-(?![^\s,;"])')
_WHOLE_TALON = re.compile(r"(?<=:)(\W*)==>(.*)<==(?=\W*$)")
# Such marks would drop out as separators. Programs that use them list the free card first.
_OTHER_MARK = re.compile(r"[CDHS♣♦♥♠][ ,;\t]+(?:[-*(\[]\w{2,3}\b|\w{2,3}\*)", re.IGNORECASE)
_ANY_MARK = re.compile(r"[-*(\[]")
_FACT = re.compile(
    r"REDEALS (?:MADE )?(?P<redeals>[0-9]{1,4})|BASE (?:RANK )?(?P<base>\w+)|FACE DOWN (?:NONE|0)"
)


def recognizes(head: str) -> bool:
    """Whether a text has a labelled pile, a face-down card or a column marked by a colon."""
    for line in head.split("\n"):
        words = words_of(_FACE_DOWN.sub(r" \1 ", _rank_first(_WHOLE_TALON.sub(r"\1\2", line))))
        if not words:
            continue
        if words[0] in _PILES and (len(words) == 1 or respelled(words[1:4])[0] in _HIDDEN_CARDS):
            return True
        if words[0] in CARDS and (line.lstrip().startswith(":") or _FACE_DOWN.search(line)):
            return True
    return False


def read(text: str, rules: Rules, remarks: Remarks) -> Iterator[Entry]:
    """Each board. One ends where a label comes again, or where cards follow its 52nd."""
    _check_not_drawn(text, rules)
    draft = _Draft()
    for number, line in numbered_lines(text):
        words = words_of(line)
        if not words:
            if line.strip(' \t,;"') == ":":
                draft.add(number, line, None, b"")
            continue
        label = _PILES.get(words[0])
        cards = cards_of(words[1:] if label else words)
        if NO_CARD in cards or label in ("foundations", "reserves"):
            if draft.add_fact(number, words):
                continue
            found = None if is_comment(words) else draft.part(number, line, label)
            if found is None:
                remarks.skip_line(number, line)
                if draft.is_open:
                    remarks.drop_title()
                continue
            label, cards = found
        if draft.cards and (label in draft.labels or (cards and not draft.is_open)):
            yield draft.entry(rules)
            draft = _Draft()
        if cards and not draft.cards:
            draft.title = remarks.take_title()
        draft.add(number, line, label, cards)
    if draft.cards:
        yield draft.entry(rules)


def write(board: Board) -> str:
    """A board in the order of lines that PySolFC's generator uses."""
    layout = piles_of(board)

    def name(card: Card) -> str:
        if card == UNKNOWN:
            return UNKNOWN_NAME
        return f"<{card_name(card)}>" if card in (layout.face_down or ()) else card_name(card)

    def line(label: str, cards: list[Card]) -> str:
        return " ".join([label, *map(name, cards)]).strip()

    lines = [line("Talon:", layout.stock)]
    if layout.waste:
        lines.append(line("Waste:", layout.waste))
    if layout.redeals is not None:
        lines.append(f"Redeals: {layout.redeals}")
    if layout.base_rank is not None:
        lines.append(f"Base: {RANKS[layout.base_rank]}")
    if tops := [f"{suit}-{rank}" for rank, suit in map(tuple, map(card_name, layout.foundations))]:
        lines.append(f"Foundations: {' '.join(tops)}")
    if any(len(pile) > 1 for pile in layout.reserves):
        lines += [line(f"Reserve {n}:", pile) for n, pile in enumerate(layout.reserves, 1)]
    elif layout.reserves:
        lines.append(f"Freecells: {' '.join(line('', pile) or '-' for pile in layout.reserves)}")
    if layout.face_down == set():
        lines.append("Face down: none")
    # As in Freecell Solver's output, the colons keep an empty column from being a blank line.
    mark = ":" if misfit(layout, board.rules) else ""
    return "\n".join([*lines, *(line(mark, column) for column in layout.columns), ""])


class _Draft:
    """A board while its lines come in."""

    def __init__(self) -> None:
        self.layout = Piles()
        self.labels: dict[str, int] = {}  # how many columns stand above each
        self.title = ""
        self.cards = 0
        self._base: list[Card] = []
        self._indents: list[int] = []
        self._span = (0, 0)

    @property
    def is_open(self) -> bool:
        return 0 < self.cards < DECK_SIZE

    def part(self, number: int, line: str, label: str | None) -> tuple[str | None, bytes] | None:
        """The label and the cards of a line that has other words too. None for a title."""
        plain = _WHOLE_TALON.sub(r"\1\2", line) if label == "stock" else line
        if label in ("foundations", "base"):
            plain = _rank_first(line)
        elif label == "reserves":
            start, colon, rest = line.partition(":")
            plain = start + colon + _LONE_DASH.sub("~", rest)
        words = words_of(_FACE_DOWN.sub(r" \1 ", plain) if "<" in line else plain)[bool(label) :]
        known = _WORDS.get(label or "", _HIDDEN_CARDS)
        cards = cards_of(words, known)
        if NO_CARD not in cards:
            return label, cards
        check_no_moves(number, words)
        label, words = self._unnumbered(label, without_comment(respelled(words)), line)
        cards = cards_of(words, known)
        if NO_CARD not in cards:
            return label, cards
        within = (label or self.is_open) and cards.count(NO_CARD) < len(cards)
        if not within and is_title(words):
            return None
        place = f"in the {label}" if label else f"in column {len(self.layout.columns) + 1}"
        raise not_a_card((number, number), words[cards.index(NO_CARD)], place)

    def add_fact(self, number: int, words: list[str]) -> bool:
        """Take in a line such as `Redeals: 1`. Returns False for any other."""
        if words[0] not in ("BASE", "FACE", "REDEALS", "PASS", "PASSES"):
            return False
        fact = _FACT.fullmatch(text := " ".join(words))
        if not fact and words[0] not in ("BASE", "FACE") and any(map(str.isdecimal, words)):
            message = f"{quoted(text)} is not read. Give the redeals made, as in 'Redeals: 1'."
            raise fault((number, number), message)
        if not fact or (fact["base"] and parse_rank(fact["base"]) is None):
            return False
        if words[0] in self.labels:
            raise fault((number, number), f"the board has a second line {quoted(text)}.")
        self.labels[words[0]] = len(self.layout.columns)
        if fact["base"]:
            self.layout.base_rank = parse_rank(fact["base"])
        elif fact["redeals"]:
            self.layout.redeals = int(fact["redeals"])
        else:
            self.layout.face_down = self.layout.face_down or set()
        return True

    def add(self, number: int, line: str, label: str | None, cards: bytes) -> None:
        """Take in a pile, or a column if there is no label."""
        self._span = (self._span[0] or number, number)
        self.cards += len(cards) - cards.count(_EMPTY_PILE)
        if label is None:
            self._add_column(number, line, cards)
            return
        self.labels[label] = len(self.layout.columns)
        if label == "base":
            self._base = list(cards)
        elif label == "reserves":
            self.layout.reserves += [[card] if card != _EMPTY_PILE else [] for card in cards]
        elif label.startswith("reserve"):
            self.layout.reserves.append([card for card in cards if card != _EMPTY_PILE])
        else:
            setattr(self.layout, label, list(cards))

    def entry(self, rules: Rules) -> Entry:
        """The finished board."""
        layout = self.layout
        if "stock" not in self.labels and self.cards < DECK_SIZE and len(layout.foundations) < 2:
            raise fault(
                self._span, "the board has no line that begins with 'Talon:' for its stock."
            )
        if not layout.foundations:
            layout.foundations = self._base
        elif len(self._base) == 1 and layout.base_rank is None:
            layout.base_rank = rank_of(self._base[0])
        elif self._base:
            raise fault(self._span, "the board gives more than one base.")
        self._unwrap_stock(len(layout.columns) - len(rules.columns))
        return Entry(layout, self._span, title=self.title)

    def _add_column(self, number: int, line: str, cards: bytes) -> None:
        if _ANY_MARK.search(line) and _OTHER_MARK.search(line):
            raise fault(
                (number, number),
                "this column has marks that are not read, and may be listed from its free card. "
                + BOARD_ADVICE,
            )
        self.layout.columns.append(list(cards))
        self._indents.append(len(line) - len(line.lstrip(" \t,;")))
        if "<" in line or UNKNOWN in cards:
            marked = cards_of(respelled(words_of(" ".join(_FACE_DOWN.findall(line)))))
            if down := {*marked, UNKNOWN}.intersection(cards):
                self.layout.face_down = down.union(self.layout.face_down or ())

    def _unwrap_stock(self, extra: int) -> None:
        """Lines too many that follow the stock's, indented beyond every column, go on with it."""
        if extra <= 0 or "stock" not in self.labels:
            return
        wrapped = slice(self.labels["stock"], self.labels["stock"] + extra)
        indents, columns = self._indents[wrapped], self._indents[:]
        del columns[wrapped]
        if len(indents) == extra and min(indents) > max(columns):
            self.layout.stock += chain(*self.layout.columns[wrapped])
            del self.layout.columns[wrapped]

    def _unnumbered(
        self, label: str | None, words: list[str], line: str
    ) -> tuple[str | None, list[str]]:
        """`Column 3: …` and `3. …` are taken only in their place, so none can be out of order."""
        if label == "base":
            return label, words[words[0] == "CARD" :]
        piles = self.layout.reserves if label else self.layout.columns
        start = int(not label and words[0] in _COLUMN_LABELS)
        places = [str(len(piles) + 1)] if self.is_open else [str(len(piles) + 1), "1"]
        is_pile = label or start or ":" in line or words[1:]
        if label in (None, "reserves") and is_pile and "".join(words[start : start + 1]) in places:
            return label and f"reserve {words[0]}", words[start + 1 :]
        return label, words


def _check_not_drawn(text: str, rules: Rules) -> None:
    """Under such a heading stand rows, and those of 7 to 1 cards would fit as columns."""
    numbers = r"[^\w\n]+".join(str(column + 1) for column in range(max(len(rules.columns), 2)))
    # The second is how Solvitaire prints a position.
    heading = re.search(rf"^[^\w\n]*(?:{numbers}|- Tableau Piles -)[^\w\n]*$", text, re.MULTILINE)
    if heading:
        line = text.count("\n", 0, heading.start()) + 1
        raise fault(
            (line, line), f"this layout's columns seem to run down the page. {BOARD_ADVICE}"
        )


def _rank_first(line: str) -> str:
    """A foundation `S-Q` as the card `QS`, and an empty one, `S-0`, as nothing."""
    return _SUIT_THEN_RANK.sub(lambda m: "" if m[2] == "0" else m[2] + m[1], line)
