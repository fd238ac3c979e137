"""A study in Python, and the files that it gives."""

import csv
import json
import re
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

import known
import winnable
from winnable.game.cards import deck_names
from winnable.game.numbering import numbered_deck
from winnable.studies.manifest import read_any_manifest

DEALS = 24
NASTY = r"=1+1, a|b *c* _d_ `e` <i>f</i> [g](h) &amp; $i$ #j \input{k} 5% ^~ ;@l www.m.org"
NASTY_NAMES = [NASTY, "[1] --x\uffff"]


@pytest.fixture(scope="module")
def local():
    with winnable.Local(processes=1) as local:
        yield local


@pytest.fixture(scope="module")
def study(local):
    return local.study(["agnes", "agnes-top-fill", "agnes:max_nodes=500"], DEALS, max_nodes=10**5)


@pytest.fixture(scope="module")
def nasty(local):
    """Its name and its rows' names are all a user's text."""
    jobs = [local.run("agnes", 3, name=name) for name in NASTY_NAMES]
    return local.studies.of(jobs, NASTY)


def rows_of(pieces):
    return list(csv.DictReader("".join(pieces).splitlines()))


def test_the_table_has_each_jobs_figures_and_its_difference_from_the_first(local, study):
    assert study.jobs[0].won == "".join(known.load("verdicts")[0]["verdicts"])[:DEALS].count("W")
    assert [pair.second for pair in study.comparisons] == [study.jobs[0].id] * 2
    rows, pair = rows_of(study.table("csv")), local.compare(study.jobs[1], study.jobs[0])
    assert [int(row["won"]) for row in rows] == [job.won for job in study.jobs]
    assert [row["max_nodes"] for row in rows] == ["100000", "100000", "500"]
    assert (rows[0]["loses"], rows[1]["loses"]) == ("", str(pair.only_second))
    assert float(rows[1]["difference"]) == study.records()[1]["difference"] < 0
    for format in ("markdown", "latex"):
        assert f"{100 * pair.difference.estimate:.2f}".lstrip("-") in study.table(format)
        assert "thoughtful player" in study.table(format)
        assert "unknown in either job" in study.table(format)
    assert len(repr(study)) < 200
    with pytest.raises(winnable.InputError, match="csv, markdown or latex"):
        study.table("html")


def test_the_plot_puts_each_rate_in_its_place(study):
    image = ElementTree.fromstring(study.plot())
    ticks = {
        float(text.text[:-1]) / 100: float(text.get("x"))
        for text in image.findall("{*}text")
        if re.fullmatch(r"[\d.]+%", text.text)
    }
    (low, left), (high, right) = min(ticks.items()), max(ticks.items())
    places = [float(point.get("cx")) for point in image.findall("{*}circle")]
    rates = [low + (x - left) / (right - left) * (high - low) for x in places]
    assert rates == pytest.approx([job.win_rate.estimate for job in study.jobs], abs=0.001)


def test_the_verdicts_are_those_of_each_job(local, study):
    rows = rows_of(local.studies.verdicts(study))
    for row, job in zip(study.rows, study.jobs, strict=True):
        expected = [(str(deal.deal), deal.verdict) for deal in local.deals(job)]
        assert [(each["deal"], each[row.label]) for each in rows] == expected


def test_jobs_over_other_deals_leave_cells_empty_and_other_decks_are_refused(local):
    jobs = [local.run("agnes", 2, first_deal=first, name=f"{first}") for first in (1, 2, 10**15)]
    study = local.studies.of(jobs)
    rows = [list(row.values()) for row in rows_of(local.studies.verdicts(study))]
    assert [row[0] for row in rows] == ["1", "2", "3", f"{10**15}", f"{10**15 + 1}"]
    assert ["".join(str(int(bool(cell))) for cell in row[1:]) for row in rows] == [
        *("100", "110", "010", "001", "001")
    ]
    assert "share no deals" in study.rows[2].note
    assert "not all on the same deals" in study.about
    other = local.studies.of([jobs[0], local.run("agnes", 2, numbering="pysolfc")])
    with pytest.raises(winnable.ConflictError, match="not over the same decks"):
        list(local.studies.verdicts(other))


