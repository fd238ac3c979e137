"""Rewrites the tables that stand between `<!-- name -->` and `<!-- /name -->` on the page.

A row gives way only to one of at least as many deals, so that rows can be run apart.
"""

import re
from collections.abc import Callable, Iterable, Sequence

from rates.plan import NAMED, READINGS, REPLAYED, Run, reading
from rates.results import Figures, Result, compatibility, p_values, published
from winnable import InputError
from winnable.game.variants import PublishedRate, published_rates
from winnable.stats import WinRate, win_rate

CUT, INTERRUPTED = "†", "‡"
NOT_RUN = "not run"
SMALLEST_P = 0.001

Row = list[str]


def rewritten(text: str, figures: Figures) -> str:
    """The page with these figures in its tables."""
    tables = {"rates": _rates(figures), "replayed": _replayed(figures)}
    tables |= {f"readings {variant}": _readings(figures, variant) for variant in READINGS}
    for name, (heads, *rows) in tables.items():
        old = {row[0]: row for row in _rows_on(text, name)}
        kept = [max(row, old.get(row[0], row), key=lambda row: _number(row[1])) for row in rows]
        block = _block(text, name)
        text = f"{text[: block.start(1)]}\n{_table(heads, kept)}\n\n{text[block.end(1) :]}"
    return text


def rates_on(text: str) -> dict[Run, WinRate]:
    """The named variants' rates, from the counts in the page's table."""
    return {
        NAMED[row[0].strip("`")]: win_rate(*map(_number, row[2:5]))
        for row in _rows_on(text, "rates")
        if row[1] != NOT_RUN
    }


def _block(text: str, name: str) -> re.Match[str]:
    found = re.search(f"<!-- {name} -->\n(.*?)<!-- /{name} -->", text, re.DOTALL)
    if not found:
        raise InputError(f"The page lacks the lines <!-- {name} --> and <!-- /{name} -->.")
    return found


def _rows_on(text: str, name: str) -> list[Row]:
    lines = re.findall(r"^\|(.*)\|$", _block(text, name)[1], re.MULTILINE)
    return [[cell.strip() for cell in line.split("|")] for line in lines[2:]]


def _number(cell: str) -> int:
    return int(re.sub(r"\D", "", cell) or 0)


def _rates(figures: Figures) -> list[Row]:
    def cells(run: Run, result: Result) -> Row:
        return [
            *(f"{count:,}" for count in (result.won, result.lost, result.unknown)),
            *_rate(result.rate),
            f"{result.cpu_seconds:,.0f} s",
            f"`{result.engine}`",
            "; ".join(f"{rate.source} {_figure(rate)}" for rate in published_rates(run.rules)),
        ]

    heads = ["Variant", "Deals", "Won", "Lost", "Unknown", "Rate", "95% interval", "CPU time"]
    rows = [_row(f"`{name}`", run, figures, cells) for name, run in NAMED.items()]
    return [[*heads, "Engine", "Published"], *rows]


def _replayed(figures: Figures) -> list[Row]:
    def cells(run: Run, result: Result) -> Row:
        rate, masten = result.rate, _figure(published(run, "Masten"))
        return [f"{result.won:,}", f"{rate.estimate:.2%}", f"{rate.low:.2%}", masten]

    rows = [_row(f"`{name}`", run, figures, cells) for name, run in REPLAYED.items()]
    return [["Variant", "Deals", "Wins replayed", "Rate", "Lower bound", "Masten"], *rows]


def _readings(figures: Figures, variant: str) -> list[Row]:
    masten = published(NAMED[variant], "Masten")
    assert masten is not None

    def cells(run: Run, result: Result) -> Row:
        paired = ["", ""]
        if pair := figures.pairs.get(run):
            change = pair.difference
            low, middle, high = (
                f"{100 * each:+.2f}".replace("-", "−")
                for each in (change.low, change.estimate, change.high)
            )
            flips = f"{pair.only_first:,} / {pair.only_second:,} of {pair.deals:,}"
            paired = [flips, f"{middle} ({low} to {high})"]
        return [
            f"{result.unknown:,}",
            *_rate(result.rate),
            *paired,
            " / ".join(dict.fromkeys(map(_p_value, p_values(result, masten)))),
            compatibility(result, masten),
            _figure(published(run, "Griner")),
        ]

    heads = ["Reading", "Deals", "Unknown", "Rate", "95% interval", "Gained / lost"]
    rows = [[*heads, "Difference, in points", "p", "Fits Masten", "Griner"]]
    for changes in [(), *READINGS[variant]]:
        label = ", ".join(f"`{change}`" for change in changes) or "Ours"
        rows.append(_row(label, reading(variant, changes), figures, cells))
    return rows


def _row(label: str, run: Run, figures: Figures, cells: Callable[[Run, Result], Row]) -> Row:
    result = figures.results.get(run)
    if result is None:
        return [label, NOT_RUN]
    mark = INTERRUPTED if result.interrupted else CUT if result.deals < run.full_size else ""
    return [label, f"{result.deals:,}{mark}", *cells(run, result)]


def _table(heads: Row, rows: Sequence[Row]) -> str:
    """Notes explain the marks on the sizes."""
    lines = [_line(heads), "|---|" + "--:|" * (len(heads) - 1)]
    table = "\n".join([*lines, *(_line(row + [""] * (len(heads) - len(row))) for row in rows)])
    notes = {
        CUT: "Cut from the full size to fit the time limit.",
        INTERRUPTED: "Interrupted before its fixed size: the deals up to the first unfinished one.",
    }
    return "\n\n".join([table, *(f"{mark} {notes[mark]}" for mark in notes if mark in table)])


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _rate(rate: WinRate) -> list[str]:
    return [f"{rate.estimate:.2%}", f"{100 * rate.low:.2f}–{rate.high:.2%}"]


def _figure(rate: PublishedRate | None) -> str:
    return f"{rate.won / rate.deals:.2%} of {rate.deals:,}" if rate else ""


def _p_value(p_value: float) -> str:
    return f"< {SMALLEST_P}" if p_value < SMALLEST_P else f"{p_value:.3f}"
