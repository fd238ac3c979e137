"""What a server remembers of its past: figures over time, and events."""

from datetime import datetime
from typing import Literal

from winnable.jobs.models import Answer

Span = Literal["hour", "day", "week"]
EventKind = Literal[
    "job_done",
    "job_cancelled",
    "job_failed",
    "worker_joined",
    "worker_left",
    "worker_lost",
    "lease_reclaimed",
]


class HistoryPoint(Answer):
    """The means over one step."""

    at: datetime
    """When the step began."""
    deals_per_second: float
    cores: float
    backlog_seconds: float


class History(Answer):
    """The whole service over time, oldest first. A step in which nothing ran is left out."""

    span: Span
    step_seconds: int
    points: list[HistoryPoint]


class Event(Answer):
    """Something that happened to a job or a worker."""

    at: datetime
    kind: EventKind
    text: str
    job: str | None = None
    worker: str | None = None


class EventList(Answer):
    """The latest events, newest first."""

    events: list[Event]
