"""Rewrites what stands between `<!-- name -->` and `<!-- /name -->` on the page."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from rates.plan import NAMED, READINGS, REPLAYED, Run, reading
from rates.results import Result, Study, compatibility, p_values, published
from winnable import InputError
from winnable.game.variants import PublishedRate
from winnable.stats import WinRate

CUT, INTERRUPTED = "†", "‡"
SMALLEST_P = 0.001


def rewritten(path: Path, study: Study, caption: str) -> str:
    """The page's text with new tables."""
    text = path.read_text("utf-8")
    blocks = {"setting": caption, "rates": _rates(study), "replayed": _replayed(study)}
    blocks |= {f"readings {variant}": _readings(study, variant) for variant in READINGS}
    for name, block in blocks.items():
        found = re.search(f"<!-- {name} -->\n(.*?)<!-- /{name} -->", text, re.DOTALL)
        if not found:
            raise InputError(f"{path} lacks the lines <!-- {name} --> and <!-- /{name} -->.")
        text = f"{text[: found.start(1)]}\n{block}\n\n{text[found.end(1) :]}"
    return text


def _rates(study: Study) -> str:
    def cells(run: Run, result: Result) -> list[str]:
        return [
            *(f"{count:,}" for count in (result.won, result.lost, result.unknown)),
            *_rate(result.rate),
            f"{result.cpu_seconds:,.0f} s",
            *(_figure(published(run, source)) for source in ("Masten", "Griner")),
        ]

    heads = ["Variant", "Deals", "Won", "Lost", "Unknown", "Rate", "95% interval", "CPU time"]
    rows = [
        (f"`{name}`", run, cells(run, study.results[run]) if run in study.results else [])
        for name, run in NAMED.items()
    ]
    return _table([*heads, "Masten", "Griner"], rows, study)


def _replayed(study: Study) -> str:
    def cells(run: Run, result: Result) -> list[str]:
        rate, masten = result.rate, _figure(published(run, "Masten"))
        return [f"{result.won:,}", f"{rate.estimate:.2%}", f"{rate.low:.2%}", masten]

    rows = [
        (f"`{name}`", run, cells(run, study.results[run]) if run in study.results else [])
        for name, run in REPLAYED.items()
    ]
    heads = ["Variant", "Deals", "Wins replayed", "Rate", "Lower bound", "Masten"]
    return _table(heads, rows, study)


def _readings(study: Study, variant: str) -> str:
    masten = published(NAMED[variant], "Masten")
    assert masten is not None

    def cells(run: Run, result: Result) -> list[str]:
        paired = ["", ""]
        if pair := study.pairs.get(run):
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

    rows = []
    for changes in [(), *READINGS[variant]]:
        run = reading(variant, changes)
        label = ", ".join(f"`{change}`" for change in changes) or "Ours"
        rows.append((label, run, cells(run, study.results[run]) if run in study.results else []))
    heads = ["Reading", "Deals", "Unknown", "Rate", "95% interval", "Gained / lost"]
    heads += ["Difference, in points", "p", "Fits Masten", "Griner"]
    return f"Masten has {_figure(masten)}.\n\n{_table(heads, rows, study)}"


def _table(heads: list[str], rows: Sequence[tuple[str, Run, list[str]]], study: Study) -> str:
    """Each row is a label, the run's size, and its other cells. Notes explain the sizes' marks."""
    lines = [_line(heads), "|---|" + "--:|" * (len(heads) - 1)]
    for label, run, cells in rows:
        size = _size(run, study.results.get(run))
        lines.append(_line([label, size, *(cells or [""] * (len(heads) - 2))]))
    table = "\n".join(lines)
    notes = {
        CUT: "Cut from the full size to fit the time limit.",
        INTERRUPTED: "Interrupted before its fixed size: the deals up to the first unfinished one.",
    }
    return "\n\n".join([table, *(f"{mark} {notes[mark]}" for mark in notes if mark in table)])


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _size(run: Run, result: Result | None) -> str:
    if result is None:
        return "not run"
    mark = INTERRUPTED if result.interrupted else CUT if result.deals < run.full_size else ""
    return f"{result.deals:,}{mark}"


def _rate(rate: WinRate) -> list[str]:
    return [f"{rate.estimate:.2%}", f"{100 * rate.low:.2f}–{rate.high:.2%}"]


def _figure(rate: PublishedRate | None) -> str:
    return f"{rate.won / rate.deals:.2%} of {rate.deals:,}" if rate else ""


def _p_value(p_value: float) -> str:
    return f"< {SMALLEST_P}" if p_value < SMALLEST_P else f"{p_value:.3f}"
