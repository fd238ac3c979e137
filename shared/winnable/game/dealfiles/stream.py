"""Cuts lines of cards into decks, for the formats that list a deck in order."""

from collections.abc import Iterator

from winnable.game.cards import DECK_SIZE, Deck
from winnable.game.dealfiles.faults import Span, fault, is_deck, not_a_deck
from winnable.game.dealfiles.piles import BOARD_ADVICE, STAIRCASE, base_cards, row_widths
from winnable.game.rules import Rules

_FREECELL = (7, 7, 7, 7, 6, 6, 6, 6)

# Up to this many cards after a whole deck, on its last line, are more likely a slip than the
# start of another deal.
_FEW = 6


class CardStream:
    """Takes cards a line at a time. A deal may span lines, and a line may hold several deals."""

    def __init__(self, rules: Rules) -> None:
        self.pending = bytearray()
        self._widths = bytearray()  # cards on each line of the pending deal
        self._span: Span = (0, 0)
        self._overlong: tuple[bytes, Span] | None = None
        self._base = base_cards(rules)
        self._columns = [bytes(shape) for shape in (rules.columns, STAIRCASE, _FREECELL)]
        self._rows = bytes(row_widths(rules))

    def add(self, number: int, cards: bytes) -> list[Deck]:
        """The decks that this line completes."""
        if not self.pending:
            self._span, self._overlong = (number, number), None
        if len(self.pending) + len(cards) >= DECK_SIZE:
            return list(self._cut(number, cards))
        self.pending += cards
        self._widths.append(len(cards))
        self._span = (self._span[0], number)
        return []

    def close(self) -> None:
        """Raises `InputError` if the last deal is unfinished."""
        if self.pending:
            raise not_a_deck(*(self._overlong or (self.pending, self._span)))

    def _cut(self, number: int, cards: bytes) -> Iterator[Deck]:
        joined, span = bytes(self.pending) + cards, (self._span[0], number)
        whole = len(joined) - len(joined) % DECK_SIZE
        for start in range(0, whole, DECK_SIZE):
            deck = joined[start : start + DECK_SIZE]
            if not is_deck(deck):
                raise not_a_deck(*self._culprit(joined, start, span))
            if self._widths:
                self.check_shape(bytes([*self._widths, DECK_SIZE - len(self.pending)]), span)
                self._widths.clear()
            yield tuple(deck)
        rest = joined[whole:]
        self._overlong = (joined[whole - DECK_SIZE :], span) if 0 < len(rest) <= _FEW else None
        self.pending[:] = rest
        self._widths[:] = [len(rest)] if rest else []
        self._span = (number, number)

    def _culprit(self, joined: bytes, start: int, span: Span) -> tuple[bytes, Span]:
        """The cards that were most likely meant as one deal, when a cut gave no deck."""
        if start:
            return joined[start : start + DECK_SIZE], (span[1], span[1])
        if self._overlong:
            return self._overlong
        short, over = DECK_SIZE - len(self.pending), len(joined) - DECK_SIZE
        if self.pending and (short < over or over >= len(self.pending)):
            return bytes(self.pending), self._span
        return joined if len(joined) < 2 * DECK_SIZE - _FEW else joined[:DECK_SIZE], span

    def check_shape(self, widths: bytes, span: Span) -> None:
        """Refuse a layout without labels: read in order, its 52 cards would be another deal."""
        if len(set(widths[:-1])) == 1 and widths[-1] <= widths[0]:
            return  # evenly wrapped
        if any(len(shape) > 1 and shape in widths for shape in self._columns):
            raise fault(
                span,
                f"these cards look like the columns of a layout. If they are: {BOARD_ADVICE} "
                "If the cards are in deck order, put them on one line, evenly spaced.",
            )
        place = widths.find(self._rows) if len(set(self._rows)) > 2 else -1
        if place >= 0 and sum(widths[:place]) != self._base:
            order = "the base card, the rows" if self._base else "the rows"
            raise fault(
                span,
                "these cards look like the rows of a layout, but not where these rules deal "
                f"them. A deck lists {order} and then the stock.",
            )
