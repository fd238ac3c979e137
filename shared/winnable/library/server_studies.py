"""The studies that a server keeps, as `Client.studies`."""

import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from threading import Event
from typing import Unpack

from winnable.errors import InputError, NotFoundError
from winnable.jobs.models import Job, Request
from winnable.library.connection import Connection, segment
from winnable.library.inputs import FilePath, Model, Progress
from winnable.library.studies import (
    RuleSets,
    Studies,
    StudyOptions,
    study_id,
    study_request,
)
from winnable.studies.manifest import StudyManifest
from winnable.studies.models import Rerun, Study, StudyPage
from winnable.studies.requests import RerunRequest, StudyRequest


class ServerStudies(Studies):
    """A study runs on after the client has gone."""

    def __init__(
        self, connection: Connection, wait: Callable[[Job, Progress | None, Event], Job]
    ) -> None:
        self._connection, self._wait_for_job = connection, wait

    def __iter__(self) -> Iterator[Study]:
        return self.owned_by(None)

    def owned_by(self, owner: str | None) -> Iterator[Study]:
        """One owner's studies, or with None all, newest first."""
        params: dict[str, str | int] = {} if owner is None else {"owner": owner}
        while True:
            page = self._connection.ask(StudyPage, "GET", "/studies", params=params, repeat=True)
            yield from page.studies
            if page.next_cursor is None:
                return
            params["cursor"] = page.next_cursor

    def submit(
        self, rule_sets: RuleSets, deals: int | None = None, **options: Unpack[StudyOptions]
    ) -> Study:
        """Start a study, without waiting for it."""
        return self.submit_request(study_request(rule_sets, deals, **options))

    def get(self, study: Study | str) -> Study:
        return self._connection.ask(Study, "GET", _path(study), repeat=True)

    def wait(
        self, study: Study | str, progress: Progress | None = None, stop: Event | None = None
    ) -> Study:
        """Follow its jobs in turn until they end or `stop` is set, and give it as it stands."""
        stop, params = stop or Event(), {"compare": False}
        for job in self._connection.ask(
            Study, "GET", _path(study), params=params, repeat=True
        ).jobs:
            if not stop.is_set():
                with suppress(NotFoundError):  # A study outlasts a job that is deleted meanwhile.
                    self._wait_for_job(job, progress, stop)
        return self.get(study)

    def cancel(self, study: Study | str) -> Study:
        """Stop all its jobs, and keep their results so far."""
        self._connection.send("POST", f"{_path(study)}/cancel", json={}, repeat=True)
        return self.get(study)

    def delete(self, study: Study | str, *, jobs: bool = False) -> None:
        """Forget a study. Its jobs stay, unless `jobs` is true."""
        self._connection.send("DELETE", _path(study), params={"jobs": jobs})

    def verdicts(self, study: Study | str) -> Iterator[str]:
        return self._connection.stream(f"{_path(study)}/verdicts.csv")

    def manifest(self, study: Study | str) -> StudyManifest:
        return self._connection.ask(StudyManifest, "GET", f"{_path(study)}/manifest", repeat=True)

    def submit_request(self, request: StudyRequest) -> Study:
        return self._post(Study, "/studies", request)

    def run_request(
        self,
        request: StudyRequest,
        progress: Progress | None,
        stop: Event,
        save: FilePath | None = None,
    ) -> Study:
        if save is not None:
            raise InputError("save is for a local study: a server keeps its own.", "save")
        return self.wait(self.submit_request(request), progress, stop)

    def run_again(
        self, manifest: StudyManifest, deal_file: str | None, progress: Progress | None, stop: Event
    ) -> Study:
        request = RerunRequest(manifest=manifest.model_dump_json(), deal_file=deal_file)
        study = self._post(Rerun, "/reruns", request).study
        assert study is not None
        return self.wait(study, progress, stop)

    def _gather(self, request: StudyRequest) -> Study:
        return self.get(self.submit_request(request))

    def _post(self, answer: type[Model], path: str, request: Request) -> Model:
        # With the key, sending this twice still makes one study.
        headers = {"Idempotency-Key": str(uuid.uuid4())}
        body = request.model_dump(mode="json", exclude_defaults=True)
        return self._connection.ask(answer, "POST", path, json=body, headers=headers, repeat=True)


def _path(study: Study | str) -> str:
    return f"/studies/{segment(study_id(study), 'study')}"
