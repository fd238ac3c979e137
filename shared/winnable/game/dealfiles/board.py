"""The board of Freecell Solver and PySolFC: labelled piles, and a line for each column.

    board = (label [":"] pile | [":"] pile | fact | setting | comment)+
    pile  = (card | unknown | "<" pile ">" | "(" pile ")" | "[" pile "]")* | "empty"
    fact  = "Base:" rank | "Redeals:" number | "Face down: none"

A pile without a label is a column, or goes on with the pile above it.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate

from winnable.errors import InputError
from winnable.game.cards import DECK_SIZE, Card, rank_of
from winnable.game.dealfiles.faults import BOARD_ADVICE, Span, fault, stopped_at
from winnable.game.dealfiles.labels import meaning_of, numbered, plain
from winnable.game.dealfiles.piles import Entry, Piles
from winnable.game.dealfiles.remarks import MOST_LINES, Remarks, is_prose
from winnable.game.tokens import NO_CARD, PADDING, RANK_OF, SMALL, UNKNOWN, Line, tokenize

# A kind of pile or of fact, with its number if the board gives one.
Label = tuple[str, int]
_NO_NUMBER = -1
_COLUMNS: Label = ("tableau", _NO_NUMBER)
_NUMBERED = ("tableau", "reserves", "cells", "foundations")
_PILES = (*_NUMBERED, "stock", "deck", "waste", "base")
_FACTS = {"base": "|".join(RANK_OF), "redeals": "[0-9]{1,4}", "face down": "NONE|0"}
_MOST_LABEL_WORDS = 4

_EMPTY_COLUMN = re.compile(r":\W*|-|\[ ?\]")
_EMPTY_CELL = re.compile(r"(?<![^\s:,;\"])(?:-|empty)(?![^\s,;\"])", re.IGNORECASE)
# Freecell Solver marks where the stock is dealt from. Anywhere else, the mark is refused.
_WHOLE_TALON = re.compile(r"^([:\s]*+)==>([^<>]*+)<==\W*$")
_BRACKETS = str.maketrans("([)]", "<<>>")
_NOT_SEPARATORS = str.maketrans("", "", " <>\"'`")


def shows_a_board(line: Line) -> bool:
    """Whether a line is one that no list of cards has."""
    label, rest = _labelled(line)
    if label and line.shape[0] != "n" and meaning_of(plain(line.words[0])) != "deck":
        return len(rest.words) < DECK_SIZE
    return line.shape[:1] in ("c", "?") and bool(re.search("[:<]", line.gaps[0]))


def read(lines: Iterable[Line], remarks: Remarks) -> Iterator[Entry]:
    """Each board. One ends where a label comes again, or where cards follow its 52nd."""
    board: dict[Label, list[Line]] = {}
    owner, names, span, count, title = _COLUMNS, ("", ""), (0, 0), 0, None
    for line in lines:
        label, rest = _labelled(line)
        if not label and not _is_pile(line):
            if 0 < count < DECK_SIZE and line.shape[:1] in ("c", "x", "?") and not is_prose(line):
                raise stopped_at(line, "in a pile")
            title = line if remarks.skip(line) else title
            continue
        if count and (label in board or (not label and line.words and count >= DECK_SIZE)):
            yield Entry(_piles(board, span, remarks), span, *names)
            board, owner, count = {}, _COLUMNS, 0
        if not board:
            names, span = remarks.names(), (line.number, line.number)
        elif title and count:
            raise stopped_at(title, "within a board")
        remarks.skip_comment(line)
        if label and label[0] not in _FACTS:
            owner = label
        # The first line under a label is the rest of its own, even if that is empty.
        board.setdefault(label or owner, [] if label else [line.part(0, 0)]).append(rest)
        span, title = (span[0], line.number), None
        if line.number - span[0] > MOST_LINES:
            raise fault(span, "these lines do not make a board.")
        count += len(rest.cards) - rest.cards.count(NO_CARD)
    if board:
        yield Entry(_piles(board, span, remarks), span, *names)


def _labelled(line: Line) -> tuple[Label | None, Line]:
    """A line's label, if it is followed by what that label takes, and the rest of the line."""
    length = len(line.shape) - len(line.shape.lstrip("wnx"))
    for end in range(min(length, _MOST_LABEL_WORDS), 0, -1):
        stem, number = numbered(plain(" ".join(line.words[:end])))
        part = "tableau" if number is not None and stem in ("", "t", "c") else meaning_of(stem)
        if not part or ":" in "".join(line.gaps[1:end]):
            continue
        rest, has_colon = line.part(end), ":" in line.gaps[end]
        if stem == "tableau piles" and "--" in line.gaps[0]:  # Solvitaire draws rows below it.
            break
        if part in _FACTS and re.fullmatch(_FACTS[part], " ".join(rest.words).upper()):
            return (part, _NO_NUMBER), rest
        is_pile = _is_pile(rest) or "cc" in rest.shape or (has_colon and "c" in rest.shape)
        is_heading = not rest.words and (stem or has_colon)
        if part in _PILES and (is_pile or is_heading) and (number is None or part in _NUMBERED):
            return (part.replace("deck", "stock"), _NO_NUMBER if number is None else number), rest
    return None, line


