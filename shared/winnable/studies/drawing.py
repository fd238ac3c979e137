"""What a study's plots share: an SVG image that stands alone, its text and its axis."""

import math
import textwrap
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from winnable.studies.rows import StudyResults

WIDTH, MARGIN, LINE, CAP = 720, 28, 18, 5
MOST_TICKS = 8
INK, SOFT, GRID, ACCENT, PUBLISHED = "#1a211d", "#5a635d", "#e2e0d7", "#12734f", "#5b47b8"

# The letters that fit the width, in the title, in a row's label and in the notes.
TITLE_LETTERS, LABEL_LETTERS, NOTE_LETTERS = 68, 88, 104


def begin(study: StudyResults) -> tuple[Element, int]:
    """An image with its heading, and the height of the line after that."""
    image = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "role": "img"})
    image.attrib |= {"font-family": "Helvetica, Arial, sans-serif", "font-size": "12", "fill": SOFT}
    title = study.name or "Win rates"
    add(image, "title", title)
    add(image, "rect", width="100%", height="100%", fill="#fff")
    y = paragraph(image, MARGIN, title, TITLE_LETTERS, font_size=16, font_weight="bold", fill=INK)
    return image, paragraph(image, y, study.about, NOTE_LETTERS)


def finish(image: Element, height: int) -> str:
    image.attrib |= {"width": f"{WIDTH}", "height": f"{height}", "viewBox": f"0 0 {WIDTH} {height}"}
    indent(image)
    return tostring(image, encoding="unicode") + "\n"


def ticks_for(study: StudyResults) -> dict[float, str]:
    """Round rates that enclose every interval and published figure, each with its label."""
    rates = [job.win_rate for job in study.jobs if job.unbroken]
    shown = [bound for rate in rates for bound in (rate.low, rate.high)]
    shown += [figure.estimate for row in study.rows for figure in row.published]
    low, high = (min(shown), max(shown)) if rates else (0, 1)
    rough = max(high - low, 1e-9) / MOST_TICKS
    unit = 10 ** math.floor(math.log10(rough))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
    # The slack keeps a rounding error from adding a tick past 100%.
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    decimals = max(0, math.ceil(-math.log10(100 * step) - 1e-6))
    ticks = (step * index for index in range(first, max(last, first + 1) + 1))
    return {tick: f"{tick:.{decimals}%}" for tick in ticks}


def diamond(image: Element, x: float, y: float, words: str, color: str = PUBLISHED) -> None:
    """The mark of a published figure."""
    shape = f"M{x:.1f} {y - 6:.1f}l6 6-6 6-6-6z"
    add(add(image, "path", d=shape, fill="none", stroke=color, stroke_width=1.5), "title", words)


def paragraph(
    image: Element, y: int, text: str, letters: int, x: int = MARGIN, **style: object
) -> int:
    """Gives the height of the line after it."""
    for line in textwrap.wrap(text, letters, break_on_hyphens=False):
        add(image, "text", line, x=x, y=y, **style)
        y += LINE
    return y


def add(parent: Element, tag: str, text: str | None = None, /, **attributes: object) -> Element:
    element = SubElement(parent, tag)
    # XML cannot hold these two, which a name can.
    element.text = text and text.replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")
    for name, value in attributes.items():
        element.set(
            name.replace("_", "-"), f"{value:.1f}" if isinstance(value, float) else str(value)
        )
    return element
