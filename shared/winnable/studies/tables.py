"""A study's table: exact figures as CSV, and rounded ones as Markdown and LaTeX for a reader."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from winnable.errors import InputError
from winnable.jobs.models import Job
from winnable.results.compare import Comparison
from winnable.results.export import spreadsheet_text
from winnable.results.wording import cautions, p_value, percentages, points
from winnable.studies.rows import StudyResults, StudyRow

OF_THE_JOB = ("player", "peek", "tries", "max_nodes", "state", "won", "lost", "unknown")
COLUMNS = (
    *("rule_set", "job", *OF_THE_JOB, "deals", "win_rate", "low", "high", "paired_deals"),
    *("gains", "loses", "undecided", "difference", "difference_low", "difference_high"),
    *("p_value", "note"),
)
HEADINGS = (
    *("Rule set", "Won", "Lost", "Unknown", "Win rate", "95% interval"),
    *("Difference", "95% interval", "p"),
)

# A dollar would begin a formula on GitHub and in a notebook. A colon or a dot may make a link.
_MARKDOWN_SIGNS = re.compile(r"[\\`*\[\]<>|~&$#!@]|(?<![^\W_])_|_(?![^\W_])|:(?=/)|(?<=www)\.")
_LATEX_SIGNS = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    # After the \\ that ends a row, a bracket or a star would be read as its argument.
    | {sign: f"{{{sign}}}" for sign in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


def write_table(study: StudyResults, format: str) -> str:
    if format not in WRITERS:
        raise InputError(f"Unknown format {format!r}. Use csv, markdown or latex.", "format")
    return "\n".join(WRITERS[format](study)) + "\n"


def records(study: StudyResults) -> list[dict[str, Any]]:
    return [dict.fromkeys(COLUMNS) | _record(*result) for result in study.results()]


def remark(row: StudyRow, job: Job | None) -> str | None:
    """What a reader has to know about a row's figures."""
    if job is None:
        return row.note
    reached = "during a retry" if job.retrying else f"at {job.unbroken:,} deals"
    state = f"It is {job.state} {reached}." * (job.state != "done")
    return " ".join(filter(None, [state, *cautions(job), row.note])) or None


def _record(row: StudyRow, job: Job | None, pair: Comparison | None) -> dict[str, Any]:
    record: dict[str, Any] = {"rule_set": row.label, "job": row.job, "note": remark(row, job)}
    if job:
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

    return [",".join(COLUMNS), *(",".join(map(cell, row.values())) for row in records(study))]


def _markdown(study: StudyResults) -> list[str]:
    def text(words: str) -> str:
        return _MARKDOWN_SIGNS.sub(r"\\\g<0>", words)

    def line(cells: Sequence[str]) -> str:
        return f"| {' | '.join(cells)} |"

    name = (study.name or "").strip()
    return [
        *([f"### {text(name)}", ""] if name else []),
        line(HEADINGS),
        line([":--", *["--:"] * (len(HEADINGS) - 1)]),
        *(line([text(cell) for cell in cells]) for cells in _cells(study)),
        "",
        text(_caption(study)),
    ]


def _latex(study: StudyResults) -> list[str]:
    """It needs no package."""

    def text(words: str) -> str:
        return words.translate(_LATEX_SIGNS).replace("--", "-{}-")

    def line(label: str, *figures: str) -> str:
        signed = [re.sub(r"(?<!\w)-", "$-$", text(figure)) for figure in figures]
        return " & ".join([text(label), *signed]) + r" \\"

    name = f"{study.name.rstrip('. ')}. " if study.name else ""
    return [
        r"\begin{table}",
        r"\centering\footnotesize\setlength{\tabcolsep}{3pt}",
        rf"\caption{{{text(name + _caption(study))}}}",
        rf"\begin{{tabular}}{{l{'r' * (len(HEADINGS) - 1)}}}",
        r"\hline",
        line(*HEADINGS),
        r"\hline",
        *(line(*cells) for cells in _cells(study)),
        r"\hline",
        r"\end{tabular}",
        r"\end{table}",
    ]


def _cells(study: StudyResults) -> list[list[str]]:
    rows = []
    for row, job, pair in study.results():
        cells = [row.label]
        if job and job.unbroken:
            estimate, low, high = percentages(job.win_rate)
            counts = (f"{count:,}" for count in (job.won, job.lost, job.unknown))
            cells += [*counts, estimate, f"{low} to {high}"]
        if pair:
            estimate, low, high = points(pair.difference)
            cells += [estimate, f"{low} to {high}", p_value(pair.p_value)]
        rows.append(cells + [""] * (len(HEADINGS) - len(cells)))
    return rows


def _caption(study: StudyResults) -> str:
    sentences = [study.about]
    if study.comparisons:
        baseline = next(row.label for row in study.rows if row.job)
        sentences.append(
            f"Differences are in percentage points from {baseline}, paired deal by deal, and p is"
            " from McNemar's exact test."
        )
    if any(pair.undecided for pair in study.comparisons):
        sentences.append("Deals that are unknown in either job only widen a difference's interval.")
    remarks = ((row.label, remark(row, job)) for row, job, _ in study.results())
    return " ".join([*sentences, *(f"{label}: {words}" for label, words in remarks if words)])


WRITERS: dict[str, Callable[[StudyResults], list[str]]] = {
    "csv": _csv,
    "markdown": _markdown,
    "latex": _latex,
}
