"""One call for one answer, on this machine or on a server."""

import os
from collections import deque
from collections.abc import Iterable
from typing import TYPE_CHECKING, Unpack, cast

from winnable.errors import InputError
from winnable.game.variants import VARIANTS, Variant
from winnable.jobs.audits import Audit
from winnable.jobs.models import AuditRequest, Job
from winnable.jobs.solves import Review, Solve
from winnable.library.inputs import (
    FilePath,
    GameOptions,
    JobOptions,
    Moves,
    Progress,
    SolveOptions,
    checked,
)
from winnable.library.runner import Runner
from winnable.library.saving import KeptFile, closed_result
from winnable.library.studies import RuleSets, StudyOptions
from winnable.results.estimates import Estimate
from winnable.results.merging import merged
from winnable.results.resultfile import write_result
from winnable.studies.models import Study

if TYPE_CHECKING:
    from winnable.library.local.machine import Local


def run(
    variant: str,
    deals: int | None = None,
    *,
    server: str | None = None,
    processes: int | None = None,
    progress: Progress | None = None,
    save: FilePath | None = None,
    **options: Unpack[JobOptions],
) -> Job:
    """Count the wins among many deals, on this machine's cores unless a `server` is given.

    >>> job = run("agnes", 1000)
    >>> job.won, job.lost
    (664, 336)
    """
    with open_runner(server, processes, keep=False) as runner:
        return runner.run(variant, deals, progress=progress, save=save, **options)


def study(
    rule_sets: RuleSets,
    deals: int | None = None,
    *,
    server: str | None = None,
    processes: int | None = None,
    progress: Progress | None = None,
    save: FilePath | None = None,
    **options: Unpack[StudyOptions],
) -> Study:
    """Run several rule sets on the same deals, and compare each with the first."""
    with open_runner(server, processes) as runner:
        return runner.study(rule_sets, deals, progress=progress, save=save, **options)


def solve(
    variant: str,
    deal: int | str | None = None,
    *,
    server: str | None = None,
    **options: Unpack[SolveOptions],
) -> Solve:
    """Solve one deal, given by its number, its `cards` or a `file`, `after` any moves.

    >>> solve("agnes", 56).verdict
    'won'
    """
    with open_runner(server) as runner:
        return runner.solve(variant, deal, **options)


def review(
    variant: str,
    deal: int | str | None = None,
    *,
    moves: Moves,
    server: str | None = None,
    **options: Unpack[GameOptions],
) -> Review:
    """Find the first of the `moves` that threw the win away, and what would have kept it."""
    with open_runner(server) as runner:
        return runner.review(variant, deal, moves=moves, **options)


def audit(
    job: Job | FilePath,
    sample: int | None = None,
    *,
    server: str | None = None,
    processes: int | None = None,
) -> Audit:
    """Replay the wins and prove the losses again: of a result file, or of a `server`'s job."""
    with open_runner(server, processes) as runner:
        if server is not None:
            return runner.audit(job if isinstance(job, Job) else str(job), sample)
        if isinstance(job, Job):
            raise InputError("Give a result file's path, or audit on the Local that has the job.")
        steps = cast("Local", runner).audit_file(job, checked(AuditRequest, sample=sample))
        return deque(steps, maxlen=1).pop()


def estimate(
    variant: str,
    deals: int | None = None,
    *,
    server: str | None = None,
    processes: int | None = None,
    **options: Unpack[JobOptions],
) -> Estimate:
    """What `run` would cost, from a pilot of a few seconds."""
    with open_runner(server, processes) as runner:
        return runner.estimate(variant, deals, **options)


def merge(files: Iterable[FilePath], save: FilePath) -> Job:
    """Join the result files of adjoining ranges of deals into the file `save`."""
    from winnable.library.local.job import local_id

    if isinstance(files, str | os.PathLike):
        raise InputError("files is a list of the paths of result files.", "files")
    with KeptFile(save) as file:
        whole = merged({str(path): closed_result(path) for path in files}, local_id())
        file.require_room_for(whole.job)
        file.write(write_result(whole))
    return whole.job


def variants() -> dict[str, Variant]:
    """The named rule sets, by name."""
    return dict(VARIANTS)


def open_runner(server: str | None, processes: int | None = None, keep: bool = True) -> Runner:
    """A `Client` or a `Local`. Each is imported only if it is needed, as both load slowly."""
    if server is None:
        from winnable.library.local.machine import Local

        return Local(processes, keep=keep)
    if processes is not None:
        raise InputError("processes is for local runs: a server uses its workers.", "processes")
    from winnable.library.client import Client

    return Client(server)
