"""JSON: Solvitaire's deals, the API's layouts, and decks as apps keep them.

    deals = deck | [deals] | {"tableau piles": …} | {"columns": …, "hidden": …}
          | {key: deals, other keys} | {name: deals, name: deals, …}
    deck  = a list of 52 cards, or a sequence in a string

Solvitaire lists each pile from its bottom card, so that its stock is dealt from the end.
"""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any

from winnable.errors import InputError
from winnable.game.cards import DECK_SIZE, Card
from winnable.game.dealfiles import sequence
from winnable.game.dealfiles.faults import (
    MOVES,
    Span,
    checked_deck,
    fault,
    listed,
    not_a_card,
    quoted,
)
from winnable.game.dealfiles.groups import check_even
from winnable.game.dealfiles.labels import meaning_of, plain
from winnable.game.dealfiles.numerals import from_digits
from winnable.game.dealfiles.piles import Entry, Piles
from winnable.game.dealfiles.remarks import Remarks, check_order
from winnable.game.tokens import LONE_CARDS, RANK_OF, SMALL, Line, lines_of, tokenize

TABLEAU = "tableau piles"
OBJECT = re.compile(rf"""\{{\s*+["'“]|"{TABLEAU}\"""", re.IGNORECASE)

_LAYOUT_KEYS = {
    *(TABLEAU, "foundations", "reserve", "cells", "waste", "stock", "base", "redeals"),
    *("face down", "columns", "hidden", "reserves", "redeals left", "has dealt", "turned"),
    *("deal size", "peeked", "automatic"),
}
_CARD = re.compile(r"\b(?:10|[2-9ATJQK])[CDHS]\b|[♠-♧]| of [cdhs]|[0-9]{30}|\B[2-9][CDHS]", re.I)
# Solvitaire takes a number for any rank.
_NUMBERED_RANKS = {"1": "A", "11": "J", "12": "Q", "13": "K"}
_FEW_CARDS, _MAX_DEPTH, _MAX_COUNT = 4, 4, 9999


def read(text: str, remarks: Remarks) -> Iterator[Entry]:
    """Each object, whether they stand in an array or one after another."""
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats)
    end, line, indent = 0, 1, len(text) - len(text.lstrip())
    while True:
        start = text.find("{", end) % (len(text) + 1)
        for between in lines_of(text[end:start], line):
            if "cc" in between.shape:
                raise fault(between.number, "these cards stand outside the braces of an object.")
            remarks.skip(between)
        if start == len(text):
            return
        first = line + text.count("\n", end, start)
        try:
            value, end = decoder.raw_decode(text, start)
            line = first + text.count("\n", start, end)
            is_alone = start == indent and text.find("{", end) < 0
            yield from _Reader(remarks, (first, line), is_alone).deals(value, "", _MAX_DEPTH)
        except json.JSONDecodeError as error:
            message = f"the JSON is broken at column {error.colno} ({error.msg})."
            raise fault(error.lineno, message) from None
        except InputError:
            raise
        except (ValueError, RecursionError) as error:
            raise fault(first, f"the JSON cannot be read ({error}).") from None


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    if len(found := dict(pairs)) < len(pairs):
        key, _ = Counter(key for key, _ in pairs).most_common(1)[0]
        raise ValueError(f"{quoted(key)} is given twice")
    return found


def _holds_cards(value: object) -> bool:
    return next(islice(_CARD.finditer(str(value)), _FEW_CARDS, None), None) is not None


