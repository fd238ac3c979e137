"""A manifest: all that is needed to cite a result, run it again and check the rerun."""

import hashlib
import json
from collections.abc import Iterable
from datetime import datetime
from typing import Literal

import numpy as np
from pydantic import Field, ValidationError

from winnable.errors import ConflictError, InputError
from winnable.game.numbering import Numbering
from winnable.jobs.fields import DealCount, DealNumber, Name
from winnable.jobs.models import Answer, Job, JobRequest
from winnable.jobs.plans import plan_job
from winnable.jobs.question import Asking
from winnable.outcomes import LOST, UNKNOWN, VERDICT_MASK, WON
from winnable.results.blocks import ReadOutcomes, even_blocks
from winnable.stats import WinRate, win_rate
from winnable.version import VERSION

FORMAT_VERSION = 1

# By verdict code. The checksum is over these letters and not the outcome bytes, so that it
# outlives a change of solver, and anybody can compute it from a CSV export.
LETTERS = np.frombuffer(b"-WL?", dtype=np.uint8)


class Manifest(Asking, Answer):
    """A result, with all that it depends on."""

    format: Literal["winnable-manifest"] = "winnable-manifest"
    format_version: int = FORMAT_VERSION
    version: str
    """The release of winnable that wrote this manifest."""
    solver_version: str
    name: Name | None = None
    variant: str = Field(max_length=100)
    numbering: Numbering
    decks_sha256: str | None = None
    """For a job over a file of decks, the SHA-256 of their cards at a byte each."""
    first_deal: DealNumber
    deals: DealCount
    """For a job that was stopped early, its finished deals up to the first gap."""
    verify: bool
    """Whether the referee replayed every win."""
    won: int
    lost: int
    unknown: int
    crashed: int = 0
    """Deals that are unknown because they crashed their workers. A rerun may settle them."""
    win_rate: WinRate
    cpu_seconds: float
    finished_at: datetime | None = None
    checksum: str = Field(pattern="^sha256:[0-9a-f]{64}$")
    """The SHA-256 of one letter for each deal, in order: W won, L lost, ? unknown."""

    def rerun_request(self, deal_file: str | None = None) -> JobRequest:
        """The job that gives this result again. A job over own decks needs their file's text."""
        if self.decks_sha256 is not None and deal_file is None:
            raise InputError("This result is over a file of decks: give that file.", "deal_file")
        if self.decks_sha256 is None and deal_file is not None:
            raise InputError("This result is over numbered deals: give no file.", "deal_file")
        request = JobRequest(
            **self.question.model_dump(mode="json"),
            variant=self.variant,
            deals=self.deals if deal_file is None else None,
            deal_file=deal_file,
            first_deal=self.first_deal,
            numbering=self.numbering,
            verify=self.verify,
            name=self.name,
        )
        if plan_job(request).decks_sha256 != self.decks_sha256:
            raise InputError("These are not the decks that the manifest is about.", "deal_file")
        return request


def make_manifest(job: Job, read: ReadOutcomes) -> Manifest:
    """The manifest of a job that has ended. Raises ConflictError if no rerun could match it."""
    _require_repeatable(job)
    checksum, won, lost, unknown = _digest(read(0, job.unbroken))
    whole = job.unbroken == job.done
    # A retry that began meanwhile would have settled deals beyond this job's budget.
    if won + lost + unknown != job.unbroken or (whole and unknown != job.unknown):
        raise ConflictError("The job changed while it was being read. Ask again.")
    return Manifest(
        **job.model_dump(include=set(Manifest.model_fields))
        | {
            "version": VERSION,
            "deals": job.unbroken,
            "won": won,
            "lost": lost,
            "unknown": unknown,
            "win_rate": win_rate(won, lost, unknown),
            "checksum": checksum,
        }
    )


def read_manifest(data: bytes | str) -> Manifest:
    """Reads a manifest's JSON. Raises InputError if it is not one, or of a newer format."""
    try:
        fields = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not a manifest, since it is not JSON: {error}.") from None
    if not isinstance(fields, dict) or fields.get("format") != "winnable-manifest":
        raise InputError('This is not a manifest: it lacks "format": "winnable-manifest".')
    version = fields.get("format_version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise InputError(
            f"The manifest is of format {version}, and this release reads up to format"
            f" {FORMAT_VERSION}. Upgrade winnable."
        )
    for name in ("max_nodes", "pruning"):  # A default would answer another question.
        if name not in fields:
            raise InputError(f"The manifest is damaged at {name!r}: Field required.")
    try:
        return Manifest.model_validate(fields)
    except ValidationError as error:
        problem = error.errors()[0]
        field = ".".join(map(str, problem["loc"]))
        raise InputError(f"The manifest is damaged at {field!r}: {problem['msg']}.") from None


def _require_repeatable(job: Job) -> None:
    if not job.finished:
        raise ConflictError(f"The job is {job.state}. It has a manifest once it has ended.")
    if job.state == "failed":
        raise ConflictError(f"The job failed, so it has no result to cite: {job.error}")
    if job.retrying:
        raise ConflictError(
            "The job was stopped in the middle of a retry, so its deals had different budgets."
            " Resume it to get a manifest."
        )
    if job.unbroken == 0:
        raise ConflictError("The job was stopped before its first deal was finished.")
    if job.decks_sha256 is not None and job.unbroken < job.deals:
        raise ConflictError(
            "The job was stopped part of the way through its file. Resume it to get a manifest."
        )


def _digest(outcomes: Iterable[bytes]) -> tuple[str, int, int, int]:
    """The checksum, and the counts of won, lost and unknown deals."""
    digest = hashlib.sha256()
    counts = np.zeros(len(LETTERS), dtype=np.int64)
    for block in even_blocks(outcomes):
        codes = block & VERDICT_MASK
        digest.update(LETTERS[codes].tobytes())
        counts += np.bincount(codes, minlength=len(counts))
    won, lost, unknown = counts[[WON, LOST, UNKNOWN]].tolist()
    return f"sha256:{digest.hexdigest()}", won, lost, unknown
