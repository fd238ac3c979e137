"""What is said beside a study's figures, alike in every format."""

from collections.abc import Iterator, Sequence

from winnable.jobs.models import Job
from winnable.results.wording import cautions, percentages
from winnable.studies.rows import Grid, StudyResults, StudyRow

Result = tuple[StudyRow, Job | None]


def remark(row: StudyRow, job: Job | None) -> str | None:
    """What a reader has to know about a row's figures."""
    if job is None:
        return row.note
    reached = "during a retry" if job.retrying else f"at {job.unbroken:,} deals"
    state = f"It is {job.state} {reached}." * (job.state != "done")
    return " ".join(filter(None, [state, *cautions(job), row.note])) or None


def remarks(study: StudyResults) -> list[str]:
    """The same for all rows that need one. Rows that need the same one share it."""
    labels: dict[str, list[str]] = {}
    for row, job, _ in study.results():
        if words := remark(row, job):
            labels.setdefault(words, []).append(row.label)
    return [
        f"{'Every row' if len(named) == len(study.rows) else '; '.join(named)}: {words}"
        for words, named in labels.items()
    ]


def about_differences(study: StudyResults) -> str:
    if not study.comparisons:
        return ""
    baseline = next(row.label for row in study.rows if row.job)
    undecided = " Deals that are unknown in either job only widen a difference's interval."
    return (
        f"Differences are in percentage points from {baseline}, paired deal by deal, and p is from"
        f" McNemar's exact test.{undecided * any(pair.undecided for pair in study.comparisons)}"
    )


def about_grid(grid: Grid) -> str:
    return f"Win rates{f' of {grid.title}' if grid.title else ''}, with 95% intervals."


def published_words(row: StudyRow) -> str:
    return "; ".join(f"{figure.source} {figure.words}" for figure in row.published)


def rate_words(job: Job | None) -> str:
    return "{} ({} to {})".format(*percentages(job.win_rate)) if job and job.unbroken else ""


def grid_results(study: StudyResults, grid: Grid) -> Iterator[tuple[str, Sequence[Result | None]]]:
    """Each value down the side, with its cells."""
    results = [(row, job) for row, job, _ in study.results()]
    for line in grid.rows:
        yield line.value, [None if index is None else results[index] for index in line.cells]


def grid_cells(study: StudyResults, grid: Grid) -> list[list[str]]:
    """The grid as text, with its headings first."""

    def words(row: StudyRow, job: Job | None) -> str:
        return "; ".join(filter(None, [rate_words(job), published_words(row)]))

    return [
        [grid.setting, *grid.headings],
        *(
            [value, *(words(*cell) if cell else "" for cell in cells)]
            for value, cells in grid_results(study, grid)
        ),
    ]
