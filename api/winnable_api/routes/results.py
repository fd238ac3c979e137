"""Exporting, comparing and citing results."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from http import HTTPStatus

from flask import Response, abort, request, url_for
from pydantic import BaseModel, Field
from werkzeug.exceptions import RequestedRangeNotSatisfiable

from winnable.errors import ConflictError
from winnable.jobs.difficulty import read_difficulty
from winnable.jobs.grades import read_grades
from winnable.jobs.models import Job, Request
from winnable.jobs.question import LineKind
from winnable.outcomes import Verdict
from winnable.results.compare import DEFAULT_FLIPS, Comparison, compare_jobs, export_flips
from winnable.results.data import JobData
from winnable.results.export import Export, ExportFormat, export_deals
from winnable.results.lifecycle import deals_to_retry
from winnable.results.manifest import Manifest, make_manifest
from winnable.results.merging import MergeRequest, merged
from winnable.results.resultfile import (
    MEDIA_TYPE,
    SUFFIX,
    measure_result,
    read_result,
    write_result,
)
from winnable.results.selection import DealFilter
from winnable_api.access import Guard, require_permission
from winnable_api.bodies import answer, uploaded_file
from winnable_api.callers import caller
from winnable_api.context import service
from winnable_api.openapi import api_blueprint, refusals, text_file
from winnable_api.routes.jobs import JobPath
from winnable_api.streams import download, finder, long_read, reader

# Longer lists belong in flips.csv, which is streamed.
MAX_FLIPS = 10_000

MEDIA_TYPES: dict[ExportFormat, str] = {"csv": "text/csv", "jsonl": "application/x-ndjson"}
READ_REFUSALS = refusals(404, 409, 429, 503)
RESULT_FILE = {"content": {MEDIA_TYPE: {"schema": {"type": "string", "format": "binary"}}}}

blueprint = api_blueprint("results", "Export, compare, cite and move the results of jobs.")


class ExportQuery(Request):
    verdict: list[Verdict] = Field(default_factory=list)
    """Only deals with this verdict. Repeat it for several."""
    min_nodes: int | None = Field(default=None, ge=0)
    """Only deals whose search may have taken at least this many nodes."""
    max_nodes: int | None = Field(default=None, ge=0)
    """Only deals whose search may have taken at most this many nodes."""
    limit: int | None = Field(default=None, ge=0)
    """At most this many deals."""
    difficulty: str | None = Field(default=None, examples=["10-30%"])
    """Only deals that won this share of their tries. Write it as 10-30% or 0.1-0.3."""
    grade: str | None = Field(default=None, examples=["3"])
    """Only deals of this grade, or of a range such as 2-4."""
    solutions: bool = False
    """Add each won deal's moves, or each blind game. Workers find them, so it needs a token."""
    line: LineKind = "short"
    """`quick` moves are far faster to find, and longer. `shortest` ones are far slower."""
    cards: bool = False
    """Add each deal's 52 cards."""


class PairPath(BaseModel):
    first: str = Field(description="The first job's id.")
    second: str = Field(description="The second job's id.")


class CompareQuery(Request):
    flips: int = Field(default=DEFAULT_FLIPS, ge=0, le=MAX_FLIPS)
    """How many deals to list of each kind of flip."""


@blueprint.get(
    "/jobs/<id>/deals.csv",
    responses=text_file(MEDIA_TYPES["csv"], "deal,verdict,min_nodes,max_nodes") | READ_REFUSALS,
)
@Guard(download=True)
def export_csv(path: JobPath, query: ExportQuery) -> Response:
    """Download a job's finished deals as CSV, in deal order"""
    return _export(path.id, query, "csv")


@blueprint.get(
    "/jobs/<id>/deals.jsonl",
    responses=text_file(MEDIA_TYPES["jsonl"], "An object a line.") | READ_REFUSALS,
)
@Guard(download=True)
def export_jsonl(path: JobPath, query: ExportQuery) -> Response:
    """Download a job's finished deals as JSON Lines, in deal order"""
    return _export(path.id, query, "jsonl")


@blueprint.get("/jobs/<id>/manifest", responses={200: Manifest, **READ_REFUSALS})
def get_manifest(path: JobPath) -> Response:
    """Get all that is needed to cite and rerun a job that has ended"""
    job = service().ledger.get(path.id)
    with long_read():
        return answer(make_manifest(job_data(job)))


@blueprint.get("/jobs/<first>/compare/<second>", responses={200: Comparison, **READ_REFUSALS})
def compare(path: PairPath, query: CompareQuery) -> Response:
    """Compare two jobs over the deals they share

    Jobs whose deals are not the very same decks are refused.
    """
    first, second = map(service().ledger.get, (path.first, path.second))
    with long_read():
        return answer(compare_jobs(first, second, reader(first), reader(second), query.flips))