def _is_pile(line: Line) -> bool:
    if not line.words:
        return bool(_EMPTY_COLUMN.fullmatch(line.bare))
    return not line.shape.strip("c?f") or meaning_of(" ".join(line.words).lower()) == "empty"


def _piles(board: dict[Label, list[Line]], span: Span, remarks: Remarks) -> Piles:
    for part in _NUMBERED:
        numbers = sorted(number for kind, number in board if kind == part and number >= 0)
        if numbers and (numbers[0] > 1 or numbers[-1] - numbers[0] >= len(numbers)):
            raise fault(span, f"the numbers of the {part} leave one out. Give an empty pile too.")
    columns, piles, base = _take_columns(board), Piles(), list[Card]()
    separators = {"", ",", ";", "\t"}
    for (part, number), lines in sorted(board.items()):
        word = "".join(lines[0].words).upper()
        if part == "redeals":
            piles.redeals = int(word)
        elif part == "face down":
            piles.hidden = [0] * len(columns)
        elif part == "base" and word in RANK_OF:
            piles.base_rank = RANK_OF[word]
        elif part in ("reserves", "cells") and number == _NO_NUMBER:
            lines = [tokenize(_EMPTY_CELL.sub("??", each.text), each.number) for each in lines]
            cards = _pile(lines, part, set())
            getattr(piles, part).extend([] if card == UNKNOWN else [card] for card in cards)
        elif part in ("reserves", "cells"):
            getattr(piles, part).append(_pile(lines, part, set()))
        else:
            cards = _pile(lines, part, separators)
            (base if part == "base" else getattr(piles, part)).extend(cards)
    has_stock = ("stock", _NO_NUMBER) in board or len(piles.foundations) > 1
    if not columns or not (has_stock or remarks.rules.stock_size == 0):
        lacks = "line that begins with 'Talon:' for its stock" if columns else "columns"
        raise fault(span, f"the board has no {lacks}. {BOARD_ADVICE}")
    is_bare = not board and all(len(each) == 1 and ":" not in each[0].gaps[0] for each in columns)
    if is_bare and tuple(len(lines[0].words) for lines in columns) != remarks.rules.columns:
        raise fault(span, "these are not the columns as dealt. In play, begin each with ':'.")
    if len(base) == 1 and piles.foundations:
        piles.base_rank = rank_of(base.pop())
    piles.foundations += base
    used, marks = set[str](), []
    for number, lines in enumerate(columns, 1):
        cards, counts = _marked(lines, f"in column {number}", used)
        if not used <= separators:
            raise _unread_marks(lines[0])
        piles.columns.append(cards)
        marks.append(counts)
    piles.turn_down(marks, span)
    piles.fit(remarks.rules)
    return piles


