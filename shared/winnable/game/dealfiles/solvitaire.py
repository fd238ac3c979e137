"""Solvitaire's JSON: an object of piles, each listed from its bottom card to its top.

So the stock is dealt from its end. A lower-case suit in the tableau is a card face down.
"""

import itertools
import json
import re
from collections.abc import Iterator, Mapping

from winnable.game.cards import DECK_SIZE, RANKS, SUITS, Card, rank_of, suit_of
from winnable.game.dealfiles.entry import Entry, as_name
from winnable.game.dealfiles.faults import Span, checked_deck, fault, not_a_card, quoted
from winnable.game.dealfiles.piles import Piles
from winnable.game.dealfiles.position import piles_of
from winnable.game.dealfiles.remarks import MOST_ACCIDENTS, Remarks, moves_in_file
from winnable.game.dealfiles.text import CARDS, UNKNOWN, UNKNOWN_NAME, parse_rank, words_of
from winnable.game.notation import MAX_MOVES
from winnable.game.referee import Board
from winnable.game.rules import Rules

_TABLEAU = "tableau piles"
_OTHER_GAMES_PILES = ("cells", "hole", "sequences", "accordion")
_KEYS = {_TABLEAU, "foundations", "reserve", "waste", "stock", *_OTHER_GAMES_PILES}
# Solvitaire refuses a file with other keys, so these are written only where a position needs them.
_OUR_KEYS = {"base", "redeals", "face down", "cards", "name"}

# Solvitaire takes a number for any rank.
_CARDS = CARDS | {
    number + suit: CARDS[rank + suit]
    for number, rank in (("1", "A"), ("11", "J"), ("12", "Q"), ("13", "K"))
    for suit in "CDHS"
}
_HIDDEN_CARDS = _CARDS | {UNKNOWN_NAME: UNKNOWN}
_OBJECT = re.compile(r"""\{\s*["'“]""")
_CARD_WORD = re.compile(r"\b(?:10|[2-9ATJQK])[CDHS]\b", re.IGNORECASE)


def recognizes(head: str) -> bool:
    """Whether a text holds a JSON object, or the remains of one."""
    return _OBJECT.search(head) is not None or f'"{_TABLEAU}"' in head.lower()


def read(text: str, rules: Rules, remarks: Remarks) -> Iterator[Entry]:
    """Each object, whether they stand in an array or one after another."""
    for deal, span in _objects(text, remarks):
        # Beside a verdict, `moves` are the solution that we gave.
        if deal.get("after") or (deal.get("moves") and "verdict" not in deal):
            raise moves_in_file(span[0])
        if unused := [key for key in deal if key not in _KEYS and key not in _OUR_KEYS]:
            remarks.note(
                f"Line {span[0]} has keys that were not used: {quoted(', '.join(unused))}."
            )
        name = deal.get("name")
        name = as_name(str(name)) if isinstance(name, str | int) else ""
        if _TABLEAU not in deal and "cards" in deal:
            # The deck in order, as in our own JSON.
            cards = deal["cards"]
            names = cards.split() if isinstance(cards, str) else cards
            deck = checked_deck(_pile(names, "cards", span), span)
            yield Entry(deck, span, name, remarks.take_title())
        else:
            yield Entry(_layout(deal, span), span, name, remarks.take_title())


def write(board: Board) -> str:
    """One line of JSON."""
    layout = piles_of(board)

    def pile(cards: list[Card]) -> list[str]:
        return [_name(card, card in (layout.face_down or ())) for card in cards]

    deal: dict[str, object] = {_TABLEAU: [pile(column) for column in layout.columns]}
    if layout.foundations:
        deal["foundations"] = pile(list(itertools.chain(*board.foundations)))
    if all(len(reserve) == 1 for reserve in layout.reserves):
        reserves: object = [pile(reserve)[0] for reserve in layout.reserves]
    else:
        reserves = [pile(reserve) for reserve in layout.reserves]
    if reserves:
        deal["reserve"] = reserves
    deal["stock"] = pile(layout.stock[::-1])
    if layout.waste:
        deal["waste"] = pile(layout.waste)
    if layout.base_rank is not None and not layout.foundations:
        deal["base"] = RANKS[layout.base_rank]
    # Without a limit, redeals matter only as proof that there has been a deal.
    if layout.redeals and (board.redeals_left is not None or board.rules.late_spaces):
        deal["redeals"] = layout.redeals
    if layout.face_down == set():
        deal["face down"] = []
    return json.dumps(deal) + "\n"


