"""Cards written as numbers. Once they are spelled out, the grammar of sequences reads them."""

import re
from collections.abc import Iterator

from winnable.game.cards import DECK_SIZE, RANKS, card_name, parse_card, rank_of, suit_of
from winnable.game.dealfiles.faults import fault, not_read
from winnable.game.tokens import LONE_CARDS, Line, lines_of, tokenize

# ShootMe's digits: the rank, `01` to `13`, and the suit, `1` to `4` for `CDHS`.
DIGITS = [f"{rank_of(card) + 1:02}{suit_of(card) + 1}" for card in range(DECK_SIZE)]
# quagnes' pairs, by card: the rank from 0, and the suit from 0 for `CDSH`.
PAIRS = {
    parse_card(rank + suit): (rank_number, suit_number)
    for rank_number, rank in enumerate(RANKS)
    for suit_number, suit in enumerate("CDSH")
}

_NAME_OF_DIGITS = {digits: card_name(card) for card, digits in enumerate(DIGITS)}
_NAME_OF_PAIR = {(str(rank), str(suit)): card_name(card) for card, (rank, suit) in PAIRS.items()}
# The second is what a spreadsheet makes of 156 digits.
LONG_NUMBER = re.compile(r"[0-9]{30,}|[0-9][Ee]\+?15[45]\b")
_AS_WRITTEN = re.compile(rf"^(?:\((?: [0-9]|1[0-2]), [0-3]\)\n){{{DECK_SIZE}}}", re.MULTILINE)
_PAIR = re.compile(r"(-?[0-9]+)[ \t,;|\"]+(-?[0-9]+)")


def from_digits(line: Line) -> Line:
    def names(found: re.Match[str]) -> str:
        digits = found[0]
        if not digits.isdecimal() or len(digits) % 3:
            length = f"has {len(digits)} digits" if digits.isdecimal() else "is rounded"
            raise fault(
                line.number,
                f"this number {length}, and a deal in digits has {3 * DECK_SIZE}. "
                "A spreadsheet keeps them all only in a cell that is formatted as text.",
            )
        cards = re.findall("...", digits)
        for place, card in enumerate(cards, 1):
            if card not in _NAME_OF_DIGITS:
                advice = "In digits, a card is its rank (01 to 13) and its suit (1 to 4)."
                raise fault(line.number, f"{card!r} (card {place}) is not a card. {advice}")
        return " ".join([_NAME_OF_DIGITS[card] for card in cards])

    if "n" not in line.shape or line.shape.count("c") >= DECK_SIZE:
        return line
    text, count = LONG_NUMBER.subn(names, line.text.removesuffix(line.comment))
    return tokenize(text + line.comment, line.number) if count else line


def is_pairs(line: Line) -> bool:
    """Whether a line is meant as quagnes' `(rank, suit)`, with or without the brackets."""
    return "c" not in line.shape and bool(re.match(r"\(\W*+\d|\d\d?[ \t,;|\"]++\d$", line.bare))


def lines_of_pairs(text: str) -> Iterator[Line]:
    """A deck that is just as quagnes writes it becomes one line, which is far quicker to read."""

    def joined(deck: re.Match[str]) -> str:
        is_whole = len(set(deck[0].splitlines())) == DECK_SIZE
        return deck[0].replace("\n", "") + "\n" * DECK_SIZE if is_whole else deck[0]

    return map(_from_pairs, lines_of(_AS_WRITTEN.sub(joined, text)))


def _from_pairs(line: Line) -> Line:
    if not is_pairs(line) and "cc" not in line.shape:
        return line
    pairs = _PAIR.findall(line.bare)
    names = [_NAME_OF_PAIR.get((rank.lstrip("0") or "0", suit), "") for rank, suit in pairs]
    if line.shape != "nn" * len(names) or not all(names):
        advice = "Ranks run from 0 (the ace) to 12, and suits from 0 to 3."
        raise not_read(line, f"is not a card as a pair (rank, suit). {advice}")
    gaps = tuple(gap.replace(" ", "") for gap in line.gaps[::2])
    cards = b"".join([LONE_CARDS[name].cards for name in names])
    return Line(line.number, line.text, tuple(names), gaps, "c" * len(names), cards, line.comment)
