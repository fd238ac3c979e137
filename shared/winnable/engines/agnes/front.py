"""The solver as Python sees it."""

from collections.abc import Callable
from functools import cache

import numpy as np

from winnable.engines.agnes.chunks import TALLY, solve_chunk
from winnable.engines.agnes.game import Pruning, make_game
from winnable.engines.agnes.position import DEAL
from winnable.engines.agnes.search import make_memory
from winnable.engines.kernel.compiler import Array
from winnable.engines.kernel.dealing import make_dealer
from winnable.engines.kernel.signals import DONE, FINISH, PULSE, SIGNALS, STOP
from winnable.errors import InputError, WinnableError
from winnable.game.cards import DECK_SIZE, Deck, check_deck, deck_names
from winnable.game.numbering import Numbering, check_deal_range, numbered_deck
from winnable.game.referee import IllegalMoveError, Move, replay
from winnable.game.rules import Rules
from winnable.limits import DEFAULT_MAX_NODES, MAX_NODES
from winnable.outcomes import LOST, UNKNOWN, VERDICT_MASK, VERDICTS, WON, ChunkResult, Solution

_USUAL_LINE = 1024


class Stopped(WinnableError):
    """The search was stopped before it had a verdict."""


class WrongSolutionError(WinnableError):
    """The referee refused a win. It is a fault of the solver, and the win is not counted."""


class Control:
    """Lets other threads watch a search and end it."""

    def __init__(self) -> None:
        self.signals = np.zeros(SIGNALS, np.int64)

    def stop(self) -> None:
        """End at once, dropping the current deal."""
        self.signals[STOP] = 1

    def finish(self) -> None:
        """End after the current deal."""
        self.signals[FINISH] = 1

    @property
    def pulse(self) -> int:
        """Keeps growing for as long as the search advances."""
        return int(self.signals[PULSE])

    @property
    def done(self) -> int:
        """The deals finished under this control."""
        return int(self.signals[DONE])


class Solver:
    """Solves deals of one game, for one thread at a time. Other threads run meanwhile."""

    def __init__(
        self, rules: Rules, max_nodes: int = DEFAULT_MAX_NODES, pruning: bool | Pruning = True
    ) -> None:
        if not 1 <= max_nodes <= MAX_NODES:
            raise InputError(f"max_nodes goes from 1 to {MAX_NODES:,}", "max_nodes")
        if isinstance(pruning, bool):
            pruning = Pruning.ALL if pruning else Pruning.NONE
        self._rules = rules
        self._games = make_game(rules, pruning)
        try:
            self._memory = make_memory(max_nodes)
        except MemoryError:
            message = f"this machine has too little memory for max_nodes={max_nodes:,}"
            raise InputError(message, "max_nodes") from None

    def solve(self, deck: Deck, control: Control | None = None) -> Solution:
        """One deal's verdict, with a tidy line that the referee has accepted if it is won."""
        deck = check_deck(deck)
        lines: list[tuple[Move, ...]] = []
        result = self._run(
            make_dealer(self._rules, 0, None),
            bytes(deck),
            1,
            control,
            lambda _, moves: lines.append(self._checked(deck, moves)),
        )
        if not result.outcomes:
            raise Stopped("the search was stopped")
        return Solution(VERDICTS[result.outcomes[0] & VERDICT_MASK], result.nodes, *lines)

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

        def check(index: int, moves: tuple[Move, ...]) -> None:
            self._checked(numbered_deck(first_deal + index, self._rules, numbering), moves)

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

        def check(index: int, moves: tuple[Move, ...]) -> None:
            self._checked(tuple(cards[index].tolist()), moves)

        dealers = make_dealer(self._rules, 0, None)
        return self._run(dealers, decks, count, control, check if verify else None)

    def _run(
        self,
        dealers: Array,
        decks: bytes,
        count: int,
        control: Control | None,
        on_win: Callable[[int, tuple[Move, ...]], None] | None,
    ) -> ChunkResult:
        signals = (control or Control()).signals
        cards = np.frombuffer(bytearray(decks), np.uint8)
        outcomes, tallies = np.zeros(count, np.uint8), np.zeros(1, TALLY)
        line = np.zeros(_USUAL_LINE if on_win else 0, np.uint16)
        tally = tallies[0]
        while True:
            solve_chunk(self._games, self._memory, dealers, cards, signals, outcomes, tallies, line)
            length = int(tally["line_length"])
            if not length or on_win is None:
                break
            if length > len(line):
                line = np.zeros(length, np.uint16)
            else:
                on_win(int(tally["done"]) - 1, tuple(map(_move, line[:length].tolist())))
        return ChunkResult(
            outcomes=outcomes[: tally["done"]].tobytes(),
            won=int(tally["verdicts"][WON]),
            lost=int(tally["verdicts"][LOST]),
            unknown=int(tally["verdicts"][UNKNOWN]),
            nodes=int(tally["nodes"]),
            hardest_index=int(tally["hardest_index"]),
            hardest_nodes=int(tally["hardest_nodes"]),
        )

    def _checked(self, deck: Deck, moves: tuple[Move, ...]) -> tuple[Move, ...]:
        try:
            if replay(self._rules, deck, moves).is_won:
                return moves
            fault = "the line ends before the game is won"
        except IllegalMoveError as error:
            fault = str(error)
        cards = " ".join(deck_names(deck))
        raise WrongSolutionError(f"the referee refuses the solver's win of {cards}: {fault}")


@cache
def _move(code: int) -> Move:
    card, column = divmod(code, 64)
    return Move() if code == DEAL else Move(card, column or None)
