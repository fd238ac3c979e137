"""Runs the study's jobs within an allowance of CPU time.

A pilot measures what a deal of each job costs. A job's size is then fixed from that cost and the
allowance that is left, and reached by extending the pilot. No size depends on the verdicts, and
every job runs to the end of its size, so the allowance may be overrun.
"""

import time
from collections.abc import Callable, Mapping
from functools import partial

from rates.plan import Run
from winnable import Client, Job, WinnableError
from winnable.engines.choice import engine_for
from winnable_cli.launcher.service import Service

NAME_PREFIX = "win-rates: "
POLL_SECONDS = 0.5

# A pilot grows until it has used this part of its job's share.
FIRST_PILOT, PILOT_GROWTH, PILOT_PART = 20, 3, 0.05

# Rare hard deals make most pilots too hopeful, so some of the allowance is kept back.
PLANNED_PART = 0.9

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
    """`jobs` holds the latest state of each run that has a job, and `ended` those that are over."""

    def __init__(self, service: Service, client: Client, runs: list[Run], max_nodes: int) -> None:
        self._service, self._client, self._runs, self._max_nodes = service, client, runs, max_nodes
        self.jobs = self._stored_jobs()
        self.ended: list[Run] = []
        self._open: set[Run] = set()
        self._cpu_before = self._cpu_seconds()

    def run(self, allowance: float, on_result: Callable[[], None]) -> None:
        """Jobs of a fixed size go first, and the others share the CPU seconds that are left."""
        fixed = [run for run in self._runs if run.weight is None]
        self._work_through(fixed, lambda waiting: waiting[0].full_size, on_result)
        shared = [run for run in self._runs if run.weight is not None]
        self._run_pilots(shared, allowance - self._spent())
        self._work_through(shared, partial(self._size_of_first, allowance), on_result)

    def retry(self, max_nodes: int) -> None:
        """Give the unknown deals of each job a larger budget."""
        for run, job in self.jobs.items():
            if job.unknown and job.max_nodes < max_nodes:
                self.jobs[run] = self._client.retry(job, max_nodes)
                self._open.add(run)
        while self._open:
            for run in self._poll():
                self._tell(run)

    def _work_through(
        self,
        runs: list[Run],
        size_of_first: Callable[[list[Run]], int],
        on_result: Callable[[], None],
    ) -> None:
        waiting = list(runs)
        while waiting or self._open:
            if waiting and len(self._open) < OPEN_JOBS:
                self._grow(waiting[0], size_of_first(waiting))
                del waiting[0]
            elif ended := self._poll():
                self.ended += ended
                for run in ended:
                    self._tell(run)
                on_result()

    def _stored_jobs(self) -> dict[Run, Job]:
        ours = [job for job in self._client.jobs() if (job.name or "").startswith(NAME_PREFIX)]
        usable = {
            (job.rules, job.verify, job.numbering): job
            for job in map(self._halt, reversed(ours))
            if job.max_nodes >= self._max_nodes
            and job.solver_version == engine_for(job.question).version
        }
        keys = {run: (run.rules, run.verify, run.numbering) for run in self._runs}
        return {run: _sound(usable[key]) for run, key in keys.items() if key in usable}

    def _halt(self, job: Job) -> Job:
        return job if job.finished else self._client.wait(self._client.cancel(job))

    def _run_pilots(self, runs: list[Run], seconds: float) -> None:
        enough_for_weight = PILOT_PART * seconds / max(1, sum(run.weight for run in runs))
        idle = runs
        while True:
            for run in idle:
                job = self.jobs.get(run)
                if job is None or job.state != "done":
                    self._grow(run, min(FIRST_PILOT, run.full_size))
                elif job.cpu_seconds < enough_for_weight * run.weight and job.done < run.full_size:
                    self._grow(run, min(round_down(PILOT_GROWTH * job.done), run.full_size))
            if not self._open:
                return
            idle = self._poll()

    def _size_of_first(self, allowance: float, waiting: list[Run]) -> int:
        seconds = PLANNED_PART * (allowance - self._spent())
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
        return max(0, deals - job.done) * job.cpu_seconds / job.done

    def _grow(self, run: Run, deals: int) -> None:
        job = self.jobs.get(run)
        if job is None:
            self.jobs[run] = self._client.submit(
                run.game,
                deals,
                max_nodes=self._max_nodes,
                verify=run.verify,
                numbering=run.numbering,
                name=NAME_PREFIX + run.label,
            )
        elif deals > job.deals or job.state != "done":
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

    def _spent(self) -> float:
        return self._cpu_seconds() - self._cpu_before

    def _cpu_seconds(self) -> float:
        return sum(job.cpu_seconds for job in self.jobs.values())

    def _tell(self, run: Run) -> None:
        job = self.jobs[run]
        counts = f"{job.won:,} won and {job.unknown:,} unknown of {job.done:,}"
        print(f"{self._spent() / 60:5.1f} CPU-minutes  {run.label}: {counts}", flush=True)


def _sound(job: Job) -> Job:
    """A win that does not replay fails its job, and then no figure should be published."""
    if job.state == "failed":
        raise WinnableError(f"Job {job.id} ({job.name}) failed: {job.error}")
    return job
