"""What the solver gives with no service around it, for the service's results to be held against."""

import time
from dataclasses import dataclass

from support.fleet import compile_solver
from winnable.engines.agnes.front import AgnesSolver
from winnable.engines.choice import solver_for
from winnable.game.variants import resolve_rules
from winnable.jobs.deals import Deals
from winnable.limits import DEFAULT_MAX_NODES
from winnable.outcomes import verdict_of

TOTALS = ("won", "lost", "unknown", "nodes")


@dataclass(frozen=True)
class CleanRun:
    outcomes: bytes
    totals: dict

    @classmethod
    def of(cls, results):
        totals = {name: sum(getattr(result, name) for result in results) for name in TOTALS}
        return cls(b"".join(result.outcomes for result in results), totals)

    @property
    def verdicts(self):
        return list(map(verdict_of, self.outcomes))

    def assert_equals(self, fleet, job):
        """Each deal has the same verdict and effort, and the job has the same totals."""
        assert job.done == job.unbroken == len(self.outcomes)
        stored = b"".join(fleet.ledger.outcomes(job, 0, job.done))
        assert stored == self.outcomes, f"Job {job.id}: {self._differences(stored)}"
        assert job.model_dump(include=set(TOTALS)) == self.totals

    def _differences(self, stored):
        pairs = enumerate(zip(stored, self.outcomes, strict=True))
        wrong = [(offset, found, clean) for offset, (found, clean) in pairs if found != clean]
        return f"{len(wrong)} outcomes differ. As (offset, stored, clean): {wrong[:20]}"


def clean_run_of(job):
    """The job's finished deals, solved again in one piece."""
    solver = solver_for(job.question)
    return CleanRun.of([solver.solve_deals(Deals(job.first_deal, job.done, job.numbering))])


def clean_run_lasting(seconds, variant="agnes", max_nodes=DEFAULT_MAX_NODES):
    """As many deals from the first as take that much CPU time, however fast the solver is."""
    compile_solver()
    solver, results, step = AgnesSolver(resolve_rules(variant, {}), max_nodes), [], 100
    deadline = time.thread_time() + seconds
    while time.thread_time() < deadline:
        results.append(solver.solve_range(1 + step * len(results), step))
    return CleanRun.of(results)
