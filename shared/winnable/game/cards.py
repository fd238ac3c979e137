"""Cards and decks. A card is `13 * suit + rank`, its place in `AC 2C … KC AD … KS`."""

from collections import Counter
from collections.abc import Iterable, Sequence

from winnable.errors import InputError

Card = int
Deck = tuple[Card, ...]

RANKS = "A23456789TJQK"
SUITS = "CDHS"
SUIT_SIZE = len(RANKS)
DECK_SIZE = SUIT_SIZE * len(SUITS)

_NAMES = tuple(rank + suit for suit in SUITS for rank in RANKS)
_CARDS = {name: card for card, name in enumerate(_NAMES)}
_OTHER_SUIT_SPELLINGS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2)


def rank_of(card: Card) -> int:
    """0 for an ace, up to 12 for a king."""
    return card % SUIT_SIZE


def suit_of(card: Card) -> int:
    """The card's suit, as an index of `SUITS`."""
    return card // SUIT_SIZE


def is_red(card: Card) -> bool:
    return SUITS[suit_of(card)] in "DH"


def card_name(card: Card) -> str:
    return _NAMES[card]


def parse_card(name: str) -> Card:
    """Read `TH`, `10h` or `10♥`."""
    spelled = name.strip().upper().translate(_OTHER_SUIT_SPELLINGS).replace("10", "T")
    if spelled not in _CARDS:
        raise InputError(
            f"{name[:20]!r} is not a card: write a rank ({RANKS}) and a suit ({SUITS}), as in 7H",
            "cards",
        )
    return _CARDS[spelled]


def check_deck(cards: Sequence[Card]) -> Deck:
    """Return the cards as a deck, or say what keeps them from being one."""
    if len(cards) != DECK_SIZE:
        raise InputError(f"a deal has {DECK_SIZE} cards, and this has {len(cards)} cards", "cards")
    counts = Counter(cards)
    if not counts.keys() <= set(range(DECK_SIZE)):
        raise InputError(f"a card's number is from 0 to {DECK_SIZE - 1}", "cards")
    if len(counts) != DECK_SIZE:
        faults = [
            f"{card_name(card)} {'twice' if count == 2 else f'{count} times'}"
            for card, count in counts.items()
            if count > 1
        ]
        missing = ", ".join(card_name(card) for card in range(DECK_SIZE) if card not in counts)
        raise InputError(f"the deal has {', '.join(faults)} and {missing} missing", "cards")
    return tuple(cards)


def parse_deck(names: Iterable[str]) -> Deck:
    """Read 52 different card names."""
    return check_deck([parse_card(name) for name in names])


def deck_names(deck: Iterable[Card]) -> list[str]:
    return [card_name(card) for card in deck]
