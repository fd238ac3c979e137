"""A study as LaTeX tables that need no package, and fit the page of the standard article class.

TeX cannot break a table across pages, or narrow one, without a package. So the sizes are guessed
here: labels wrap where they would not fit, and a long table goes on in another float.
"""

import math
import re
import string
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from winnable.jobs.models import Job
from winnable.jobs.summaries import PublishedFigure
from winnable.results.wording import p_value, percentages, points
from winnable.studies import captions
from winnable.studies.latex_text import WIDEST_WORD, breakable, latex, width
from winnable.studies.rows import Grid, StudyResults, StudyRow

# In ems and lines of \footnotesize: what the text block holds at 10, 11 or 12 pt.
PAGE_WIDTH, PAGE_LINES = 38.0, 43
COLUMN_GAP = 0.8
# Wrapped lines are not full, and a caption's letters are larger.
FILL, CAPTION_SCALE = 0.7, 1.3
# A longer label stands above its figures, across the table.
MOST_LABEL_LINES = 5


@dataclass(frozen=True)
class Cell:
    """Each line is text, with any mark that is set above its end."""

    lines: Sequence[tuple[str, str]]

    @classmethod
    def of(cls, *lines: str) -> "Cell":
        return cls([(line, "") for line in lines])

    @property
    def width(self) -> float:
        return max((width(text + mark) for text, mark in self.lines), default=0)

    def __str__(self) -> str:
        lines = [latex(text) + f"$^{mark}$" * bool(mark) for text, mark in self.lines]
        if len(lines) < 2:
            return "".join(lines)
        return r"\begin{tabular}[t]{@{}r@{}}" + r"\\".join(lines) + r"\end{tabular}"


# A label and its figures. The first row of a table has the headings.
Row = tuple[str, Sequence[Cell]]


def write_latex(study: StudyResults) -> list[str]:
    sources = dict.fromkeys(figure.source for row in study.rows for figure in row.published)
    marks = dict(zip(sources, string.ascii_lowercase, strict=False))
    credits = "; ".join(f"({mark}) {source}" for source, mark in marks.items())
    name = f"{study.name.rstrip('. ')}. " if study.name else ""
    about = study.about + f" Published by {credits}." * bool(marks)
    lines: list[str] = []
    if study.grid:
        for rows in _grids(study, study.grid, marks):
            lines += _floats(f"{name}{captions.about_grid(study.grid)} {about}", rows)
    lines += _floats(name + about, _rates(study, marks))
    if len(differences := _differences(study)) > 1:
        lines += _floats(name + captions.about_differences(study), differences)
    # Outside the floats, which could not hold a remark on each of 200 rows.
    return lines + [
        rf"\par\noindent{{\footnotesize\raggedright {breakable(words)}\par}}"
        for words in captions.remarks(study)
    ]


def _rates(study: StudyResults, marks: dict[str, str]) -> list[Row]:
    headings = ["Won", "Lost", "Unknown", "Win rate\n95% interval", *["Published"] * bool(marks)]
    rows: list[Row] = [("Rule set", [Cell.of(*words.split("\n")) for words in headings])]
    for row, job, _ in study.results():
        cells = [Cell.of()] * 4
        if job and job.unbroken:
            counts = (Cell.of(f"{count:,}") for count in (job.won, job.lost, job.unknown))
            cells = [*counts, Cell.of(*_rate(job))]
        rows.append((row.label, cells + [Cell(_published(row, marks))] * bool(marks)))
    return rows


def _differences(study: StudyResults) -> list[Row]:
    rows: list[Row] = [("Rule set", list(map(Cell.of, ("Difference", "95% interval", "p"))))]
    for row, _, pair in study.results():
        if pair:
            estimate, low, high = (each.replace("-", "−") for each in points(pair.difference))
            cells = estimate, f"{low} to {high}", p_value(pair.p_value)
            rows.append((row.label, list(map(Cell.of, cells))))
    return rows


