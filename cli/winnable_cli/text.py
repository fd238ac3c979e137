"""Numbers, tables and interval plots as plain text, which survives a pipe and an e-mail."""

import math
from collections.abc import Sequence
from typing import Protocol

PLOT_WIDTH = 50


class Interval(Protocol):
    @property
    def estimate(self) -> float: ...
    @property
    def low(self) -> float: ...
    @property
    def high(self) -> float: ...


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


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


def decimals_for(width: float) -> int:
    """Enough decimals of a percentage to show a range of this width, as a fraction."""
    return max(2, math.ceil(-math.log10(max(width, 1e-8) * 100)) + 1)


def percentages(rate: Interval) -> tuple[str, str, str]:
    """A rate and its bounds, with the decimals that the interval deserves."""
    decimals = decimals_for(rate.high - rate.low)
    estimate, low, high = (f"{each:.{decimals}%}" for each in (rate.estimate, rate.low, rate.high))
    return estimate, low, high


def points(difference: Interval) -> tuple[str, str, str]:
    """A difference and its bounds, in percentage points with their signs."""
    decimals = decimals_for(difference.high - difference.low)
    values = difference.estimate, difference.low, difference.high
    estimate, low, high = (f"{each * 100:+z.{decimals}f}" for each in values)
    return estimate, low, high


def rate_with_interval(rate: Interval) -> str:
    return "{} (95% interval {} to {})".format(*percentages(rate))


def table(rows: Sequence[Sequence[str]], align: str) -> list[str]:
    """Rows in columns. `align` has a < or a > for each column."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            f"{cell:{side}{width}}" for cell, side, width in zip(row, align, widths, strict=True)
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
