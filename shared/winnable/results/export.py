"""A job's deals as CSV or JSON Lines, a row for each finished deal that passes a filter."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from winnable.errors import InputError, WinnableError
from winnable.jobs.fields import LARGEST_JSON_INTEGER
from winnable.outcomes import Solution, Verdict, effort_floor, effort_of, verdict_of
from winnable.results.blocks import even_blocks

ExportFormat = Literal["csv", "jsonl"]

# Given the numbers of won deals, gives each with its solution, lazily and in the same order.
FindSolutions = Callable[[Iterable[int]], Iterator[tuple[int, Solution]]]

COLUMNS = ("deal", "verdict", "min_nodes", "max_nodes")
OUTCOMES = range(256)


def node_range(outcome: int) -> tuple[int, int]:
    """The least and the most nodes that a deal with this outcome byte can have taken."""
    effort = effort_of(outcome)
    return (effort_floor(effort) if effort else 0), effort_floor(effort + 1) - 1


@dataclass(frozen=True)
class DealFilter:
    """Which deals to export. No verdicts means all.

    Only a deal's effort class is stored, so the bounds on nodes are rounded outward to classes:
    no deal within them is ever left out.
    """

    verdicts: Collection[Verdict] = ()
    min_nodes: int | None = None
    max_nodes: int | None = None
    limit: int | None = None

    def __post_init__(self) -> None:
        for name in ("min_nodes", "max_nodes", "limit"):
            if (getattr(self, name) or 0) < 0:
                raise InputError(f"{name} cannot be negative.", name)
        if self.max_nodes is not None and (self.min_nodes or 0) > self.max_nodes:
            raise InputError("min_nodes is above max_nodes, so no deal could match.", "min_nodes")

    def keeps(self, outcome: int) -> bool:
        """Whether a deal with this outcome byte is exported, the limit aside."""
        verdict = verdict_of(outcome)
        least, most = node_range(outcome)
        return (
            verdict is not None
            and (not self.verdicts or verdict in self.verdicts)
            and (self.min_nodes is None or most >= self.min_nodes)
            and (self.max_nodes is None or least <= self.max_nodes)
        )


def export_deals(
    first_deal: int,
    outcomes: Iterable[bytes],
    format: ExportFormat = "csv",
    keep: DealFilter | None = None,
    solutions: FindSolutions | None = None,
) -> Iterator[str]:
    """The text of an export, in pieces of whole lines, from the bytes of `first_deal` onward.

    With `solutions`, each row also has `moves`, which is empty unless the deal is won.
    """
    writer = _CsvRows() if format == "csv" else _JsonRows()
    yield writer.header(with_moves=solutions is not None)
    for rows in _select(first_deal, outcomes, keep or DealFilter()):
        if solutions is None:
            yield "".join([writer.row(deal, outcome) for deal, outcome in rows])
        else:
            yield from _rows_with_moves(writer, rows, solutions)


class _CsvRows:
    """No cell can hold a comma, a quote or a formula, so none needs quoting."""

    def __init__(self) -> None:
        self._cells = [",".join(map(str, _cells(outcome))) for outcome in OUTCOMES]

    def header(self, with_moves: bool) -> str:
        return ",".join(COLUMNS) + (",moves\n" if with_moves else "\n")

    def row(self, deal: int, outcome: int, moves: list[str] | None = None) -> str:
        if moves is None:
            return f"{deal},{self._cells[outcome]}\n"
        return f"{deal},{self._cells[outcome]},{' '.join(moves)}\n"


class _JsonRows:
    """The members that depend on the outcome byte are encoded once, not for every row."""

    def __init__(self) -> None:
        objects = (dict(zip(COLUMNS[1:], _cells(outcome), strict=True)) for outcome in OUTCOMES)
        self._members = [json.dumps(members).strip("{}") for members in objects]

    def header(self, with_moves: bool) -> str:
        return ""

    def row(self, deal: int, outcome: int, moves: list[str] | None = None) -> str:
        number = deal if deal <= LARGEST_JSON_INTEGER else f'"{deal}"'
        if moves is None:
            return f'{{"deal": {number}, {self._members[outcome]}}}\n'
        return f'{{"deal": {number}, {self._members[outcome]}, "moves": {json.dumps(moves)}}}\n'


def _cells(outcome: int) -> tuple[Verdict | None, int, int]:
    return verdict_of(outcome), *node_range(outcome)


def _select(
    first_deal: int, outcomes: Iterable[bytes], keep: DealFilter
) -> Iterator[list[tuple[int, int]]]:
    """Block by block, the number and outcome byte of each deal to export."""
    kept: NDArray[np.bool_] = np.array([keep.keeps(outcome) for outcome in OUTCOMES])
    room = keep.limit
    for block in even_blocks(outcomes):
        places = np.flatnonzero(kept[block])[:room]
        # Python's integers, because PySolFC's deal numbers overflow NumPy's.
        deals = [first_deal + place for place in places.tolist()]
        yield list(zip(deals, block[places].tolist(), strict=True))
        first_deal += len(block)
        if room is not None:
            room -= len(deals)
            if room == 0:
                return


def _rows_with_moves(
    writer: _CsvRows | _JsonRows, rows: list[tuple[int, int]], solutions: FindSolutions
) -> Iterator[str]:
    found = solutions(deal for deal, outcome in rows if verdict_of(outcome) == "won")
    for deal, outcome in rows:
        moves: list[str] = []
        if verdict_of(outcome) == "won":
            solved_deal, solution = next(found)
            if solved_deal != deal or solution.verdict != "won":
                raise WinnableError(f"Deal {deal} is recorded as won, but was not won again.")
            moves = [str(move) for move in solution.moves]
        yield writer.row(deal, outcome, moves)
