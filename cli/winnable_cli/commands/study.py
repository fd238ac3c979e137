"""Commands that run a study, and that find one again on a server."""

import itertools
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Exit, Option, Typer

import winnable
from winnable.errors import InputError
from winnable_cli import options
from winnable_cli.terminal import show, show_json, tell

RuleSets = Annotated[
    list[str],
    Argument(
        metavar="RULE_SET...",
        help="Variants, each with any changes: agnes:spaces=none, agnes:label=Ours.",
    ),
]
Sweep = Annotated[
    list[str] | None,
    Option(
        metavar="NAME[=A,B]",
        help="Run each rule set with every value of an option, or with those given. Repeatable.",
    ),
]
StudyId = Annotated[str, Argument(metavar="STUDY", help="A study's id, from `winnable studies`.")]
Name = Annotated[str | None, Option(metavar="TEXT", help="A name for the study.")]
Detach = Annotated[
    bool, options.switch("--detach", "Print the study's id, and leave it to the server.")
]
Csv = Annotated[
    Path | None, options.file_option(help="Write the table as CSV; - is standard output.")
]
Markdown = Annotated[Path | None, options.file_option(help="Write the table as Markdown.")]
Latex = Annotated[Path | None, options.file_option(help="Write the table as LaTeX.")]
Svg = Annotated[Path | None, options.file_option(help="Write the plot as SVG.")]
Verdicts = Annotated[
    Path | None, options.file_option(help="Write a verdict for each deal and rule set, as CSV.")
]
Manifest = Annotated[
    Path | None, options.file_option(help="Write what is needed to cite and rerun the study.")
]

studies = Typer(rich_markup_mode=None)


def study(
    rule_sets: RuleSets,
    sweep: Sweep = None,
    deals: options.Deals = None,
    precision: options.Precision = None,
    decks: options.Decks = None,
    first_deal: options.FirstDeal = None,
    numbering: options.Numbering = None,
    format: options.Format = None,
    rule: options.Rule = None,
    player: options.Player = None,
    peek: options.Peek = False,
    tries: options.Tries = None,
    max_nodes: options.MaxNodes = None,
    no_pruning: options.NoPruning = False,
    engine: options.Engine = None,
    verify: options.Verify = False,
    processes: options.Processes = None,
    server: options.OnServer = None,
    detach: Detach = False,
    save: Annotated[
        Path | None,
        Option(
            metavar="FOLDER", help="Keep a result file for each row here, and go on from those."
        ),
    ] = None,
    priority: options.Priority = None,
    name: Name = None,
    json: options.Json = False,
    csv: Csv = None,
    markdown: Markdown = None,
    latex: Latex = None,
    svg: Svg = None,
    verdicts: Verdicts = None,
    flips: options.Flips = None,
    manifest: Manifest = None,
) -> None:
    """Run several rule sets on the same deals, and compare them.

    Give --deals, --precision or --decks. Each rule set is compared with the first. A --rule, a
    --player or a budget holds for all that do not set it themselves.
    """
    from winnable.library.shortcuts import open_runner
    from winnable.library.studies import study_request
    from winnable_cli import files, studies

    options.require_one({"--deals": deals, "--precision": precision, "--decks": decks})
    outputs = studies.Outputs(json, csv, markdown, latex, svg, verdicts, flips, manifest)
    if detach and (server is None or outputs.paths):
        raise InputError("--detach needs --server, and writes no files: use `studies show` later.")
    if save and server:
        raise InputError("--save is for a local study: a server keeps its own.")
    printer = files.check_outputs(outputs.paths, json, inputs=[decks, save])
    request = study_request(
        rule_sets,
        deals,
        sweep=sweep,
        precision=precision,
        decks=files.source(decks),
        first_deal=first_deal,
        numbering=numbering,
        format=format,
        rules=options.parse_rules(rule),
        player=player,
        peek=peek or None,
        tries=tries,
        max_nodes=max_nodes,
        pruning=not no_pruning,
        engine=engine,
        verify=verify,
        priority=priority,
        name=name,
    )
    with open_runner(server, processes) as runner:
        step = partial(runner.studies.run_request, request, save=files.result_file(save))
        if server is not None:
            assert isinstance(runner, winnable.Client)
            started = runner.studies.submit_request(request)
            if detach:
                return show_json(started) if json else show(started.id)
            tell(f"Study {started.id} is on {runner.url}.")
            step = partial(runner.studies.wait, started)
        raise Exit(studies.follow(runner, step, outputs, printer))


@studies.callback(invoke_without_command=True)
def list_studies(
    context: Context,
    limit: Annotated[int, options.count_option(help="List at most N studies.")] = 50,
    owner: options.Owner = None,
    server: options.Server = None,
    json: options.Json = False,
) -> None:
    """List a server's studies, newest first, or do something with one."""
    from winnable_cli.study_reports import list_studies

    if context.invoked_subcommand:
        if server or json or owner:
            raise InputError(f"Put the flags after `{context.invoked_subcommand}`.")
        return
    if limit < 1:
        raise InputError("--limit must be at least 1.")
    with winnable.Client(server) as client:
        rest = client.studies.owned_by(owner)
        listed = list(itertools.islice(rest, min(limit, 10**9)))
        if json:
            show_json(listed)
        elif listed:
            show(*list_studies(listed))
        elif owner:
            tell("No study matches.")
        else:
            example = f"winnable study agnes --sweep spaces --deals 1000 --server {client.url}"
            tell(f"No studies yet. Try: {example}")
        if next(rest, None):
            tell("There are older studies too: raise --limit to see them.")


@studies.command("show")
def show_study(
    study: StudyId,
    wait: Annotated[bool, options.switch("--wait", "Follow it to its end first.")] = False,
    server: options.Server = None,
    json: options.Json = False,
    csv: Csv = None,
    markdown: Markdown = None,
    latex: Latex = None,
    svg: Svg = None,
    verdicts: Verdicts = None,
    flips: options.Flips = None,
    manifest: Manifest = None,
) -> None:
    """Show a study as it stands, and write its files."""
    from winnable_cli import files, studies

    outputs = studies.Outputs(json, csv, markdown, latex, svg, verdicts, flips, manifest)
    printer = files.check_outputs(outputs.paths, json)
    with winnable.Client(server) as client:
        if wait:
            raise Exit(
                studies.follow(client, partial(client.studies.wait, study), outputs, printer)
            )
        studies.report(client, client.studies.get(study), outputs, printer)


@studies.command()
def keep(
    jobs: Annotated[list[str], Argument(metavar="JOB...", help="Their ids, the baseline first.")],
    name: Name = None,
    server: options.Server = None,
) -> None:
    """Keep jobs that are there already as a study, and print its id."""
    with winnable.Client(server) as client:
        show(client.studies.of(jobs, name).id)


@studies.command()
def cancel(study: StudyId, server: options.Server = None, json: options.Json = False) -> None:
    """Stop all of a study's jobs, and keep their results so far."""
    from winnable_cli import studies

    with winnable.Client(server) as client:
        studies.report(client, client.studies.cancel(study), studies.Outputs(json), show)


@studies.command()
def delete(
    study: StudyId,
    jobs: Annotated[bool, options.switch("--jobs", "Delete its jobs too.")] = False,
    server: options.Server = None,
) -> None:
    """Forget a study."""
    with winnable.Client(server) as client:
        client.studies.delete(study, jobs=jobs)
    tell(f"Deleted study {study}{' and its jobs.' if jobs else '. Its jobs stay.'}")
