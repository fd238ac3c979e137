"""The kernel as Python sees it. Every line that it gives has been replayed by the referee."""

import threading
from functools import lru_cache
from typing import Any

import numba
import numpy as np

from winnable.engines.control import STOP, Control
from winnable.engines.general.core.game import Lemma, lemmas_that_hold, make_game
from winnable.engines.general.core.position import FACE_DOWN, HOME
from winnable.engines.general.core.table import ROOT, index_size, room_for
from winnable.engines.general.core.view import VIEW
from winnable.engines.general.lines import moves_of
from winnable.engines.general.tracing import STEP_CODE
from winnable.engines.kernel.compiler import Array
from winnable.engines.kernel.loading import compile_in_a_child, is_kept_on_disk, load_cached
from winnable.engines.kernel.piles import PILES, make_piles
from winnable.engines.lines.beam import HEAP_SIZE, STAGES, WIDEST
from winnable.engines.lines.entrance import BEAM, SCORE, SHORTEST, TABLES, search
from winnable.engines.lines.nodes import DESK, LONGEST, NODE, Memory
from winnable.engines.lines.weights import guide_for
from winnable.engines.protocol import Stopped, WrongSolutionError
from winnable.errors import InputError
from winnable.game.cards import DECK_SIZE, deck_names, rank_of
from winnable.game.measures import score_of
from winnable.game.referee import Board, IllegalMoveError, Move, play_moves
from winnable.game.rules import Rules

Line = tuple[Move, ...]

# No beam makes more nodes than this.
BEAM_NODES = 600_000


_of_the_thread = threading.local()


def own_search() -> "LineSearch":
    """The calling thread's. Fresh memory for each deal would take longer than most searches."""
    if not hasattr(_of_the_thread, "search"):
        _of_the_thread.search = LineSearch()
    found: LineSearch = _of_the_thread.search
    return found


