"""Rewrites the tables that stand between `<!-- name -->` and `<!-- /name -->` on the page.

A job that has not been run is left out.
"""

import re
from collections.abc import Iterable, Sequence

from rates.plan import DRAWS, NAMED, PACKING, READINGS, REPLAYED, THEIR_DEALS, Run
from rates.results import Result, Results, agrees
from winnable import InputError
from winnable.game.published import PublishedRate, published_rates
from winnable.game.variants import title
from winnable.limits import DEFAULT_MAX_NODES
from winnable.results.wording import percentages

DIFFERS = "≠"
NO_FIGURE = "none found"

Row = list[str]
# By variant, what `make audit-shares` wrote: losses, confirmed, refuted and cpu_seconds.
Audits = dict[str, dict[str, float]]


def rewritten(text: str, results: Results, audits: Audits) -> str:
    tables = {
        "rates": _rates(NAMED.values(), results),
        "audits": _audits(audits),
        "draws": _grid(DRAWS, results),
        "packing": _grid(PACKING, results),
        "solvitaire": _rates(THEIR_DEALS, results),
        "replayed": _replayed(results),
        "readings": _readings(results),
    }
    for name, (heads, *rows) in tables.items():
        block = re.search(f"<!-- {name} -->\n(.*?)<!-- /{name} -->", text, re.DOTALL)
        if not block:
            raise InputError(f"The page lacks the lines <!-- {name} --> and <!-- /{name} -->.")
        text = f"{text[: block.start(1)]}\n{_table(heads, rows)}\n\n{text[block.end(1) :]}"
    return text


def _with_results(runs: Iterable[Run], results: Results) -> list[tuple[Run, Result]]:
    return [(run, results[run.label]) for run in runs if run.label in results]


def _rates(runs: Iterable[Run], results: Results) -> list[Row]:
    heads = ["Variant", "Deals", "Won", "Lost", "Unknown", "Rate", "95% interval", "CPU time"]
    rows = [
        [
            f"`{run.game}`",
            _deals(result),
            *(f"{count:,}" for count in (result.won, result.lost, result.unknown)),
            *_rate(result),
            f"{result.cpu_seconds:,} s",
            f"`{result.engine}`{_budget(result)}",
            _published(run, result),
        ]
        for run, result in _with_results(runs, results)
    ]
    return [[*heads, "Engine", "Published"], *rows]


def _audits(audits: Audits) -> list[Row]:
    def cells(losses: float, confirmed: float, refuted: float, cpu_seconds: float) -> Row:
        counts = [f"{count:,}" for count in (losses, confirmed, refuted)]
        if not losses:
            return [*counts, "", ""]
        return [*counts, f"{confirmed / losses:.1%}", f"{cpu_seconds / losses:.3f} s"]

    fields = "losses", "confirmed", "refuted", "cpu_seconds"
    rows = [
        [f"`{name}`", *cells(*(audits[name][each] for each in fields))]
        for name in NAMED
        if name in audits
    ]
    return [
        ["Variant", "Losses audited", "Confirmed", "Refuted", "Share confirmed", "CPU time a loss"],
        *rows,
    ]


def _grid(grid: dict[str, dict[str, Run]], results: Results) -> list[Row]:
    def cells(run: Run) -> Row:
        result = results.get(run.label)
        if result is None:
            return ["", ""]
        estimate, interval = _rate(result)
        unknown = f", {result.unknown:,} unknown" * bool(result.unknown)
        ours = f"**{estimate}** ({interval}) of {_deals(result)}{unknown}{_budget(result)}"
        theirs = _by("Blake and Gent", run)
        return [
            ours,
            _figure(theirs).split(" ±")[0] + _mark(theirs, result) if theirs else NO_FIGURE,
        ]

    columns = next(iter(grid.values()))
    rows = [
        [f"`{name}`", *(cell for run in row.values() for cell in cells(run))]
        for name, row in grid.items()
    ]
    heads = ["", *(head for name in columns for head in (f"`{name}`", "Theirs"))]
    return [heads, *(row for row in rows if any(row[1:]))]


def _replayed(results: Results) -> list[Row]:
    rows = [
        [
            f"`{run.game}`",
            _deals(result),
            f"{result.won:,}",
            *percentages(result.rate)[:2],
            _masten(run, result),
        ]
        for run, result in _with_results(REPLAYED, results)
    ]
    return [["Variant", "Deals", "Wins replayed", "Rate", "Lower bound", "Masten"], *rows]


def _readings(results: Results) -> list[Row]:
    def name(variant: str, run: Run) -> str:
        return f"`{title(variant, run.rules)}`"

    rows = [
        [
            name(variant, run),
            _deals(result),
            f"{result.unknown:,}",
            *_rate(result),
            _masten(runs[0], result),
        ]
        for variant, runs in READINGS.items()
        for run, result in _with_results(runs, results)
    ]
    return [["Reading", "Deals", "Unknown", "Rate", "95% interval", "Masten"], *rows]


def _by(source: str, run: Run) -> PublishedRate | None:
    return next((rate for rate in published_rates(run.rules) if rate.source == source), None)


def _masten(run: Run, result: Result) -> str:
    theirs = _by("Masten", run)
    assert theirs is not None
    return _figure(theirs) + _mark(theirs, result)


def _published(run: Run, result: Result) -> str:
    figures = published_rates(run.rules)
    return (
        "; ".join(f"{each.source} {_figure(each)}{_mark(each, result)}" for each in figures)
        or NO_FIGURE
    )


def _figure(theirs: PublishedRate) -> str:
    return theirs.words.removesuffix(" deals")


def _mark(theirs: PublishedRate, result: Result) -> str:
    return "" if agrees(result, theirs) else f" {DIFFERS}"


def _deals(result: Result) -> str:
    return f"{result.deals:,}"


def _budget(result: Result) -> str:
    return f", {result.max_nodes:,} nodes" * (result.max_nodes != DEFAULT_MAX_NODES)


def _rate(result: Result) -> Row:
    estimate, low, high = percentages(result.rate)
    return [estimate, f"{low.rstrip('%')}–{high}"]


def _table(heads: Row, rows: Sequence[Row]) -> str:
    if not rows:
        return "These jobs have not been run."
    first, *others = (f"| {' | '.join(cells)} |" for cells in (heads, *rows))
    table = "\n".join([first, "|---|" + "--:|" * (len(heads) - 1), *others])
    return table + f"\n\n{DIFFERS} Ours differs from this by more than chance." * (DIFFERS in table)
