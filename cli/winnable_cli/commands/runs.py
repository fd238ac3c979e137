"""Commands that start jobs, on this machine or on a server."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from winnable.errors import InputError
from winnable_cli import options
from winnable_cli.terminal import FAILED, raising_on_signal, show, show_json, tell


def run(
    variant: options.Variant,
    deals: options.Deals = None,
    precision: options.Precision = None,
    decks: options.Decks = None,
    find: Annotated[
        int | None,
        options.count_option(
            help="Stop once N deals are won, of any --grade or --difficulty given."
        ),
    ] = None,
    first_deal: options.FirstDeal = None,
    numbering: options.Numbering = None,
    format: options.Format = None,
    rule: options.Rule = None,
    player: options.Player = None,
    peek: options.Peek = False,
    tries: options.Tries = None,
    score: options.Score = False,
    graded: options.Graded = False,
    max_nodes: options.MaxNodes = None,
    no_pruning: options.NoPruning = False,
    engine: options.Engine = None,
    verify: options.Verify = False,
    processes: options.Processes = None,
    server: options.OnServer = None,
    detach: options.Detach = False,
    estimate: Annotated[
        bool, options.switch("--estimate", "Only say what it would cost, from a short pilot.")
    ] = False,
    priority: options.Priority = None,
    name: options.Name = None,
    notify_url: Annotated[
        str | None, Option(metavar="URL", help="With --server: it posts the job here at its end.")
    ] = None,
    json: options.Json = False,
    save: Annotated[
        Path | None,
        options.file_option(help="Keep the result in this file. The same command goes on from it."),
    ] = None,
    manifest: Annotated[
        Path | None, options.file_option(help="Write what is needed to cite and rerun the result.")
    ] = None,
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
) -> None:
    """Count the deals of a game that can be won, or that a blind player wins.

    Give --deals, --precision, --decks or --find. Ctrl-C prints the result so far.
    """
    from winnable.jobs.difficulty import with_grading
    from winnable.library.inputs import job_request
    from winnable.library.shortcuts import open_runner
    from winnable_cli import files, following, reports

    if find is None:
        options.require_one({"--deals": deals, "--precision": precision, "--decks": decks})
    effort, shown_difficulty = (min_effort, max_effort), difficulty if find is None else None
    shown_grade = grade if find is None else None
    export = files.plan_export(
        csv, jsonl, verdict, effort, shown_difficulty, shown_grade, limit, solutions, line, cards
    )
    outputs = [path for path in (csv, jsonl, manifest) if path is not None]
    if detach and (server is None or outputs or save):
        raise InputError("--detach needs --server, and writes no files: use `export` later.")
    printer = files.check_outputs(outputs, json, inputs=[decks, files.result_file(save)])
    blind = {"player": player, "peek": peek or None, "tries": tries}
    request = job_request(
        variant,
        deals,
        precision=precision,
        decks=files.source(decks),
        find=find,
        difficulty=None if find is None else difficulty,
        grade=None if find is None else grade,
        graded=graded or grade is not None,
        score=score,
        first_deal=first_deal,
        numbering=numbering,
        format=format,
        rules=options.parse_rules(rule),
        max_nodes=max_nodes,
        pruning=not no_pruning,
        engine=engine,
        verify=verify,
        priority=priority,
        name=name,
        notify_url=notify_url,
        **(blind if difficulty is None else with_grading(blind)),
    )
    if export:
        export.export.keep.check_against(request)
        request.check_line(export.export.line)
    if estimate:
        with open_runner(server, processes) as runner:
            cost = runner.estimate_request(request)
        return show_json(cost) if json else show(*reports.describe_estimate(cost))
    if detach:
        return following.detach(server, request, json)
    with open_runner(server, processes, keep=bool(outputs or find)) as runner:
        job, interrupted = following.run(runner, request, save)
        try:
            following.report(runner, job, json, printer, save)
            if job.found and not (json or export):
                printer(*reports.list_found([each.deal for each in runner.deals(job)]))
        finally:  # The terminal may be gone, and the files are wanted all the more.
            files.write_results(runner, job, export, manifest)
    raise Exit(following.exit_status([job], interrupted))


def rerun(
    manifest: Annotated[Path, Argument(metavar="MANIFEST", help="A job's manifest, or a study's.")],
    decks: Annotated[
        Path | None, options.file_option(help="The file of deals, if the result was over one.")
    ] = None,
    processes: options.Processes = None,
    server: options.OnServer = None,
    json: Annotated[bool, options.switch("--json", "Print the new manifest.")] = False,
) -> None:
    """Run a manifest's job or study again, and check every verdict."""
    from winnable.library.inputs import read_decks
    from winnable.library.shortcuts import open_runner
    from winnable.library.studies import load_any_manifest
    from winnable.studies.manifest import StudyManifest
    from winnable_cli import files, following, reports, studies

    old = load_any_manifest(files.source(manifest))
    deal_file = None if decks is None else read_decks(files.source(decks))
    with open_runner(server, processes) as runner:
        if isinstance(old, StudyManifest):
            raise Exit(studies.rerun(runner, old, deal_file, json))
        job, interrupted = following.run(runner, old.rerun_request(deal_file))
        printer = tell if json else show
        following.report(runner, job, False, printer)
        if job.state != "done":
            raise Exit(following.exit_status([job], interrupted))
        new = runner.manifest(job)
    if json:
        show_json(new)
    differences = reports.rerun_differences(old, new)
    printer(*differences or [f"The rerun matches the manifest: {new.checksum}"])
    raise Exit(FAILED if differences else 0)


def merge(
    parts: Annotated[list[Path], Argument(metavar="FILE...", help="Result files, in any order.")],
    save: Annotated[Path, options.file_option(help="The result file to write.")],
    json: options.Json = False,
) -> None:
    """Join the result files of adjoining ranges of deals.

    A gap, two verdicts for one deal, and files that ask different questions are refused.
    """
    from winnable.library import shortcuts
    from winnable_cli import files, following

    files.result_file(save)
    with raising_on_signal():
        job = shortcuts.merge(parts, save)
    with shortcuts.open_runner(None) as runner:
        following.report(runner, job, json, file=save)
