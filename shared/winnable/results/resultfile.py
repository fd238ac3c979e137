"""A result file: a whole job in one file, which a local run keeps and servers exchange.

    winnable-result 2     a line with the version of the format
    {"job": …}            a line of JSON: `_Header`
    decks                 own decks, if any, at 52 bytes each
    outcomes              a byte for each finished deal, up to the first unfinished one
    details               another byte for each of them, if the job has tries, scores or grades
    sha256:…              a line with the checksum of all that is above it

The counts are not stored, so they cannot disagree with the bytes. Stored files depend on all this.
"""

import hashlib
import json
import os
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import IO, Any

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from winnable.errors import InputError
from winnable.game.cards import DECK_SIZE
from winnable.game.numbering import check_deal_range
from winnable.game.variants import GAME_NAME
from winnable.jobs.deals import DECK_BYTES
from winnable.jobs.details import DetailCounts, are_possible, count_details, tally_details
from winnable.jobs.fields import DIGITS, Name
from winnable.jobs.jsontext import read_json
from winnable.jobs.models import Job, JobRequest
from winnable.limits import MAX_DEALS, MAX_NODES, MAX_OWN_DECKS
from winnable.outcomes import LOST, UNFINISHED, UNKNOWN, VERDICT_MASK, WON
from winnable.results.data import JobData
from winnable.results.lifecycle import deals_to_retry, has_doubtful_losses
from winnable.stats import win_rate
from winnable.version import VERSION

# Format 1 has the same parts, and fewer fields of the job.
FORMAT_VERSION = 2
MEDIA_TYPE = "application/octet-stream"
SUFFIX = ".winnable"

_FIRST_LINE = re.compile(rb"winnable-result ([0-9]{1,9})\n")
_WORD = re.compile("[a-z0-9.-]{1,64}")
_SURROGATE = re.compile("[\ud800-\udfff]")
_LAST_LINE_BYTES = len("\nsha256:\n") + 64
_PIECE_BYTES = 2**20

# The names of the most decks, each of the greatest length.
_MAX_HEADER_BYTES = 2**27

# A job's own fields, with its crashed deals and its audit, and then those names.
_MAX_JOB_VALUES = 8000
_MAX_HEADER_VALUES = _MAX_JOB_VALUES + MAX_OWN_DECKS

# All of a job but its deals is sent with every list of jobs that has it.
_MAX_JOB_BYTES = 2**17

# From 1970 to the year 3000. Near the year 9999 a change of time zone overflows.
_MAX_TIMESTAMP = 32_503_680_000

# What follows from the bytes, or holds only while a job runs or on one server.
_NOT_STORED = {
    *("state", "done", "won", "lost", "unknown", "win_rate", "crashed"),
    *(*DetailCounts.model_fields, "won_within", "found", "mean_score", "vegas_return"),
    *("deals_per_second", "eta_seconds", "stalled_since", "error", "notice", "owner", "study"),
}


class _Header(BaseModel):
    version: str
    """The release that wrote the file."""
    job: dict[str, Any]
    names: list[Name] = Field(default=[], fail_fast=True)
    hardest: tuple[int, int] | None = None


def write_result(data: JobData) -> Iterator[bytes]:
    """The bytes of a job's file, in pieces."""
    digest = hashlib.sha256()
    for piece in _contents(data):
        digest.update(piece)
        yield piece
    yield _last_line(digest.hexdigest())


def measure_result(data: JobData) -> tuple[int, str]:
    """The length of a job's file, and a tag that changes whenever its bytes do."""
    # A verdict changes only through work, which the header counts.
    job, header = data.job, next(_contents(data))
    body = len(data.decks or b"") + job.unbroken * (2 if job.has_details else 1)
    return len(header) + body + _LAST_LINE_BYTES, hashlib.sha256(header).hexdigest()[:32]


