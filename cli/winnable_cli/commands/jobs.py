"""Commands about jobs, on a server or in result files, and about a server's workers."""

import itertools
from pathlib import Path
from typing import Annotated, cast, get_args

from typer import Argument, Exit, Option

import winnable
from winnable.errors import InputError
from winnable_cli import options
from winnable_cli.terminal import FAILED, raising_on_signal, show, show_json, tell

ResultFile = Annotated[Path, Argument(metavar="FILE", help="The result file.")]


def jobs(
    limit: Annotated[int, options.count_option(help="List at most N jobs.")] = 50,
    state: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Only jobs in this state, such as running. Repeatable."),
    ] = None,
    name: Annotated[
        str | None, Option(metavar="TEXT", help="Only jobs with this text in their name.")
    ] = None,
    owner: options.Owner = None,
    server: options.Server = None,
    json: options.Json = False,
) -> None:
    """List a server's jobs, newest first."""
    from winnable.jobs.models import JobState
    from winnable_cli import reports

    if limit < 1:
        raise InputError("--limit must be at least 1.")
    for each in set(state or ()) - set(get_args(JobState)):
        raise InputError(f"--state is one of {', '.join(get_args(JobState))}, not {each!r}.")
    with winnable.Client(server) as client:
        rest = client.jobs(state=cast(list[JobState], state or []), name=name, owner=owner)
        listed = list(itertools.islice(rest, min(limit, 10**9)))
        if json:
            show_json(listed)
        elif listed:
            show(*reports.list_jobs(listed))
        elif state or name or owner:
            tell("No job matches.")
        else:
            tell(f"No jobs yet. Try: winnable run agnes --deals 10000 --server {client.url}")
        if next(rest, None):
            tell("There are older jobs too: raise --limit to see them.")


def job(job: options.JobOrFile, server: options.Server = None, json: options.Json = False) -> None:
    """Show a job as it stands."""
    from winnable_cli import following, sources

    with sources.open_jobs(server, job) as (runner, (found,)):
        following.report(runner, found, json, file=sources.file_of(job))


def watch(job: options.JobId, server: options.Server = None, json: options.Json = False) -> None:
    """Follow a job to its end. Ctrl-C leaves it running."""
    from winnable_cli import following

    with winnable.Client(server) as client:
        raise Exit(following.follow(client, client.job(job), json))


def cancel(job: options.JobId, server: options.Server = None, json: options.Json = False) -> None:
    """Stop a job, and keep its result so far."""
    from winnable_cli import following

    with winnable.Client(server) as client:
        following.report(client, following.cancel(client, job), json)


def extend(
    job: options.JobOrFile,
    deals: Annotated[
        int | None, options.count_option(help="The new total (default: the same, to resume).")
    ] = None,
    detach: options.Detach = False,
    processes: options.Processes = None,
    server: options.Server = None,
    json: options.Json = False,
) -> None:
    """Grow a job to more deals, or resume a cancelled one.

    Only the deals that are not finished yet are solved.
    """
    from winnable.jobs.models import ExtendRequest
    from winnable.library.inputs import checked
    from winnable_cli import following

    if file := _file_to_change(job, server, detach, processes):
        request = None if deals is None else checked(ExtendRequest, deals=deals)
        raise Exit(following.change_file(file, request, processes, json))
    with winnable.Client(server) as client:
        extended = client.extend(job, client.job(job).deals if deals is None else deals)
        raise Exit(following.follow(client, extended, json, detach))


def retry(
    job: options.JobOrFile,
    max_nodes: Annotated[int, options.count_option(help="The new, larger budget of each deal.")],
    detach: options.Detach = False,
    processes: options.Processes = None,
    server: options.Server = None,
    json: options.Json = False,
) -> None:
    """Solve a job's unknown deals again, with a larger budget."""
    from winnable.jobs.models import RetryRequest
    from winnable.library.inputs import checked
    from winnable_cli import following

    if file := _file_to_change(job, server, detach, processes):
        request = checked(RetryRequest, max_nodes=max_nodes)
        raise Exit(following.change_file(file, request, processes, json))
    with winnable.Client(server) as client:
        raise Exit(following.follow(client, client.retry(job, max_nodes), json, detach))


