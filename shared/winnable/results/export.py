"""A job's deals as CSV or JSON Lines, a row for each finished deal that passes a filter."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

from winnable.errors import InputError, WinnableError
from winnable.game.cards import deck_names
from winnable.jobs.details import details_in, details_of
from winnable.jobs.fields import LARGEST_JSON_INTEGER
from winnable.jobs.models import Job
from winnable.jobs.question import LineKind
from winnable.outcomes import Solution, Verdict, verdict_of
from winnable.results.data import JobData
from winnable.results.selection import BYTE_VALUES, DealFilter, Row, node_range, select

ExportFormat = Literal["csv", "jsonl"]

# Given the numbers of deals, gives each with its solution, lazily and in the same order.
FindSolutions = Callable[[Iterable[int]], Iterator[tuple[int, Solution]]]

Cell = int | str | list[str] | None

COLUMNS = ("deal", "verdict", "min_nodes", "max_nodes")
_OF_THE_SHORTEST = ("shortest", "lower_bound")

# Where a spreadsheet would begin a formula. In much of the world it parts cells at semicolons.
_FORMULA = re.compile(r"""(^|;)(?=[\s"]*[=+\-@\uff1d\uff0b\uff0d\uff20])""")


@dataclass(frozen=True)
class Export:
    """Which of a job's deals to write, and what their rows carry."""

    format: ExportFormat = "csv"
    keep: DealFilter = field(default_factory=DealFilter)
    solutions: bool = False
    cards: bool = False
    line: LineKind = "short"

    def __post_init__(self) -> None:
        if self.format not in get_args(ExportFormat):
            raise InputError(f"Unknown format {self.format!r}. Use csv or jsonl.", "format")
        if self.line not in get_args(LineKind):
            raise InputError(f"line is quick, short or shortest, not {self.line!r}.", "line")


def export_deals(
    data: JobData, export: Export, find: FindSolutions | None = None, count: int | None = None
) -> Iterator[str]:
    """The text of an export, in pieces of whole lines.

    `find` is needed for solutions. `count` says how far to look, if finished deals lie past a gap.
    """
    job = data.job
    blocks = select(data, export.keep.applied_to(job), job.unbroken if count is None else count)
    writer = _CsvRows() if export.format == "csv" else _JsonRows()
    # A file's own numbers are kept as its names, and stand in place of the count from 1.
    is_listed = job.file_format == "numbers"
    job.check_line(export.line)
    has = {
        **dict.fromkeys(details_in(job, None), True),
        **dict.fromkeys(_OF_THE_SHORTEST, export.solutions and export.line == "shortest"),
        "moves": export.solutions,
        "name": bool(data.names),
        "cards": export.cards,
    }
    columns = [column for column, present in has.items() if present]

    def text(row: Row, solution: Solution | None) -> str:
        deal, outcome, details = row
        cells: dict[str, Cell] = {**details_of(job, outcome, details)}
        if export.solutions:
            cells["moves"] = [str(move) for move in solution.moves] if solution else []
            cells |= {name: getattr(solution, name, None) for name in _OF_THE_SHORTEST}
        if data.names:
            cells["name"] = data.names[deal - job.first_deal]
        if export.cards:
            cells["cards"] = deck_names(data.deck(deal))
        more = writer.more({name: cells[name] for name in columns}) if columns else ""
        return writer.row(int(data.names[deal - 1]) if is_listed else deal, outcome, more)

    yield writer.header(columns)
    for rows in blocks:
        if export.solutions:
            assert find is not None
            yield from (text(*each) for each in _with_moves(rows, find, job))
        elif columns or is_listed:
            yield "".join([text(row, None) for row in rows])
        else:
            yield "".join([writer.row(deal, outcome) for deal, outcome, _ in rows])


def spreadsheet_text(text: str) -> str:
    """A CSV cell for a user's text, which no spreadsheet takes for a formula."""
    text = _FORMULA.sub(r"\1'", text)
    return '"{}"'.format(text.replace('"', '""')) if re.search('[,;"\r\n]', text) else text


class _CsvRows:
    def __init__(self) -> None:
        self._cells = [",".join(map(str, _cells(outcome))) for outcome in BYTE_VALUES]

    def header(self, more: list[str]) -> str:
        return ",".join([*COLUMNS, *more]) + "\n"

    def row(self, deal: int, outcome: int, more: str = "") -> str:
        return f"{deal},{self._cells[outcome]}{more}\n"

    def more(self, cells: Mapping[str, Cell]) -> str:
        return "".join(f",{_csv_text(cell)}" for cell in cells.values())


def _csv_text(cell: Cell) -> str:
    if isinstance(cell, str):
        return spreadsheet_text(cell)
    if isinstance(cell, list):
        return " ".join(cell)
    return "" if cell is None else str(cell).lower()


class _JsonRows:
    """The members that depend on the outcome byte are encoded once, not for every row."""

    def __init__(self) -> None:
        objects = (dict(zip(COLUMNS[1:], _cells(each), strict=True)) for each in BYTE_VALUES)
        self._members = [json.dumps(members)[1:-1] for members in objects]

    def header(self, more: list[str]) -> str:
        return ""

    def row(self, deal: int, outcome: int, more: str = "") -> str:
        number = deal if deal <= LARGEST_JSON_INTEGER else f'"{deal}"'
        return f'{{"deal": {number}, {self._members[outcome]}{more}}}\n'

    def more(self, cells: Mapping[str, Cell]) -> str:
        return f", {json.dumps(cells)[1:-1]}"


def _cells(outcome: int) -> tuple[Verdict | None, int, int]:
    return verdict_of(outcome), *node_range(outcome)


def _with_moves(
    rows: list[Row], find: FindSolutions, job: Job
) -> Iterator[tuple[Row, Solution | None]]:
    """A proof of a loss has no moves, but a lost game has, and so has a score."""

    def has_moves(row: Row) -> bool:
        played = ("won", "lost") if job.is_blind else ("won",)
        return verdict_of(row[1]) in played or details_of(job, *row[1:]).get("score") is not None

    found = find(row[0] for row in rows if has_moves(row))
    for row in rows:
        deal, verdict, solution = row[0], verdict_of(row[1]), None
        if has_moves(row):
            solved_deal, solution = next(found)
            if (solved_deal, solution.verdict) != (deal, verdict):
                raise WinnableError(
                    f"Deal {deal} is recorded as {verdict}, but was not {verdict} again."
                )
        yield row, solution
