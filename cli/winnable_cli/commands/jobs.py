"""Commands about the jobs and the workers of a server."""

import itertools
from typing import Annotated

from typer import Argument, Exit

import winnable
from winnable.errors import InputError
from winnable_cli import options
from winnable_cli.terminal import show, show_json, tell


def jobs(
    limit: Annotated[int, options.count_option(help="List at most N jobs.")] = 50,
    server: options.Server = None,
    json: options.Json = False,
) -> None:
    """List a server's jobs, newest first."""
    from winnable_cli import reports

    if limit < 1:
        raise InputError("--limit must be at least 1.")
    with winnable.Client(server) as client:
        rest = client.jobs()
        listed = list(itertools.islice(rest, min(limit, 10**9)))
        if json:
            show_json(listed)
        elif listed:
            show(*reports.list_jobs(listed))
        else:
            tell(f"No jobs yet. Try: winnable run agnes --deals 10000 --server {client.url}")
        if next(rest, None):
            tell("There are older jobs too: raise --limit to see them.")


def job(job: options.JobId, server: options.Server = None, json: options.Json = False) -> None:
    """Show a job as it stands."""
    from winnable_cli import following

    with winnable.Client(server) as client:
        following.report(client, client.job(job), json)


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
    job: options.JobId,
    deals: Annotated[
        int | None, options.count_option(help="The new total (default: the same, to resume).")
    ] = None,
    detach: options.Detach = False,
    server: options.Server = None,
    json: options.Json = False,
) -> None:
    """Grow a job to more deals, or resume a cancelled one.

    Only the deals that are not finished yet are solved.
    """
    from winnable_cli import following

    with winnable.Client(server) as client:
        extended = client.extend(job, client.job(job).deals if deals is None else deals)
        raise Exit(following.follow(client, extended, json, detach))


def retry(
    job: options.JobId,
    max_nodes: Annotated[int, options.count_option(help="The new, larger budget of each deal.")],
    detach: options.Detach = False,
    server: options.Server = None,
    json: options.Json = False,
) -> None:
    """Solve a job's unknown deals again, with a larger budget."""
    from winnable_cli import following

    with winnable.Client(server) as client:
        raise Exit(following.follow(client, client.retry(job, max_nodes), json, detach))


def delete(job: options.JobId, server: options.Server = None) -> None:
    """Forget a job and its verdicts, for good."""
    with winnable.Client(server) as client:
        client.delete(job)
    tell(f"Deleted job {job}.")


def compare(
    first: Annotated[str, Argument(metavar="FIRST", help="A job's id.")],
    second: Annotated[str, Argument(metavar="SECOND", help="Another, over the same deals.")],
    server: options.Server = None,
    json: options.Json = False,
    flips: options.Flips = None,
) -> None:
    """Compare two jobs deal by deal, over the deals they share."""
    from winnable_cli import files, studies

    printer = files.check_outputs([flips], json)
    with winnable.Client(server) as client:
        comparison = client.compare(first, second)
        if json:
            show_json(comparison)
        else:
            printer(*studies.describe_pair(client.job(first), client.job(second), comparison))
        if flips:
            files.write(flips, client.export_flips(first, second))


def export(
    job: options.JobId,
    csv: options.Csv = None,
    jsonl: options.Jsonl = None,
    verdict: options.Verdicts = None,
    min_effort: options.MinEffort = None,
    max_effort: options.MaxEffort = None,
    limit: options.Limit = None,
    solutions: options.Solutions = False,
    server: options.Server = None,
) -> None:
    """Write a row for each finished deal of a job.

    Without --csv or --jsonl, CSV goes to standard output.
    """
    from winnable_cli import files

    if csv is None and jsonl is None:
        csv = files.STANDARD_STREAM
    plan = files.plan_export(csv, jsonl, verdict, (min_effort, max_effort), limit, solutions)
    assert plan is not None
    files.check_outputs([plan.path])
    with winnable.Client(server) as client:
        found = client.job(job)
        if not found.finished:
            tell(f"The job is {found.state}: these are only the deals that it has finished so far.")
        files.write_export(client, found, plan)


def manifest(job: options.JobId, server: options.Server = None) -> None:
    """Print, as JSON, what is needed to cite and rerun a job."""
    with winnable.Client(server) as client:
        show_json(client.manifest(job))


def workers(server: options.Server = None, json: options.Json = False) -> None:
    """List a server's live workers, and its backlog."""
    from winnable_cli import reports

    with winnable.Client(server) as client:
        if json:
            show_json(client.workers())
        else:
            show(*reports.list_workers(client.workers(), client.status()))
