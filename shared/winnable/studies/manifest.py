"""A study's manifest: those of its jobs in one file, under one checksum."""

import hashlib
import json
from collections.abc import Callable, Sequence
from itertools import chain, repeat
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, ValidationError

from winnable.errors import ConflictError, InputError
from winnable.jobs.fields import Name
from winnable.jobs.models import Answer, Job
from winnable.results.manifest import Manifest, manifest_fields, read_manifest
from winnable.studies.models import Study
from winnable.studies.plans import PlannedRow, StudyPlan
from winnable.studies.requests import MAX_ROWS, MAX_SWEEPS
from winnable.studies.rows import Claim
from winnable.studies.sweeps import SETTINGS
from winnable.version import VERSION

FORMAT = "winnable-study"
# Format 1 lacks `swept` and `labels`.
FORMAT_VERSION = 2
MAX_VALUES_A_ROW = 400


def _known(setting: str) -> str:
    if setting not in SETTINGS:
        raise ValueError("there is no such setting")
    return setting


Setting = Annotated[str, AfterValidator(_known)]


class StudyManifest(Answer):
    """A study's results, with all that they depend on."""

    format: Literal["winnable-study"] = "winnable-study"
    format_version: int
    version: str
    """The release of winnable that wrote this manifest."""
    name: Name | None = None
    precision: float | None = Field(default=None, gt=0, lt=0.5)
    manifests: list[Manifest] = Field(min_length=1, max_length=MAX_ROWS, fail_fast=True)
    """One for each job that the study has, the baseline's first."""
    swept: list[Setting] = Field(default_factory=list, max_length=MAX_SWEEPS, fail_fast=True)
    """The settings that it sweeps."""
    labels: list[Name | None] = Field(default_factory=list, max_length=MAX_ROWS, fail_fast=True)
    """For each job, the label that its rule set was given."""
    checksum: str
    """The SHA-256 of their checksums, each with a line feed after it."""

    def __repr__(self) -> str:
        return f"<StudyManifest of {len(self.manifests)} jobs, {self.checksum}>"

    __str__ = __repr__

    def rerun_plan(self, deal_file: str | None = None) -> StudyPlan:
        """The study that gives these results again. Jobs over own decks need their file's text."""
        has_decks = any(manifest.decks_sha256 for manifest in self.manifests)
        rows: list[PlannedRow] = []
        for manifest, label in zip(self.manifests, chain(self.labels, repeat(None)), strict=False):
            is_exempt = has_decks and manifest.decks_sha256 is None
            siblings = [row.plan for row in rows if row.plan.decks]
            request, plan = manifest.rerun_job(None if is_exempt else deal_file, siblings)
            rows.append(PlannedRow(request, plan, claim_of(manifest), label))
        return StudyPlan(self.name, rows, self.precision, self.swept)


def claim_of(manifest: Manifest) -> Claim:
    return Claim.model_validate(dict(manifest))


def make_study_manifest(study: Study, manifest_of: Callable[[Job], Manifest]) -> StudyManifest:
    """Raises ConflictError unless each job that the study has can be cited."""
    manifests = []
    for row, job, _ in study.results():
        try:
            manifests += [manifest_of(job)] if job else []
        except ConflictError as error:
            raise ConflictError(f"{row.label}: {error}") from None
    if not manifests:
        raise ConflictError("None of the study's jobs is left.")
    return StudyManifest(
        format_version=FORMAT_VERSION,
        version=VERSION,
        name=study.name,
        precision=study.precision,
        manifests=manifests,
        swept=study.swept,
        labels=[row.given_label for row in study.rows if row.job],
        checksum=_checksum(manifests),
    )


def read_any_manifest(data: bytes | str) -> Manifest | StudyManifest:
    """A job's or a study's. Raises InputError if it is neither, or of a newer format."""
    fields = manifest_fields(data, MAX_VALUES_A_ROW * MAX_ROWS)
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        return read_manifest(data)
    version, parts = fields.get("format_version"), fields.get("manifests")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise InputError(
            f"The study's manifest is of format {version}, and this release reads up to format"
            f" {FORMAT_VERSION}. Upgrade winnable."
        )
    if isinstance(parts, list) and len(parts) <= MAX_ROWS:
        fields["manifests"] = [read_manifest(json.dumps(part)) for part in parts]
    try:
        manifest = StudyManifest.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(
            f"The manifest is damaged at {fault['loc'][0]!r}: {fault['msg']}."
        ) from None
    if manifest.checksum != _checksum(manifest.manifests):
        raise InputError("The manifest is damaged: its checksum is not that of its jobs.")
    return manifest


def _checksum(manifests: Sequence[Manifest]) -> str:
    lines = "".join(f"{manifest.checksum}\n" for manifest in manifests)
    return f"sha256:{hashlib.sha256(lines.encode()).hexdigest()}"
