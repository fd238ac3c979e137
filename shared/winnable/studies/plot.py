"""A study's rates with their intervals as SVG: a row for each, or lines if they make a grid."""

import textwrap
from collections.abc import Callable
from xml.etree.ElementTree import Element

from winnable.jobs.models import Job
from winnable.results.wording import cautions
from winnable.studies import captions, drawing
from winnable.studies.drawing import (
    ACCENT,
    CAP,
    GRID,
    INK,
    LABEL_LETTERS,
    LINE,
    MARGIN,
    NOTE_LETTERS,
    PUBLISHED,
    WIDTH,
    add,
    diamond,
    paragraph,
)
from winnable.studies.rows import Grid, StudyResults, StudyRow

ROW = 46
AXIS = "Deals won, with 95% intervals"

# Lines differ in their dashes too, for a page without color. More could not be told apart.
COLORS = (ACCENT, "#c2410c", "#0369a1", "#a21caf", "#854d0e")
DASHES = ("none", "7 4", "2 3")
MOST_LINES = len(COLORS) * len(DASHES)
LINES_HEIGHT, LINES_LEFT, LETTER_WIDTH = 320, 76, 7


def write_plot(study: StudyResults) -> str:
    image, top = drawing.begin(study)
    if study.grid and len(study.grid.headings) <= MOST_LINES:
        return drawing.finish(image, _draw_lines(image, top, study, study.grid))
    return drawing.finish(image, _draw_rows(image, top, study))


def _draw_rows(image: Element, top: int, study: StudyResults) -> int:
    ticks = drawing.ticks_for(study)
    x = _scale(ticks, MARGIN, WIDTH - MARGIN)
    grid, y = add(image, "g", stroke=GRID), top
    for row, job, _ in study.results():
        y = _draw_row(image, y + LINE, row, job, x)
    for tick, label in ticks.items():
        add(grid, "line", x1=x(tick), x2=x(tick), y1=top, y2=y)
        add(image, "text", label, x=x(tick), y=y + LINE, text_anchor="middle")
    add(image, "text", AXIS, x=WIDTH / 2, y=y + 2 * LINE, text_anchor="middle")
    return y + 3 * LINE


def _draw_row(
    image: Element, y: int, row: StudyRow, job: Job | None, x: Callable[[float], float]
) -> int:
    is_doubtful = job is None or job.state != "done" or cautions(job)
    words = [captions.rate_words(job), captions.remark(row, job) if is_doubtful else ""]
    label = f"{row.label}: {' '.join(filter(None, words))}"
    y = paragraph(image, y, label, LABEL_LETTERS, font_size=13, fill=INK)
    if row.published:
        others = f"◇ Published: {captions.published_words(row)}"
        y = paragraph(image, y, others, NOTE_LETTERS, fill=PUBLISHED)
    y -= CAP
    if job and job.unbroken:
        low, high = x(job.win_rate.low), x(job.win_rate.high)
        whisker = f"M{low:.1f} {y - CAP}v{2 * CAP}m0 -{CAP}H{high:.1f}m0 -{CAP}v{2 * CAP}"
        add(image, "path", d=whisker, fill="none", stroke=ACCENT, stroke_width=2)
        add(image, "circle", cx=x(job.win_rate.estimate), cy=y, r=4, fill=ACCENT)
    for figure in row.published:
        diamond(image, x(figure.estimate), y, f"{figure.source} {figure.words}")
    return y + ROW - 2 * LINE + CAP


def _draw_lines(image: Element, top: int, study: StudyResults, grid: Grid) -> int:
    ticks, lines = drawing.ticks_for(study), list(captions.grid_results(study, grid))
    top = paragraph(image, top, captions.about_grid(grid), NOTE_LETTERS)
    bottom = top + LINES_HEIGHT
    y = _scale(ticks, bottom, top)
    for tick, label in ticks.items():
        add(image, "line", x1=LINES_LEFT, x2=WIDTH - MARGIN, y1=y(tick), y2=y(tick), stroke=GRID)
        add(image, "text", label, x=LINES_LEFT - 8, y=y(tick) + 4, text_anchor="end")
    step = (WIDTH - MARGIN - LINES_LEFT) / len(lines)
    places = [LINES_LEFT + step * (index + 0.5) for index in range(len(lines))]
    below = _name_places(image, bottom + LINE, [value for value, _ in lines], places, step)
    add(image, "text", grid.setting, x=(LINES_LEFT + WIDTH) / 2, y=below, text_anchor="middle")
    below += 2 * LINE
    for index, heading in enumerate(grid.headings):
        style = {"stroke": COLORS[index % len(COLORS)], "stroke_width": 2, "fill": "none"}
        dashes = DASHES[index % len(DASHES)]
        points = []
        for x, (_, cells) in zip(places, lines, strict=True):
            row, job = cells[index] or (None, None)
            for figure in row.published if row else ():
                words = f"{figure.source} {figure.words}"
                diamond(image, x, y(figure.estimate), words, COLORS[index % len(COLORS)])
            if job and job.unbroken:
                rate = job.win_rate
                whisker = f"M{x - 3:.1f} {y(rate.low):.1f}h6m-3 0V{y(rate.high):.1f}m-3 0h6"
                add(image, "path", d=whisker, **style | {"stroke_width": 1})
                add(image, "circle", cx=x, cy=y(rate.estimate), r=3, fill=style["stroke"])
                points.append(f"{x:.1f},{y(rate.estimate):.1f}")
        add(image, "polyline", points=" ".join(points), stroke_dasharray=dashes, **style)
        add(image, "path", d=f"M{MARGIN} {below - 4}h32", stroke_dasharray=dashes, **style)
        below = paragraph(image, below, heading, LABEL_LETTERS, x=MARGIN + 40, fill=INK)
    sources = dict.fromkeys(figure.source for row in study.rows for figure in row.published)
    for note in [f"◇ Published by {'; '.join(sources)}."] * bool(sources) + captions.remarks(study):
        below = paragraph(image, below, note, NOTE_LETTERS)
    return below


def _name_places(
    image: Element, y: int, values: list[str], places: list[float], step: float
) -> int:
    """Writes the values along the axis, as many as have room. Gives the next line's height."""
    every = max(1, round(4 * LETTER_WIDTH / step + 0.5))
    letters, below = int(every * step / LETTER_WIDTH), y
    for value, x in zip(values[::every], places[::every], strict=True):
        # A single long word, such as "unlimited", can borrow its neighbor's margin.
        lines = textwrap.wrap(value, letters + 2, break_on_hyphens=False)
        for index, line in enumerate(lines):
            add(image, "text", line, x=x, y=y + index * LINE, text_anchor="middle")
        below = max(below, y + len(lines) * LINE)
    return below


def _scale(ticks: dict[float, str], start: float, end: float) -> Callable[[float], float]:
    low, high = min(ticks), max(ticks)
    return lambda rate: start + (rate - low) / (high - low) * (end - start)
