"""The deck files of quagnes: 52 lines of `(rank, suit)` in deck order."""

import re
from collections.abc import Iterator

from winnable.game.cards import DECK_SIZE, RANKS, Deck, parse_card
from winnable.game.dealfiles.entry import Entry
from winnable.game.dealfiles.faults import fault, quoted
from winnable.game.dealfiles.remarks import Remarks, is_comment
from winnable.game.dealfiles.stream import CardStream
from winnable.game.dealfiles.text import CARDS, numbered_lines, respelled, words_of
from winnable.game.rules import Rules

_SUITS = "CDSH"

# quagnes reads fixed widths, so a rank of one digit is padded.
_LINES = {
    parse_card(rank + suit): f"({rank_number:2}, {suit_number})"
    for rank_number, rank in enumerate(RANKS)
    for suit_number, suit in enumerate(_SUITS)
}
_CARD_OF_LINE = {line: bytes([card]) for card, line in _LINES.items()}
_PAIR = re.compile(r"\(\s?\d\d?\W{1,3}\d\s?\)|^\W{0,4}\d\d?[ \t,;|\"]{1,4}\d\W{0,4}$", re.MULTILINE)


def recognizes(head: str) -> bool:
    """Whether pairs of numbers outnumber the cards."""
    pairs = len(_PAIR.findall(head))
    return pairs > 1 and pairs > sum(word in CARDS for word in respelled(words_of(head)))


def read(text: str, rules: Rules, remarks: Remarks) -> Iterator[Entry]:
    """Each deck of the text. Titles may stand between deals."""
    stream = CardStream(rules)
    for number, line in numbered_lines(text):
        cards = _CARD_OF_LINE.get(line) or _pairs(number, line, len(stream.pending))
        if cards:
            for deck in stream.add(number, cards):
                yield Entry(deck, (number, number), title=remarks.take_title())
        elif words_of(line):
            remarks.skip_line(number, line)
    stream.close()


def write(deck: Deck) -> str:
    """52 lines, which are the same under all rules."""
    return "".join(_LINES[card] + "\n" for card in deck)


def _pairs(number: int, line: str, dealt: int) -> bytes:
    """The cards of a line that is not spaced as quagnes writes it; none for a title."""
    span = (number, number)
    words = words_of(line.partition(" #")[0])
    if not words or is_comment(words):
        return b""
    if len(words) % 2 or not all(word.isdecimal() and len(word) < 3 for word in words):
        if not dealt and not line.lstrip().startswith("("):
            return b""
        raise fault(
            span,
            f"{quoted(line.strip())} is not a pair (rank, suit), "
            f"and the deal has {dealt} of its {DECK_SIZE} cards.",
        )
    cards = bytearray()
    for rank, suit in zip(map(int, words[::2]), map(int, words[1::2]), strict=True):
        if rank >= len(RANKS) or suit >= len(_SUITS) or "-" in line:
            raise fault(
                span,
                f"{quoted(line.strip())} is not a card. Ranks run from 0 (the ace) to 12, "
                "and suits from 0 to 3.",
            )
        cards.append(parse_card(RANKS[rank] + _SUITS[suit]))
    return bytes(cards)
