"""How a fault in a file is put to the user."""

import re
from collections import Counter
from collections.abc import Sequence

from winnable.errors import InputError
from winnable.game.cards import DECK_SIZE, Card, Deck, card_name
from winnable.game.tokens import UNKNOWN, Line

# The first and last line of a deal.
Span = tuple[int, int]

# It gives each direction, because other programs list their piles the other way round.
BOARD_ADVICE = (
    "Give each column a line, from its covered card to its free one, with a face-down card as <7H>."
    " Put the stock after 'Talon:', the next card to be dealt first, and any base card after"
    " 'Foundations:'."
)
AS_COMMENT = "If it is a remark, begin its line with '# '."
MOVES = (
    "these are moves, and a deal file holds only cards. "
    "Give moves with --after on the command line, or `after` in Python and the API."
)
MOVE = re.compile(
    r"(?<![<\w])(?:10|[2-9atjqk])[cdhs♣♦♥♠] ?(?:[-=]*+>|→|to |on ) ?(?:f\b|\d|\w\w\b|c[eo]l)"
    r"|^\W*+(?:\d++|moves?|after|then)\W++(?:re)?deal\b(?! \d)"
    r"|\bdeal\W++(?:\d++\W++)?(?:re)?deal\b",
    re.IGNORECASE,
)
_MOST_NAMED, _MOST_QUOTED = 6, 40


def fault(place: int | Span, message: str) -> InputError:
    """An error that begins with its line or lines."""
    first, last = (place, place) if isinstance(place, int) else place
    lines = f"Line {first}" if first == last else f"Lines {first}-{last}"
    return InputError(f"{lines}: {message}")


def quoted(text: str) -> str:
    """Text from the file, short and with control characters escaped."""
    return repr(text if len(text) <= _MOST_QUOTED else text[:_MOST_QUOTED] + "…")


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def listed(items: Sequence[object], most: int = 18) -> str:
    more = f" and {len(items) - most} more" if len(items) > most else ""
    return ", ".join(map(str, items[:most])) + more


def not_a_card(place: int | Span, word: str, where: str) -> InputError:
    """The error for a word that stands where a card should; `where` is such as `card 10`."""
    advice = "Write a rank (A, 2 to 10 or T, J, Q, K) and a suit (C, D, H, S)."
    if re.fullmatch("[CDHS]-?(10|[2-9ATJQK])", word.upper()):
        advice = f"The rank comes first: write {word[1:].lstrip('-')}{word[0]}."
    elif word in ("?", "??", "##"):
        advice = "Only a board may leave cards unknown, and only face-down cards and the stock."
    return fault(place, f"{quoted(word)} ({where}) is not a card. {advice}")


def stopped_at(line: Line, where: str = "", dealt: int = 0) -> InputError:
    """The error for the first word of a line that is no card, after `dealt` cards of a deck."""
    if MOVE.search(line.bare):
        return fault(line.number, MOVES)
    place = len(line.shape) - len(line.shape.lstrip("c?") or line.shape.lstrip("c") or "c")
    where = where or f"card {(dealt + place) % DECK_SIZE + 1}"
    return not_a_card(line.number, line.words[place], where)


def not_read(line: Line, cause: str) -> InputError:
    """The error for a whole line, which may have been meant as a remark."""
    return fault(line.number, f"{quoted(line.bare)} {cause} {AS_COMMENT}")


def checked_deck(cards: Sequence[Card], span: Span) -> Deck:
    if not len(cards) == DECK_SIZE == len(set(cards)):
        raise fault(span, deck_faults(cards))
    return tuple(cards)


def deck_faults(cards: Sequence[Card]) -> str:
    """What keeps cards from being a deck, which may be the number of those that are `UNKNOWN`."""
    times = Counter(card for card in cards if card != UNKNOWN)
    repeated = [
        f"{card_name(card)} appears {'twice' if count == 2 else f'{count} times'}"
        for card, count in times.items()
        if count > 1
    ]
    missing = [card_name(card) for card in range(DECK_SIZE) if card not in times]
    causes = [listed(repeated, _MOST_NAMED)] if repeated else []
    if len(cards) != DECK_SIZE:
        causes.insert(0, f"the deal has {counted(len(cards), 'card')}, not {DECK_SIZE}")
    if missing and UNKNOWN not in cards:
        causes.append(
            f"{listed(missing, _MOST_NAMED)} {'is' if len(missing) == 1 else 'are'} missing"
        )
    return "; ".join(causes) + "."
