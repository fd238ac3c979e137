"""Runs the study's jobs within a time limit.

A pilot measures what a deal of each job costs. A job's size is then fixed from that cost and the
time that is left, and reached by extending the pilot. No size depends on the verdicts.
"""

import time
from collections.abc import Callable, Mapping

from rates.plan import Run
from winnable import Client, Job, WinnableError
from winnable.engines.choice import engine_for
from winnable_cli.launcher.service import Service

NAME_PREFIX = "win-rates: "
POLL_SECONDS = 0.5

# A pilot grows until it has used this part of its job's share of the time.
FIRST_PILOT, PILOT_GROWTH, PILOT_PART = 20, 3, 0.05

# Rare hard deals make most pilots too hopeful, so some of the time is kept back.
PLANNED_PART = 0.93

# With a second job open, no worker idles while another finishes a job's last hard deal.
OPEN_JOBS = 2


def share_out(seconds: float, needs: Mapping[Run, float]) -> dict[Run, float]:
    """Divide time by weight. What a job does not need goes to the others."""
    shares, weight = {}, sum(run.weight for run in needs)
    for run in sorted(needs, key=lambda run: needs[run] / run.weight):
        shares[run] = min(needs[run], max(seconds, 0) * run.weight / weight)
        seconds -= shares[run]
        weight -= run.weight
    return shares


def round_down(deals: float) -> int:
    """To two significant digits."""
    unit = int(10 ** max(len(str(int(deals))) - 2, 0))
    return int(deals) // unit * unit


class Schedule:
    """`jobs` holds the latest state of each run that has a job, stored ones included."""

    def __init__(self, service: Service, client: Client, runs: list[Run], max_nodes: int) -> None:
        self._service, self._client, self._runs, self._max_nodes = service, client, runs, max_nodes
        self.jobs = self._stored_jobs()
        self._open: set[Run] = set()
        self._started, self._cpu_before = time.monotonic(), self._cpu_seconds()

    def run(self, deadline: float, on_result: Callable[[], None]) -> None:
        """Work until all is done or `time.monotonic()` reaches the deadline."""
        self._run_pilots(deadline)
        on_result()
        waiting = [run for run in self._runs if not self._is_complete(run)]
        while (waiting or self._open) and time.monotonic() < deadline:
            if waiting and len(self._open) < OPEN_JOBS:
                size = self._size_of_first(waiting, deadline)
                self._grow(waiting.pop(0), size)
            elif ended := self._poll():
                for run in ended:
                    self._tell(run, "done")
                on_result()
        for run in self._open:
            self.jobs[run] = self._halt(self.jobs[run])
            self._tell(run, "stopped by the time limit")

    def _stored_jobs(self) -> dict[Run, Job]:
        ours = [job for job in self._client.jobs() if (job.name or "").startswith(NAME_PREFIX)]
        usable = {
            (job.rules, job.verify): job
            for job in map(self._halt, reversed(ours))
            if job.max_nodes == self._max_nodes
            and job.solver_version == engine_for(job.question).version
        }
        keys = {run: (run.rules, run.verify) for run in self._runs}
        return {run: _sound(usable[key]) for run, key in keys.items() if key in usable}

    def _halt(self, job: Job) -> Job:
        return job if job.finished else self._client.wait(self._client.cancel(job))

    def _run_pilots(self, deadline: float) -> None:
        seconds = (deadline - time.monotonic()) * self._service.workers
        enough_for_weight = PILOT_PART * seconds / sum(run.weight for run in self._runs)
        idle = self._runs
        while time.monotonic() < deadline:
            for run in idle:
                job = self.jobs.get(run)
                if job is None:
                    self._submit(run)
                elif not job.done or job.cpu_seconds < enough_for_weight * run.weight:
                    size = round_down(PILOT_GROWTH * job.done)
                    self._grow(run, min(size, run.full_size))
            if not self._open:
                return
            idle = self._poll()

    def _size_of_first(self, waiting: list[Run], deadline: float) -> int:
        now = time.monotonic()
        # Other programs may be using the cores, so count what the workers have really had.
        cores = (self._cpu_seconds() - self._cpu_before) / (now - self._started)
        seconds = PLANNED_PART * (deadline - now) * (cores or self._service.workers)
        seconds -= sum(self._cost(run, self.jobs[run].deals) for run in self._open)
        needs = {run: self._cost(run, run.full_size) for run in waiting}
        run, job = waiting[0], self.jobs[waiting[0]]
        share = share_out(seconds, needs)[run]
        if share >= needs[run]:
            return run.full_size
        return round_down(job.done + share * job.done / job.cpu_seconds)

    def _cost(self, run: Run, deals: int) -> float:
        """The CPU time that the job still needs to reach this size."""
        job = self.jobs[run]
        return (deals - job.done) * job.cpu_seconds / job.done

    def _submit(self, run: Run) -> None:
        self.jobs[run] = self._client.submit(
            run.variant,
            FIRST_PILOT,
            rules=run.overrides,
            max_nodes=self._max_nodes,
            verify=run.verify,
            name=NAME_PREFIX + run.label,
        )
        self._open.add(run)

    def _grow(self, run: Run, deals: int) -> None:
        job = self.jobs[run]
        if deals > job.deals or job.state != "done":
            self.jobs[run] = self._client.extend(job, max(deals, job.deals))
            self._open.add(run)

    def _poll(self) -> list[Run]:
        """Refresh the open jobs, and return those that have ended."""
        time.sleep(POLL_SECONDS)
        self._service.restart_ended()
        for run in self._open:
            self.jobs[run] = _sound(self._client.job(self.jobs[run]))
        ended = [run for run in self._open if self.jobs[run].finished]
        self._open.difference_update(ended)
        return ended

    def _is_complete(self, run: Run) -> bool:
        return run in self.jobs and self.jobs[run].done >= run.full_size

    def _cpu_seconds(self) -> float:
        return sum(job.cpu_seconds for job in self.jobs.values())

    def _tell(self, run: Run, what: str) -> None:
        job, minutes = self.jobs[run], (time.monotonic() - self._started) / 60
        counts = f"{job.won:,} won and {job.unknown:,} unknown of {job.done:,}"
        print(f"{minutes:5.1f} min  {run.label}: {counts}, {what}", flush=True)


def _sound(job: Job) -> Job:
    """A win that does not replay fails its job, and then no figure should be published."""
    if job.state == "failed":
        raise WinnableError(f"Job {job.id} ({job.name}) failed: {job.error}")
    return job