class _Reader:
    def __init__(self, remarks: Remarks, span: Span, is_alone: bool) -> None:
        """The only key of an object that `is_alone` in its file is the name of its deck."""
        self._remarks, self._span, self._is_alone = remarks, span, is_alone

    def deals(self, value: object, name: str, depth: int) -> Iterator[Entry]:
        if isinstance(value, dict) and depth:
            yield from self._object(value, name, depth - 1)
        elif isinstance(value, list) and depth and value and len(str(value[0])) > DECK_SIZE:
            for item in value:
                yield from self.deals(item, "", depth - 1)
        elif isinstance(value, str):
            names = self._remarks.names(name)
            lines = map(from_digits, lines_of(value, self._span[0]))
            found = list(islice(sequence.read(lines, self._remarks), 2))
            if len(found) != 1:
                raise fault(self._span, f"{quoted(name or value)} is not one deck of 52 cards.")
            yield Entry(found[0].cards, self._span, *names)
        else:
            cards = self._cards(value, name, "c")
            deck = checked_deck([card.cards[0] for card in cards], self._span)
            check_even([card.text for card in cards], [","], self._remarks, self._span)
            yield Entry(deck, self._span, *self._remarks.names(name))

    def _object(self, written: dict[str, Any], name: str, depth: int) -> Iterator[Entry]:
        deal = {plain(key): value for key, value in written.items()}
        is_whole, is_alone = len(deal) == len(written), self._is_alone and depth == _MAX_DEPTH - 1
        for key in ("id", "title", "name"):
            if type(deal.get(key)) in (str, int) and len(str(deal[key]).split()) < DECK_SIZE:
                name = str(deal.pop(key))
        # In an answer of ours, a solved opening gives its deck, which suits any rules.
        if "verdict" in deal and deal.get("cards") and not deal.get("after"):
            deal = {"cards": deal["cards"]}
        elif isinstance(deal.get("layout"), dict):
            stated = {key: deal[key] for key in ("variant", "rules") if key in deal}
            deal = stated | {plain(key): value for key, value in deal["layout"].items()}
        if any(meaning_of(key) == "moves" and value for key, value in deal.items()):
            raise fault(self._span, MOVES)
        if is_whole and (TABLEAU in deal or {"columns", "hidden"} <= deal.keys()):
            self._skip(deal, _LAYOUT_KEYS)
            yield Entry(self._piles(deal), self._span, *self._remarks.names(name))
            return
        holders = [key for key, value in deal.items() if _holds_cards(value)]
        if is_whole and len(holders) == 1 and meaning_of(holders[0]) not in ("tableau", "waste"):
            self._skip(deal, holders)
            if is_alone and len(written) == 1 and not meaning_of(holders[0]):
                name = next(iter(written))
            yield from self.deals(deal[holders[0]], name, depth)
        elif holders and not any(map(meaning_of, holders)):
            for key, value in written.items():
                yield from self.deals(value, key, depth)
        else:
            advice = f'Give it a deck under any one key, or decks by name, or "{TABLEAU}".'
            raise fault(self._span, f"this object has {quoted(listed(list(written)))}. {advice}")

    def _skip(self, deal: dict[str, Any], used: Collection[str]) -> None:
        """The keys that are not `used` may state the game's rules, or be notes without cards."""
        rest, unused = {key: value for key, value in deal.items() if key not in used}, []
        if isinstance(rest.get("rules"), dict):  # They change the variant, and so stand for it.
            rest.pop("variant", None)
        for key in ("rules", "options", "settings", "config"):
            if isinstance(rest.get(key), dict):
                rest |= {plain(name): value for name, value in rest.pop(key).items()}
        for key, value in rest.items():
            if value in (None, "", []) or self._remarks.check_rule(key, value, self._span):
                continue
            is_pile = meaning_of(key) not in (None, "number", "name") and isinstance(value, list)
            if is_pile or _holds_cards(value):
                raise fault(self._span, f"the cards under {quoted(key)} have no place in the deal.")
            check_order(f"{key} {value}" if value else "", self._span)
            unused.append(key)
        if unused:
            keys = quoted(", ".join(unused))
            self._remarks.note(f"Line {self._span[0]} has keys that were not used: {keys}.")

    def _piles(self, deal: dict[str, Any]) -> Piles:
        def pile(value: Any, key: str, shapes: str = "c") -> list[Card]:
            """Foundations come in lists, or by suit. Solvitaire prints an empty pile as ""."""
            items = self._list(
                list(value.values()) if isinstance(value, dict) else value or [], key
            )
            flat = [each for item in items for each in (item if type(item) is list else [item])]
            cards = self._cards([each for each in flat if each != ""], key, shapes)
            return [card.cards[0] for card in cards]

        key = TABLEAU if TABLEAU in deal else "columns"
        columns = self._in_order(
            [self._cards(each, key, "c?") for each in self._list(deal[key], key)]
        )
        reserves = self._list(deal.get("reserves") or deal.get("reserve") or [], "reserve")
        piles = Piles(
            columns=[[card.cards[0] for card in column] for column in columns],
            foundations=pile(deal.get("foundations"), "foundations"),
            reserves=[pile([each], "reserve") for each in reserves],
            cells=[pile([each], "cells") for each in self._list(deal.get("cells") or [], "cells")],
            waste=pile(deal.get("waste"), "waste"),
            stock=pile(deal.get("stock"), "stock", "c?")[:: -1 if key == TABLEAU else 1],
            hidden=[0] * len(columns) if deal.get("face down") == [] else None,
            base_rank=RANK_OF.get(str(deal.get("base")).upper()),
            redeals=deal.get("redeals"),
        )
        piles.turn_down([[card.text in SMALL for card in column] for column in columns], self._span)
        piles.hidden = self._list(deal["hidden"], "hidden") if "hidden" in deal else piles.hidden
        counts = [piles.redeals or 0, *(piles.hidden or ())]
        are_counts = all(type(count) is int and 0 <= count <= _MAX_COUNT for count in counts)
        if not are_counts or deal.get("face down") or ("base" in deal and piles.base_rank is None):
            wanted = '"base" must be a rank, "redeals" and "hidden" counts, and "face down" [].'
            raise fault(self._span, wanted)
        piles.fit(self._remarks.rules)
        return piles

    def _in_order(self, columns: list[list[Line]]) -> list[list[Line]]:
        """Solvitaire's --deal-only lists the longest first. Their heights may tell them apart."""
        heights, dealt = list(map(len, columns)), self._remarks.rules.columns
        is_sorted = heights == sorted(dealt, reverse=True) and len(set(dealt)) == len(dealt)
        if not is_sorted or columns[0][0].text != "##":
            return columns
        self._remarks.note(
            "This is from Solvitaire's --deal-only, which hides the face-down cards. "
            "For all of them, give its seed with --deal and --numbering solvitaire."
        )
        return [columns[heights.index(height)] for height in dealt]

    def _list(self, value: object, key: str) -> list[Any]:
        if not isinstance(value, list):
            raise fault(
                self._span, f'{quoted(key or "a deck")} must be a list, as in ["QS", "10H"].'
            )
        return value

    def _cards(self, value: object, key: str, shapes: str) -> list[Line]:
        """A list's items, each of which is one word of these shapes."""
        items = map(str, self._list(value, key))
        return [LONE_CARDS.get(item) or self._card(item, key, shapes) for item in items]

    def _card(self, item: str, key: str, shapes: str) -> Line:
        rank, suit = item.strip()[:-1], item.strip()[-1:]
        card = tokenize(_NUMBERED_RANKS.get(rank, rank) + suit, 0)
        if card.words != (card.text,) or card.shape not in shapes:
            raise not_a_card(self._span, item, f"in {quoted(key or 'a deck')}")
        return card
