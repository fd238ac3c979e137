"""The page's plot: every variant's rate, and how far the published figures lie from ours."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rates.plan import NAMED
from rates.results import Results
from winnable.game.published import published_rates
from winnable.results.wording import percentages

# A color, a marker, and a shift from the row's middle.
STYLES = {
    "winnable": ("#1f5fa8", "o", 0.0),
    "Masten": ("#c4601a", "s", 0.28),
    "Griner": ("#2e8b57", "^", -0.28),
    "lonelybot": ("#7b4ea3", "D", 0.28),
    "Blake and Gent": ("#b02a55", "v", -0.28),
}


def draw(results: Results, path: Path) -> None:
    rates = {run: results[run.label].rate for run in NAMED.values() if run.label in results}
    runs = sorted(rates, key=lambda run: rates[run].estimate)
    figure = Figure(figsize=(10, 1.6 + 0.29 * len(runs)), dpi=120, layout="constrained")
    whole, close = figure.subplots(1, 2, sharey=True)
    for row, run in enumerate(runs):
        ours = rates[run]
        whole.barh(row, 100 * ours.estimate, height=0.6, color=STYLES["winnable"][0])
        whole.text(100 * ours.estimate + 1, row, percentages(ours)[0], va="center", size=9)
        _mark(close, "winnable", row, 0, ours.estimate - ours.low, ours.high - ours.estimate)
        for theirs in published_rates(run.rules):
            distance = theirs.estimate - ours.estimate
            _mark(close, theirs.source, row, distance, theirs.margin, theirs.margin)
    whole.set_yticks(range(len(runs)), [run.game for run in runs])
    whole.set(xlim=(0, 115), xlabel="Deals proved won, %", title="Win rate with thoughtful play")
    whole.set_ylim(-0.8, len(runs) - 0.2)
    close.set(xlabel="Points from our rate", title="95% intervals, and the published figures")
    close.axvline(0, color="0.6", linewidth=0.8, zorder=0)
    close.grid(axis="y", color="0.92")
    handles, labels = close.get_legend_handles_labels()
    legend = dict(zip(labels, handles, strict=True))
    figure.legend(legend.values(), legend, loc="outside lower right", ncols=5, frameon=False)
    for axes in (whole, close):
        axes.spines[["top", "right"]].set_visible(False)
        axes.tick_params(left=False)
    path.parent.mkdir(exist_ok=True)
    figure.savefig(path)


def _mark(axes: Axes, source: str, row: int, place: float, below: float, above: float) -> None:
    color, marker, shift = STYLES[source]
    reach = [[100 * below], [100 * above]]
    axes.errorbar(100 * place, row + shift, xerr=reach, fmt=marker, color=color, ms=4, label=source)