def _grids(study: StudyResults, grid: Grid, marks: dict[str, str]) -> Iterator[list[Row]]:
    """A wide grid is cut into several."""

    def cell(row: StudyRow, job: Job | None) -> Cell:
        ours = Cell.of(*_rate(job)).lines if job and job.unbroken else []
        return Cell([*ours, *_published(row, marks)])

    rows: list[Row] = [(grid.setting, [Cell.of(*_wrapped(words)) for words in grid.headings])]
    for value, results in captions.grid_results(study, grid):
        rows.append((value, [cell(*result) if result else Cell.of() for result in results]))
    widest = max(each.width for _, cells in rows for each in cells) + COLUMN_GAP
    side = min(WIDEST_WORD, max(width(label) for label, _ in rows)) + COLUMN_GAP
    step = max(1, int((PAGE_WIDTH - side) / widest))
    for start in range(0, len(grid.headings), step):
        yield [(label, cells[start : start + step]) for label, cells in rows]


def _wrapped(heading: str) -> list[str]:
    lines = [""]
    for piece in re.findall(r"[^ :,]{1,12}[ :,]*|[ :,]+", heading):
        if lines[-1] and width(lines[-1] + piece) > 1.5 * WIDEST_WORD:
            lines.append("")
        lines[-1] += piece
    return [line.strip() for line in lines]


def _rate(job: Job) -> tuple[str, str]:
    estimate, low, high = percentages(job.win_rate)
    return estimate, f"{low.rstrip('%')}–{high}"


def _published(row: StudyRow, marks: dict[str, str]) -> list[tuple[str, str]]:
    def percent(figure: PublishedFigure) -> str:
        return figure.words.partition("%")[0] + "%"

    return [(percent(figure), marks[figure.source]) for figure in row.published]


def _column(taken: float) -> str:
    """One that wraps, in what so many ems leave of the line."""
    return rf"p{{\dimexpr\linewidth-{taken:.1f}em\relax}}"


def _floats(caption: str, rows: list[Row]) -> list[str]:
    heading, *body = rows
    columns = list(zip(*(cells for _, cells in rows), strict=True))
    taken = sum(max(cell.width for cell in column) + COLUMN_GAP for column in columns) + COLUMN_GAP
    room = PAGE_WIDTH - taken
    wraps = any(width(label) > room for label, _ in rows)
    first = _column(taken) if wraps else "l"

    def label_lines(label: str, within: float) -> int:
        return math.ceil(width(label) / (FILL * within)) if width(label) > within else 1

    def height(row: Row) -> int:
        label, cells = row
        figures = max(len(cell.lines) for cell in cells)
        if label_lines(label, room) > MOST_LABEL_LINES:
            return label_lines(label, PAGE_WIDTH - COLUMN_GAP) + figures
        return max(label_lines(label, room), figures)

    def line(row: Row) -> str:
        label, cells = row
        text = rf"\raggedright {breakable(label)}" if wraps else latex(label)
        if label_lines(label, room) > MOST_LABEL_LINES:
            text = (
                rf"\multicolumn{{{len(cells) + 1}}}{{{_column(2 * COLUMN_GAP)}}}{{{text}}} \\"
                + "\n"
            )
        return " & ".join([text, *map(str, cells)]) + r" \\"

    lines = []
    while body:
        free = PAGE_LINES - height(heading) - CAPTION_SCALE**2 * width(caption) / PAGE_WIDTH
        page: list[Row] = []
        while body and (not page or height(body[0]) <= free):
            free -= height(body[0])
            page.append(body.pop(0))
        lines += [
            r"\begin{table}",
            r"\centering\footnotesize\setlength{\tabcolsep}{0.4em}\sloppy",
            rf"\caption{{{breakable(caption)}}}\smallskip",
            rf"\begin{{tabular}}{{{first}{'r' * len(columns)}}}",
            *(r"\hline", line(heading), r"\hline", *map(line, page), r"\hline"),
            r"\end{tabular}",
            r"\end{table}",
        ]
        caption = "Continued from the table before."
    return lines
