"""The opening position as piles, which is what boards and Solvitaire's JSON hold."""

import functools
from dataclasses import dataclass, field

from winnable.game.cards import Card, Deck, card_name
from winnable.game.dealfiles.faults import Span, checked_deck, counted, fault
from winnable.game.referee import Board
from winnable.game.rules import Rules, tableau_order

STAIRCASE = (1, 2, 3, 4, 5, 6, 7)

_tableau_order = functools.lru_cache(maxsize=32)(tableau_order)


@dataclass
class Piles:
    """Columns run from the covered card to the free one, and the stock in the order dealt."""

    columns: list[list[Card]] = field(default_factory=list)
    foundations: list[Card] = field(default_factory=list)
    reserves: list[Card] = field(default_factory=list)
    waste: list[Card] = field(default_factory=list)
    stock: list[Card] = field(default_factory=list)
    face_down: set[Card] = field(default_factory=set)


def lay_out(deck: Deck, rules: Rules) -> Piles:
    """The opening position of a deal, as the referee deals it."""
    board = Board(rules, deck)
    columns = [list(column) for column in board.columns]
    reserves = [card for pile in board.reserves for card in pile]
    bases = base_cards(rules)
    return Piles(
        columns=columns,
        foundations=list(deck[:bases]),
        reserves=reserves,
        stock=list(deck[bases + sum(rules.columns) + len(reserves) :]),
        face_down=_covered(columns) if rules.face_down else set(),
    )


def gather(layout: Piles, rules: Rules, span: Span) -> Deck:
    """The deck that deals this layout. Raises `InputError` if no deck does under these rules."""
    misfit = (
        _misfit_columns(layout, rules)
        or _misfit_base(layout, rules)
        or _misfit_stock(layout, rules)
        or _misfit_face_down(layout, rules)
    )
    if misfit:
        raise fault(span, f"the layout does not fit these rules. {misfit}")
    columns = [iter(column) for column in layout.columns]
    tableau = [next(columns[column]) for column in _tableau_order(rules)]
    return checked_deck(layout.foundations + tableau + layout.reserves + layout.stock, span)


def base_cards(rules: Rules) -> int:
    """How many cards the deck holds before the tableau: 1 or 0."""
    return int(rules.base == "dealt")


def _covered(columns: list[list[Card]]) -> set[Card]:
    return {card for column in columns for card in column[:-1]}


def _misfit_columns(layout: Piles, rules: Rules) -> str | None:
    heights = [len(column) for column in layout.columns]
    if heights == list(rules.columns):
        return None
    wanted = ", ".join(map(str, rules.columns))
    if not heights or len(heights) > 2 * len(STAIRCASE):
        return f"It has {counted(len(heights), 'column')}; the rules deal columns of {wanted}."
    return f"Its columns hold {', '.join(map(str, heights))} cards; the rules deal {wanted}."


def _misfit_base(layout: Piles, rules: Rules) -> str | None:
    if len(layout.foundations) == base_cards(rules):
        return None
    if not layout.foundations:
        return "It has no card on a foundation; the rules deal a base card to one."
    home = " ".join(map(card_name, layout.foundations[:4]))
    if rules.base == "dealt":
        return f"Its foundations hold {home}; the rules start with one base card there."
    return f"Its foundations hold {home}; with base=ace they start empty."


def _misfit_stock(layout: Piles, rules: Rules) -> str | None:
    if layout.waste:
        return "It has cards on the waste; a deal starts with all of those in the stock."
    if layout.reserves and rules.stock != "reserve":
        return f"It has a reserve; with stock={rules.stock} there is none."
    # A layout that lists no reserve is one whose reserve is still to come off the stock.
    piles = len(rules.columns)
    if layout.reserves and len(layout.reserves) != piles:
        return f"Its reserve holds {counted(len(layout.reserves), 'card')}; the rules deal {piles}."
    return None


def _misfit_face_down(layout: Piles, rules: Rules) -> str | None:
    # People leave the marks out, so a layout without any leaves it to the rules.
    if not layout.face_down:
        return None
    if not rules.face_down and not _is_modern_whitehead(rules):
        return "It has face-down cards; with face_down=false all are dealt face up."
    wrong = layout.face_down ^ _covered(layout.columns)
    if not wrong:
        return None
    card = min(wrong)
    return (
        f"{card_name(card)} is face {'down' if card in layout.face_down else 'up'}; "
        "in a closed deal just the last card of each column is face up."
    )


def _is_modern_whitehead(rules: Rules) -> bool:
    """PySolFC's board generator prints this game as it does Klondike, covered cards marked."""
    return (rules.stock, rules.base, rules.columns) == ("waste", "ace", STAIRCASE)
