"""What a server says of its workers."""

from datetime import datetime

from pydantic import Field

from winnable.jobs.models import Answer


class Worker(Answer):
    """A live worker: one Celery node and its solver processes."""

    id: str
    host: str
    pid: int
    processes: int
    busy: int
    """The processes that hold a chunk or a solve."""
    jobs: list[str] = Field(default_factory=list)
    """The ids of the jobs that they are on."""
    deals: int
    """The deals it has solved since it started."""
    deals_per_second: float
    version: str
    solver_version: str
    """That of the Agnes engine."""
    solver_versions: list[str] = Field(default_factory=list)
    """Those of all its engines."""
    started_at: datetime
    seen_at: datetime


class FleetStatus(Answer):
    """The whole service at a glance."""

    workers: int
    cores: int
    """The solver processes of all live workers."""
    busy_cores: int
    open_jobs: int
    open_solves: int
    deals_per_second: float
    backlog_deals: int
    backlog_seconds: float
    """The work that is owed, in seconds of one core. Divide by `cores` for the wait."""
