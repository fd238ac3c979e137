"""A worker that skips the solving, and says that it solves STAND_IN_SPEED deals a second.

The ledger cuts it the chunks that a real worker of that speed would get. With STAND_IN_SLEEPS
it also takes that worker's time.
"""

import os
import time

from support.clerk import made_up_outcomes
from winnable.ledger.assignments import Finished
from winnable.ledger.work import WorkLedger

PATTERN = made_up_outcomes(10_000)

commit = WorkLedger.commit


def skip_solving(chunk, size=None):
    size = size or chunk.stop - chunk.start
    return Finished((PATTERN * (size // len(PATTERN) + 1))[:size], size, 0, 1)


def commit_at(speed, ledger, chunk, finished):
    seconds = len(finished.outcomes) / speed
    return commit(ledger, chunk, finished, seconds, seconds)


def sleep_through(search, chunk):
    steps = max(round((chunk.stop - chunk.start) / SPEED * 10), 1)
    for _ in range(steps):
        time.sleep((chunk.stop - chunk.start) / SPEED / steps)
        search._calls += 1
    return skip_solving(chunk)


if __name__ in ("__main__", "__mp_main__"):
    from winnable_worker.__main__ import main
    from winnable_worker.search import Search

    SPEED = float(os.environ["STAND_IN_SPEED"])
    Search.solve_chunk = lambda _, chunk: skip_solving(chunk)
    if "STAND_IN_SLEEPS" in os.environ:
        Search.solve_chunk = sleep_through
    WorkLedger.commit = lambda *arguments: commit_at(SPEED, *arguments[:3])
    if __name__ == "__main__":
        main()
