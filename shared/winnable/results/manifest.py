"""A manifest: all that is needed to cite a result, run it again and check the rerun."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal

import numpy as np
from pydantic import Field, ValidationError

from winnable.errors import ConflictError, InputError
from winnable.game.dealfiles import InputFormat
from winnable.game.numbering import Numbering
from winnable.game.variants import title
from winnable.jobs.audits import Audit
from winnable.jobs.details import DetailCounts, count_details, tally_details
from winnable.jobs.fields import DealCount, DealNumber, Name
from winnable.jobs.jsontext import TooManyValuesError, read_json
from winnable.jobs.models import Answer, Job, JobRequest
from winnable.jobs.plans import JobPlan, plan_job
from winnable.jobs.question import Approach, Asking, player_title
from winnable.outcomes import LOST, UNKNOWN, VERDICT_MASK, WON
from winnable.results.data import JobData
from winnable.results.lifecycle import has_doubtful_losses
from winnable.stats import WinRate, win_rate
from winnable.version import VERSION

FORMAT_VERSION = 3

# The fields of the question that each format states. Defaults are for those that it never had.
STATED = {
    1: ("max_nodes", "pruning"),
    2: ("max_nodes", "pruning", "player", "peek", "tries"),
    FORMAT_VERSION: tuple(Approach.model_fields),
}

# Several times what a manifest with an audit and a histogram holds.
MAX_VALUES = 10_000

# By verdict code. The checksum is over these letters and not the outcome bytes, so that it
# outlives a change of solver, and anybody can compute it from a CSV export.
LETTERS = np.frombuffer(b"-WL?", dtype=np.uint8)


class Manifest(DetailCounts, Asking, Answer):
    """A result, with all that it depends on."""

    format: Literal["winnable-manifest"] = "winnable-manifest"
    format_version: int = FORMAT_VERSION
    version: str
    """The release of winnable that wrote this manifest."""
    solver_version: str
    solver_versions: list[str] = Field(default_factory=list)
    """Every engine version that took part, the oldest first."""
    name: Name | None = None
    variant: str = Field(max_length=100)
    numbering: Numbering
    decks_sha256: str | None = None
    """For a job over a file of decks, the SHA-256 of their cards at a byte each."""
    file_format: InputFormat | None = None
    """That file's format, if it was named, or `numbers`."""
    first_deal: DealNumber
    deals: DealCount
    """For a job that was stopped early, its finished deals up to the first gap."""
    verify: bool
    """Whether the referee replayed every win."""
    uploaded: bool = False
    """The server took the verdicts on trust, from a result file."""
    won: int
    lost: int
    losses_in_doubt: bool = False
    """A solver version with a known fault under these rules found the losses."""
    unknown: int
    crashed: int = 0
    """Deals that are unknown because they crashed their workers. A rerun may settle them."""
    win_rate: WinRate
    audit: Audit | None = None
    """The job's latest audit."""
    cpu_seconds: float
    finished_at: datetime | None = None
    checksum: str = Field(pattern="^sha256:[0-9a-f]{64}$")
    """The SHA-256 of one letter for each deal, in order: W won, L lost, ? unknown. With `tries`,
    each letter is followed by the number of tries won. Scores and grades are not in it."""

    def __repr__(self) -> str:
        return (
            f"<Manifest: {title(self.variant, self.rules)}, {player_title(self)},"
            f" {self.won:,} won of {self.deals:,}, {self.checksum}>"
        )

    __str__ = __repr__

    def rerun_request(self, deal_file: str | None = None) -> JobRequest:
        """The job that gives this result again. A job over own decks needs their file's text."""
        return self.rerun_job(deal_file)[0]

    def rerun_job(
        self, deal_file: str | None, siblings: Sequence[JobPlan] = ()
    ) -> tuple[JobRequest, JobPlan]:
        """That request with its plan. `siblings` are those of `plan_job`."""
        if self.decks_sha256 is not None and deal_file is None:
            raise InputError("This result is over a file of decks: give that file.", "deal_file")
        if self.decks_sha256 is None and deal_file is not None:
            raise InputError("This result is over numbered deals: give no file.", "deal_file")
        request = JobRequest(
            **self.question.model_dump(mode="json"),
            variant=self.variant,
            deals=self.deals if deal_file is None else None,
            deal_file=deal_file,
            format=self.file_format,
            first_deal=self.first_deal,
            numbering=self.numbering,
            verify=self.verify,
            name=self.name,
        )
        plan = plan_job(request, siblings)
        if plan.decks_sha256 != self.decks_sha256:
            raise InputError("These are not the decks that the manifest is about.", "deal_file")
        return request, plan


