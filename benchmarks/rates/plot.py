"""The page's plot: every variant's rate, and how far the published figures lie from ours."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rates.plan import Run
from rates.results import published
from winnable.stats import WinRate, win_rate

# A color, a marker, and a shift from the row's middle.
STYLES = {
    "winnable": ("#1f5fa8", "o", 0.0),
    "Masten": ("#c4601a", "s", 0.25),
    "Griner": ("#2e8b57", "^", -0.25),
    "lonelybot": ("#7b4ea3", "D", 0.25),
}


def draw(rates: dict[Run, WinRate], path: Path) -> None:
    runs = sorted(rates, key=lambda run: rates[run].estimate)
    figure = Figure(figsize=(10, 6.8), dpi=120, layout="constrained")
    whole, close = figure.subplots(1, 2, sharey=True)
    for row, run in enumerate(runs):
        ours = rates[run]
        whole.barh(row, 100 * ours.estimate, height=0.6, color=STYLES["winnable"][0])
        whole.text(100 * ours.estimate + 1, row, f"{ours.estimate:.2%}", va="center", size=9)
        _mark(close, "winnable", row, ours, ours.estimate)
        for source in ("Masten", "Griner", "lonelybot"):
            if theirs := published(run, source):
                rate = win_rate(theirs.won, theirs.deals - theirs.won)
                _mark(close, source, row, rate, ours.estimate)
    whole.set_yticks(range(len(runs)), [run.variant for run in runs])
    whole.set(xlim=(0, 112), xlabel="Deals proved won, %", title="Win rate with thoughtful play")
    close.set(xlabel="Points from our rate", title="95% intervals, and the published figures")
    close.axvline(0, color="0.6", linewidth=0.8, zorder=0)
    close.grid(axis="y", color="0.92")
    handles, labels = close.get_legend_handles_labels()
    legend = dict(zip(labels, handles, strict=True))
    figure.legend(legend.values(), legend, loc="outside lower right", ncols=4, frameon=False)
    for axes in (whole, close):
        axes.spines[["top", "right"]].set_visible(False)
        axes.tick_params(left=False)
    path.parent.mkdir(exist_ok=True)
    figure.savefig(path)


def _mark(axes: Axes, source: str, row: int, rate: WinRate, origin: float) -> None:
    color, marker, shift = STYLES[source]
    reach = [[100 * (rate.estimate - rate.low)], [100 * (rate.high - rate.estimate)]]
    place = 100 * (rate.estimate - origin)
    axes.errorbar(place, row + shift, xerr=reach, fmt=marker, color=color, ms=4, label=source)
