"""Deals and positions as files."""

import json
from collections.abc import Callable
from dataclasses import replace
from itertools import chain
from typing import Literal, get_args

from winnable.errors import InputError
from winnable.game.cards import RANKS, Card, Deck, card_name, deck_names, rank_of
from winnable.game.dealfiles.numerals import DIGITS, PAIRS
from winnable.game.dealfiles.objects import TABLEAU
from winnable.game.dealfiles.piles import Piles, hidden_in, misfit
from winnable.game.referee import Board
from winnable.game.rules import Rules
from winnable.game.tokens import UNKNOWN, UNKNOWN_NAME

Format = Literal["sequence", "quagnes", "board", "solvitaire", "digits"]
FORMATS: tuple[Format, ...] = get_args(Format)
POSITION_FORMATS: tuple[Format, ...] = ("board", "solvitaire")


def write_deal(deck: Deck, rules: Rules, format: str) -> str:
    """A deal in one of `FORMATS`, ending in a line break. Join several to make a file of many."""
    match format:
        case "sequence":
            return " ".join(deck_names(deck)) + "\n"
        case "quagnes":  # It reads fixed widths.
            return "".join("({:2}, {})\n".format(*PAIRS[card]) for card in deck)
        case "digits":
            return "".join(DIGITS[card] for card in deck) + "\n"
    return write_position(Board(rules, deck), format)


def write_position(board: Board, format: str) -> str:
    """An opening or a game in play in one of `POSITION_FORMATS`, ending in a line break."""
    if format not in FORMATS:
        raise InputError(f"Unknown format {format!r}. Use one of: {', '.join(FORMATS)}.", "format")
    if format not in POSITION_FORMATS:
        advice = f"Write a position as {' or '.join(POSITION_FORMATS)}."
        raise InputError(f"The {format} format holds only a whole deck. {advice}", "format")
    return (_as_board if format == "board" else _as_solvitaire)(_piles_of(board), board) + "\n"


def _piles_of(board: Board) -> Piles:
    """A board's piles, with only the facts that a reader could not tell from them."""

    def named(pile: list[Card]) -> list[Card]:
        return [UNKNOWN if card in board.unknown else card for card in pile]

    rules, tops = board.rules, [pile[-1] for pile in board.foundations if pile]
    piles = Piles(list(map(named, board.columns)), tops, board.reserves, board.waste)
    piles.stock, piles.cells = named(board.stock), board.cells
    if any(board.hidden) or any(hidden_in(piles, rules)):
        piles.hidden = board.hidden
    if rules.base == "dealt" and set(map(rank_of, tops)) != {board.base_rank}:
        piles.base_rank = board.base_rank
    if rules.passes != 1 and (board.redeals or board.unknown or misfit(piles, rules)):
        return replace(piles, redeals=board.redeals)
    return piles


def _names(pile: list[Card], hidden: int = 0, down: Callable[[str], str] = str) -> list[str]:
    return [
        UNKNOWN_NAME if card == UNKNOWN else (down if place < hidden else str)(card_name(card))
        for place, card in enumerate(pile)
    ]


def _slots(piles: list[list[Card]]) -> list[str]:
    return ["".join(_names(pile)) or "-" for pile in piles]


def _as_board(piles: Piles, board: Board) -> str:
    """In the order of lines that PySolFC's generator uses."""
    rules = board.rules
    lines = [["Talon:", *_names(piles.stock)]] if rules.stock_size else []
    if piles.waste:
        lines.append(["Waste:", *_names(piles.waste)])
    if piles.redeals is not None:
        lines.append(["Redeals:", str(piles.redeals)])
    if piles.base_rank is not None:
        lines.append(["Base:", RANKS[piles.base_rank]])
    if piles.foundations:
        lines.append(["Foundations:", *("-".join(top[::-1]) for top in _names(piles.foundations))])
    if any(piles.cells):
        lines.append(["Freecells:", *_slots(piles.cells)])
    if len(rules.reserve) == 1:
        lines.append(["Reserve:", *_names(piles.reserves[0])])
    elif any(len(pile) > 1 for pile in piles.reserves):
        lines += [[f"Reserve {n}:", *_names(pile)] for n, pile in enumerate(piles.reserves, 1)]
    elif piles.reserves:
        lines.append(["Reserve:" if rules.cells else "Freecells:", *_slots(piles.reserves)])
    if piles.hidden and not any(piles.hidden):
        lines.append(["Face down: none"])
    # As in Freecell Solver's output, the colons keep an empty column from being a blank line.
    mark = [":"] if misfit(piles, rules) else []
    for column, hidden in zip(piles.columns, board.hidden, strict=True):
        lines.append(mark + _names(column, hidden, "<{}>".format))
    return "\n".join(map(" ".join, lines))


def _as_solvitaire(piles: Piles, board: Board) -> str:
    """It refuses other keys than its own, so ours are written only where a position needs them."""

    def names(pile: list[Card], hidden: int = 0) -> list[str]:
        written = _names(pile, hidden, lambda name: name[0] + name[1].lower())
        return [name.replace("T", "10") for name in written]

    reserves = list(map(names, piles.reserves))
    is_flat = set(map(len, reserves)) == {1} or len(board.rules.reserve) == 1
    # Without a limit, redeals matter only as proof that there has been a deal.
    has_redeals = board.redeals_left is not None or board.rules.late_spaces
    deal = {
        TABLEAU: list(map(names, piles.columns, board.hidden)),
        "foundations": names(list(chain(*board.foundations))),
        "cells": any(piles.cells) and ["".join(names(cell)) for cell in piles.cells],
        "reserve": list(chain(*reserves)) if is_flat else reserves,
        "stock": names(piles.stock[::-1]),
        "waste": names(piles.waste),
        "base": piles.base_rank is not None and not piles.foundations and RANKS[piles.base_rank],
        "redeals": has_redeals and piles.redeals,
    }
    kept = ["stock"] if board.rules.stock_size else []
    deal = {key: value for key, value in deal.items() if value or key in kept}
    return json.dumps(deal | ({"face down": []} if piles.hidden and not any(piles.hidden) else {}))
