"""Commands that start jobs, on this machine or on a server."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from winnable.errors import InputError
from winnable_cli import options
from winnable_cli.terminal import FAILED, show, show_json, tell


def run(
    variant: options.Variant,
    deals: options.Deals = None,
    precision: options.Precision = None,
    decks: options.Decks = None,
    find: Annotated[
        int | None,
        options.count_option(
            help="Stop once N deals are won, of the --difficulty if one is given."
        ),
    ] = None,
    first_deal: options.FirstDeal = None,
    numbering: options.Numbering = None,
    rule: options.Rule = None,
    player: options.Player = None,
    peek: options.Peek = False,
    tries: options.Tries = None,
    max_nodes: options.MaxNodes = None,
    no_pruning: options.NoPruning = False,
    verify: options.Verify = False,
    processes: options.Processes = None,
    server: options.OnServer = None,
    detach: options.Detach = False,
    priority: options.Priority = None,
    name: options.Name = None,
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
    limit: options.Limit = None,
    solutions: options.Solutions = False,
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
    export = files.plan_export(
        csv, jsonl, verdict, effort, shown_difficulty, limit, solutions, cards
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
        first_deal=first_deal,
        numbering=numbering,
        rules=options.parse_rules(rule),
        max_nodes=max_nodes,
        pruning=not no_pruning,
        verify=verify,
        priority=priority,
        name=name,
        **(blind if difficulty is None else with_grading(blind)),
    )
    if export:
        export.export.keep.check_against(request)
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


def study(
    rule_sets: Annotated[
        list[str],
        Argument(
            metavar="RULE_SET...",
            help="Two or more variants, each with any changes: agnes:spaces=none:runs=packed.",
        ),
    ],
    deals: options.Deals = None,
    decks: options.Decks = None,
    first_deal: options.FirstDeal = None,
    numbering: options.Numbering = None,
    rule: options.Rule = None,
    max_nodes: options.MaxNodes = None,
    no_pruning: options.NoPruning = False,
    verify: options.Verify = False,
    processes: options.Processes = None,
    server: options.OnServer = None,
    json: options.Json = False,
    flips: options.Flips = None,
) -> None:
    """Run several rule sets on the same deals, and compare them.

    Give --deals or --decks. Each rule set is compared with the first. A --rule changes all that do
    not set that option themselves.
    """
    from winnable.library.inputs import job_request
    from winnable.library.shortcuts import open_runner
    from winnable_cli import files, following, studies

    options.require_one({"--deals": deals, "--decks": decks})
    printer = files.check_outputs([flips], json, inputs=[decks])
    common = job_request(
        "",
        deals,
        decks=files.source(decks),
        first_deal=first_deal,
        numbering=numbering,
        rules=options.parse_rules(rule),
        max_nodes=max_nodes,
        pruning=not no_pruning,
        verify=verify,
    )
    requests = studies.plan(rule_sets, common)
    with open_runner(server, processes) as runner:
        jobs, interrupted = following.run_all(runner, requests)
        comparisons = studies.compare_with_first(runner, jobs)
        if json:
            show_json({"jobs": jobs, "comparisons": list(comparisons.values())})
        else:
            printer(*studies.describe(jobs, comparisons, with_ids=server is not None))
        for job in jobs:
            following.explain_end(runner, job)
        if flips:
            files.write(flips, studies.flip_rows(runner, comparisons))
    raise Exit(following.exit_status(jobs, interrupted))


def rerun(
    manifest: Annotated[
        Path, Argument(metavar="MANIFEST", help="A file from `run --manifest` or `manifest`.")
    ],
    decks: Annotated[
        Path | None, options.file_option(help="The file of deals, if the result was over one.")
    ] = None,
    processes: options.Processes = None,
    server: options.OnServer = None,
    json: Annotated[bool, options.switch("--json", "Print the new manifest.")] = False,
) -> None:
    """Run a manifest's job again, and check every verdict."""
    from winnable.library.runner import load_manifest, rerun_request
    from winnable.library.shortcuts import open_runner
    from winnable_cli import files, following, reports

    old = load_manifest(files.source(manifest))
    request = rerun_request(old, files.source(decks))
    with open_runner(server, processes) as runner:
        job, interrupted = following.run(runner, request)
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
