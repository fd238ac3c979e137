"""The service's past, from what `lua/history.lua` keeps."""

import json
from datetime import UTC, datetime

from winnable.jobs.history import Event, EventKind, History, HistoryPoint, Span
from winnable.ledger.store import Store

# EVENTS_KEPT in common.lua.
MAX_EVENTS = 1000

SENTENCES: dict[EventKind, str] = {
    "job_done": "Job {job} is done, with {deals:,} deals.",
    "job_cancelled": "Job {job} was cancelled at {deals:,} deals.",
    "job_failed": "Job {job} failed at {deals:,} deals.",
    "worker_joined": "Worker {worker} joined.",
    "worker_left": "Worker {worker} left.",
    "worker_lost": "Worker {worker} fell silent.",
    "lease_reclaimed": "Work was taken back from worker {worker}, which died or fell silent on it.",
}


def read_history(store: Store, span: Span) -> History:
    reply = store.run("history", span=span)
    points = [
        HistoryPoint(
            at=datetime.fromtimestamp(step * reply["step_seconds"], UTC),
            deals_per_second=round(speed / samples, 2),
            cores=round(cores / samples, 2),
            backlog_seconds=round(backlog / samples, 2),
        )
        for step, samples, speed, cores, backlog in sorted(map(json.loads, reply["steps"]))
        if step >= reply["first_step"]
    ]
    return History(span=span, step_seconds=reply["step_seconds"], points=points)


def read_events(store: Store, limit: int) -> list[Event]:
    return [
        Event.model_validate(
            event | {"at": event["ms"] / 1000, "text": SENTENCES[event["kind"]].format(**event)}
        )
        for event in map(json.loads, store.run("events", limit=limit)["events"])
    ]