def _name(card: Card, face_down: bool) -> str:
    if card == UNKNOWN:
        return UNKNOWN_NAME
    rank, suit = RANKS[rank_of(card)], SUITS[suit_of(card)]
    return rank.replace("T", "10") + (suit.lower() if face_down else suit)


def _objects(text: str, remarks: Remarks) -> Iterator[tuple[dict[str, object], Span]]:
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats)
    position, line = 0, 1
    while (start := text.find("{", position)) >= 0:
        _check_gap(text[position:start], line, remarks)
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
    _check_gap(text[position:], line, remarks)


def _check_gap(gap: str, line: int, remarks: Remarks) -> None:
    """Between objects there may be brackets and titles, but no deal that lost its braces."""
    if card := next(itertools.islice(_CARD_WORD.finditer(gap), MOST_ACCIDENTS, None), None):
        line += gap.count("\n", 0, card.start())
        raise fault((line, line), "these cards stand outside the braces of a JSON object.")
    for number, text in enumerate(gap.split("\n"), line):
        if text and words_of(text):
            remarks.skip_line(number, text)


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

    def pile(key: str, known: Mapping[str, Card] = _CARDS) -> list[Card]:
        return _pile(_flattened(deal.get(key) or []), key, span, known)

    layout = Piles(
        columns=[_pile(column, _TABLEAU, span, _HIDDEN_CARDS) for column in tableau],
        foundations=pile("foundations"),
        reserves=_reserves(deal.get("reserve") or [], span),
        waste=pile("waste"),
        stock=pile("stock", _HIDDEN_CARDS)[::-1],
    )
    names = [name.strip() for column in tableau for name in column]
    down = [_HIDDEN_CARDS[name.upper()] for name in names if not name[-1].isupper()]
    # A file that is lower case throughout says nothing by it.
    if len(down) == len(names):
        down = [card for card in down if card == UNKNOWN]
    if down or deal.get("face down") == []:
        layout.face_down = set(down)
    if "base" in deal:
        layout.base_rank = parse_rank(str(deal["base"]))
        if layout.base_rank is None:
            raise fault(span, '"base" must be a rank, such as "Q".')
    if "redeals" in deal:
        redeals = deal["redeals"]
        if type(redeals) is not int or not 0 <= redeals <= MAX_MOVES:
            raise fault(span, '"redeals" must be the number of redeals made, such as 1.')
        layout.redeals = redeals
    return layout


def _reserves(piles: object, span: Span) -> list[list[Card]]:
    """A card, a list of cards or "" for each pile."""
    if not isinstance(piles, list):
        return [_pile(piles, "reserve", span)]
    return [_pile(_flattened([pile]), "reserve", span) for pile in piles]


def _flattened(pile: object) -> object:
    """Solvitaire prints foundations as a list for each, and an empty one as ""."""
    if not isinstance(pile, list):
        return pile
    return [name for item in pile for name in (item if isinstance(item, list) else [item]) if name]


def _pile(names: object, key: str, span: Span, known: Mapping[str, Card] = _CARDS) -> list[Card]:
    if not isinstance(names, list):
        raise fault(span, f'"{key}" must hold its cards in a list, such as ["QS", "10H"].')
    cards = []
    for name in names:
        card = known.get(name.strip().upper()) if isinstance(name, str) else None
        if card is None:
            word = name if isinstance(name, str) else type(name).__name__
            raise not_a_card(span, word, f'in "{key}"')
        cards.append(card)
    return cards
