"""Why a position is lost, in words that a player can check.

It runs the core's relaxation as plain Python, so that nobody waits for a compiler.
"""

from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np

from winnable.engines.general.core.game import Lemma, make_game
from winnable.engines.general.core.position import CELL, HOME, POSITION, START, TALON, read_piles
from winnable.engines.general.core.relaxation import RELAXED, is_dead_end
from winnable.engines.general.core.view import VIEW, survey
from winnable.engines.kernel.piles import make_piles
from winnable.game.cards import DECK_SIZE, SUIT_SIZE, card_name
from winnable.game.referee import Board
from winnable.game.tables import ALL, by_level, cards_in


@dataclass(frozen=True)
class Reason:
    text: str
    cards: tuple[str, ...] = ()
    """The cards that block each other, or that can never move."""


def why_lost(board: Board) -> Reason:
    """For a position that a search has proved lost."""
    if not board.legal_moves():
        return Reason("No move is left.")
    generous = _Relaxation(_with_the_stock_at_hand(board))
    if blocking := generous.fewest_stuck(generous.tableau, excused=ALL & ~generous.tableau):
        return _describe_block(generous, blocking)
    real = _Relaxation(board)
    if not real.is_lost(excused=0):
        return Reason("No simple block explains it: the search had to rule out every line of play.")
    is_dealt_aside = board.rules.stock != "columns" and not board.rules.reserve
    blocking = is_dealt_aside and real.fewest_stuck(real.tableau, excused=0)
    if blocking and not blocking & real.easy.away:
        return _describe_block(real, blocking)
    return _describe_stuck(real, real.fewest_stuck(ALL, excused=0) & ~real.easy.away)


class _Relaxation:
    def __init__(self, board: Board) -> None:
        self.board, self.game = board, _plain(make_game(board.rules, Lemma.ALL))
        self._start, self._position, self._view, self.easy = (
            _plain(np.zeros(1, dtype)) for dtype in (START, POSITION, VIEW, RELAXED)
        )
        read_piles(self.game, _plain(make_piles(board)), self._start, self._position)
        survey(self.game, self._start, self._position, self._view)
        self.talon = int(self._view.on[TALON])
        self.cells = int(self._view.on[CELL])
        self.tableau = int(ALL & ~self.talon & ~self._view.on[HOME])  # with the cells

    def is_lost(self, excused: int) -> bool:
        return is_dead_end(self.game, self._start, self._position, self._view, self.easy, excused)

    def fewest_stuck(self, among: int, excused: int) -> int:
        """Some of these cards, which lose the game even if the rest of them may be put aside.

        None can be left out. Afterwards `easy` shows which are stuck, and which move too late.
        """
        if not self.is_lost(excused):
            return 0
        for card in cards_in(among & self.easy.away) + cards_in(among & ~self.easy.away):
            if self.is_lost(excused | 1 << card):
                excused |= 1 << card
        self.is_lost(excused)
        return int(among & ~excused)

    def name(self, card: int) -> str:
        return card_name(by_level(card, -self.board.base_rank))

    def last_above(self, card: int) -> int:
        """The last of the cards on this one that never get away."""
        while (above := int(self._view.on[card] & ~self.easy.away)) != 0:
            card = cards_in(above)[0]
        return card


def _plain(records: Any) -> Any:
    """A record as Python's own numbers and lists."""
    return SimpleNamespace(**{name: records[0][name].tolist() for name in records.dtype.names})


def _with_the_stock_at_hand(board: Board) -> Board:
    """The same columns, with every other card in play at once."""
    generous = board.copy()
    talon = {"stock": "waste", "draw": 1, "passes": "unlimited", "reserve": ()}
    generous.rules = board.rules.model_copy(update=talon)
    generous.stock = [card for pile in (board.stock, board.waste, *board.reserves) for card in pile]
    generous.waste, generous.reserves = [], []
    return generous


def _describe_block(relaxation: _Relaxation, blocking: int) -> Reason:
    cards = cards_in(blocking)
    names = tuple(map(relaxation.name, cards))
    opening = f"{names[0]} can never move."
    if len(names) > 1:
        opening = f"{_listed(names)} block each other: none of them can be the first to move."
    sentences = [opening, *(_describe_needs(relaxation, card) for card in cards)]
    if blocking & relaxation.game.fillers:
        sentences.append("No column can be emptied, since each holds one of them.")
    if relaxation.cells:
        sentences.append("No cell can be freed, since each holds one of them.")
    if stuck := relaxation.talon & ~relaxation.easy.away:
        sentences.append(_describe_stock(relaxation, stuck))
    return Reason(" ".join(sentences), names)


def _describe_stock(relaxation: _Relaxation, stuck: int) -> str:
    played, kept = (
        list(map(relaxation.name, cards_in(each))) for each in (relaxation.talon & ~stuck, stuck)
    )
    if len(kept) <= len(played):
        return f"Meanwhile, as the stock is dealt, {_listed(kept)} can never be played."
    which = f"only {_listed(played)}" if played else "none of its cards"
    return f"Meanwhile, as the stock is dealt, {which} can ever be played."


def _describe_needs(relaxation: _Relaxation, card: int) -> str:
    name = relaxation.name

    def place(other: int) -> str:
        if relaxation.cells >> other & 1:
            return "in a cell"
        if relaxation.tableau >> other & 1:
            return f"under {name(relaxation.last_above(other))}"
        if relaxation.talon >> other & 1:
            return (
                "never in a column" if relaxation.easy.home >> other & 1 else "stuck in the stock"
            )
        return "at home"

    suit = range(card - card % SUIT_SIZE, DECK_SIZE)
    needed = next(other for other in suit if not relaxation.easy.home >> other & 1)
    home = f"go home after {name(needed)} ({place(needed)})"
    if needed == card:
        home = f"go home once it is bare (it is {place(card)})"
    parents = [f"{name(each)} ({place(each)})" for each in cards_in(relaxation.game.parents[card])]
    packing = f", or onto {_listed(parents, 'or')}" if parents else ""
    space = ", or into a space" if relaxation.game.fillers >> card & 1 else ""
    return f"{name(card)} could only {home}{packing}{space}."


def _describe_stuck(relaxation: _Relaxation, stuck: int) -> Reason:
    names = tuple(map(relaxation.name, cards_in(stuck)))
    return Reason(
        f"{_listed(names)} can never move, in the order that the cards lie and are dealt. That"
        " holds even if every card that could move elsewhere stayed within reach.",
        names,
    )


def _listed(words: tuple[str, ...] | list[str], last: str = "and") -> str:
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else words[0]
