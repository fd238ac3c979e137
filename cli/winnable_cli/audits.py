"""Following an audit, and its outcome in words."""

import time
from collections.abc import Iterable

from winnable.jobs.audits import MAX_REFUTED, Audit, Refutation
from winnable_cli.terminal import tell
from winnable_cli.text import counted

FIRST_LINE_SECONDS = 2
LAST_LINE_SECONDS = 60


def follow(steps: Iterable[Audit]) -> Audit:
    """Gives the last, with a line on its progress now and then."""
    pause = float(FIRST_LINE_SECONDS)
    due = time.monotonic() + pause
    for audit in steps:
        if time.monotonic() > due:
            tell(f"{counted(audit.deals, 'deal')} checked, {len(audit.refuted)} refuted")
            pause = min(pause * 1.3, LAST_LINE_SECONDS)
            due = time.monotonic() + pause
    return audit


def summarize(audit: Audit) -> str:
    scope = f" of a sample of {audit.sample:,}" if audit.sample else ""
    counts = [
        f"{counted(audit.replayed, 'win')} replayed",
        *[f"{audit.unreplayed:,} not found again"] * bool(audit.unreplayed),
        f"{audit.confirmed:,} {'loss' if audit.confirmed == 1 else 'losses'} confirmed",
        f"{audit.open:,} open",
        f"{len(audit.refuted)} refuted",
    ]
    is_cut = audit.finished_at is None or len(audit.refuted) == MAX_REFUTED
    return f"Audit{scope}{', ended early' * is_cut}: {', '.join(counts)}."


def describe(audit: Audit) -> list[str]:
    unsettled = ["An open loss stands: the second search ran out of budget on it."] * bool(
        audit.open
    )
    return [summarize(audit), *unsettled, *map(_evidence, audit.refuted)]


def _evidence(refutation: Refutation) -> str:
    if refutation.verdict == "lost":
        proof = f"these moves win it: {' '.join(refutation.moves)}"
    else:
        proof = f"a whole search of {counted(refutation.nodes, 'position')} proves it lost."
    return f"Deal {refutation.deal} is recorded as {refutation.verdict}, but {proof}"
