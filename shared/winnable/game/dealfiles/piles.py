"""What a grammar finds: a deck, or piles. Piles become the deck that deals them, or a position."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from winnable.errors import InputError
from winnable.game.arranging import arrange
from winnable.game.cards import DECK_SIZE, RANKS, SUIT_SIZE, SUITS, Card, Deck, rank_of, suit_of
from winnable.game.dealfiles.faults import Span, checked_deck, counted, deck_faults, fault, listed
from winnable.game.numbering import KLONDIKE_COLUMNS
from winnable.game.referee import Board
from winnable.game.rules import Rules
from winnable.game.tokens import UNKNOWN

_LONGEST_FIRST = " Give columns from the left: not rows, nor the order of Solvitaire's --deal-only."


@dataclass
class Piles:
    """Each pile runs from its covered card to its free one, and the stock in the order dealt.

    `foundations` has the top card or all the cards of each. None is what the file does not say.
    """

    columns: list[list[Card]] = field(default_factory=list)
    foundations: list[Card] = field(default_factory=list)
    reserves: list[list[Card]] = field(default_factory=list)
    waste: list[Card] = field(default_factory=list)
    stock: list[Card] = field(default_factory=list)
    cells: list[list[Card]] = field(default_factory=list)
    hidden: list[int] | None = None
    base_rank: int | None = None
    redeals: int | None = None

    def cards_in_play(self) -> list[Card]:
        """All but the foundations."""
        return list(chain(*self.columns, *self.cells, *self.reserves, self.waste, self.stock))

    def fit(self, rules: Rules) -> None:
        """Settle what other programs write in a way that only the rules explain."""
        if not rules.cells and not self.reserves:  # PySolFC writes reserves as free cells.
            self.reserves, self.cells = self.cells, []
        if len(rules.reserve) == 1 and all(len(pile) <= 1 for pile in self.reserves):
            self.reserves = [list(chain(*self.reserves))]
        if rules.base == "aces-home" and not self.foundations:
            self.foundations = sorted({*range(0, DECK_SIZE, SUIT_SIZE)} - {*self.cards_in_play()})

    def turn_down(self, marks: Sequence[Sequence[int]], span: Span) -> None:
        """Given how many marks each card of each column has. Those that all have say nothing."""
        columns = [list(zip(*each, strict=True)) for each in zip(self.columns, marks, strict=True)]
        least = min((count for card, count in chain(*columns) if card != UNKNOWN), default=0)
        down = [[card == UNKNOWN or count > least for card, count in pile] for pile in columns]
        if any(pile != sorted(pile, reverse=True) for pile in down):
            raise fault(
                span,
                "a face-down card, which is one in brackets or with a small suit letter, lies on "
                "one that is face up. A column is listed from its covered card to its free one.",
            )
        if any(map(any, down)):
            self.hidden = list(map(sum, down))


class Entry(NamedTuple):
    """A deck or a layout, with the name that stands beside it and the title above it."""

    cards: Deck | Piles
    span: Span
    name: str
    title: str


@lru_cache(maxsize=32)
def _opening(rules: Rules) -> Board:
    """The referee's layout of the sorted pack, in which each card is its own place in the deck."""
    return Board(rules, tuple(range(DECK_SIZE)))


def misfit(piles: Piles, rules: Rules) -> str | None:
    """Why piles are not an opening of these rules, if they are not."""
    dealt, heights = _opening(rules), [len(column) for column in piles.columns]
    if tuple(heights) != rules.columns:
        cause = f"Its columns hold {listed(heights)} cards; the rules deal {listed(rules.columns)}."
        return cause + _LONGEST_FIRST * (heights == sorted(rules.columns, reverse=True))
    if len(piles.foundations) != (bases := sum(map(len, dealt.foundations))):
        wanted = f"the rules deal {counted(bases, 'base card')}" if bases else "they start empty"
        return f"Its foundations hold {counted(len(piles.foundations), 'card')}; {wanted}."
    base = rank_of(piles.foundations[0]) if rules.base == "dealt" else 0
    if {*map(rank_of, piles.foundations), piles.base_rank} - {base, None}:
        return f"Its foundations do not start as they are dealt, with the base {RANKS[base]}."
    if piles.waste or piles.redeals:
        return "It has cards on the waste, or has had a redeal."
    if (filled := len(list(chain(*piles.cells)))) != rules.filled_cells:
        return f"Its cells hold {counted(filled, 'card')}; the rules deal {rules.filled_cells}."
    # Reserves that the stock deals to may be left out, and their first cards still on the stock.
    sizes, wanted = tuple(map(len, piles.reserves)), listed(rules.reserve_sizes) or "none"
    if (any(sizes) or rules.reserve) and sizes != rules.reserve_sizes:
        return f"Its reserve holds {counted(sum(sizes), 'card')}; the rules deal {wanted}."
    if (hidden := hidden_in(piles, rules)) != dealt.hidden:
        wanted = listed(dealt.hidden) if any(dealt.hidden) else "none"
        return f"Its columns have {listed(hidden)} face-down cards; the rules deal {wanted}."
    return None


