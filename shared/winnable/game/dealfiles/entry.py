"""What a reader finds in a file."""

from typing import NamedTuple

from winnable.game.cards import Deck
from winnable.game.dealfiles.faults import Span
from winnable.game.dealfiles.piles import Piles

MAX_NAME_LENGTH = 200
# Emoji and some scripts are spelled with these.
_JOINERS = "\u200c\u200d"


class Entry(NamedTuple):
    """A deck or a layout, with the name that stands beside it and the title above it."""

    cards: Deck | Piles
    span: Span
    name: str = ""
    title: str = ""


def as_name(text: str) -> str:
    """Text from the file as one short line that can be printed."""
    name = " ".join(text.split())[:MAX_NAME_LENGTH]
    if name.isprintable():
        return name
    return "".join(sign for sign in name if sign.isprintable() or sign in _JOINERS)
