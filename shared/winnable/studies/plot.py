"""A study's rates with their intervals, as an SVG image that stands alone."""

import math
import textwrap
from collections.abc import Callable
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from winnable.jobs.models import Job
from winnable.results.wording import cautions, percentages
from winnable.studies.rows import StudyResults, StudyRow
from winnable.studies.tables import remark

WIDTH, MARGIN, LINE, ROW, CAP = 720, 28, 18, 46, 5
MOST_TICKS = 8
INK, SOFT, GRID, ACCENT = "#1a211d", "#5a635d", "#e2e0d7", "#12734f"

# The letters that fit the width, in the title, in a row's label and in the notes.
TITLE_LETTERS, LABEL_LETTERS, NOTE_LETTERS = 68, 88, 104


def write_plot(study: StudyResults) -> str:
    image = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "role": "img"})
    image.attrib |= {"font-family": "Helvetica, Arial, sans-serif", "font-size": "12", "fill": SOFT}
    title = _legal(study.name or "Win rates")
    SubElement(image, "title").text = title
    _add(image, "rect", width="100%", height="100%", fill="#fff")
    y = _paragraph(image, MARGIN, title, TITLE_LETTERS, font_size=16, font_weight="bold", fill=INK)
    y = _paragraph(image, y, study.about, NOTE_LETTERS)

    ticks = _ticks(study.jobs)

    def x(rate: float) -> float:
        return MARGIN + (rate - ticks[0]) / (ticks[-1] - ticks[0]) * (WIDTH - 2 * MARGIN)

    grid, top = _add(image, "g", stroke=GRID), y
    for row, job, _ in study.results():
        y = _draw_row(image, y + LINE, row, job, x)
    decimals = max(0, math.ceil(-math.log10(100 * (ticks[1] - ticks[0])) - 1e-6))
    for tick in ticks:
        _add(grid, "line", x1=x(tick), x2=x(tick), y1=top, y2=y)
        _add(image, "text", f"{tick:.{decimals}%}", x=x(tick), y=y + LINE, text_anchor="middle")
    axis = "Deals won, with 95% intervals"
    _add(image, "text", axis, x=WIDTH / 2, y=y + 2 * LINE, text_anchor="middle")
    height = y + 3 * LINE
    image.attrib |= {"width": f"{WIDTH}", "height": f"{height}", "viewBox": f"0 0 {WIDTH} {height}"}
    indent(image)
    return tostring(image, encoding="unicode") + "\n"


def _draw_row(
    image: Element, y: int, row: StudyRow, job: Job | None, x: Callable[[float], float]
) -> int:
    figure = "{} ({} to {})".format(*percentages(job.win_rate)) if job and job.unbroken else ""
    state = remark(row, job) if job is None or job.state != "done" or cautions(job) else ""
    words = _legal(f"{row.label}: {' '.join(filter(None, [figure, state]))}")
    y = _paragraph(image, y, words, LABEL_LETTERS, font_size=13, fill=INK) - CAP
    if job and job.unbroken:
        low, high = x(job.win_rate.low), x(job.win_rate.high)
        whisker = f"M{low:.1f} {y - CAP}v{2 * CAP}m0 -{CAP}H{high:.1f}m0 -{CAP}v{2 * CAP}"
        _add(image, "path", d=whisker, fill="none", stroke=ACCENT, stroke_width=2)
        _add(image, "circle", cx=x(job.win_rate.estimate), cy=y, r=4, fill=ACCENT)
    return y + ROW - 2 * LINE + CAP


def _ticks(jobs: list[Job]) -> list[float]:
    """Round rates that enclose every interval."""
    rates = [job.win_rate for job in jobs if job.unbroken]
    low = min((rate.low for rate in rates), default=0)
    high = max((rate.high for rate in rates), default=1)
    rough = max(high - low, 1e-9) / MOST_TICKS
    unit = 10 ** math.floor(math.log10(rough))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
    # The slack keeps a rounding error from adding a tick past 100%.
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    return [step * index for index in range(first, max(last, first + 1) + 1)]


def _paragraph(image: Element, y: int, text: str, letters: int, **style: object) -> int:
    """Gives the height of the line after it."""
    for line in textwrap.wrap(text, letters, break_on_hyphens=False):
        _add(image, "text", line, x=MARGIN, y=y, **style)
        y += LINE
    return y


def _add(parent: Element, tag: str, text: str | None = None, /, **attributes: object) -> Element:
    element = SubElement(parent, tag)
    element.text = text
    for name, value in attributes.items():
        element.set(
            name.replace("_", "-"), f"{value:.1f}" if isinstance(value, float) else str(value)
        )
    return element


def _legal(text: str) -> str:
    """XML cannot hold these two, which a name can."""
    return text.replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")