@blueprint.get(
    "/jobs/<first>/compare/<second>/flips.csv",
    responses=text_file(MEDIA_TYPES["csv"], "deal,first,second") | READ_REFUSALS,
)
@Guard(download=True)
def export_flips_csv(path: PairPath) -> Response:
    """Download every deal that one job won and the other lost"""
    first, second = map(service().ledger.get, (path.first, path.second))
    rows = export_flips(first, second, reader(first), reader(second))
    return download(rows, MEDIA_TYPES["csv"], f"flips-{first.id}-{second.id}.csv")


@blueprint.get(
    "/jobs/<id>/results",
    responses={
        200: {"description": "A result file.", **RESULT_FILE},
        206: {"description": "The part of it that `Range` names.", **RESULT_FILE},
        **READ_REFUSALS,
    },
)
@Guard(download=True)
def get_result_file(path: JobPath) -> Response:
    """Download a job as a result file, up to its first unfinished deal

    A download resumes with the headers `Range` and `If-Range`.
    """
    ledger = service().ledger
    job = ledger.get(path.id)
    # Workers retry deals in any order, so in the file a retry starts over.
    retrying = deals_to_retry(job) if job.retrying else 0
    data = job_data(job.model_copy(update={"retrying": retrying}))

    def outcomes(start: int, count: int) -> Iterator[bytes]:
        yield from data.outcomes(start, count)
        if ledger.get(job.id).max_nodes != job.max_nodes:
            raise ConflictError("A retry began while the job was being read. Ask again.")

    pieces = write_result(replace(data, outcomes=outcomes))
    length, tag = measure_result(data)
    response = download(pieces, MEDIA_TYPE, f"{job.variant}-{job.id}{SUFFIX}")
    response.set_etag(tag)
    response.content_length = length
    try:
        response.make_conditional(request, accept_ranges=True, complete_length=length)
    except RequestedRangeNotSatisfiable:
        response.close()
        raise
    return response


@blueprint.post(
    "/results",
    responses={201: Job, **refusals(409, 429, 503)},
    request_body={"required": True, **RESULT_FILE},
)
def take_result_file() -> Response:
    """Make a job from a result file

    It gets a new id, and is marked `uploaded`. An unfinished job arrives cancelled, and extending
    it resumes it.
    """
    if request.mimetype != MEDIA_TYPE:
        advice = f"Send the file as it is, with the header 'Content-Type: {MEDIA_TYPE}'."
        abort(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, advice)
    with uploaded_file() as file, long_read():
        data = read_result(file)
        return _taken_in(data, uploaded=True, audit=None)


@blueprint.post("/merges", responses={201: Job, **refusals(404, 409, 429)})
def merge_jobs(body: MergeRequest) -> Response:
    """Join jobs that ask one question of adjoining ranges of deals into a new one"""
    with long_read():
        jobs = map(service().ledger.get, body.jobs)
        return _taken_in(merged({f"Job {job.id}": job_data(job) for job in jobs}, "merged"))


def _taken_in(data: JobData, **changes: object) -> Response:
    here = data.job.model_copy(update={"owner": caller().name, **changes})
    job = service().ledger.take_in(replace(data, job=here))
    return answer(job, HTTPStatus.CREATED, location=url_for("jobs.get_job", id=job.id))


def _export(job_id: str, query: ExportQuery, format: ExportFormat) -> Response:
    if query.solutions:
        require_permission()
    difficulty = None if query.difficulty is None else read_difficulty(query.difficulty)
    grade = None if query.grade is None else read_grades(query.grade)
    keep = DealFilter(
        query.verdict, query.min_nodes, query.max_nodes, query.limit, difficulty, grade
    )
    ledger = service().ledger
    job = ledger.get(job_id)
    solutions = finder(job, query.line) if query.solutions else None
    export = Export(format, keep, query.solutions, query.cards, query.line)
    rows = export_deals(job_data(job), export, solutions, ledger.frontier(job))
    # The file is not named after the job's name, which is a user's text.
    return download(rows, MEDIA_TYPES[format], f"{job.variant}-{job.id}.{format}")


def job_data(job: Job) -> JobData:
    """All that the ledger keeps of a job. Its readers work after the request has been answered."""
    ledger = service().ledger
    own_decks = ledger.decks(job) or None, ledger.names(job)
    return JobData(
        job, reader(job), partial(ledger.tries_won, job), *own_decks, ledger.hardest(job)
    )
