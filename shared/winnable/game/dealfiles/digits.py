"""ShootMe's digits: a card is its rank, `01` to `13`, and its suit, `1` to `4` for `CDHS`."""

import re

from winnable.game.cards import DECK_SIZE, Deck, card_name, rank_of, suit_of
from winnable.game.dealfiles.faults import fault

_WIDTH = 3
_DIGITS = [f"{rank_of(card) + 1:02}{suit_of(card) + 1}" for card in range(DECK_SIZE)]
_NAMES = {digits: card_name(card) for card, digits in enumerate(_DIGITS)}

# Longer than the number of any deal. The other form is what a spreadsheet makes of 156 digits.
LONG_NUMBER = re.compile(r"[0-9]{30,}|[0-9][Ee]\+?15[45]\b")


def write(deck: Deck) -> str:
    """One line, which is the same under all rules."""
    return "".join(_DIGITS[card] for card in deck) + "\n"


def spelled_out(number: int, line: str) -> str:
    """The line with the names of the cards in place of their digits."""
    return LONG_NUMBER.sub(lambda found: _names(number, found[0]), line)


def _names(number: int, digits: str) -> str:
    if not digits.isdecimal() or len(digits) % _WIDTH:
        length = f"has {len(digits)} digits" if digits.isdecimal() else "is rounded"
        raise fault(
            (number, number),
            f"this number {length}, and a deal in digits has {_WIDTH * DECK_SIZE}. "
            "A spreadsheet keeps them all only in a cell that is formatted as text.",
        )
    cards = [digits[start : start + _WIDTH] for start in range(0, len(digits), _WIDTH)]
    try:
        return " ".join([_NAMES[card] for card in cards])
    except KeyError as error:
        raise fault(
            (number, number),
            f"{error} (card {cards.index(error.args[0]) + 1}) is not a card. "
            "In digits, a card is its rank (01 to 13) and its suit (1 to 4).",
        ) from None
