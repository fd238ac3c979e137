"""Runs every named variant through the service, and writes the tables and plot of a page.

The jobs stay in the data folder. Another run reuses them, and extends those that were cut short.
"""

import argparse
import sys
import time
from pathlib import Path

from common import describe_machine, positive
from rates import page, plot
from rates.plan import all_runs
from rates.results import Figures, gather
from rates.schedule import Schedule
from winnable import Client, WinnableError
from winnable.limits import DEFAULT_MAX_NODES
from winnable_cli.launcher.service import Service

ROOT = Path(__file__).resolve().parents[1]


def publish(figures: Figures, path: Path) -> None:
    if not figures.results:
        return
    text, draft = page.rewritten(path.read_text("utf-8"), figures), path.with_suffix(".new")
    draft.write_text(text, "utf-8")
    draft.replace(path)
    plot.draw(page.rates_on(text), path.parent / "images" / "win-rates.png")


def run_jobs(options: argparse.Namespace) -> None:
    # A page that cannot take the tables should fail now, and not after the work.
    page.rewritten(options.page.read_text("utf-8"), Figures({}, {}))
    runs = [run for run in all_runs() if not options.only or run.label in options.only]
    service = Service(options.data_dir, workers=options.workers if options.minutes else 0)
    with service, Client(service.url) as client:
        print(f"The jobs can be watched at {service.url}", flush=True)
        schedule = Schedule(service, client, runs, options.max_nodes)

        def write() -> None:
            publish(gather(client, schedule.jobs), options.page)

        if options.minutes:
            schedule.run(time.monotonic() + 60 * options.minutes, write)
        if not any(job.unbroken for job in schedule.jobs.values()):
            raise WinnableError(
                f"{options.data_dir} holds no verdicts from this solver version with a budget of"
                f" {options.max_nodes:,} nodes, so the page is unchanged."
            )
        write()
    print(f"Wrote {options.page}. The machine: {describe_machine()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--minutes", type=float, default=30, help="the time limit; 0 only rewrites the page")
    add("--max-nodes", type=positive, default=DEFAULT_MAX_NODES, help="the budget of a deal")
    labels = [run.label for run in all_runs()]
    add("--only", nargs="+", choices=labels, metavar="ROW", help="run these rows alone")
    add("--workers", type=positive, help="one for each core by default")
    add("--data-dir", type=Path, default=ROOT / ".winnable" / "win-rates")
    add("--page", type=Path, default=ROOT / "docs" / "win-rates.md")
    options = parser.parse_args()
    if not 0 <= options.minutes < float("inf"):
        parser.error("--minutes must be a number from 0 up")
    try:
        run_jobs(options)
    except (WinnableError, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Interrupted. The same command takes the jobs up again.")


if __name__ == "__main__":
    main()
