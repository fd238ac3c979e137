"""A game in play: from the piles of a file to the referee's board, and back."""

from dataclasses import replace
from itertools import chain, takewhile

from winnable.errors import InputError
from winnable.game.arranging import arrange
from winnable.game.cards import (
    DECK_SIZE,
    RANKS,
    SUIT_SIZE,
    SUITS,
    Card,
    card_name,
    rank_of,
    suit_of,
)
from winnable.game.dealfiles.faults import Span, counted, deck_faults, fault
from winnable.game.dealfiles.piles import Piles, face_down_cards, has_opening_heights, misfit
from winnable.game.dealfiles.text import UNKNOWN
from winnable.game.referee import Board
from winnable.game.rules import Rules


def piles_of(board: Board) -> Piles:
    """A board's piles, with all that a reader could not tell from them."""
    rules = board.rules

    def named(pile: list[Card]) -> list[Card]:
        return [UNKNOWN if card in board.unknown else card for card in pile]

    layout = Piles(
        columns=[named(column) for column in board.columns],
        foundations=[pile[-1] for pile in board.foundations if pile],
        reserves=[named(pile) for pile in board.reserves],
        waste=named(board.waste),
        stock=named(board.stock),
    )
    down = {*chain(*(pile[:n] for pile, n in zip(layout.columns, board.hidden, strict=True)))}
    if down or face_down_cards(layout, rules):
        layout.face_down = down
    if rules.base == "dealt" and {*map(rank_of, layout.foundations)} != {board.base_rank}:
        layout.base_rank = board.base_rank
    if rules.passes != 1 and (board.redeals or board.unknown or misfit(layout, rules)):
        layout.redeals = board.redeals
    return layout


def position(layout: Piles, rules: Rules, span: Span) -> Board:
    """The board that a layout shows. Raises `InputError` if no game could lead to it."""
    try:
        return _arranged(_with_reserves(layout, rules), rules)
    except InputError as error:
        cause = str(error)[0].lower() + str(error)[1:]
    # With the stock whole, an opening under other rules is as likely to be meant.
    as_opening = misfit(layout, rules)
    if as_opening and not layout.waste and len(layout.stock) >= rules.stock_size - 1:
        cause = (
            f"the layout does not fit these rules. {as_opening} Taken as a game in play, {cause}"
        )
    elif rules.face_down and layout.face_down is None and not has_opening_heights(layout, rules):
        cause += " No card is marked as face down."
    if layout.redeals is None and "first pass" in cause:
        cause += " Give the redeals made, as in 'Redeals: 1'."
    raise fault(span, cause)


def _with_reserves(layout: Piles, rules: Rules) -> Piles:
    """Reserves that are not listed are empty, unless the stock still has their first cards."""
    if any(layout.reserves):
        return layout
    count = len(rules.columns) if rules.stock == "reserve" else 0
    if count and len(layout.stock) == rules.stock_size + count:
        reserves = [[card] for card in layout.stock[:count]]
        return replace(layout, reserves=reserves, stock=layout.stock[count:])
    return replace(layout, reserves=[[] for _ in range(count)])


def _arranged(layout: Piles, rules: Rules) -> Board:
    if len(layout.columns) != len(rules.columns):
        advice = "A board writes an empty column as a line with only ':'."
        if len(layout.columns) > len(rules.columns):
            advice = "If a board's stock takes several lines, indent all but the first."
        raise InputError(
            f"it has {counted(len(layout.columns), 'column')}, "
            f"and the game has {len(rules.columns)}. {advice}"
        )
    base_rank = _base_rank(layout, rules)
    foundations = [_foundation(layout, suit, base_rank) for suit in range(len(SUITS))]
    cards = [*layout.cards_in_play(), *chain(*foundations)]
    missing = sorted(set(range(DECK_SIZE)).difference(cards))
    if len(cards) != DECK_SIZE or len(missing) != cards.count(UNKNOWN):
        counting = f" This counts the foundations from {RANKS[base_rank]}." * any(foundations)
        if counting and rules.base == "dealt" and layout.base_rank is None:
            counting += " Another base rank is given as in 'Base: 7'."
        raise InputError(deck_faults(cards) + counting)
    stand_ins = iter(missing)

    def filled(pile: list[Card]) -> list[Card]:
        return [next(stand_ins) if card == UNKNOWN else card for card in pile]

    down = face_down_cards(layout, rules)
    return arrange(
        rules,
        columns=[filled(column) for column in layout.columns],
        hidden=[_hidden(column, down) for column in layout.columns],
        foundations=foundations,
        stock=filled(layout.stock),
        base_rank=base_rank,
        waste=filled(layout.waste),
        reserves=[filled(pile) for pile in layout.reserves],
        redeals=_redeals(layout, rules),
        unknown=missing,
    )


def _base_rank(layout: Piles, rules: Rules) -> int:
    """Never worked out from the cards that are absent: one left out by a slip would change it."""
    if layout.base_rank is not None:
        return layout.base_rank
    if rules.base == "ace":
        return 0
    piles = [_listed(layout, suit) for suit in range(len(SUITS))]
    ranks = {rank_of(pile[0]) for pile in piles if len(pile) > 1}
    ranks = ranks or {rank_of(card) for card in layout.foundations}
    if len(ranks) != 1:
        raise InputError(
            "its foundations do not show which rank they start from. Give it as in 'Base: 7'."
        )
    return ranks.pop()


def _redeals(layout: Piles, rules: Rules) -> int:
    """Without a limit a file need not count them, though its stock may show that one was made."""
    if layout.redeals is None and layout.stock and rules.passes == "unlimited":
        return int((rules.stock_size - len(layout.stock)) % rules.deal_size != 0)
    return layout.redeals or 0


def _listed(layout: Piles, suit: int) -> list[Card]:
    return [card for card in layout.foundations if suit_of(card) == suit]


def _foundation(layout: Piles, suit: int, base_rank: int) -> list[Card]:
    """A foundation's cards, where the file lists them all or only the top one."""
    listed = _listed(layout, suit)
    if len(listed) != 1:
        return listed
    height = (rank_of(listed[0]) - base_rank) % SUIT_SIZE + 1
    return [SUIT_SIZE * suit + (base_rank + level) % SUIT_SIZE for level in range(height)]


def _hidden(column: list[Card], down: set[Card]) -> int:
    hidden = len(list(takewhile(down.__contains__, column)))
    if down.intersection(column[hidden:]):
        raise InputError(
            f"a face-down card lies on {card_name(column[hidden])}, which is face up. "
            "A column is listed from its covered card to its free one."
        )
    return hidden
