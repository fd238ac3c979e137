"""What a paper needs of a study: labels, a grid, published figures and LaTeX that fits the page."""

import csv
import re
import subprocess
from xml.etree import ElementTree

import pytest

import winnable
from services.programs import need
from winnable.game.published import published_rates
from winnable.game.variants import resolve_rules
from winnable.stats import win_rate
from winnable.studies.assembly import KeptStudy, assemble
from winnable.studies.plans import plan_study
from winnable.studies.requests import StudyRequest

SWEEP = ["passes=unlimited,3", "draw=3,2,4"]


@pytest.fixture(scope="module")
def local():
    with winnable.Local(processes=1) as local:
        yield local


@pytest.fixture(scope="module")
def swept(local):
    return local.study("klondike", 8, sweep=SWEEP, max_nodes=2000)


def test_rows_and_columns_state_every_swept_option(swept):
    rows = list(csv.DictReader(swept.table("csv").splitlines()))
    assert (rows[0]["rule_set"], rows[0]["game"]) == (
        "klondike:draw=3:passes=unlimited",
        "klondike",
    )
    assert [(row["passes"], int(row["draw"])) for row in rows] == [
        (str(job.rules.passes), job.rules.draw) for job in swept.jobs
    ]


def test_two_swept_options_give_a_grid_with_each_rate_in_its_cell(swept):
    head, _, *lines = swept.table().partition("\n\n")[0].splitlines()
    assert head == "| draw | passes=unlimited | passes=3 |"
    rates = {(job.rules.draw, job.rules.passes): job.win_rate.estimate for job in swept.jobs}
    assert [re.findall(r"\| ([\d.]+%?) ", line) for line in lines] == [
        [str(draw), *(f"{rates[draw, passes]:.2%}" for passes in ("unlimited", 3))]
        for draw in (2, 3, 4)
    ]


def test_and_a_plot_with_a_line_for_each_column(swept):
    image = ElementTree.fromstring(swept.plot())
    ticks = [
        (float(text.text[:-1]) / 100, float(text.get("y")) - 4)
        for text in image.findall("{*}text")
        if re.fullmatch(r"[\d.]+%", text.text)
    ]
    (low, bottom), (high, top) = min(ticks), max(ticks)
    for line, passes in zip(image.findall("{*}polyline"), ("unlimited", 3), strict=True):
        heights = [float(point.split(",")[1]) for point in line.get("points").split()]
        jobs = sorted(
            (job for job in swept.jobs if job.rules.passes == passes),
            key=lambda job: job.rules.draw,
        )
        drawn = [low + (y - bottom) / (top - bottom) * (high - low) for y in heights]
        assert drawn == pytest.approx([job.win_rate.estimate for job in jobs], abs=0.001)


def test_published_figures_stand_beside_ours_in_every_form(swept):
    for text in (*map(swept.table, ("csv", "markdown", "latex")), swept.plot()):
        assert all(words in text for words in ("88.620", "Blake and Gent", "lonelybot"))
    assert [row["published_rate"] for row in swept.records()[1:4]] == [0.8862, 0.69337, None]
    (figure,) = published_rates(resolve_rules("klondike-draw-1"))
    assert (figure.words, figure.deals) == ("90.480% ± 0.14 or less", None)


def test_a_label_names_its_rows_through_a_rerun(local):
    rule_sets = ["agnes:label=The book's", {"variant": "whitehead", "label": "a: b"}]
    study = local.study(rule_sets, 2, sweep=["spaces=any,none", "late_spaces"], max_nodes=2000)
    assert study.rows[0].label == "The book's, spaces=any, late_spaces=false"
    assert study.grid.headings[-1] == "a: b, late_spaces=true"
    manifest = local.studies.manifest(study)
    again = local.studies.rerun(manifest)
    assert (again.labels, again.swept) == (manifest.labels, ["spaces", "late_spaces"])
    assert again.labels == ["The book's"] * 4 + ["a: b"] * 4


def made_up(local, deals, state="done", **request):
    """A study of any size, with invented counts."""
    plan = plan_study(StudyRequest(deals=deals, **request))
    real = local.run("agnes", 2)
    won, lost = deals // 2, deals // 3
    counts = {"won": won, "lost": lost, "unknown": deals - won - lost, "state": state}
    counts |= dict.fromkeys(("deals", "done", "unbroken"), deals) | {
        "win_rate": win_rate(won, lost)
    }
    jobs = [
        real.model_copy(update=dict(row.terms) | counts | {"id": str(number)})
        for number, row in enumerate(plan.rows)
    ]
    pair = local.compare(real, real)
    return assemble(
        KeptStudy.planned("made-up", plan, jobs),
        {job.id: job for job in jobs},
        lambda job, _: pair.model_copy(update={"first": job.id, "p_value": 1.2e-14}),
    )


SIGNS = (
    "draw ≥ 2 ♠♥\ufe0f é ő ß ą þ 日本 Ω «a» "
    + r'a|b *c* _d_ !`e <i> [g] & $i$ #j \input{k} 5% ^~ "--'
)
PAPERS = {
    "plain": {"rule_sets": ["agnes", "agnes:split_runs=false", "agnes-top-fill", "freecell"]},
    "signs": {"rule_sets": [{"variant": "agnes", "label": SIGNS}, "whitehead"], "name": SIGNS},
    "long words": {"rule_sets": ["agnes:label=" + "W" * 200, "fan:cells=1"], "name": "M" * 200},
    "long rules": {"rule_sets": ["fan:columns=" + "2," * 17 + "2:pack=other-suit", "klondike"]},
    "tall and wide": {"rule_sets": ["klondike"], "sweep": ["draw", "passes"]},
    "many rule sets": {
        "rule_sets": ["agnes-bernauer-closed", "klondike:label=" + "Wide words " * 18],
        "sweep": ["take_back", "columns=1,2,3,4,5,6,7/7,6,5,4,3,2,1/1,1,1,1,1,1,1,1,1,1,1,1"],
    },
    "cancelled": {
        "rule_sets": ["klondike"],
        "sweep": ["draw", "pack", "take_back"],
        "state": "cancelled",
    },
}


@pytest.mark.long
@pytest.mark.parametrize(("deals", "size"), [(1000, 10), (10**9, 11), (10**9, 12)])
@pytest.mark.parametrize("name", PAPERS)
def test_the_latex_compiles_and_fits_the_page(local, tmp_path, name, deals, size):
    need("pdflatex")
    tables = made_up(local, deals, **PAPERS[name]).table("latex")
    paper = rf"\documentclass[{size}pt]{{article}}\begin{{document}}Text." + f"\n{tables}"
    (tmp_path / "paper.tex").write_text(paper + r"\end{document}", "utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120)
    log = (tmp_path / "paper.log").read_text("latin-1")
    assert done.returncode == 0, log[-2000:]
    assert re.findall(r"Overfull.*|Float too large.*|Missing character.*", log) == []