def test_own_decks_keep_their_names_and_are_needed_for_a_rerun(local):
    decks = {"=first": deck_names(numbered_deck(5, winnable.Rules()))}
    study = local.study("agnes", sweep="split_runs", decks=decks)
    assert rows_of(local.studies.verdicts(study))[0]["name"] == "'=first"
    manifest = local.studies.manifest(study)
    assert local.studies.rerun(manifest, decks).checksum == manifest.checksum
    with pytest.raises(winnable.InputError, match="give that file"):
        local.studies.rerun(manifest)


def test_a_name_stays_text_in_a_spreadsheet(local, nasty):
    assert rows_of(nasty.table("csv"))[0]["rule_set"].startswith("'=1+1, a|b")
    headings = next(csv.reader(local.studies.verdicts(nasty)))
    assert len(headings) == 3
    assert not any(re.search("(^|;)[=@]", heading) for heading in headings)


def test_a_name_stays_text_in_markdown(nasty):
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(nasty.table())
    inlines = [token.children for token in tokens if token.type == "inline"]
    assert {part.type for parts in inlines for part in parts} == {"text"}
    texts = ["".join(part.content for part in parts) for parts in inlines]
    assert texts[0] == NASTY
    assert {f"{name} (agnes)" for name in NASTY_NAMES} <= set(texts)


def test_a_name_stays_text_in_latex(nasty):
    latex = nasty.table("latex")
    rows = [
        line for line in latex.replace("} \\\\\n &", "} &").splitlines() if line.endswith(r" \\")
    ]
    assert [row.count(" & ") for row in rows] == [5] * 3 + [3] * 2
    for row in rows:
        label = re.sub(r"^\\multicolumn.*?relax}}{(.*)}$", r"\1", row.partition(" & ")[0])
        label = label.removeprefix(r"\raggedright")
        rest = re.sub(r"\\(text[a-z]+|allowbreak)\{\}|\\[#$%&_{}]|\{[][*`]?\}", "", label)
        assert not set(rest) & set("\\#$%&_{}^~<>|[]*"), label
        assert "--" not in label
    assert r"\input" not in latex
    assert latex.isascii()


def test_a_name_stays_text_in_the_plot(nasty):
    image = ElementTree.fromstring(nasty.plot())
    assert image.find("{*}title").text == NASTY
    assert image.find(".//{*}i") is None


def test_a_manifest_is_rerun_and_a_damaged_or_newer_one_is_refused(local, study, tmp_path):
    manifest = local.studies.manifest(study)
    assert manifest.manifests == [local.manifest(job) for job in study.jobs]
    (tmp_path / "study.json").write_text(manifest.model_dump_json(), "utf-16")
    assert local.studies.rerun(tmp_path / "study.json").checksum == manifest.checksum
    fields = manifest.model_dump(mode="json")
    budgetless = {
        name: value for name, value in fields["manifests"][0].items() if name != "max_nodes"
    }
    for change, words in [
        ({"format_version": 3}, "Upgrade winnable"),
        ({"manifests": fields["manifests"][1:]}, "checksum is not that of its jobs"),
        ({"manifests": [budgetless]}, "damaged at 'max_nodes'"),
        ({"swept": ["colour"]}, "damaged at 'swept'"),
        ({"manifests": 5}, "damaged at 'manifests'"),
    ]:
        with pytest.raises(winnable.InputError, match=words):
            read_any_manifest(json.dumps(fields | change))


def test_a_local_lists_its_studies_and_finds_them_again(local, study):
    assert study.id in [each.id for each in local.studies]
    assert local.studies.get(study.id) == study
    with pytest.raises(winnable.NotFoundError):
        local.studies.get("other")
