"""The sequence: 52 cards in deck order, as typed, pasted or saved from a spreadsheet."""

from collections.abc import Iterator

from winnable.game.cards import DECK_SIZE, Deck, deck_names
from winnable.game.dealfiles.faults import fault, not_a_card, quoted
from winnable.game.dealfiles.remarks import (
    Remarks,
    header_order,
    is_comment,
    is_title,
    longest_run,
    without_comment,
)
from winnable.game.dealfiles.stream import CardStream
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


def read(text: str, rules: Rules) -> Iterator[Deck]:
    """Each deck of the text. Titles may stand between deals, and a name before or after one."""
    stream, remarks = CardStream(rules), Remarks()
    lines = _LineReader()
    order: list[int] | None = None
    for number, line in numbered_lines(text):
        words = words_of(line)
        cards = cards_of(words)
        if NO_CARD in cards:
            if stream.pending and len(longest_run(cards)) == DECK_SIZE:
                stream.close()  # a named row begins, so the fault is in the one before
            cards = lines.pick_cards(number, words, cards, len(stream.pending))
        if len(cards) == DECK_SIZE:
            for widths in _groupings(line):
                stream.check_shape(widths, (number, number))
        if cards:
            for deck in stream.add(number, cards):
                remarks.reset()
                yield tuple(deck[column] for column in order) if order else deck
        elif words:
            remarks.count(number)
            order = header_order(words) or order
    stream.close()


def write(deck: Deck, rules: Rules) -> str:
    """One line, which is the same under all rules."""
    return " ".join(deck_names(deck)) + "\n"


def _groupings(line: str) -> Iterator[bytes]:
    """The sizes of the groups of cards on a line such as `QS | KS | 6H 8H | …`."""
    for sign in _GROUP_SIGNS:
        if line.count(sign) in _GROUP_COUNTS:
            groups = (cards_of(respelled(words_of(part))) for part in line.split(sign))
            sizes = (len(group) - group.count(NO_CARD) for group in groups)
            yield bytes(min(size, DECK_SIZE) for size in sizes if size)


class _LineReader:
    """Finds the cards on lines that hold other words too."""

    def __init__(self) -> None:
        self._item = -1  # the last number of a numbered list

    def pick_cards(self, number: int, words: list[str], cards: bytes, dealt: int) -> bytes:
        """The cards that the line adds to a deal which has `dealt` so far; none for a title."""
        if is_comment(words):
            return b""
        run = longest_run(cards)
        if len(run) == DECK_SIZE and not dealt and NO_CARD not in cards.strip(bytes([NO_CARD])):
            return run
        words = without_comment(respelled(words))
        cards = cards_of(words)
        if self._is_next_item(words, cards, dealt):
            return cards[1:]
        if NO_CARD not in cards:
            return cards
        if not dealt and is_title(words, cards):
            _check_title(number, words)
            return b""
        return _beside_a_name(number, words, cards, dealt)

    def _is_next_item(self, words: list[str], cards: bytes, dealt: int) -> bool:
        """Whether the line is such as `2. KS`, with its number in rising order."""
        if not (words[0].isdecimal() and len(words[0]) < 9 and cards[1:]) or NO_CARD in cards[1:]:
            return False
        last, self._item = self._item, int(words[0])
        return not dealt or self._item > last


def _check_title(number: int, words: list[str]) -> None:
    """A row of cards that lost their suits must not pass for a title and drop out unseen."""
    courts = [word for word in words if word in ("A", "J", "Q", "K")]
    if len(courts) >= 12:
        raise not_a_card((number, number), courts[0], "on a row without suits")


def _beside_a_name(number: int, words: list[str], cards: bytes, dealt: int) -> bytes:
    """The cards of a line whose other words come before a deal's start or after its end."""
    span = (number, number)
    run = longest_run(cards)
    if len(run) == DECK_SIZE and not dealt and cards.count(NO_CARD) + DECK_SIZE + 3 >= len(cards):
        return run
    start = 0 if dealt else _first_meant(words, cards)
    end = cards.find(NO_CARD, start)
    if end < 0:
        return cards[start:]
    last_word = not cards[end:].strip(bytes([NO_CARD])) and not is_nearly_a_card(words[end])
    if end > start and last_word and (not dealt or dealt + end >= DECK_SIZE):
        return cards[start:end]
    if dealt and not run and len(words) > 1:
        raise fault(
            span,
            f"the deal above has {dealt} cards, not {DECK_SIZE}, "
            f"and {quoted(' '.join(words))} is not one.",
        )
    raise not_a_card(span, words[end], f"card {(dealt + end - start) % DECK_SIZE + 1}")


def _first_meant(words: list[str], cards: bytes) -> int:
    """Where a name ends: at the first card, or at a mistyped one just before it."""
    start = len(cards) - len(cards.lstrip(bytes([NO_CARD])))
    if start == len(cards):
        return next(index for index, word in enumerate(words) if is_nearly_a_card(word))
    return start - 1 if start and is_nearly_a_card(words[start - 1]) else start
