"""Asks a server for a solve or a review, and waits for the answer."""

import contextlib
import time
import uuid
from functools import partial

from winnable.errors import WinnableError
from winnable.jobs.solves import Review, ReviewRequest, Solve, SolveRequest
from winnable.library.connection import PROMPT, Connection, body_of, pauses
from winnable.library.runner import Notify

# How long the server holds back its answer about an unfinished solve. A notice waits as long.
WAIT_SECONDS = 2


def inquire(
    connection: Connection, request: SolveRequest | ReviewRequest, notify: Notify | None
) -> Solve | Review:
    """A quick one takes a single request. A KeyboardInterrupt withdraws it."""
    kind: type[Solve | Review]
    kind, path = (Solve, "/solves") if isinstance(request, SolveRequest) else (Review, "/reviews")
    # Others may be waiting for the same solve. The key says who withdraws.
    asker, wait = {"Idempotency-Key": str(uuid.uuid4())}, {"wait": WAIT_SECONDS}
    ask = partial(connection.ask, kind, repeat=True)
    submit = partial(ask, "POST", path, json=body_of(request), headers=asker)
    solve, told, rests = None, None, pauses()
    try:
        solve = submit(params=wait)
        while not solve.finished:
            if notify is not None and solve.notice not in (None, told):
                notify(told := str(solve.notice))
            asked_at = time.monotonic()
            solve = ask("GET", f"{path}/{solve.id}", params=wait)
            if not solve.finished:  # A busy server does not wait.
                time.sleep(max(0, asked_at + next(rests) - time.monotonic()))
    except KeyboardInterrupt:
        with contextlib.suppress(WinnableError):
            # If the first answer has yet to come, asking again gives the id.
            solve = solve or submit(timeout=PROMPT)
            connection.send("DELETE", f"{path}/{solve.id}", headers=asker, timeout=PROMPT)
        raise
    if solve.state == "failed":
        raise WinnableError(f"The server could not solve the deal: {solve.error}")
    return solve
