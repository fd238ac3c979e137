"""Deals a second, of a job, a worker or the fleet: one estimate, from what `add_to_speed` keeps."""

from math import exp

from winnable.ledger.store import Reply

# Commits come in bursts. A speed is held for twice the last gap between them, and at least for
# this long, before it starts to fall.
HOLD_SECONDS = 5


def recent_speed(record: Reply) -> float:
    """`working_since` says since when the fleet has been at work, and is missing if it is not."""
    last = float(record.get("faded_ms", 0))
    if "faded_seconds" not in record or last < record.get("working_since", last + 1):
        return 0.0
    hold = max(HOLD_SECONDS, 2 * float(record["faded_gap"]))
    overdue = max(0, (record["now"] - last) / 1000 - hold)
    speed = float(record["faded_deals"]) / max(float(record["faded_seconds"]), 0.001)
    return speed * exp(-overdue / hold)