def _take_columns(board: dict[Label, list[Line]]) -> list[list[Line]]:
    """The lines of each column, from the left, which are taken off the board."""
    heading, *bare = board.pop(_COLUMNS, None) or [tokenize("", 0)]
    labelled = [board.pop(label) for label in sorted(board) if label[0] == "tableau"]
    if heading.words or (bare and labelled):
        raise fault(heading.number, f"these cards are in no column of their own. {BOARD_ADVICE}")
    followed = [(label, lines) for label, lines in board.items() if len(lines) > 1]
    if bare or labelled or not followed:
        return labelled or [[line] for line in bare]
    # With no label of their own, the columns stand under the last pile that has lines below it.
    # That pile keeps those which are indented further, or which a heading has to itself.
    (part, _), lines = followed[-1]
    indents = [len(line.text) - len(line.text.lstrip(PADDING)) for line in lines]
    kept = 1
    for end in range(2, len(lines)):
        if ":" in lines[end - 1].gaps[0] or not lines[end - 1].words:
            break
        is_set_off = lines[end].number > lines[end - 1].number + 1 or lines[end].gaps[0] == ": "
        is_indented = part in ("stock", "waste") and indents[end] < indents[1]
        if is_indented or (is_set_off and not lines[0].words):
            kept = end
            break
    columns, lines[kept:] = [[line] for line in lines[kept:]], []
    return columns


def _pile(lines: list[Line], part: str, separators: set[str]) -> list[Card]:
    """A pile whose cards are all marked alike. Adds what parts them to the `separators`."""
    if part == "stock" and (whole := _WHOLE_TALON.match(lines[0].text)):
        lines = [tokenize(whole[1] + whole[2], lines[0].number), *lines[1:]]
    cards, counts = _marked(lines, f"in the {part}", used := set[str]())
    if len({count for card, count in zip(cards, counts, strict=True) if card < DECK_SIZE}) > 1:
        raise _unread_marks(lines[0])
    separators |= used if len(cards) > 2 else set()
    return [card for card in cards if card != NO_CARD]


def _marked(lines: list[Line], where: str, used: set[str]) -> tuple[list[Card], list[int]]:
    """Cards, and for each the brackets around it and one more for a small suit letter.

    All must be parted by the same sign, which is added to those `used` so far.
    """
    cards, counts = list[Card](), list[int]()
    for line in lines:
        if "w" in line.shape and _is_pile(line):
            continue
        if line.shape.strip("cf" if where.endswith(("foundations", "base")) else "c?"):
            raise stopped_at(line, where)
        signs, depths = _read_gaps(line.gaps) if line.words else ((), [0])
        used.update(signs)
        if depths[-1] or min(depths) < 0 or len(used) > 1:
            raise _unread_marks(line)
        cards += line.cards
        counts += [depth + (word in SMALL) for depth, word in zip(depths, line.words, strict=False)]
    return cards, counts


@lru_cache(maxsize=32)
def _read_gaps(written: tuple[str, ...]) -> tuple[set[str], list[int]]:
    """The signs that part a line's cards, and how many brackets are open after each gap."""
    lead = re.sub(r"^[^<(\[]*?[:.=)]", "", written[0])  # without the end of the label
    gaps = [gap.translate(_BRACKETS) for gap in (lead, *written[1:])]
    first, *inner, last = (gap.translate(_NOT_SEPARATORS) for gap in gaps)
    signs = {*inner, *filter(None, (end.strip(PADDING + ".") for end in (first, last)))}
    return signs, list(accumulate(gap.count("<") - gap.count(">") for gap in gaps))


def _unread_marks(line: Line) -> InputError:
    cause = "has marks or separators that are not read, and may be listed from its other end"
    return fault(line.number, f"this pile {cause}. {BOARD_ADVICE}")
