"""A layout as piles, as boards and Solvitaire's JSON hold it, and the deck that deals it."""

import functools
from dataclasses import dataclass, field
from itertools import chain

from winnable.game.cards import RANKS, Card, Deck, card_name, rank_of
from winnable.game.dealfiles.faults import Span, checked_deck, counted, fault
from winnable.game.dealfiles.text import UNKNOWN, UNKNOWN_NAME
from winnable.game.rules import Rules, tableau_order

STAIRCASE = (1, 2, 3, 4, 5, 6, 7)

# It gives each direction, because other programs list their piles the other way round.
BOARD_ADVICE = (
    "Give each column a line, from its covered card to its free one, with a face-down card as <7H>."
    " Put the stock after 'Talon:', the next card to be dealt first, and any base card after"
    " 'Foundations:'."
)

_tableau_order = functools.lru_cache(maxsize=32)(tableau_order)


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
    face_down: set[Card] | None = None
    base_rank: int | None = None
    redeals: int | None = None

    def cards_in_play(self) -> list[Card]:
        """All but the foundations."""
        return list(chain(*self.columns, *self.reserves, self.waste, self.stock))


def is_opening(layout: Piles, rules: Rules) -> bool:
    """Whether a layout has the shape that the rules deal, and names every card."""
    return not misfit(layout, rules) and UNKNOWN not in layout.cards_in_play()


def gather(layout: Piles, rules: Rules, span: Span) -> Deck:
    """The deck that deals this layout. Raises `InputError` if no deck does under these rules."""
    if UNKNOWN in layout.cards_in_play():
        raise fault(
            span, f"the layout has cards given as {UNKNOWN_NAME}, and a job needs every card."
        )
    if cause := misfit(layout, rules):
        raise fault(
            span,
            f"the layout does not fit these rules. {cause} "
            "A job takes only openings; a game in play is solved on its own.",
        )
    columns = [iter(column) for column in layout.columns]
    tableau = [next(columns[column]) for column in _tableau_order(rules)]
    return checked_deck(
        [*layout.foundations, *tableau, *chain(*layout.reserves), *layout.stock], span
    )


def misfit(layout: Piles, rules: Rules) -> str | None:
    """Why a layout is not the opening of these rules, if it is not."""
    return (
        _misfit_columns(layout, rules)
        or _misfit_base(layout, rules)
        or _misfit_stock(layout, rules)
        or _misfit_face_down(layout, rules)
    )


def base_cards(rules: Rules) -> int:
    """How many cards the deck holds before the tableau: 1 or 0."""
    return int(rules.base == "dealt")


def row_widths(rules: Rules) -> list[int]:
    """How many cards each row of the opening has."""
    return [sum(height > row for height in rules.columns) for row in range(max(rules.columns))]


def has_opening_heights(layout: Piles, rules: Rules) -> bool:
    return tuple(map(len, layout.columns)) == rules.columns


def face_down_cards(layout: Piles, rules: Rules) -> set[Card]:
    """People leave the marks out, so columns as dealt and without any leave it to the rules."""
    if not has_opening_heights(layout, rules):
        return layout.face_down or set()
    if layout.face_down is None:
        return _covered(layout) if rules.face_down else set()
    # PySolFC's board generator prints Whitehead as it does Klondike, covered cards marked.
    is_whitehead = (rules.stock, rules.base, rules.columns) == ("waste", "ace", STAIRCASE)
    if is_whitehead and not rules.face_down and layout.face_down == _covered(layout) - {UNKNOWN}:
        return set()
    return layout.face_down


def _covered(layout: Piles) -> set[Card]:
    return {card for column in layout.columns for card in column[:-1]}


def _misfit_columns(layout: Piles, rules: Rules) -> str | None:
    if has_opening_heights(layout, rules):
        return None
    heights = [len(column) for column in layout.columns]
    wanted = ", ".join(map(str, rules.columns))
    if not heights or len(heights) > 2 * len(STAIRCASE):
        return f"It has {counted(len(heights), 'column')}; the rules deal columns of {wanted}."
    cause = f"Its columns hold {', '.join(map(str, heights))} cards; the rules deal {wanted}."
    if heights == row_widths(rules):
        return f"{cause} If its columns run down the page, give each one a line."
    return cause


def _misfit_base(layout: Piles, rules: Rules) -> str | None:
    if len(layout.foundations) == base_cards(rules):
        dealt = rank_of(layout.foundations[0]) if layout.foundations else 0
        if layout.base_rank in (None, dealt):
            return None
        return f"Its base is not {RANKS[dealt]}, which its foundations would start from."
    if not layout.foundations:
        return "It has no card on a foundation; the rules deal a base card to one."
    home = " ".join(map(card_name, layout.foundations[:4]))
    if rules.base == "dealt":
        return f"Its foundations hold {home}; the rules start with one base card there."
    return f"Its foundations hold {home}; with base=ace they start empty."


def _misfit_stock(layout: Piles, rules: Rules) -> str | None:
    if layout.waste:
        return "It has cards on the waste; a deal starts with all of those in the stock."
    if layout.redeals:
        return "It has had a redeal."
    # A layout that lists no reserve is one whose reserve is still to come off the stock.
    if not any(layout.reserves):
        return None
    if rules.stock != "reserve":
        return f"It has a reserve; with stock={rules.stock} there is none."
    sizes, piles = [len(pile) for pile in layout.reserves], len(rules.columns)
    if sizes != [1] * piles:
        return (
            f"Its reserve holds {counted(sum(sizes), 'card')}; the rules deal 1 to each of {piles}."
        )
    return None


def _misfit_face_down(layout: Piles, rules: Rules) -> str | None:
    if layout.face_down is None:
        return None
    down = face_down_cards(layout, rules)
    if not rules.face_down:
        return (
            "It has face-down cards; with face_down=false all are dealt face up." if down else None
        )
    wrong = (down ^ _covered(layout)) - {UNKNOWN}
    if not wrong:
        return None
    card = min(wrong)
    return (
        f"{card_name(card)} is face {'down' if card in down else 'up'}; "
        "in a closed deal just the last card of each column is face up."
    )