def make_manifest(data: JobData) -> Manifest:
    """The manifest of a job that has ended. Raises ConflictError if no rerun could match it."""
    job = data.job
    _require_repeatable(job)
    checksum, (won, lost, unknown), details = _digest(data, job.unbroken)
    whole = job.unbroken == job.done
    # A retry that began meanwhile would have settled deals beyond this job's budget.
    if won + lost + unknown != job.unbroken or (whole and unknown != job.unknown):
        raise ConflictError("The job changed while it was being read. Ask again.")
    return Manifest(
        **job.model_dump(include=set(Manifest.model_fields))
        | {
            "verify": job.verify and not job.uploaded,
            "version": VERSION,
            "deals": job.unbroken,
            "won": won,
            "lost": lost,
            "unknown": unknown,
            "win_rate": win_rate(won, lost, unknown),
            **count_details(job, details),
            "checksum": checksum,
        }
    )


def checksum_of(data: JobData, deals: int) -> str:
    """The checksum of a job's first deals."""
    return _digest(data, deals)[0]


def read_manifest(data: bytes | str) -> Manifest:
    """Reads a manifest's JSON. Raises InputError if it is not one, or of a newer format."""
    fields = manifest_fields(data)
    if not isinstance(fields, dict) or fields.get("format") != "winnable-manifest":
        raise InputError('This is not a manifest: it lacks "format": "winnable-manifest".')
    version = fields.setdefault("format_version", 1)
    if not isinstance(version, int) or version < 1:
        raise InputError("The manifest is damaged at 'format_version': It is no format's number.")
    if version > FORMAT_VERSION:
        raise InputError(
            f"The manifest is of format {version}, and this release reads up to format"
            f" {FORMAT_VERSION}. Upgrade winnable."
        )
    # A default would answer another question.
    for name in STATED[version]:
        if name not in fields:
            raise InputError(f"The manifest is damaged at {name!r}: Field required.")
    try:
        only_version = {"solver_versions": [fields.get("solver_version")]}
        manifest = Manifest.model_validate(only_version | fields)
    except ValidationError as error:
        problem = error.errors()[0]
        field = ".".join(map(str, problem["loc"]))
        raise InputError(f"The manifest is damaged at {field!r}: {problem['msg']}.") from None
    if "losses_in_doubt" not in fields:
        versions, lost = manifest.solver_versions, manifest.lost
        manifest.losses_in_doubt = has_doubtful_losses(manifest.question, versions, lost)
    return manifest


def manifest_fields(data: bytes | str, max_values: int = MAX_VALUES) -> Any:
    """The JSON of what should be a job's or a study's manifest."""
    try:
        return read_json(data, max_values)
    except TooManyValuesError as error:
        raise InputError(f"This is not a manifest: {error}.") from None
    except InputError as error:
        raise InputError(f"This is not a manifest, since it is not JSON: {error}.") from None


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


def _digest(data: JobData, deals: int) -> tuple[str, list[int], Counter[int]]:
    """The checksum, the counts of won, lost and unknown deals, and the tally of their details."""
    job, digest = data.job, hashlib.sha256()
    counts = np.zeros(len(LETTERS), dtype=np.int64)
    details = Counter[int]()
    for outcomes, wins in data.blocks(deals):
        codes = outcomes & VERDICT_MASK
        letters = LETTERS[codes].tobytes()
        counts += np.bincount(codes, minlength=len(counts))
        if job.tries:
            letters = b"".join(map(b"%c%d".__mod__, zip(letters, wins.tolist(), strict=True)))
        if job.has_details:
            details += tally_details(outcomes, wins)
        digest.update(letters)
    return f"sha256:{digest.hexdigest()}", counts[[WON, LOST, UNKNOWN]].tolist(), details
