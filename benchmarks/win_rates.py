"""Runs the games of the win-rate page through the service, and writes its tables and its plot.

The jobs stay in the data folder. Another run reuses them, and extends those that were cut short.
"""

import argparse
import json
import sys
from dataclasses import replace
from pathlib import Path

from common import describe_machine, positive
from rates import page, plot, results
from rates.plan import GROUPS, Run, all_runs
from rates.schedule import Schedule
from winnable import Client, WinnableError
from winnable.limits import DEFAULT_MAX_NODES
from winnable_cli.launcher.service import Service

ROOT = Path(__file__).resolve().parents[1]
AUDITS = ROOT / "benchmarks" / "rates" / "audits.json"


def publish(new: results.Results, options: argparse.Namespace) -> results.Results:
    known = results.merged(results.read(options.results), new)
    audits = json.loads(AUDITS.read_text("utf-8")) if AUDITS.exists() else {}
    text = page.rewritten(options.page.read_text("utf-8"), known, audits)
    results.write(known, options.results)
    draft = options.page.with_suffix(".new")
    draft.write_text(text, "utf-8")
    draft.replace(options.page)
    return known


def chosen_runs(options: argparse.Namespace) -> list[Run]:
    def is_among(run: Run, names: list[str]) -> bool:
        return any(run.label == name or run in GROUPS.get(name, ()) for name in names)

    stored = results.read(options.results)
    runs = [run for run in all_runs() if not options.only or is_among(run, options.only)]
    runs = [run for run in runs if not is_among(run, options.skip)]
    runs = [replace(run, full_size=options.deals or run.full_size) for run in runs]
    if options.again:
        return runs
    return [
        run for run in runs if run.label not in stored or stored[run.label].deals < run.full_size
    ]


def run_jobs(runs: list[Run], options: argparse.Namespace) -> None:
    with (
        Service(options.data_dir, workers=options.workers) as service,
        Client(service.url) as client,
    ):
        print(f"The {len(runs)} jobs can be watched at {service.url}", flush=True)
        schedule = Schedule(service, client, runs, options.max_nodes)

        def write() -> None:
            ended = {run.label: schedule.jobs[run] for run in schedule.ended}
            done = {label: job for label, job in ended.items() if job.state == "done"}
            publish({label: results.result_of(job) for label, job in done.items()}, options)

        schedule.run(60 * options.cpu_minutes, write)
        if options.retry:
            schedule.retry(options.retry)
            write()
    print(f"The machine: {describe_machine()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--cpu-minutes", type=float, default=60, help="the allowance; 0 only rewrites the page")
    add("--max-nodes", type=positive, default=DEFAULT_MAX_NODES, help="the budget of a deal")
    add("--retry", type=positive, metavar="NODES", help="a last, larger budget for unknown deals")
    rows = {"nargs": "+", "choices": [*GROUPS, *(run.label for run in all_runs())], "default": []}
    add("--only", **rows, metavar="ROW", help=f"rows, or groups of them: {', '.join(GROUPS)}")
    add("--skip", **rows, metavar="ROW", help="rows or groups to leave out")
    add("--deals", type=positive, help="the full size of every chosen row")
    add("--again", action="store_true", help="run rows that have their full size too")
    add("--workers", type=positive, help="one for each core by default")
    add("--data-dir", type=Path, default=ROOT / ".winnable" / "win-rates")
    add("--page", type=Path, default=ROOT / "docs" / "win-rates.md")
    add("--results", type=Path, default=ROOT / "benchmarks" / "rates" / "results.csv")
    options = parser.parse_args()
    if not 0 <= options.cpu_minutes < float("inf"):
        parser.error("--cpu-minutes must be a number from 0 up")
    try:
        publish({}, options)  # A page that cannot take the tables should fail before the work.
        if options.cpu_minutes and (runs := chosen_runs(options)):
            run_jobs(runs, options)
        plot.draw(publish({}, options), options.page.parent / "images" / "win-rates.png")
    except (WinnableError, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Interrupted. The same command takes the jobs up again.")
    print(f"Wrote {options.page}.")


if __name__ == "__main__":
    main()
