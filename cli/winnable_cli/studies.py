"""Rule sets side by side on the same deals: planning a study, and its tables and plots."""

import csv
import io
import itertools
from collections.abc import Iterator, Mapping, Sequence

from winnable.errors import ConflictError, InputError
from winnable.game.variants import title
from winnable.jobs.models import Job, JobRequest
from winnable.jobs.plans import plan_job
from winnable.library.runner import Runner
from winnable.results.compare import Comparison
from winnable_cli.options import parse_rules
from winnable_cli.reports import describe_deals, list_deals
from winnable_cli.terminal import tell
from winnable_cli.text import interval_plot, percentages, points, rate_with_interval, table

# Smaller p-values say nothing more, and soon underflow to a misleading 0.
SMALLEST_P = 1e-15


def plan(rule_sets: Sequence[str], common: JobRequest) -> list[JobRequest]:
    """A request for each rule set. All are checked before the first is run."""
    if len(rule_sets) < 2:
        raise InputError("A study takes two rule sets or more, such as: agnes agnes:spaces=none")
    requests: dict[str, JobRequest] = {}
    for rule_set in rule_sets:
        variant, *changes = rule_set.split(":")
        rules = common.rules | parse_rules(changes)
        request = common.model_copy(update={"variant": variant, "rules": rules})
        label = title(variant, plan_job(request).question.rules)
        if requests.setdefault(label, request) is not request:
            raise InputError(f"The study has the rule set {label} twice.")
    return list(requests.values())


def compare_with_first(runner: Runner, jobs: Sequence[Job]) -> dict[str, Comparison]:
    """Each later job against the first, by its title. The difference is then what it gains."""
    comparisons = {}
    for job in jobs[1:]:
        try:
            comparisons[_label(job)] = runner.compare(job, jobs[0])
        except ConflictError as error:
            tell(f"{_label(job)} cannot be compared deal by deal. {error}")
    return comparisons


def describe(
    jobs: Sequence[Job], comparisons: Mapping[str, Comparison], with_ids: bool
) -> list[str]:
    """A table and a plot of the rates, and the same of the differences."""
    header = (
        "rule set",
        "won",
        "lost",
        "unknown",
        "win rate",
        "95% interval",
        "job" * with_ids,
        "",
    )
    heading = describe_deals(jobs[0])
    lines = [heading[0].upper() + heading[1:], ""]
    lines += table([header, *(_rate_row(job, with_ids) for job in jobs)], "<>>>><<<")
    if rates := [(_label(job), job.win_rate) for job in jobs if job.unbroken]:
        lines += ["", *interval_plot(rates)]
    if pairs := {label: each for label, each in comparisons.items() if each.deals}:
        header = ("rule set", "deals", "gains", "loses", "undecided", "points", "95% interval", "p")
        lines += ["", f"Against {_label(jobs[0])}, deal by deal", ""]
        lines += table([header, *itertools.starmap(_difference_row, pairs.items())], "<>>>>><<")
        differences = [(label, each.difference) for label, each in pairs.items()]
        lines += ["", *interval_plot(differences, differences=True)]
    return lines


def describe_pair(first: Job, second: Job, pair: Comparison) -> list[str]:
    """Two jobs' rates, where they agree and differ, and whether chance could explain that."""
    if not pair.deals:
        return ["The jobs have not finished any of the deals that they share yet."]
    sides = [
        ("First", first.id, _label(first), rate_with_interval(pair.first_rate)),
        ("Second", second.id, _label(second), rate_with_interval(pair.second_rate)),
    ]
    flips = pair.flips
    counts = [
        ("Both won", f"{pair.both_won:,}", ""),
        ("Only the first", f"{pair.only_first:,}", list_deals(flips.only_first, pair.only_first)),
        (
            "Only the second",
            f"{pair.only_second:,}",
            list_deals(flips.only_second, pair.only_second),
        ),
        ("Both lost", f"{pair.both_lost:,}", ""),
        ("Undecided", f"{pair.undecided:,}", ""),
    ]
    unfinished = "" if pair.complete else ", which both have finished so far"
    return [
        f"Over {describe_deals(first, pair.first_deal, pair.deals)}{unfinished}",
        *table(sides, "<<<<"),
        "",
        *table(counts, "<><"),
        "",
        "First minus second: {} points (95% interval {} to {})".format(*points(pair.difference)),
        f"McNemar's exact test: p {'' if pair.p_value < SMALLEST_P else '= '}{_p(pair.p_value)}",
    ]


def flip_rows(runner: Runner, comparisons: Mapping[str, Comparison]) -> Iterator[str]:
    """As CSV, each deal whose verdict under a rule set is the opposite of the first's."""
    yield "deal,verdict,first_verdict,rule_set\n"
    for label, pair in comparisons.items():
        for piece in runner.export_flips(pair.first, pair.second):
            text = io.StringIO()
            rows = (row for row in csv.reader(piece.splitlines()) if row[0] != "deal")
            csv.writer(text, lineterminator="\n").writerows([*row, label] for row in rows)
            yield text.getvalue()


def _label(job: Job) -> str:
    return title(job.variant, job.rules)


def _rate_row(job: Job, with_id: bool) -> tuple[str, ...]:
    estimate, low, high = percentages(job.win_rate)
    return (
        _label(job),
        *(f"{count:,}" for count in (job.won, job.lost, job.unknown)),
        *((estimate, f"{low} to {high}") if job.unbroken else ("", "")),
        job.id * with_id,
        "" if job.state == "done" else f"{job.state} at {job.unbroken:,} deals",
    )


def _difference_row(label: str, pair: Comparison) -> tuple[str, ...]:
    estimate, low, high = points(pair.difference)
    counts = (pair.deals, pair.only_first, pair.only_second, pair.undecided)
    return (
        label,
        *(f"{count:,}" for count in counts),
        estimate,
        f"{low} to {high}",
        _p(pair.p_value),
    )


def _p(value: float) -> str:
    return f"< {SMALLEST_P:g}" if value < SMALLEST_P else f"{value:.2g}"