def read_result(file: IO[bytes], label: str = "The file") -> JobData:
    """The job in a file, which must stay open. Raises InputError unless all of it is sound."""
    size = file.seek(0, os.SEEK_END)
    _require_our_format(file, size, label)
    header_line = file.readline(_MAX_HEADER_BYTES)
    start, end = file.tell(), size - _LAST_LINE_BYTES
    digest = hashlib.sha256()
    for piece in _read(file, 0, 0, end):
        digest.update(piece)
    last_line = b"".join(_read(file, max(start, end), 0, _LAST_LINE_BYTES))
    if last_line != _last_line(digest.hexdigest()):
        raise InputError(f"{label} is damaged: it was cut short or changed after it was written.")
    try:
        return _job_data(_read_header(header_line), file, start, end)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = f"{'.'.join(map(str, fault['loc'])) or 'its header'}: {fault['msg']}"
    except InputError as error:
        cause = str(error).rstrip(".")
    raise InputError(f"{label} is damaged: {cause}.")


def _contents(data: JobData) -> Iterator[bytes]:
    job = data.job
    # Easy deals finish first, so those past a gap are left out.
    crashed = [deal for deal in job.crashed_deals if deal < job.first_deal + job.unbroken]
    kept = job.model_copy(update={"crashed_deals": crashed})
    header = _Header(
        version=VERSION,
        job=kept.model_dump(mode="json", exclude=_NOT_STORED),
        names=list(data.names),
        hardest=data.hardest if data.hardest and data.hardest[0] < job.unbroken else None,
    )
    yield f"winnable-result {FORMAT_VERSION}\n{header.model_dump_json()}\n".encode()
    yield data.decks or b""
    yield from data.outcomes(0, job.unbroken)
    if job.has_details:
        yield from data.tries_won(0, job.unbroken)


def _last_line(checksum: str) -> bytes:
    return f"\nsha256:{checksum}\n".encode()


def _require_our_format(file: IO[bytes], size: int, label: str) -> None:
    file.seek(0)
    first_line = _FIRST_LINE.fullmatch(file.readline(64))
    if first_line is None:
        fault = "is empty, so it is" if size == 0 else "is damaged, or it is"
        raise InputError(f"{label} {fault} not a result file of winnable.")
    if not 1 <= int(first_line[1]) <= FORMAT_VERSION:
        raise InputError(
            f"{label} is a result file of format {int(first_line[1])}, and this release reads"
            f" up to format {FORMAT_VERSION}. Upgrade winnable."
        )


def _read(file: IO[bytes], base: int, start: int, count: int) -> Iterator[bytes]:
    stop = base + start + count
    for offset in range(base + start, stop, _PIECE_BYTES):
        file.seek(offset)
        yield file.read(min(_PIECE_BYTES, stop - offset))


def _read_header(line: bytes) -> _Header:
    """Sizes are checked before contents."""
    header = _Header.model_validate(read_json(line, _MAX_HEADER_VALUES))
    job = json.dumps(header.job, ensure_ascii=False)
    _require(len(job) <= _MAX_JOB_BYTES and not _SURROGATE.search(job), "job")
    read_json(job, _MAX_JOB_VALUES)
    header.job = {name: value for name, value in header.job.items() if name not in _NOT_STORED}
    return header