def hidden_in(piles: Piles, rules: Rules) -> list[int]:
    """People leave the marks out, so columns as dealt and without any leave it to the rules."""
    if tuple(map(len, piles.columns)) != rules.columns:
        return piles.hidden or [0] * len(piles.columns)
    # PySolFC's board generator prints Whitehead as it does Klondike, covered cards marked.
    is_whitehead = (rules.stock, rules.base, rules.columns) == ("waste", "ace", KLONDIKE_COLUMNS)
    is_covered = piles.hidden == [height - 1 for height in rules.columns]
    if piles.hidden is None or (is_whitehead and is_covered and not rules.face_down):
        return list(rules.hidden_counts)
    return piles.hidden


def deck_of(piles: Piles, rules: Rules, span: Span) -> Deck:
    """The deck that deals piles which have no `misfit` and no unknown card."""
    cards = [*sorted(piles.foundations), *piles.cards_in_play()]
    dealt = _opening(rules)
    places = chain(*dealt.foundations, *dealt.columns, *dealt.cells, *dealt.reserves, dealt.stock)
    return tuple(card for _, card in sorted(zip(places, checked_deck(cards, span), strict=True)))


def position_of(piles: Piles, rules: Rules, span: Span) -> Board:
    """The board that piles show. Raises `InputError` if no game could lead to it."""
    try:
        return _arranged(piles, rules)
    except InputError as error:
        cause = str(error)[0].lower() + str(error)[1:]
    # With the stock whole, an opening under other rules is as likely to be meant.
    unlike = misfit(piles, rules)
    if unlike and not piles.waste and len(piles.cards_in_play()) >= DECK_SIZE - len(SUITS):
        cause = f"the layout does not fit these rules. {unlike} Taken as a game in play, {cause}"
    elif any(rules.hidden_counts) and not any(hidden_in(piles, rules)):
        cause += " No card is marked as face down."
    if piles.redeals is None and "first pass" in cause:
        cause += " Give the redeals made, as in 'Redeals: 1'."
    raise fault(span, cause)


def _arranged(piles: Piles, rules: Rules) -> Board:
    if len(piles.columns) != len(rules.columns):
        raise InputError(
            f"it has {counted(len(piles.columns), 'column')}, and the game has "
            f"{len(rules.columns)}. A board writes an empty column as a line with only ':', and "
            "indents the further lines of a long stock."
        )
    suits = [[card for card in piles.foundations if suit_of(card) == s] for s in range(len(SUITS))]
    base = _base_rank(piles, suits, rules)
    foundations = [_up_to(pile[0], base) if len(pile) == 1 else pile for pile in suits]
    cards = [*piles.cards_in_play(), *chain(*foundations)]
    missing = sorted(set(range(DECK_SIZE)).difference(cards))
    if len(cards) != DECK_SIZE or len(missing) != cards.count(UNKNOWN):
        counting = f" This counts the foundations from {RANKS[base]}." * any(foundations)
        if counting and rules.base == "dealt" and piles.base_rank is None:
            counting += " Another base rank is given as in 'Base: 7'."
        raise InputError(deck_faults(cards) + counting)
    stand_ins = iter(missing)

    def filled(pile: list[Card]) -> list[Card]:
        return [next(stand_ins) if card == UNKNOWN else card for card in pile]

    stock, reserves, redeals = piles.stock, piles.reserves, piles.redeals
    if not any(reserves):  # They are empty, unless the stock still has their first cards.
        count = len(rules.reserve_sizes)
        undealt = count * (rules.stock == "reserve" and len(stock) == rules.stock_size + count)
        reserves, stock = [stock[:undealt][n : n + 1] for n in range(count)], stock[undealt:]
    if redeals is None and stock and rules.passes == "unlimited":  # The stock may show one.
        redeals = int((rules.stock_size - len(stock)) % rules.deal_size != 0)
    return arrange(
        rules,
        columns=list(map(filled, piles.columns)),
        hidden=hidden_in(piles, rules),
        foundations=foundations,
        stock=filled(stock),
        base_rank=base,
        waste=filled(piles.waste),
        reserves=list(map(filled, reserves)),
        cells=list(map(filled, piles.cells)),
        redeals=redeals or 0,
        unknown=missing,
    )


def _base_rank(piles: Piles, suits: list[list[Card]], rules: Rules) -> int:
    """Never worked out from the cards that are absent: one left out by a slip would change it."""
    if piles.base_rank is not None or rules.base != "dealt":
        return piles.base_rank or 0
    ranks = {rank_of(pile[0]) for pile in suits if len(pile) > 1}
    ranks = ranks or set(map(rank_of, piles.foundations))
    if len(ranks) != 1:
        advice = "Give it as in 'Base: 7'."
        raise InputError(f"its foundations do not show which rank they start from. {advice}")
    return ranks.pop()


def _up_to(top: Card, base: int) -> list[Card]:
    levels = range((rank_of(top) - base) % SUIT_SIZE + 1)
    return [SUIT_SIZE * suit_of(top) + (base + level) % SUIT_SIZE for level in levels]
