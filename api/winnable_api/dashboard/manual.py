"""The manual as pages of the dashboard, and the rates that it gives."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from winnable.game.variants import VARIANTS

_PACKAGES = Path(__file__).parents[2]

# A clone's own pages, or else the copies that were installed beside the packages.
FOLDER = _PACKAGES.parent if (_PACKAGES.parent / "docs").is_dir() else _PACKAGES / "winnable_manual"
FRONT_PAGE = "README.md"
RATES_PAGE = "docs/win-rates.md"

_MARKDOWN = MarkdownIt("commonmark").enable("table")


@dataclass(frozen=True)
class Rate:
    """A row of the manual's table, in its words."""

    variant: str
    deals: str
    rate: str
    interval: str


@cache
def files() -> dict[str, Path]:
    """All that may be served, by address."""
    paths = [FOLDER / FRONT_PAGE, FOLDER / "CHANGELOG.md", *(FOLDER / "docs").rglob("*.*")]
    return {path.relative_to(FOLDER).as_posix(): path for path in paths if path.is_file()}


@cache
def page(name: str) -> tuple[str, str]:
    """Its title and its HTML. Headings get the anchors that links in Markdown expect."""
    tokens, titles = _tokens(name), []
    for token, inside in pairwise(tokens):
        if token.type == "heading_open":
            titles.append(inside.content)
            token.attrSet("id", re.sub(r"[^\w -]", "", inside.content).lower().replace(" ", "-"))
        # The content policy forbids the attribute `style`.
        if token.attrs.pop("style", None) == "text-align:right":
            token.attrSet("class", "number")
    return titles[0], _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})


@cache
def rates() -> list[Rate]:
    """Each variant's first row in a table that has a rate and an interval; the surest first."""
    found: dict[str, Rate] = {}
    headings: list[str] = []
    for is_heading, cells in _rows(_tokens(RATES_PAGE) if RATES_PAGE in files() else []):
        if is_heading:
            headings = cells
        elif {"Deals", "Rate", "95% interval"} <= set(headings):
            row, name = dict(zip(headings, cells, strict=True)), cells[0].strip("`")
            found.setdefault(name, Rate(name, row["Deals"], row["Rate"], row["95% interval"]))
    named = (rate for name, rate in found.items() if name in VARIANTS)
    return sorted(named, key=lambda rate: -int(rate.deals.replace(",", "")))


def _tokens(name: str) -> list[Token]:
    return _MARKDOWN.parse(files()[name].read_text("utf-8"))


def _rows(tokens: list[Token]) -> list[tuple[bool, list[str]]]:
    rows: list[tuple[bool, list[str]]] = []
    for token, following in pairwise(tokens):
        if token.type == "tr_open":
            rows.append((following.type == "th_open", []))
        elif token.type in ("th_open", "td_open"):
            rows[-1][1].append(following.content)
    return rows