def _job_data(header: _Header, file: IO[bytes], start: int, end: int) -> JobData:
    """The checksum is right, so a fault from here on is that of whatever wrote the file."""
    nothing_counted = {"state": "cancelled", "win_rate": win_rate(0, 0)}
    job = Job.model_validate(
        header.job | nothing_counted | dict.fromkeys(("done", "won", "lost", "unknown"), 0)
    )
    _check_job(job)
    deck_bytes = job.deals * DECK_BYTES if job.decks_sha256 else 0
    _require(end - start == deck_bytes + job.unbroken * (2 if job.has_details else 1), "length")
    _require(deck_bytes <= MAX_OWN_DECKS * DECK_BYTES, "decks")
    _require(len(header.names) in (0, deck_bytes // DECK_BYTES), "names")
    if job.file_format == "numbers":
        numbers = sum(bool(re.fullmatch(DIGITS, name)) for name in header.names)
        _require(numbers == job.deals and job.first_deal == 1, "names")
    if header.hardest is not None:
        offset, nodes = header.hardest
        _require(0 <= offset < job.unbroken and 0 <= nodes < 2**53, "hardest deal")
    decks = b"".join(_read(file, start, 0, deck_bytes)) or None
    if decks is not None:
        cards = np.sort(np.frombuffer(decks, np.uint8).reshape(-1, DECK_SIZE))
        _require((cards == np.arange(DECK_SIZE)).all(), "decks")
        _require(hashlib.sha256(decks).hexdigest() == job.decks_sha256, "decks")
    outcomes = partial(_read, file, start + deck_bytes)
    tries_won = partial(_read, file, start + deck_bytes + job.unbroken)
    data = JobData(job, outcomes, tries_won, decks, header.names, header.hardest)
    job = counted(data)
    if "losses_in_doubt" not in header.job:
        job.losses_in_doubt = has_doubtful_losses(job.question, job.solver_versions, job.lost)
    job.used_max_nodes = (job.used_max_nodes or job.max_nodes) if job.done else None
    return replace(data, job=job)


def _check_job(job: Job) -> None:
    """A file can hold only what could have been asked for."""
    JobRequest(
        **job.question.model_dump(mode="json"),
        **job.model_dump(include={"variant", "name", "deals", "precision", "find", "difficulty"}),
    )
    check_deal_range(job.first_deal, job.deals, job.numbering, job.rules)
    _require(GAME_NAME.fullmatch(job.variant), "variant")
    _require(
        all(map(_WORD.fullmatch, [job.id, job.solver_version, *job.solver_versions])), "origin"
    )
    _require(0 <= job.unbroken <= job.deals and 0 <= (job.most_deals or 0) <= MAX_DEALS, "size")
    has_goal = job.precision is not None or job.find is not None
    _require(has_goal or not job.pilot, "pilot")
    _require(not (has_goal and job.decks_sha256 is not None), "decks")
    _require(job.decks_sha256 != "" and 0 <= (job.previous_max_nodes or 0) <= MAX_NODES, "terms")
    costs = (job.nodes, job.cpu_seconds * 1e6, job.elapsed_seconds * 1e6, job.retrying)
    _require(all(0 <= cost < 2**63 for cost in costs), "costs")
    offsets = [deal - job.first_deal for deal in job.crashed_deals]
    _require(all(0 <= offset < job.unbroken for offset in offsets), "crashed deals")
    _require(len(set(offsets)) == len(offsets), "crashed deals")
    _require(0 <= (job.used_max_nodes or 0) <= job.max_nodes, "terms")
    for moment in filter(None, (job.created_at, job.started_at, job.finished_at)):
        _require(moment.tzinfo and 0 <= moment.timestamp() < _MAX_TIMESTAMP, "times")


def counted(data: JobData) -> Job:
    """An ended job, with all that follows from its first `unbroken` bytes."""
    job = data.job
    verdicts = np.zeros(VERDICT_MASK + 1, np.int64)
    details = Counter[int]()
    for block, more in data.blocks(job.unbroken):
        codes = block & VERDICT_MASK
        verdicts += np.bincount(codes, minlength=len(verdicts))
        if job.has_details:
            _require(are_possible(job, block, more), "tries" if job.tries else "scores or grades")
            details += tally_details(block, more)
    _require(verdicts[UNFINISHED] == 0, "verdicts")
    won, lost, unknown = verdicts[[WON, LOST, UNKNOWN]].tolist()
    job = job.model_copy(
        update={
            "done": job.unbroken,
            "won": won,
            "lost": lost,
            "unknown": unknown,
            "win_rate": win_rate(won, lost, unknown),
            **count_details(job, details),
            "crashed": len(job.crashed_deals),
            "deals_per_second": job.unbroken / job.elapsed_seconds if job.elapsed_seconds else 0,
        }
    )
    job.retrying = min(job.retrying, deals_to_retry(job))
    job.state = "done" if job.is_complete else "cancelled"
    return job


def _require(holds: object, part: str) -> None:
    if not holds:
        raise InputError(f"the record of its {part} is impossible")
