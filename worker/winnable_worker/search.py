"""Solves what was claimed. It runs in a thread of its own, and knows nothing of Redis."""

from winnable.engines.choice import solver_for
from winnable.engines.control import Control
from winnable.engines.protocol import Solver, Stopped
from winnable.engines.tasks import Findings, run_task
from winnable.errors import InputError
from winnable.jobs.question import Question
from winnable.ledger.assignments import Chunk, Finished, Task
from winnable.outcomes import ChunkResult

# The next chunk is usually of the same job, and fresh memory would slow it by a few percent.
_kept: dict[Question, Solver] = {}


class TooSmallError(Exception):
    """This process was refused the memory for a budget."""


def release_solver() -> None:
    """Gives back the memory of the last search, once that has ended."""
    _kept.clear()


def _solver_for(question: Question) -> Solver:
    solver = _kept.get(question)
    if solver is None:
        # First, since two large budgets may not fit together.
        release_solver()
        try:
            solver = _kept[question] = solver_for(question)
        except MemoryError:
            raise TooSmallError("this machine has too little memory") from None
        except InputError as error:
            if error.field == "max_nodes":
                raise TooSmallError(str(error)) from None
            raise
    return solver


class Search:
    """The search for one lease. Other threads may watch it and end it."""

    def __init__(self) -> None:
        self._control = Control()
        self._ending = self._in_chunk = False
        self._calls = 0

    @property
    def progress(self) -> tuple[int, ...]:
        """Keeps changing for as long as the search advances."""
        return self._calls, self._control.done, self._control.pulse

    def finish(self) -> None:
        """Ends after the current deal."""
        self._ending = True
        if self._in_chunk:
            self._control.finish()

    def stop(self) -> None:
        """Ends at once, dropping the current deal."""
        self._ending = True
        self._control.stop()

    def solve_chunk(self, chunk: Chunk) -> Finished:
        """The outcomes of the chunk's deals, as far as they were finished."""
        self._in_chunk = True
        solver = _solver_for(chunk.spec.question)
        if chunk.previous is not None:
            return self._retry(solver, chunk, chunk.previous)
        result = self._solve(solver, chunk, 0, chunk.stop - chunk.start)
        return Finished(
            result.outcomes,
            result.nodes,
            result.hardest_index,
            result.hardest_nodes,
            result.tries_won,
        )

    def solve_task(self, task: Task) -> list[Findings]:
        """The findings about the positions that have none yet, as far as they were finished."""
        spec, solver = task.spec, _solver_for(task.spec.question)
        findings: list[Findings] = []
        for index in range(len(task.found), task.size):
            if self._ending and findings:
                break
            self._calls += 1
            one = spec.model_copy(update={"decks": spec.decks[index : index + 1]})
            try:
                findings += run_task(one, solver, self._control)
            except Stopped:
                break
        return findings

    def _retry(self, solver: Solver, chunk: Chunk, previous: bytes) -> Finished:
        """Solves only the deals that the retry is for. The others keep their outcomes."""
        outcomes = bytearray(previous)
        nodes: dict[int, int] = {}
        for index in chunk.owed_indexes:
            result = None if self._ending and nodes else self._solve(solver, chunk, index, 1)
            if result is None or not result.outcomes:
                del outcomes[index:]
                break
            outcomes[index], nodes[index] = result.outcomes[0], result.nodes
        hardest = max(nodes, key=nodes.__getitem__, default=None)
        most = max(nodes.values(), default=0)
        return Finished(bytes(outcomes), sum(nodes.values()), hardest, most)

    def _solve(self, solver: Solver, chunk: Chunk, index: int, count: int) -> ChunkResult:
        self._calls += 1
        return solver.solve_deals(chunk.deals.part(index, count), self._control, chunk.spec.verify)
