"""The seam between the engines and those who use them. Importing it compiles and loads nothing."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Self

from winnable.engines.control import Control
from winnable.engines.restating import restated
from winnable.engines.widths import NARROW_COLUMNS
from winnable.errors import WinnableError
from winnable.game.cards import Deck
from winnable.game.referee import Board
from winnable.game.rules import Rules
from winnable.jobs.deals import Deals
from winnable.jobs.question import Question
from winnable.outcomes import ChunkResult, Solution


class Stopped(WinnableError):
    """The search was stopped before it had a verdict."""


class WrongSolutionError(WinnableError):
    """The referee refused a line. It is a fault of the engine, and the deal is not counted."""


class Solver(ABC):
    """Answers one question, for one thread at a time. Other threads run meanwhile."""

    @classmethod
    @abstractmethod
    def of(cls, question: Question) -> Self:
        """A solver, with the memory that the question's budget needs."""

    @classmethod
    @abstractmethod
    def is_compiled(cls) -> bool:
        """Whether the engine is ready without being compiled. If so, this loads it."""

    @classmethod
    @abstractmethod
    def warm_up(cls) -> None:
        """Load the engine, or compile it if this machine has not done so before."""

    @abstractmethod
    def solve(self, start: Deck | Board, control: Control | None = None) -> Solution:
        """One verdict, with moves that the referee has accepted. Raises `Stopped` if stopped."""

    @abstractmethod
    def solve_deals(
        self, deals: Deals, control: Control | None = None, verify: bool = False
    ) -> ChunkResult:
        """The deals' outcomes, as far as `control` lets it go. `verify` replays every win."""


@dataclass(frozen=True)
class Engine:
    """An engine by name. Its code is imported only when a question needs it."""

    name: str
    version: str
    """Changes whenever the search does, since that can change which deals fit a budget."""
    solver_path: str
    carries_on: tuple[str, ...] = ()
    """Earlier versions whose jobs it may go on with, oldest first. A proved verdict is a fact, but
    a blind player's result depends on the version."""
    plays: Mapping[str, tuple[object, ...]] | None = field(default=None, compare=False)
    """For a fast engine, the values that it plays of every option but `columns`."""

    def can_play(self, rules: Rules) -> bool:
        return self.plays is None or all(
            len(value) <= NARROW_COLUMNS if name == "columns" else value in self.plays[name]
            for name, value in restated(rules)
        )

    @property
    def solver(self) -> type[Solver]:
        found: type[Solver] = resolve_name(self.solver_path)
        return found
