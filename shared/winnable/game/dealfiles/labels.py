"""People's words for the piles, in boards, headers and JSON keys alike."""

import re

_SYNONYMS = {
    "tableau": "tableau, tableaux, tableau pile, column, col, pile, stack, cascade",
    "stock": "stock, talon, stock pile, stockpile, draw, draw pile, hand",
    # All 52 cards, or the stock where other piles stand beside it.
    "deck": "deck, pack, cards, sequence, shuffle, deck order, card order, digits",
    "waste": "waste, waste pile, wastepile, discard, discard pile",
    "foundations": "foundation, foundation pile, found, home",
    "reserves": "reserve, reserve pile",
    "cells": "cell, freecell, free cell, fc",
    "base": "base, base card, base rank",
    "redeals": "redeals, redeals made",
    "face down": "face down",
    "empty": "empty, none",
    "name": "name, title",
    "number": "deal, game, seed, number, deal number, game number",
    "moves": "moves, after",
}
_MEANINGS = {
    word + plural: meaning
    for meaning, words in _SYNONYMS.items()
    for word in words.split(", ")
    for plural in ("", "s")
}


def plain(text: str) -> str:
    """A label, a heading or a key, in small letters with single spaces."""
    return " ".join(re.findall(r"[^\W_]+", text.lower()))


def meaning_of(words: str) -> str | None:
    """What `plain` words stand for: a key of `_SYNONYMS`."""
    return _MEANINGS.get(words)


def numbered(words: str) -> tuple[str, int | None]:
    """`plain` words apart from their number, as in `pile 3`, `card12` and `1st card`."""
    found = re.fullmatch(r"(\D*)([0-9]{1,2})(?:st|nd|rd|th)?\b(\D*)", words)
    return ((found[1] + found[3]).strip(), int(found[2])) if found else (words, None)
