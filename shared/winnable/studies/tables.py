"""A study's table: exact figures as CSV, and rounded ones as Markdown and LaTeX for a reader."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from winnable.errors import InputError
from winnable.game.variants import title
from winnable.jobs.models import Job
from winnable.results.compare import Comparison
from winnable.results.export import spreadsheet_text
from winnable.results.wording import p_value, percentages, points
from winnable.studies import captions
from winnable.studies.latex import write_latex
from winnable.studies.rows import StudyResults, StudyRow

OF_THE_JOB = ("player", "peek", "tries", "max_nodes", "state", "won", "lost", "unknown")
COLUMNS = (
    *("rule_set", "job", *OF_THE_JOB, "deals", "win_rate", "low", "high", "paired_deals"),
    *("gains", "loses", "undecided", "difference", "difference_low", "difference_high"),
    *("p_value", "note", "game", "published_rate", "published"),
)
HEADINGS = (
    *("Rule set", "Won", "Lost", "Unknown", "Win rate", "95% interval"),
    *("Difference", "95% interval", "p"),
)

# A dollar would begin a formula on GitHub and in a notebook. A colon or a dot may make a link.
_MARKDOWN_SIGNS = re.compile(r"[\\`*\[\]<>|~&$#!@]|(?<![^\W_])_|_(?![^\W_])|:(?=/)|(?<=www)\.")


def write_table(study: StudyResults, format: str) -> str:
    if format not in WRITERS:
        raise InputError(f"Unknown format {format!r}. Use csv, markdown or latex.", "format")
    return "\n".join(WRITERS[format](study)) + "\n"


def records(study: StudyResults) -> list[dict[str, Any]]:
    """Each swept setting has a column too, at the end unless it has one anyway."""
    blank = dict.fromkeys([*COLUMNS, *study.swept])
    return [blank | _record(*result) for result in study.results()]


def _record(row: StudyRow, job: Job | None, pair: Comparison | None) -> dict[str, Any]:
    record: dict[str, Any] = {
        "rule_set": row.label,
        "job": row.job,
        "note": captions.remark(row, job),
    }
    record |= {name: int(text) if text.isdigit() else text for name, text in row.settings.items()}
    if row.published:
        closest = min(row.published, key=lambda figure: figure.margin)
        record |= {"published_rate": closest.estimate, "published": captions.published_words(row)}
    if job:
        record["game"] = title(job.variant, job.rules)
        record |= job.model_dump(include=set(OF_THE_JOB)) | {"deals": job.unbroken}
    if job and job.unbroken:
        rate = job.win_rate
        record |= {"win_rate": rate.estimate, "low": rate.low, "high": rate.high}
    if pair:
        record |= {
            "paired_deals": pair.deals,
            "gains": pair.only_first,
            "loses": pair.only_second,
            "undecided": pair.undecided,
            "difference": pair.difference.estimate,
            "difference_low": pair.difference.low,
            "difference_high": pair.difference.high,
            "p_value": pair.p_value,
        }
    return record


def _csv(study: StudyResults) -> list[str]:
    def cell(value: object) -> str:
        if isinstance(value, str):
            return spreadsheet_text(value)
        return "" if value is None else str(value).lower()

    rows = records(study)
    return [",".join(rows[0]), *(",".join(map(cell, row.values())) for row in rows)]


def _markdown(study: StudyResults) -> list[str]:
    def text(words: str) -> str:
        return _MARKDOWN_SIGNS.sub(r"\\\g<0>", words)

    def table(headings: Sequence[str], *rows: Sequence[str]) -> list[str]:
        first, *others = (f"| {' | '.join(map(text, cells))} |" for cells in (headings, *rows))
        return [first, f"| :-- |{' --: |' * (len(headings) - 1)}", *others, ""]

    name = (study.name or "").strip()
    lines = [f"### {text(name)}", ""] if name else []
    if grid := study.grid:
        lines += [*table(*captions.grid_cells(study, grid)), text(captions.about_grid(grid)), ""]
    caption = [study.about, captions.about_differences(study), *captions.remarks(study)]
    return [*lines, *table(*_cells(study)), text(" ".join(filter(None, caption)))]


def _cells(study: StudyResults) -> list[list[str]]:
    """The headings come first."""
    has_published = any(row.published for row in study.rows)
    rows = [[*HEADINGS, *["Published"] * has_published]]
    for row, job, pair in study.results():
        cells = [row.label]
        if job and job.unbroken:
            estimate, low, high = percentages(job.win_rate)
            counts = (f"{count:,}" for count in (job.won, job.lost, job.unknown))
            cells += [*counts, estimate, f"{low} to {high}"]
        if pair:
            estimate, low, high = points(pair.difference)
            cells += [estimate, f"{low} to {high}", p_value(pair.p_value)]
        cells += [""] * (len(HEADINGS) - len(cells))
        rows.append(cells + [captions.published_words(row)] * has_published)
    return rows


WRITERS: dict[str, Callable[[StudyResults], list[str]]] = {
    "csv": _csv,
    "markdown": _markdown,
    "latex": write_latex,
}
