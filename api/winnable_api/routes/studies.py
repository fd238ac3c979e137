"""Kept studies: several rule sets on the same deals."""

from http import HTTPStatus

from flask import Response, url_for
from pydantic import BaseModel, Field

from winnable.jobs.models import Job, Request
from winnable.jobs.owners import OwnerName
from winnable.results.compare import Comparison, compare_jobs
from winnable.results.data import JobData
from winnable.results.manifest import make_manifest
from winnable.studies.manifest import StudyManifest, make_study_manifest
from winnable.studies.models import Study, StudyPage
from winnable.studies.requests import StudyRequest
from winnable.studies.verdicts import export_verdicts
from winnable_api.access import Guard, require_own
from winnable_api.bodies import answer, no_content
from winnable_api.callers import caller
from winnable_api.context import service
from winnable_api.openapi import api_blueprint, refusals, text_file
from winnable_api.routes.jobs import SubmitHeaders
from winnable_api.routes.results import job_data
from winnable_api.streams import download, long_read, reader

DEFAULT_PAGE = 20
MAX_PAGE = 100

READ_REFUSALS = refusals(404, 409, 429, 503)
CSV, MARKDOWN, LATEX, SVG = "text/csv", "text/markdown", "text/x-tex", "image/svg+xml"

blueprint = api_blueprint("studies", "Run several rule sets on the same deals, and keep them.")


class StudyPath(BaseModel):
    id: str = Field(description="The study's id, or the ids of jobs with commas between them.")


class StudiesQuery(Request):
    limit: int = Field(default=DEFAULT_PAGE, ge=1, le=MAX_PAGE)
    cursor: int | None = Field(default=None, ge=0, le=2**53 - 1)
    """The `next_cursor` of the page before."""
    owner: OwnerName | None = None
    """Only this owner's studies."""


class StudyQuery(Request):
    compare: bool = True
    """False leaves out the comparisons, which read every job in full."""


class DeletionQuery(Request):
    jobs: bool = False
    """Delete its jobs too."""


@blueprint.post("/studies", responses={202: Study, **refusals(404, 409, 429, 503)})
def submit_study(body: StudyRequest, header: SubmitHeaders) -> Response:
    """Start a study, or keep jobs as one

    Every rule set is checked before any job is submitted. Follow the study at its `Location`.
    """
    study = service().ledger.studies.create(body, header.idempotency_key, caller().name)
    return answer(study, HTTPStatus.ACCEPTED, location=url_for("studies.get_study", id=study.id))


@blueprint.get("/studies", responses={200: StudyPage, **refusals(503)})
def list_studies(query: StudiesQuery) -> Response:
    """List the studies, newest first"""
    return answer(service().ledger.studies.page(query.limit, query.cursor, query.owner))


@blueprint.get("/studies/<id>", responses={200: Study, **READ_REFUSALS})
def get_study(path: StudyPath, query: StudyQuery) -> Response:
    """Get a study and its results so far"""
    return answer(_compared(path) if query.compare else service().ledger.studies.get(path.id))


@blueprint.get(
    "/studies/<id>/table.csv", responses=text_file(CSV, "A row a rule set.") | READ_REFUSALS
)
def export_table_csv(path: StudyPath) -> Response:
    """Download a study's table as CSV, with exact figures"""
    study = _compared(path)
    return _file(study, study.table("csv"), CSV, "csv")


@blueprint.get("/studies/<id>/table.md", responses=text_file(MARKDOWN, "A table.") | READ_REFUSALS)
def export_table_markdown(path: StudyPath) -> Response:
    """Download a study's table as Markdown"""
    study = _compared(path)
    return _file(study, study.table("markdown"), MARKDOWN, "md")


@blueprint.get("/studies/<id>/table.tex", responses=text_file(LATEX, "A table.") | READ_REFUSALS)
def export_table_latex(path: StudyPath) -> Response:
    """Download a study's table as LaTeX"""
    study = _compared(path)
    return _file(study, study.table("latex"), LATEX, "tex")


@blueprint.get("/studies/<id>/plot.svg", responses=text_file(SVG, "An image.") | READ_REFUSALS)
def export_plot(path: StudyPath) -> Response:
    """Download the plot of a study's rates"""
    study = service().ledger.studies.get(path.id)
    return _file(study, study.plot(), SVG, "svg")


@blueprint.get(
    "/studies/<id>/verdicts.csv", responses=text_file(CSV, "A row a deal.") | READ_REFUSALS
)
@Guard(download=True)
def export_study_verdicts(path: StudyPath) -> Response:
    """Download a verdict for each deal and rule set"""
    study = service().ledger.studies.get(path.id)
    # The jobs share their decks, which the file does not have: only the names are read, and once.
    names = service().ledger.names(study.jobs[0]) if study.jobs else ()
    columns = [
        (row.label, JobData(job, reader(job), reader(job), names=names))
        for row, job, _ in study.results()
        if job
    ]
    return download(export_verdicts(columns), CSV, _file_name(study, "verdicts.csv"))


@blueprint.get("/studies/<id>/manifest", responses={200: StudyManifest, **READ_REFUSALS})
def get_study_manifest(path: StudyPath) -> Response:
    """Get all that is needed to cite and rerun a study that has ended"""
    study = service().ledger.studies.get(path.id)
    with long_read():
        return answer(make_study_manifest(study, lambda job: make_manifest(job_data(job))))


@blueprint.post("/studies/<id>/cancel", responses={200: Study, **refusals(404, 503)})
def cancel_study(path: StudyPath) -> Response:
    """Stop all of a study's jobs, and keep their partial results"""
    _require_own(path, with_jobs=True)
    return answer(service().ledger.studies.cancel(path.id))


@blueprint.delete("/studies/<id>", responses={204: None, **refusals(404, 503)})
def delete_study(path: StudyPath, query: DeletionQuery) -> Response:
    """Forget a study"""
    _require_own(path, query.jobs)
    service().ledger.studies.delete(path.id, query.jobs)
    return no_content()


def _require_own(path: StudyPath, with_jobs: bool) -> None:
    """Anybody may keep the jobs of others as a study, which gives no right to them."""
    if caller().is_at_least("admin"):
        return
    study = service().ledger.studies.get(path.id)
    if study.created_at:
        require_own("study", study.owner)
    for job in study.jobs if with_jobs else ():
        require_own(f"study's job {job.id}", job.owner)


def _compared(path: StudyPath) -> Study:
    def compare(job: Job, baseline: Job) -> Comparison:
        return compare_jobs(job, baseline, reader(job), reader(baseline))

    with long_read():
        return service().ledger.studies.get(path.id, compare)


def _file(study: Study, text: str, media_type: str, ending: str) -> Response:
    return download(iter([text]), media_type, _file_name(study, ending))


def _file_name(study: Study, ending: str) -> str:
    """Neither its name nor a list of jobs goes into a header: both are a user's text."""
    return f"study-{study.id}.{ending}" if study.created_at else f"study.{ending}"
