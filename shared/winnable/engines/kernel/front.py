"""A compiled engine as Python sees it."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, ClassVar

import numba
import numpy as np

from winnable.engines.control import Control
from winnable.engines.kernel.compiler import Array
from winnable.engines.kernel.dealing import make_dealer, make_position_dealer
from winnable.engines.kernel.loading import compile_in_a_child, is_kept_on_disk, load_cached
from winnable.engines.kernel.tally import DEAL_MOVE, MOVE_STEP, REDEAL_MOVE, TALLY
from winnable.engines.protocol import Solver, Stopped, WrongSolutionError
from winnable.errors import InputError
from winnable.game.cards import DECK_SIZE, Deck, deck_names
from winnable.game.numbering import Numbering, check_deal_range, numbered_deck
from winnable.game.referee import Board, IllegalMoveError, Move, play_moves
from winnable.game.rules import Rules
from winnable.jobs.deals import Deals
from winnable.jobs.question import Question
from winnable.limits import MAX_NODES
from winnable.outcomes import LOST, UNKNOWN, VERDICT_MASK, VERDICTS, WON, ChunkResult, Solution

_USUAL_LINE = 1024


class CompiledSolver(Solver):
    """A solver with one compiled entrance, which is called as

        entrance(*own, dealers, decks, signals, outcomes, tallies, line)

    It goes on from `tally.done` until every outcome is written or a signal ends the work. Given
    room for a `line`, it returns after each deal that has one, too. If the moves do not fit,
    `tally.line_length` says how much room they need, and the deal is not counted.
    """

    entrance: ClassVar[Any]
    example: ClassVar[Question]
    """A question that needs next to no memory. Its solver shows the entrance's types."""

    def __init__(self, rules: Rules, *own: object) -> None:
        self._rules, self._own = rules, own

    @classmethod
    def is_compiled(cls) -> bool:
        return load_cached(cls.entrance, cls._signature())

    @classmethod
    def warm_up(cls) -> None:
        if is_kept_on_disk(cls.entrance) and not cls.is_compiled():
            compile_in_a_child(cls)
        cls.compile()

    @classmethod
    def compile(cls) -> None:
        cls.entrance.compile(cls._signature())

    @classmethod
    def _signature(cls) -> tuple[Any, ...]:
        dealers, cards = make_dealer(cls.example.rules, 0, None), np.zeros(0, np.uint8)
        shared = dealers, cards, Control().signals, cards, np.zeros(1, TALLY), _line(0)
        solver = cls.of(cls.example)
        return tuple(map(numba.typeof, (*solver._own, *shared, *solver._room_for_tries(0))))

    def _room_for_tries(self, count: int) -> tuple[Array, ...]:
        """An engine that counts each deal's won tries gives one array of bytes, to follow `line`.

        It is empty if the question has no `tries`.
        """
        return ()

    def solve_deals(
        self, deals: Deals, control: Control | None = None, verify: bool = False
    ) -> ChunkResult:
        if deals.decks is not None:
            return self.solve_decks(deals.decks, control, verify)
        return self.solve_range(deals.first, deals.count, deals.numbering, control, verify)

    def solve(self, start: Deck | Board, control: Control | None = None) -> Solution:
        board = start if isinstance(start, Board) else Board(self._rules, start)
        lines: list[tuple[Move, ...]] = []

        def keep(_index: int, verdict: int, codes: Sequence[int]) -> None:
            lines.append(self._checked(board, verdict, codes))

        result = self._run(make_position_dealer(board), b"", 1, control, keep)
        if not result.outcomes:
            raise Stopped("the search was stopped")
        verdict = result.outcomes[0] & VERDICT_MASK
        moves = lines[0] if lines else self._checked(board, verdict, ())
        return Solution(VERDICTS[verdict], result.nodes, moves, *result.tries_won)

    def solve_range(
        self,
        first_deal: int,
        count: int,
        numbering: Numbering = "winnable",
        control: Control | None = None,
        verify: bool = False,
    ) -> ChunkResult:
        """Solve numbered deals. With `verify`, the referee deals each won deal and replays it."""
        check_deal_range(first_deal, count, numbering, self._rules)

        def check(index: int, verdict: int, codes: Sequence[int]) -> None:
            deck = numbered_deck(first_deal + index, self._rules, numbering)
            self._checked(Board(self._rules, deck), verdict, codes)

        dealers = make_dealer(self._rules, first_deal, numbering)
        return self._run(dealers, b"", count, control, check if verify else None)

    def solve_decks(
        self, decks: bytes, control: Control | None = None, verify: bool = False
    ) -> ChunkResult:
        """Solve decks that lie end to end, a byte for each card."""
        count, spare = divmod(len(decks), DECK_SIZE)
        cards = np.frombuffer(decks, np.uint8, count * DECK_SIZE).reshape(count, DECK_SIZE)
        if spare or (np.sort(cards) != np.arange(DECK_SIZE)).any():
            raise InputError("every deck must hold each of the 52 cards once", "decks")

        def check(index: int, verdict: int, codes: Sequence[int]) -> None:
            self._checked(Board(self._rules, tuple(cards[index].tolist())), verdict, codes)

        dealers = make_dealer(self._rules, 0, None)
        return self._run(dealers, decks, count, control, check if verify else None)

    def _run(
        self,
        dealers: Array,
        decks: bytes,
        count: int,
        control: Control | None,
        on_line: Callable[[int, int, Sequence[int]], None] | None,
    ) -> ChunkResult:
        signals = (control or Control()).signals
        cards = np.frombuffer(bytearray(decks), np.uint8)
        outcomes, tallies = np.zeros(count, np.uint8), np.zeros(1, TALLY)
        line = _line(_USUAL_LINE if on_line else 0)
        tally, tries_won = tallies[0], self._room_for_tries(count)
        while True:
            self.entrance(*self._own, dealers, cards, signals, outcomes, tallies, line, *tries_won)
            length = int(tally["line_length"])
            if not length or on_line is None:
                break
            if length > len(line):
                line = _line(length)
            else:
                index = int(tally["done"]) - 1
                on_line(index, outcomes[index] & VERDICT_MASK, line[:length].tolist())
        return ChunkResult(
            outcomes=outcomes[: tally["done"]].tobytes(),
            won=int(tally["verdicts"][WON]),
            lost=int(tally["verdicts"][LOST]),
            unknown=int(tally["verdicts"][UNKNOWN]),
            nodes=int(tally["nodes"]),
            hardest_index=int(tally["hardest_index"]),
            hardest_nodes=int(tally["hardest_nodes"]),
            tries_won=b"".join(each[: tally["done"]].tobytes() for each in tries_won),
        )

    def _moves_of(self, start: Board, codes: Sequence[int]) -> tuple[Move, ...]:
        """The moves of a line that the entrance wrote."""
        return tuple(map(_move, codes))

    def _checked(self, board: Board, verdict: int, codes: Sequence[int]) -> tuple[Move, ...]:
        try:
            moves = self._moves_of(board, codes)
            if play_moves(board, moves).is_won == (verdict == WON):
                return moves
            fault = "the line ends before the game is won" if verdict == WON else "the line wins"
        except IllegalMoveError as error:
            fault = str(error)
        columns = " / ".join(" ".join(deck_names(column)) for column in board.columns)
        raise WrongSolutionError(f"the referee refuses the solver's line for {columns}: {fault}")


def allocate(make_memory: Callable[[int], object], max_nodes: int) -> object:
    """A search's memory. Raises InputError if there can be none for this budget."""
    if not 1 <= max_nodes <= MAX_NODES:
        raise InputError(f"max_nodes goes from 1 to {MAX_NODES:,}", "max_nodes")
    try:
        return make_memory(max_nodes)
    except MemoryError:
        message = f"this machine has too little memory for max_nodes={max_nodes:,}"
        raise InputError(message, "max_nodes") from None


def _line(room: int) -> Array:
    return np.zeros(room, np.uint16)


@cache
def _move(code: int) -> Move:
    if code in (DEAL_MOVE, REDEAL_MOVE):
        return Move(redeal=code == REDEAL_MOVE)
    card, column = divmod(code, MOVE_STEP)
    return Move(card, column or None)
