"""Checks a reason's sentences against the layout, as a player would, with no engine."""

import re
from itertools import pairwise

from winnable.game.cards import parse_card, suit_of

PLACED = r"(\w\w) \((.*?)\)"


def is_run(board, pile, start, end):
    """Whether the cards from `start` to `end` of a column could be moved as one."""
    cards, by_suit = pile[start : end + 1], board.rules.runs == "suit"
    return start >= board.hidden[board.columns.index(pile)] and (
        board.rules.runs == "any"
        or (
            board.rules.runs != "single"
            and all(board.packs(card, on=under) for under, card in pairwise(cards))
            and not (by_suit and len(set(map(suit_of, cards))) > 1)
        )
    )


def stays_above(board, blocking, pile, low, high):
    """Whether only a move of a blocking card can take the card at `high` off the place `low`."""
    return pile[high] in blocking and all(
        pile[place] in blocking or not is_run(board, pile, place, high)
        for place in range(low + 1, high)
    )


def is_buried(board, blocking, pile, low):
    return any(stays_above(board, blocking, pile, low, high) for high in range(low + 1, len(pile)))


def fills_a_space(board, card):
    return board.rules.spaces in ("any", "reserve") or (
        board.rules.spaces == "top-rank" and board.level(card) == 12
    )


def in_play(board, deals, gone):
    """The cards of the waste and the reserves that can be on top, if those `gone` may be."""
    rules, row = board.rules, board.waste + board.stock
    if board.redeals_left != 0:
        return {
            card
            for place, card in enumerate(row, 1)
            if place == len(row)
            or row[place] in gone
            or (place >= len(board.waste) and (place - len(board.waste)) % rules.draw == 0)
            or any(
                (place - k) % rules.draw == 0 for k in range(len(gone & {*row[: place - 1]}) + 1)
            )
        }
    dealt = board.stock[: deals * rules.deal_size]
    piles = [
        pile + dealt[index :: len(board.reserves)] for index, pile in enumerate(board.reserves)
    ]
    left = [[card for card in pile if card not in gone] for pile in piles or [board.waste + dealt]]
    return {pile[-1] for pile in left if pile}


def stock_cards_played(board, blocking):
    """Those that can be played while the blocking cards stay, and those that reach a column."""
    columns = board.columns
    free = {c for p in columns for at, c in enumerate(p) if not is_buried(board, blocking, p, at)}
    has_space = not all(is_buried(board, blocking, pile, -1) for pile in columns)
    home = {card for pile in board.foundations for card in pile}
    gone, packed = set(), set()
    for deals in range(len(board.stock) + 1):
        progress = None
        while progress != (progress := len(home) + len(packed)):
            at_hand = in_play(board, deals, gone) | gone
            for card in at_hand | free:
                if sum(suit_of(other) == suit_of(card) for other in home) == board.level(card):
                    home.add(card)
            for card in at_hand | (home - free if board.rules.take_back else set()):
                fits = any(board.packs(card, on=parent) for parent in free | packed)
                if fits or (has_space and fills_a_space(board, card)):
                    packed.add(card)
            gone |= at_hand & (home | packed)
    return gone, packed


def check_block(board, reason):
    """Every sentence is true, and together they leave no blocking card a first move."""
    blocking = set(map(parse_card, reason.cards))
    talon = {card for pile in (board.stock, board.waste, *board.reserves) for card in pile}
    needs_order = "stock" in reason.text or "never in a column" in reason.text
    played, packed = stock_cards_played(board, blocking) if needs_order else (talon, None)

    def check_place(card, place):
        if cover := re.fullmatch(r"(?:it is )?under (\w\w)", place):
            (pile,) = (pile for pile in board.columns if card in pile)
            low, high = pile.index(card), pile.index(parse_card(cover[1]))
            assert low < high and stays_above(board, blocking, pile, low, high)
        elif place == "in a cell":
            assert [card] in board.cells and card in blocking
        elif place == "at home":
            assert card in board.foundations[suit_of(card)]
            assert not board.rules.take_back or card not in stock_cards_played(board, blocking)[1]
        else:
            assert (
                card in talon - {"stuck in the stock": played, "never in a column": packed}[place]
            )

    assert all(cell and cell[0] in blocking for cell in board.cells)
    for name in reason.cards:
        card = parse_card(name)
        sentence = re.search(f"{name} could only go home (.*?)\\.", reason.text)[1]
        home, _, rest = sentence.partition(",")
        if after := re.fullmatch(f"after {PLACED}", home):
            needed = parse_card(after[1])
            assert suit_of(needed) == suit_of(card) and board.level(needed) < board.level(card)
            assert after[2] not in ("at home", "in a cell", "never in a column")
            check_place(needed, after[2])
        else:
            check_place(card, re.fullmatch(r"once it is bare \((it is under ..)\)", home)[1])
        parents = {parse_card(parent): place for parent, place in re.findall(PLACED, rest)}
        assert parents.keys() == {other for other in range(52) if board.packs(card, on=other)}
        for parent, place in parents.items():
            check_place(parent, place)
        assert fills_a_space(board, card) == ("into a space" in rest)
        if "into a space" in rest:
            assert all(is_buried(board, blocking, pile, -1) for pile in board.columns)
    if stock := re.search(r"stock is dealt, (only|none)?(.*) can n?ever be played", reason.text):
        named = set(map(parse_card, re.findall(r"\b\w[CDHS]\b", stock[2])))
        assert played <= named if stock[1] else played.isdisjoint(named)
