"""Progress on standard error: a bar on a terminal, and now and then a line elsewhere."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator
from threading import Event
from typing import Self

from winnable.jobs.models import Job
from winnable_cli.reports import label
from winnable_cli.terminal import printable, stopping_on_signal, tell
from winnable_cli.text import duration

# Lines come ever more rarely, so that a night's log stays short.
FIRST_LINE_SECONDS = 0.5
LAST_LINE_SECONDS = 60

# A notice that passes as quickly as this needed nobody's help.
NOTICE_SECONDS = 1


class Watch:
    """Call it with each report of a job. From the first on, Ctrl-C sets `stop`.

    Before that there is nothing to save, and perhaps a compilation that nothing else could end.
    """

    def __init__(self) -> None:
        self.stop = Event()
        self._cleanup = contextlib.ExitStack()
        self._show: Callable[[Job], None] | None = None
        self._quiet_at = time.monotonic()
        self._notice: str | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with contextlib.suppress(OSError):  # The bar's terminal may have been closed.
            self._cleanup.close()

    def __call__(self, job: Job) -> None:
        if self._show is None:
            self._cleanup.enter_context(stopping_on_signal(self.stop))
            self._show = self._cleanup.enter_context(_bar()) if sys.stderr.isatty() else _Lines()
        self._show(job)
        if job.notice is None:
            self._quiet_at, self._notice = time.monotonic(), None
        elif job.notice != self._notice and time.monotonic() - self._quiet_at > NOTICE_SECONDS:
            self._notice = job.notice
            tell(job.notice)


class _Lines:
    def __init__(self) -> None:
        self._due = 0.0
        self._pause = FIRST_LINE_SECONDS

    def __call__(self, job: Job) -> None:
        if time.monotonic() < self._due and not job.finished:
            return
        self._due = time.monotonic() + self._pause
        self._pause = min(self._pause * 1.3, LAST_LINE_SECONDS)
        tell(f"{label(job)}: {_status(job)}")


@contextlib.contextmanager
def _bar() -> Iterator[Callable[[Job], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(bar_width=None),
        TextColumn("{task.fields[status]}", markup=False),
    )
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        # A second Ctrl-C ends the process on the spot, which would leave the cursor hidden.
        console.show_cursor()
        task = bar.add_task("", total=None, status="")

        def show(job: Job) -> None:
            bar.update(
                task,
                description=printable(label(job)),
                total=job.find or job.deals,
                completed=job.done - job.retrying if job.found is None else job.found,
                status=_status(job),
            )

        yield show


def _status(job: Job) -> str:
    count = f"{'pilot ' if job.pilot else ''}{job.done:,}/{job.deals:,}"
    if job.find is not None:
        count = f"{job.found:,}/{job.find:,} found in {job.done:,}"
    parts = [f"{job.retrying:,} to retry" if job.retrying else count]
    if job.unbroken:
        parts.append(f"{job.win_rate.estimate:.2%} won")
    if job.state != "running":
        parts.append(job.state)
    elif job.deals_per_second >= 1:
        parts.append(f"{job.deals_per_second:,.0f}/s")
    if job.state == "running" and job.eta_seconds and not job.pilot:
        parts.append(f"{duration(job.eta_seconds)} left")
    return ", ".join(parts)