def audit(
    job: options.JobOrFile,
    sample: Annotated[
        int | None, options.count_option(help="Check only N deals, drawn at random.")
    ] = None,
    processes: options.Processes = None,
    server: options.Server = None,
    json: options.Json = False,
) -> None:
    """Replay a job's wins, and prove its losses again by an independent search.

    The outcome is kept with the job, or in its file. The exit status is 1 if a verdict is refuted.
    """
    from winnable.jobs.models import AuditRequest
    from winnable.library.inputs import checked
    from winnable_cli import audits

    request = checked(AuditRequest, sample=sample)
    if file := _file_to_change(job, server, False, processes):
        with winnable.Local(processes) as local:
            found = audits.follow(local.audit_file(file, request))
    else:
        with winnable.Client(server) as client:
            found = audits.follow(client.audit_steps(job, request))
    if json:
        show_json(found)
    else:
        show(*audits.describe(found))
    raise Exit(FAILED if found.refuted else 0)


def delete(job: options.JobId, server: options.Server = None) -> None:
    """Forget a job and its verdicts, for good."""
    with winnable.Client(server) as client:
        client.delete(job)
    tell(f"Deleted job {job}.")


def compare(
    first: Annotated[str, Argument(metavar="FIRST", help="A job's id, or a result file.")],
    second: Annotated[str, Argument(metavar="SECOND", help="Another, over the same deals.")],
    server: options.Server = None,
    json: options.Json = False,
    flips: options.Flips = None,
) -> None:
    """Compare two jobs deal by deal, over the deals they share."""
    from winnable_cli import comparisons, files, sources

    printer = files.check_outputs([flips], json, inputs=map(sources.file_of, (first, second)))
    with sources.open_jobs(server, first, second) as (runner, (one, other)):
        comparison = runner.compare(one, other)
        if json:
            show_json(comparison)
        else:
            printer(*comparisons.describe_pair(one, other, comparison, (first, second)))
        if flips:
            files.write(flips, runner.export_flips(one, other))


def export(
    job: options.JobOrFile,
    csv: options.Csv = None,
    jsonl: options.Jsonl = None,
    verdict: options.Verdicts = None,
    min_effort: options.MinEffort = None,
    max_effort: options.MaxEffort = None,
    difficulty: options.Difficulty = None,
    grade: options.Grade = None,
    limit: options.Limit = None,
    solutions: options.Solutions = False,
    line: options.Line = None,
    cards: options.WithCards = False,
    server: options.Server = None,
) -> None:
    """Write a row for each finished deal of a job.

    Without --csv or --jsonl, CSV goes to standard output.
    """
    from winnable_cli import files, sources

    if csv is None and jsonl is None:
        csv = files.STANDARD_STREAM
    effort = min_effort, max_effort
    plan = files.plan_export(
        csv, jsonl, verdict, effort, difficulty, grade, limit, solutions, line, cards
    )
    assert plan is not None
    files.check_outputs([plan.path], inputs=[sources.file_of(job)])
    with sources.open_jobs(server, job) as (runner, (found,)):
        if found.state != "done":
            state = found.state if runner.url else "unfinished"
            tell(f"The job is {state}: these are only the deals that it has finished so far.")
        files.write_export(runner, found, plan)


def manifest(job: options.JobOrFile, server: options.Server = None) -> None:
    """Print, as JSON, what is needed to cite and rerun a job."""
    from winnable_cli import sources

    with sources.open_jobs(server, job) as (runner, (found,)):
        show_json(runner.manifest(found))


def save(job: options.JobId, file: ResultFile, server: options.Server = None) -> None:
    """Write a server's job to a result file."""
    from winnable_cli import files

    files.result_file(file)
    with winnable.Client(server) as client, raising_on_signal():
        found = client.job(job)
        client.save(found, file)
    part = "" if found.state == "done" else ", up to its first unfinished deal"
    tell(f"Saved job {job} to {file}{part}.")


def load(file: ResultFile, server: options.Server = None, json: options.Json = False) -> None:
    """Put the job of a result file on a server, and print its id there."""
    from winnable_cli import following

    with winnable.Client(server) as client:
        loaded = client.load(file)
        following.follow(client, loaded, json, detach=True)
        following.explain_end(client, loaded)


def workers(server: options.Server = None, json: options.Json = False) -> None:
    """List a server's live workers, and its backlog."""
    from winnable_cli import reports

    with winnable.Client(server) as client:
        if json:
            show_json(client.workers())
        else:
            show(*reports.list_workers(client.workers(), client.status()))


def _file_to_change(
    job: str, server: str | None, detach: bool, processes: int | None
) -> Path | None:
    from winnable_cli import sources

    file = sources.file_of(job)
    if file and (server or detach):
        raise InputError(f"A file is worked on here. For a server, `winnable load {file}` first.")
    if not file and processes is not None:
        raise InputError("--processes is for result files: a server uses its workers.")
    return file
