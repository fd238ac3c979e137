"""Studies in words: their tables, and their plots as text."""

import textwrap
from collections.abc import Sequence

from winnable.jobs.models import Job
from winnable.results.compare import Comparison
from winnable.results.wording import cautions, p_value, percentages, points
from winnable.studies.captions import grid_results, published_words
from winnable.studies.labels import describe_all_deals, describe_players
from winnable.studies.models import Study
from winnable.studies.rows import Grid, StudyRow
from winnable_cli.reports import LINE_WIDTH, NAME_WIDTH
from winnable_cli.text import interval_plot, moment, table


def describe_study(study: Study, with_ids: bool) -> list[str]:
    """A table and a plot of the rates, and the same of the differences."""
    results = study.results()
    header: tuple[str, ...] = ("rule set", "won", "lost", "unknown", "win rate", "95% interval")
    rows = [_rate_row(row, job, with_ids) for row, job, _ in results]
    header += ("job" * with_ids, "published" * any(row.published for row in study.rows), "")
    lines = [_heading(study), "", *table([header, *rows], "<>>>><<<<")]
    if study.grid:
        lines += ["", *_grid(study, study.grid)]
    if rates := [(row.label, job.win_rate) for row, job, _ in results if job and job.unbroken]:
        lines += ["", *interval_plot(rates)]
    if pairs := [(row.label, pair) for row, _, pair in results if pair]:
        baseline = next(row.label for row in study.rows if row.job)
        columns = ("deals", "gains", "loses", "undecided", "points", "95% interval", "p")
        rows = [("rule set", *columns), *(_difference_row(*each) for each in pairs)]
        lines += ["", f"Against {baseline}, deal by deal", "", *table(rows, "<>>>>><<")]
        differences = [(label, pair.difference) for label, pair in pairs]
        lines += ["", *interval_plot(differences, differences=True)]
    if study.jobs:
        lines += ["", *textwrap.wrap(describe_players(study.jobs), LINE_WIDTH)]
    for row, job, _ in results:
        lines += [f"{row.label}: {words}" for words in cautions(job)] if job else []
    return lines + list(dict.fromkeys(words for job in study.jobs for words in job.skipped))


def list_studies(studies: Sequence[Study]) -> list[str]:
    owner = "owner" * any(study.owner for study in studies)
    header = ("study", "state", "rows", "submitted", "first row", owner, "name")
    rows = [
        (
            study.id,
            study.state,
            f"{len(study.rows)}",
            moment(study.created_at) if study.created_at else "",
            _shortened(study.rows[0].label),
            study.owner or "",
            _shortened(study.name or ""),
        )
        for study in studies
    ]
    return table([header, *rows], "<<><<<<")


def _grid(study: Study, grid: Grid) -> list[str]:
    def rate(_: StudyRow, job: Job | None) -> str:
        return percentages(job.win_rate)[0] if job and job.unbroken else ""

    rows = [
        (value, *(rate(*cell) if cell else "" for cell in cells))
        for value, cells in grid_results(study, grid)
    ]
    return table([(grid.setting, *grid.headings), *rows], "<" + ">" * len(grid.headings))


def _shortened(text: str) -> str:
    return text if len(text) <= NAME_WIDTH else f"{text[: NAME_WIDTH - 1]}…"


def _heading(study: Study) -> str:
    deals = describe_all_deals(study.jobs) or (
        "different deals" if study.jobs else "no job is left"
    )
    precision = f", enough for ±{study.precision * 100:g}%" if study.precision else ""
    return f"{deals[0].upper()}{deals[1:]}{precision}{f' ({study.name})' if study.name else ''}"


def _rate_row(row: StudyRow, job: Job | None, with_id: bool) -> tuple[str, ...]:
    if job is None:
        return (row.label, *[""] * 6, published_words(row), row.note or "")
    estimate, low, high = percentages(job.win_rate)
    reached = "during a retry" if job.retrying else f"at {job.unbroken:,} deals"
    return (
        row.label,
        *(f"{count:,}" for count in (job.won, job.lost, job.unknown)),
        *((estimate, f"{low} to {high}") if job.unbroken else ("", "")),
        job.id * with_id,
        published_words(row),
        "" if job.state == "done" else f"{job.state} {reached}",
    )


def _difference_row(label: str, pair: Comparison) -> tuple[str, ...]:
    estimate, low, high = points(pair.difference)
    counts = (
        f"{each:,}" for each in (pair.deals, pair.only_first, pair.only_second, pair.undecided)
    )
    return (label, *counts, estimate, f"{low} to {high}", p_value(pair.p_value))
