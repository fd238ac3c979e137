"""What can be asked alike of this machine (`Local`) and of a server (`Client`)."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from threading import Event
from typing import Any, Self, TypedDict, Unpack, cast

from winnable.jobs.audits import Audit
from winnable.jobs.difficulty import read_difficulty
from winnable.jobs.grades import read_grades
from winnable.jobs.models import AuditRequest, Job, JobRequest
from winnable.jobs.question import LineKind
from winnable.jobs.solves import Review, ReviewRequest, Solve, SolveRequest
from winnable.library import inputs
from winnable.library.inputs import (
    Decks,
    FilePath,
    GameOptions,
    JobOptions,
    Moves,
    Progress,
    SolveOptions,
)
from winnable.library.studies import RuleSets, Studies, StudyOptions, study_request
from winnable.limits import MAX_MANIFEST_BYTES
from winnable.outcomes import Verdict
from winnable.results.compare import DEFAULT_FLIPS, Comparison
from winnable.results.estimates import Estimate
from winnable.results.export import Export, ExportFormat
from winnable.results.manifest import Manifest, read_manifest
from winnable.results.selection import DealFilter
from winnable.studies.models import Study

Notify = Callable[[str], object]

_DETAILS = ("tries_won", "score", "score_proved", "grade", "shortest", "lower_bound")


class FilterOptions(TypedDict, total=False):
    """The keyword arguments that choose deals. Bounds on nodes are rounded outward."""

    verdicts: Collection[Verdict]
    min_nodes: int
    max_nodes: int
    limit: int
    difficulty: tuple[float, float] | str
    grade: int | tuple[int, int] | str


@dataclass(frozen=True)
class DealResult:
    """A finished deal, whose search took from `min_nodes` to `max_nodes` nodes."""

    deal: int
    verdict: Verdict
    min_nodes: int
    max_nodes: int
    moves: tuple[str, ...] = ()
    tries_won: int | None = None
    name: str | None = None
    cards: tuple[str, ...] = ()
    score: int | None = None
    score_proved: bool | None = None
    grade: int | None = None
    shortest: bool | None = None
    lower_bound: int | None = None

    def __repr__(self) -> str:
        name = f" ({self.name})" if self.name else ""
        tries = "" if self.tries_won is None else f", {self.tries_won} tries won"
        moves = f", {len(self.moves)} moves" if self.moves else ""
        return f"<Deal {self.deal}{name}: {self.verdict}{tries}{moves}>"


class Runner(ABC):
    """Runs jobs and answers questions about them. Wherever a job is asked for, its id will do.

    docs/python.md lists the public methods. Those that take a request object serve the command
    line, and are private.
    """

    url: str | None = None
    """The server's address, or None on this machine."""

    studies: Studies

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def run(
        self,
        variant: str,
        deals: int | None = None,
        *,
        progress: Progress | None = None,
        save: FilePath | None = None,
        **options: Unpack[JobOptions],
    ) -> Job:
        """Run a job to its end. `progress` gets the job so far, a few times a second.

        `save` names a result file. If it is there already, the run goes on from it.
        """
        request = inputs.job_request(variant, deals, **options)
        return self.raising(self.run_request(request, progress, save=save))

    def estimate(
        self, variant: str, deals: int | None = None, **options: Unpack[JobOptions]
    ) -> Estimate:
        """What `run` would cost, from a pilot of a few seconds."""
        return self.estimate_request(inputs.job_request(variant, deals, **options))

    def study(
        self,
        rule_sets: RuleSets,
        deals: int | None = None,
        *,
        progress: Progress | None = None,
        save: FilePath | None = None,
        **options: Unpack[StudyOptions],
    ) -> Study:
        """Run several rule sets on the same deals, and compare each with the first."""
        request = study_request(rule_sets, deals, **options)
        study = self.studies.run_request(request, progress, Event(), save)
        for job in study.jobs:
            self.raising(job)
        return study

    def solve(
        self, variant: str, deal: int | str | None = None, **options: Unpack[SolveOptions]
    ) -> Solve:
        """Solve one deal, given by its number, its `cards` or a `file`, `after` any moves."""
        return cast(
            Solve, self.inquire(inputs.game_request(SolveRequest, variant, deal, **options))
        )

    def review(
        self,
        variant: str,
        deal: int | str | None = None,
        *,
        moves: Moves,
        **options: Unpack[GameOptions],
    ) -> Review:
        """Find the first of the `moves` that threw the win away."""
        request = inputs.game_request(ReviewRequest, variant, deal, moves=moves, **options)
        return cast(Review, self.inquire(request))

    def deals(
        self,
        job: Job | str,
        *,
        solutions: bool = False,
        line: LineKind = "short",
        cards: bool = False,
        **filters: Unpack[FilterOptions],
    ) -> Iterator[DealResult]:
        """A job's finished deals in order, in constant memory."""
        for piece in self.export(
            job, "jsonl", solutions=solutions, line=line, cards=cards, **filters
        ):
            for row in map(json.loads, piece.splitlines()):
                yield DealResult(
                    int(row["deal"]),
                    row["verdict"],
                    row["min_nodes"],
                    row["max_nodes"],
                    moves=tuple(row.get("moves", ())),
                    name=row.get("name") or None,
                    cards=tuple(row.get("cards", ())),
                    **{name: row.get(name) for name in _DETAILS},
                )

    def export(
        self,
        job: Job | str,
        format: ExportFormat = "csv",
        *,
        solutions: bool = False,
        line: LineKind = "short",
        cards: bool = False,
        **filters: Unpack[FilterOptions],
    ) -> Iterator[str]:
        """A job's finished deals as CSV or JSON Lines, in pieces of whole lines."""
        given: dict[str, Any] = dict(filters)
        if given.get("difficulty") is not None:
            given["difficulty"] = read_difficulty(given["difficulty"])
        if given.get("grade") is not None:
            given["grade"] = read_grades(given["grade"])
        return self.export_rows(job, Export(format, DealFilter(**given), solutions, cards, line))

    def rerun(
        self,
        manifest: Manifest | FilePath,
        decks: Decks | None = None,
        *,
        progress: Progress | None = None,
    ) -> Manifest:
        """Run a manifest's job again. The result agrees if the two `checksum`s are equal."""
        if not isinstance(manifest, Manifest):
            manifest = load_manifest(manifest)
        job = self.run_request(rerun_request(manifest, decks), progress)
        return self.manifest(self.raising(job))

    def audit(
        self,
        job: Job | str,
        sample: int | None = None,
        *,
        progress: Callable[[Audit], object] | None = None,
    ) -> Audit:
        """Replay a job's wins and prove its losses again: all, or a random `sample`."""
        for audit in self.audit_steps(job, inputs.checked(AuditRequest, sample=sample)):
            if progress is not None:
                progress(audit)
        return audit

    def raising(self, job: Job) -> Job:
        """A job as the public methods give it. Only this machine raises the error of one."""
        return job

    @abstractmethod
    def job(self, job: Job | str) -> Job:
        """A job as it stands now."""

    @abstractmethod
    def save(self, job: Job | str, path: FilePath) -> None:
        """Write a job to a result file. Only an earlier state of the same job is overwritten."""

    @abstractmethod
    def load(self, path: FilePath) -> Job:
        """Take in the job of a result file. The file stays as it is."""

    @abstractmethod
    def merge(self, jobs: Iterable[Job | str]) -> Job:
        """A new job from those that ask one question of adjoining ranges of deals."""

    @abstractmethod
    def compare(
        self, first: Job | str, second: Job | str, flips: int = DEFAULT_FLIPS
    ) -> Comparison:
        """Two jobs over the deals they share, listing at most `flips` deals that flip each way."""

    @abstractmethod
    def export_flips(self, first: Job | str, second: Job | str) -> Iterator[str]:
        """Every deal that one job won and the other lost, as CSV in pieces of whole lines."""

    @abstractmethod
    def manifest(self, job: Job | str) -> Manifest:
        """All that is needed to cite and rerun a job that has ended."""

    @abstractmethod
    def close(self) -> None:
        """Release connections and temporary files."""

    @abstractmethod
    def run_request(
        self,
        request: JobRequest,
        progress: Progress | None = None,
        stop: Event | None = None,
        save: FilePath | None = None,
    ) -> Job:
        """Run a job until it ends or `stop` is set, and give it as it then stands."""

    @abstractmethod
    def estimate_request(self, request: JobRequest) -> Estimate:
        """`estimate`, once its arguments are checked."""

    @abstractmethod
    def inquire(
        self, request: SolveRequest | ReviewRequest, notify: Notify | None = None
    ) -> Solve | Review:
        """Solve a position or review a game. `notify` is told if that waits for somebody's help."""

    @abstractmethod
    def audit_steps(self, job: Job | str, request: AuditRequest) -> Iterator[Audit]:
        """The audit as it grows. The last is finished, and is kept with the job."""

    @abstractmethod
    def export_rows(self, job: Job | str, export: Export) -> Iterator[str]:
        """`export`, once its arguments are checked."""


def id_of(job: Job | str) -> str:
    return job.id if isinstance(job, Job) else job


def load_manifest(path: FilePath) -> Manifest:
    return read_manifest(inputs.read_file(path, MAX_MANIFEST_BYTES))


def rerun_request(manifest: Manifest, decks: Decks | None) -> JobRequest:
    return manifest.rerun_request(None if decks is None else inputs.read_decks(decks))
