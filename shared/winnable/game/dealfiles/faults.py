"""What can be wrong with a deal's cards, and how each fault is put to the user."""

from collections import Counter
from collections.abc import Sequence

from winnable.errors import InputError
from winnable.game.cards import DECK_SIZE, Card, Deck, card_name
from winnable.game.dealfiles.text import UNKNOWN, UNKNOWN_NAME, is_suit_first

# The first and last line of a deal.
Span = tuple[int, int]

_MOST_LISTED = 6
_MOST_QUOTED = 40


def fault(span: Span, message: str) -> InputError:
    """An error that begins with its line or lines."""
    first, last = span
    return InputError(
        f"Line {first}: {message}" if first == last else f"Lines {first}-{last}: {message}"
    )


def quoted(text: str) -> str:
    """Text from the file, short and with control characters escaped."""
    return repr(text if len(text) <= _MOST_QUOTED else text[:_MOST_QUOTED] + "…")


def counted(number: int, noun: str) -> str:
    """`1 card`, `2 cards`."""
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def not_a_card(span: Span, word: str, place: str) -> InputError:
    """The error for a word that stands where a card should; `place` is such as `card 10`."""
    advice = "Write a rank (A, 2 to 10 or T, J, Q, K) and a suit (C, D, H, S)."
    if is_suit_first(word):
        advice = f"The rank comes first: write {word[1:]}{word[0]}."
    elif word == UNKNOWN_NAME:
        advice = "A deck needs every card. Only a board may leave its hidden cards unknown."
    return fault(span, f"{quoted(word)} ({place}) is not a card. {advice}")


def is_deck(cards: Sequence[Card]) -> bool:
    """Whether each of the 52 cards is here once."""
    return len(cards) == DECK_SIZE == len(set(cards))


def checked_deck(cards: Sequence[Card], span: Span) -> Deck:
    """The cards as a deck, or an error that says which are missing or repeated."""
    if not is_deck(cards):
        raise not_a_deck(cards, span)
    return tuple(cards)


def not_a_deck(cards: Sequence[Card], span: Span) -> InputError:
    """The error for cards that are not each of the 52 once."""
    return fault(span, deck_faults(cards))


def deck_faults(cards: Sequence[Card]) -> str:
    """What keeps cards from being a deck, which may be the number of those that are `UNKNOWN`."""
    times = Counter(card for card in cards if card != UNKNOWN)
    repeated = [
        f"{card_name(card)} appears {'twice' if count == 2 else f'{count} times'}"
        for card, count in times.items()
        if count > 1
    ]
    missing = [card_name(card) for card in range(DECK_SIZE) if card not in times]
    causes = []
    if len(cards) != DECK_SIZE:
        causes.append(f"the deal has {counted(len(cards), 'card')}, not {DECK_SIZE}")
    if repeated:
        causes.append(_listed(repeated))
    if missing and UNKNOWN not in cards:
        causes.append(f"{_listed(missing)} {'is' if len(missing) == 1 else 'are'} missing")
    return "; ".join(causes) + "."


def _listed(items: list[str]) -> str:
    if len(items) > _MOST_LISTED:
        return f"{', '.join(items[:_MOST_LISTED])} and {len(items) - _MOST_LISTED} more"
    return ", ".join(items)
