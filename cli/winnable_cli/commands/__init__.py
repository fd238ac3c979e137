"""The commands, in the order in which `--help` lists them. Their docstrings are their help.

Each imports what it needs when it runs, so that `--help` loads neither pydantic nor the solver.
"""

from typing import Annotated

from typer import Exit, Option, Typer

from winnable.version import VERSION
from winnable_cli.commands import deals, jobs, runs, service, sharing, study
from winnable_cli.terminal import show

app = Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _show_version(wanted: bool) -> None:
    if wanted:
        from winnable.engines.choice import ENGINES

        first, *others = (engine.version for engine in ENGINES)
        show(f"winnable {VERSION}, solver version {first}, with {', '.join(others)}")
        raise Exit


@app.callback()
def winnable(
    version: Annotated[
        bool, Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """How many deals of Klondike, Whitehead, Agnes and Agnes Bernauer can be won?

    \b
    Try: winnable run agnes --deals 1000
         winnable solve whitehead --deal 1
    """


for command in (
    *(runs.run, deals.solve, deals.review, deals.deal, deals.variants, study.study, runs.rerun),
    *(service.up, service.api, service.worker),
    *(jobs.jobs, jobs.job, jobs.watch, jobs.cancel, jobs.extend, jobs.retry, jobs.delete),
    *(jobs.audit, jobs.compare, jobs.export, jobs.manifest, jobs.save, jobs.load, runs.merge),
    *(jobs.workers, sharing.solves),
):
    app.command()(command)
app.add_typer(study.studies, name="studies")
app.add_typer(sharing.token, name="token")
