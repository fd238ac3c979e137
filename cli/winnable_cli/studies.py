"""Following a study to its end or to Ctrl-C, reporting it, and writing its files."""

from collections.abc import Callable, Iterator
from dataclasses import astuple, dataclass
from functools import partial
from pathlib import Path
from threading import Event

from winnable.library.runner import Runner
from winnable.results.export import spreadsheet_text
from winnable.studies.manifest import StudyManifest
from winnable.studies.models import Study
from winnable_cli import files, following, reports
from winnable_cli.progress import Watch
from winnable_cli.study_reports import describe_study
from winnable_cli.terminal import FAILED, as_json, show, show_json, tell

Printer = Callable[..., None]
Step = Callable[[Watch, Event], Study]


@dataclass(frozen=True)
class Outputs:
    """The flags that say what to make of a study."""

    json: bool = False
    csv: Path | None = None
    markdown: Path | None = None
    latex: Path | None = None
    svg: Path | None = None
    verdicts: Path | None = None
    flips: Path | None = None
    manifest: Path | None = None

    @property
    def paths(self) -> list[Path]:
        return [value for value in astuple(self) if isinstance(value, Path)]


def follow(runner: Runner, step: Step, outputs: Outputs, printer: Printer) -> int:
    """Show a study's progress, and then report it. Gives the exit status."""
    study, interrupted = following.watched(step)
    report(runner, study, outputs, printer)
    return following.exit_status(study.jobs, interrupted)


def report(runner: Runner, study: Study, outputs: Outputs, printer: Printer) -> None:
    try:
        if outputs.json:
            show_json(study)
        else:
            printer(*describe_study(study, with_ids=runner.url is not None))
        _explain(runner, study)
    finally:  # The terminal may be gone, and the files are wanted all the more.
        _write(runner, study, outputs)


def rerun(runner: Runner, old: StudyManifest, deal_file: str | None, json: bool) -> int:
    """Run a manifest's study again, and say whether each row matches. Gives the exit status."""
    study, interrupted = following.watched(partial(runner.studies.run_again, old, deal_file))
    printer = tell if json else show
    report(runner, study, Outputs(), printer)
    if study.state != "done" or len(study.jobs) < len(old.manifests):
        return following.exit_status(study.jobs, interrupted) or FAILED
    new = runner.studies.manifest(study)
    if json:
        show_json(new)
    differences = []
    for row, cited, found in zip(study.rows, old.manifests, new.manifests, strict=True):
        if lines := reports.rerun_differences(cited, found):
            differences += ["", row.label, *lines]
    printer(*differences or [f"The rerun matches the manifest: {new.checksum}"])
    return FAILED if differences else 0


def _explain(runner: Runner, study: Study) -> None:
    for row, job, _ in study.results():
        if job and row.note:
            tell(f"{row.label}: {row.note}")
        if job and job.finished:
            following.explain_end(runner, job)
    if not study.finished:
        where = f"{study.id} --server {runner.url}"
        tell(
            f"The study goes on. Follow it with `winnable studies show --wait {where}`, or use"
            " `winnable studies cancel`.",
            *{job.notice for job in study.jobs if job.notice},
        )


def _write(runner: Runner, study: Study, outputs: Outputs) -> None:
    """Those that may be refused come last."""
    tables = {"csv": outputs.csv, "markdown": outputs.markdown, "latex": outputs.latex}
    for format, path in tables.items():
        if path:
            files.write(path, [study.table(format)])
    if outputs.svg:
        files.write(outputs.svg, [study.plot()])
    if outputs.flips:
        files.write(outputs.flips, _flip_rows(runner, study))
    try:
        if outputs.verdicts:
            files.write(outputs.verdicts, runner.studies.verdicts(study))
    finally:
        if outputs.manifest:
            files.write(outputs.manifest, [as_json(runner.studies.manifest(study))])


def _flip_rows(runner: Runner, study: Study) -> Iterator[str]:
    """As CSV, each deal whose verdict under a rule set is the opposite of the first's."""
    yield "deal,verdict,first_verdict,rule_set\n"
    for row, _, pair in study.results():
        ending = f",{spreadsheet_text(row.label)}\n"
        for piece in runner.export_flips(pair.first, pair.second) if pair else ():
            yield "".join(line + ending for line in piece.splitlines() if line[:1].isdigit())
