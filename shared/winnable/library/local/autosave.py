"""Keeps a running job's result file up to date, at a small share of the run's time."""

import time

from winnable.errors import WinnableError
from winnable.jobs.models import Job
from winnable.library.local.processes import CutShort
from winnable.library.saving import KeptFile
from winnable.results.data import JobData
from winnable.results.resultfile import write_result

LEAST_PAUSE_SECONDS = 0.5

# A pause lasts this many times as long as the writing before it.
PAUSE_FACTOR = 50


class Autosave:
    """A file is left alone until a deal is finished, so a run that cannot start changes nothing."""

    def __init__(self, file: KeptFile | None) -> None:
        self._file = file
        self._saved = file.held.job if file and file.held else None
        self._due = 0.0

    def now_and_then(self, data: JobData) -> None:
        if time.monotonic() >= self._due:
            self.now(data)

    def now(self, data: JobData) -> None:
        if self._file is None or not _has_news(data.job, self._saved):
            return
        start = time.monotonic()
        try:
            self._file.write(write_result(data))
        except WinnableError as error:
            raise CutShort(str(error)) from None
        self._saved = data.job
        end = time.monotonic()
        self._due = end + max(LEAST_PAUSE_SECONDS, PAUSE_FACTOR * (end - start))


def _has_news(job: Job, saved: Job | None) -> bool:
    if job.state == "done":
        return job != saved
    if saved is None:
        return job.done > 0
    return (job.done, job.nodes) != (saved.done, saved.nodes)