class LineSearch:
    """The searches from one position after another, for one thread at a time."""

    def __init__(self) -> None:
        self._memory = _make_memory(BEAM_NODES)
        self._desk = self._memory.desks[0]

    @classmethod
    def is_compiled(cls) -> bool:
        return load_cached(search, _signature())

    @classmethod
    def warm_up(cls) -> None:
        if is_kept_on_disk(search) and not cls.is_compiled():
            compile_in_a_child(cls)
        cls.compile()

    @classmethod
    def compile(cls) -> None:
        search.compile(_signature())

    def start_from(self, board: Board, control: Control) -> None:
        self._board, self._piles, self._signals = board, make_piles(board), control.signals
        self._guide, self._has_tables = guide_for(board.rules), False

    def beam(
        self, width: int, limit: int | None = None, greed: int = 1, noise: int = 0, seed: int = 0
    ) -> bool:
        """Whether it finds a win of under `limit` moves. `line` then gives that.

        With `noise` it must choose for itself when to deal, and gets no help from stages.
        """
        limit, guide = LONGEST if limit is None else min(limit, LONGEST), self._guide
        self._desk["weights"] = tuple(greed * weight for weight in guide.weights)
        asked = {
            "width": width,
            "stages": 1 if noise else guide.stages,
            "noise": noise,
            "seed": seed << 32,
        }
        checks = Lemma.RELAXATION if guide.checks else Lemma.NONE
        self._run_for_length(BEAM, self._memory, checks, limit=limit, **asked)
        return bool(self._desk["limit"] < limit)

    def line(self) -> Line:
        """The win of the last beam."""
        return self._line(self._memory, DECK_SIZE)

    def safe_moves(self) -> Line:
        """The safe moves home with which the last beam began, if it found no win."""
        return self._line(self._memory, None)

    def shortest(self, limit: int, max_nodes: int) -> tuple[Line | None, int]:
        """Any win found of under `limit` moves, and a length that no win is under."""
        memory, limit = self._with_room(max_nodes), min(limit, LONGEST)
        self._run_for_length(SHORTEST, memory, Lemma.NONE, limit=limit)
        line = self._line(memory, DECK_SIZE) if self._desk["limit"] < limit else None
        return line, int(min(self._desk["bound"], self._desk["limit"]))

    def best_score(self, max_nodes: int) -> tuple[Line, int]:
        """The line to the best score found, and a score that none is above."""
        memory = self._with_room(max_nodes)
        self._run(SCORE, _games(self._board.rules, Lemma.ALL, Lemma.ALL), memory, shifts_late=False)
        return self._line(memory, int(self._desk["limit"])), int(self._desk["bound"])

    def _with_room(self, max_nodes: int) -> Memory:
        """What a large search took is given back when it ends."""
        budget = room_for(max_nodes)
        if budget <= BEAM_NODES:
            return self._memory._replace(nodes=self._memory.nodes[: budget + 2])
        try:
            nodes, index = np.zeros(budget + 2, NODE), np.zeros(index_size(budget), np.int64)
        except MemoryError:
            message = f"this machine has too little memory for max_nodes={max_nodes:,}"
            raise InputError(message, "max_nodes") from None
        return self._memory._replace(nodes=nodes, index=index)

    def _run_for_length(self, kind: int, memory: Memory, checks: Lemma, **asked: int) -> None:
        rules = self._board.rules
        games = _games(rules, Lemma.LATE_DEALS | Lemma.SAFE_HOME | checks, Lemma.NONE)
        if not self._has_tables:
            self._run(TABLES, games, memory)
            self._has_tables = True
        self._run(kind, games, memory, shifts_late=_shifts_late(rules), **asked)

    def _run(self, kind: int, games: Array, memory: Memory, **asked: int) -> None:
        for name, value in {"budget": len(memory.nodes) - 2, **asked}.items():
            self._desk[name] = value
        search(kind, games, self._piles, memory, self._signals)
        if self._signals[STOP]:
            raise Stopped("the search was stopped")

    def _line(self, memory: Memory, score: int | None) -> Line:
        """The line to the best node, and from there home if it is to win."""
        nodes, node = memory.nodes, min(self._desk["best"], self._desk["last"])
        under, codes = nodes["position"]["under"][node], []
        while node != ROOT:
            codes.append(STEP_CODE * int(nodes["card"][node]) + int(nodes["target"][node]))
            node = nodes["parent"][node]
        codes.reverse()
        if score == DECK_SIZE:
            codes += [STEP_CODE * card + HOME for card in _in_order_home(under.tolist())]
        try:
            line = moves_of(self._board, codes)
            if score in (None, score_of(play_moves(self._board, line))):
                return line
            fault = f"the line does not bring {score} cards home"
        except IllegalMoveError as error:
            fault = str(error)
        columns = " / ".join(" ".join(deck_names(column)) for column in self._board.columns)
        raise WrongSolutionError(f"the referee refuses a line for {columns}: {fault}")


def _in_order_home(under: list[int]) -> list[int]:
    """The cards that are not home, the lowest first, and of one level those on top first."""

    def depth(card: int) -> int:
        return 1 + depth(under[card] & ~FACE_DOWN) if card < DECK_SIZE else 0

    out = (card for card in range(DECK_SIZE) if under[card] != HOME)
    return sorted(out, key=lambda card: (rank_of(card), -depth(card)))


@lru_cache(maxsize=16)
def _games(rules: Rules, listing: Lemma, taking: Lemma) -> Array:
    return np.concatenate([make_game(rules, listing), make_game(rules, taking)])


def _shifts_late(rules: Rules) -> bool:
    """Like parents must differ in nothing but that one can go home."""
    are_alike = Lemma.LIKE_PARENTS in lemmas_that_hold(rules)
    return are_alike and not rules.cells and rules.space_takes == "run"


def _make_memory(budget: int) -> Memory:
    return Memory(
        np.zeros(1, DESK),
        np.zeros(budget + 2, NODE),
        np.zeros(index_size(budget), np.int64),
        np.zeros(2 * WIDEST, VIEW),
        np.zeros((STAGES, HEAP_SIZE), np.int64),
    )


def _signature() -> tuple[Any, ...]:
    games = _games(Rules(), Lemma.NONE, Lemma.NONE)
    return tuple(
        map(numba.typeof, (0, games, np.zeros(1, PILES), _make_memory(0), Control().signals))
    )
