"""Numbers, tables and interval plots as plain text, which survives a pipe and an e-mail."""

from collections.abc import Sequence
from datetime import datetime

from winnable.results.wording import Interval, decimals_for, percentages

PLOT_WIDTH = 50


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def moment(time: datetime) -> str:
    return f"{time.astimezone():%Y-%m-%d %H:%M}"


def duration(seconds: float) -> str:
    if seconds < 10:
        return f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    if hours >= 48:
        return f"{hours / 24:,.0f} days"
    if hours:
        return f"{hours} h {minutes} min"
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"


def rate_with_interval(rate: Interval) -> str:
    return "{} (95% interval {} to {})".format(*percentages(rate))


def table(rows: Sequence[Sequence[str]], align: str) -> list[str]:
    """Rows in columns. `align` has a < or a > for each column. An empty one is left out."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            f"{cell:{side}{width}}"
            for cell, side, width in zip(row, align, widths, strict=True)
            if width
        ).rstrip()
        for row in rows
    ]


def interval_plot(rows: Sequence[tuple[str, Interval]], differences: bool = False) -> list[str]:
    """Each interval as [--o--] on one axis. An axis of `differences` has zero marked on it."""
    marks = [0.0] if differences else []
    ends = [*marks, *(end for _, each in rows for end in (each.low, each.high))]
    least, span = min(ends), max(ends) - min(ends) or 1.0

    def place(value: float) -> int:
        return round((value - least) / span * (PLOT_WIDTH - 1))

    def draw(interval: Interval) -> str:
        line = [" "] * PLOT_WIDTH
        low, high = place(interval.low), place(interval.high)
        line[low : high + 1] = "-" * (high + 1 - low)
        for mark in marks:
            line[place(mark)] = "|"
        line[low], line[high] = "[", "]"
        line[place(interval.estimate)] = "o"
        return "".join(line)

    decimals = decimals_for(span)
    left, right = (
        f"{end * 100:+.{decimals}f}" if differences else f"{end:.{decimals}%}"
        for end in (least, least + span)
    )
    return table(
        [
            *((label, draw(interval)) for label, interval in rows),
            ("", "+" + "-" * (PLOT_WIDTH - 2) + "+"),
            ("", left + right.rjust(PLOT_WIDTH - len(left))),
        ],
        "<<",
    )
