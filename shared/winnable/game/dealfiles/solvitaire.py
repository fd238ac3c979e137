"""Solvitaire's JSON: an object of piles, each listed from its bottom card to its top.

So the stock is dealt from its end. A lower-case suit in the tableau is a card face down.
"""

import itertools
import json
import re
from collections.abc import Iterator

from winnable.game.cards import DECK_SIZE, RANKS, SUITS, Card, Deck, rank_of, suit_of
from winnable.game.dealfiles.faults import Span, checked_deck, fault, not_a_card, quoted
from winnable.game.dealfiles.piles import Piles, gather, lay_out
from winnable.game.dealfiles.remarks import LONGEST_ACCIDENT
from winnable.game.dealfiles.text import CARDS
from winnable.game.rules import Rules

_TABLEAU = "tableau piles"
_OTHER_GAMES_PILES = ("cells", "hole", "sequences", "accordion")

# Solvitaire takes a number for any rank.
_CARDS = CARDS | {
    number + suit: CARDS[rank + suit]
    for number, rank in (("1", "A"), ("11", "J"), ("12", "Q"), ("13", "K"))
    for suit in "CDHS"
}
_OBJECT = re.compile(r"""\{\s*["'“]""")
_CARD_WORD = re.compile(r"\b(?:10|[2-9ATJQK])[CDHS]\b", re.IGNORECASE)


def recognizes(head: str) -> bool:
    """Whether a text holds a JSON object, or the remains of one."""
    return _OBJECT.search(head) is not None or f'"{_TABLEAU}"' in head.lower()


def read(text: str, rules: Rules) -> Iterator[Deck]:
    """The deck of each object, whether they stand in an array or one after another."""
    for deal, span in _objects(text):
        if _TABLEAU not in deal and "cards" in deal:
            # The deck in order, as in our own JSON.
            cards = deal["cards"]
            names = cards.split() if isinstance(cards, str) else cards
            yield checked_deck(_pile(names, "cards", span), span)
        else:
            yield gather(_layout(deal, span), rules, span)


def write(deck: Deck, rules: Rules) -> str:
    """One line of JSON."""
    layout = lay_out(deck, rules)

    def pile(cards: list[Card]) -> list[str]:
        return [_name(card, card in layout.face_down) for card in cards]

    deal: dict[str, object] = {_TABLEAU: [pile(column) for column in layout.columns]}
    if layout.foundations:
        deal["foundations"] = pile(layout.foundations)
    if layout.reserves:
        deal["reserve"] = pile(layout.reserves)
    deal["stock"] = pile(layout.stock[::-1])
    return json.dumps(deal) + "\n"


def _name(card: Card, face_down: bool) -> str:
    rank, suit = RANKS[rank_of(card)], SUITS[suit_of(card)]
    return rank.replace("T", "10") + (suit.lower() if face_down else suit)


def _objects(text: str) -> Iterator[tuple[dict[str, object], Span]]:
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats)
    position, line = 0, 1
    while (start := text.find("{", position)) >= 0:
        _check_gap(text[position:start], line)
        line += text.count("\n", position, start)
        try:
            deal, position = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            message = f"the JSON is broken at column {error.colno} ({error.msg})."
            raise fault((error.lineno, error.lineno), message) from None
        except (ValueError, RecursionError) as error:
            raise fault((line, line), f"the JSON cannot be read ({error}).") from None
        first, line = line, line + text.count("\n", start, position)
        yield deal, (first, line)
    _check_gap(text[position:], line)


def _check_gap(gap: str, line: int) -> None:
    """Between objects there may be brackets and titles, but no deal that lost its braces."""
    if card := next(itertools.islice(_CARD_WORD.finditer(gap), LONGEST_ACCIDENT, None), None):
        line += gap.count("\n", 0, card.start())
        raise fault((line, line), "these cards stand outside the braces of a JSON object.")


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    deal: dict[str, object] = {}
    for written, value in pairs:
        key = written.strip().lower().replace("_", " ")
        if key in deal:
            raise ValueError(f"{quoted(written)} is given twice")
        deal[key] = value
    return deal


def _layout(deal: dict[str, object], span: Span) -> Piles:
    tableau = deal.get(_TABLEAU)
    if not isinstance(tableau, list) or len(tableau) > DECK_SIZE:
        raise fault(span, f'a Solvitaire deal needs "{_TABLEAU}", a list of columns.')
    for key in _OTHER_GAMES_PILES:
        if deal.get(key):
            raise fault(span, f'the layout does not fit these rules, which have no "{key}".')

    def pile(key: str) -> list[Card]:
        return _pile(_flattened(deal.get(key) or []), key, span)

    layout = Piles(
        columns=[_pile(column, _TABLEAU, span) for column in tableau],
        foundations=pile("foundations"),
        reserves=pile("reserve"),
        waste=pile("waste"),
        stock=pile("stock")[::-1],
    )
    names = [name.strip() for column in tableau for name in column]
    lower = {_CARDS[name.upper()] for name in names if name[-1].islower()}
    # A file that is lower case throughout says nothing by it.
    layout.face_down = lower if len(lower) < len(names) else set()
    return layout


def _flattened(pile: object) -> object:
    """Solvitaire prints foundations and reserves as a list for each, and an empty one as ""."""
    if not isinstance(pile, list):
        return pile
    return [name for item in pile for name in (item if isinstance(item, list) else [item]) if name]


def _pile(names: object, key: str, span: Span) -> list[Card]:
    if not isinstance(names, list):
        raise fault(span, f'"{key}" must hold its cards in a list, such as ["QS", "10H"].')
    cards = []
    for name in names:
        card = _CARDS.get(name.strip().upper()) if isinstance(name, str) else None
        if card is None:
            word = name if isinstance(name, str) else type(name).__name__
            raise not_a_card(span, word, f'in "{key}"')
        cards.append(card)
    return cards
