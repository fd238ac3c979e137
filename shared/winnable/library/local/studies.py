"""Studies on this machine. A `Local` keeps them, as it keeps their jobs, until it is closed."""

import hashlib
from collections.abc import Callable, Iterator
from pathlib import Path
from threading import Event

from winnable.errors import InputError, NotFoundError
from winnable.game.variants import VARIANTS, spell, title
from winnable.jobs.models import Job, JobTerms
from winnable.jobs.plans import JobPlan
from winnable.jobs.question import Approach
from winnable.library.inputs import FilePath, Progress
from winnable.library.local.job import local_id
from winnable.library.outputs import writing
from winnable.library.runner import Runner
from winnable.library.studies import Studies, study_id
from winnable.results.data import JobData
from winnable.results.resultfile import SUFFIX
from winnable.studies.assembly import KeptStudy, assemble
from winnable.studies.manifest import StudyManifest, make_study_manifest
from winnable.studies.models import Study
from winnable.studies.plans import StudyPlan, ids_to_keep, plan_study
from winnable.studies.requests import StudyRequest
from winnable.studies.verdicts import export_verdicts

LONGEST_STEM = 150


class LocalStudies(Studies):
    def __init__(
        self,
        runner: Runner,
        data_of: Callable[[Job], JobData],
        run_plan: Callable[[JobPlan, Progress | None, Event, Path | None], Job],
        keeps_jobs: bool,
    ) -> None:
        self._runner, self._data_of, self._run_plan = runner, data_of, run_plan
        self._keeps_jobs = keeps_jobs
        self._kept: dict[str, KeptStudy] = {}

    def __iter__(self) -> Iterator[Study]:
        return (assemble(kept, self._jobs_of(kept)) for kept in [*self._kept.values()][::-1])

    def get(self, study: Study | str) -> Study:
        if study_id(study) not in self._kept:
            raise NotFoundError(
                f"This Local has no study {study_id(study)!r}. It keeps those that it ran itself."
            )
        kept = self._kept[study_id(study)]
        return assemble(kept, self._jobs_of(kept), self._runner.compare)

    def verdicts(self, study: Study | str) -> Iterator[str]:
        results = self.get(study).results()
        return export_verdicts([(row.label, self._data_of(job)) for row, job, _ in results if job])

    def manifest(self, study: Study | str) -> StudyManifest:
        return make_study_manifest(self.get(study), self._runner.manifest)

    def run_request(
        self,
        request: StudyRequest,
        progress: Progress | None,
        stop: Event,
        save: FilePath | None = None,
    ) -> Study:
        return self._run(plan_study(request), progress, stop, save)

    def run_again(
        self, manifest: StudyManifest, deal_file: str | None, progress: Progress | None, stop: Event
    ) -> Study:
        return self._run(manifest.rerun_plan(deal_file), progress, stop)

    def _gather(self, request: StudyRequest) -> Study:
        jobs = [self._runner.job(job_id) for job_id in ids_to_keep(request)]
        return self._keep(KeptStudy.of_jobs(local_id(), request.name, jobs))

    def _run(
        self, plan: StudyPlan, progress: Progress | None, stop: Event, save: FilePath | None = None
    ) -> Study:
        if not self._keeps_jobs:
            raise InputError("A study compares its jobs' verdicts: leave out keep=False.", "keep")
        if save is not None:
            with writing(Path(save), InputError):
                Path(save).mkdir(exist_ok=True)
        jobs = []
        for row in plan.rows:
            file = None if save is None else Path(save, _file_name(row.terms))
            jobs.append(self._run_plan(row.plan, progress, stop, file))
            if stop.is_set():
                break
        return self._keep(KeptStudy.planned(local_id(), plan, jobs))

    def _keep(self, kept: KeptStudy) -> Study:
        self._kept[kept.id] = kept
        return self.get(kept.id)

    def _jobs_of(self, kept: KeptStudy) -> dict[str, Job]:
        return {job_id: self._runner.job(job_id) for job_id in kept.job_ids}


def _file_name(terms: JobTerms) -> str:
    """By the row's question and not by its place, so that a study with more rows finds it too."""
    usual = Approach(player=terms.player).model_copy(update={"player": "thoughtful"})
    changes = [
        f"{name}={spell(getattr(terms, name))}"
        for name, value in usual
        if getattr(terms, name) != value
    ]
    stem = ":".join([title(terms.variant, terms.rules), *changes]).replace(":", "+")
    if terms.variant not in VARIANTS or len(stem) > LONGEST_STEM:
        # A house game's name says nothing of its options.
        every = stem + title("agnes", terms.rules)
        stem = f"{stem[:LONGEST_STEM]}+{hashlib.sha256(every.encode()).hexdigest()[:8]}"
    return stem + SUFFIX
