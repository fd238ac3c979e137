"""Stored rules that lack `draw` and `passes` mean 1, whatever their variant has."""

import json
from pathlib import Path

from winnable.game.variants import resolve_rules
from winnable.jobs.plans import plan_job
from winnable.library.saving import open_result
from winnable.results.manifest import read_manifest
from winnable.studies.assembly import KeptStudy, assemble
from winnable.studies.manifest import read_any_manifest

DATA = Path(__file__).parents[1] / "data"
ONE_PASS = resolve_rules("klondike:draw=1:passes=1")
MANIFEST = (DATA / "results" / "1.5-one-pass.json").read_text()


def test_a_manifest_is_rerun_under_the_rules_that_it_was_about():
    stored = json.loads(MANIFEST)
    assert (stored["variant"], stored["rules"].keys() & {"draw", "passes"}) == ("klondike", set())
    assert plan_job(read_manifest(MANIFEST).rerun_request()).terms.rules == ONE_PASS


def test_so_is_a_study():
    plan = read_any_manifest((DATA / "studies" / "1.5-one-pass.json").read_text()).rerun_plan()
    assert (plan.rows[1].terms.variant, plan.rows[1].terms.rules) == ("klondike", ONE_PASS)


def test_a_result_file_keeps_them():
    with open_result(DATA / "results" / "1.5-one-pass.winnable") as data:
        assert (data.job.variant, data.job.rules) == ("klondike", ONE_PASS)


def test_a_kept_study_keeps_them():
    stored = json.loads((DATA / "studies" / "kept-study-1.json").read_text())
    stored["rows"][0]["terms"] |= {"variant": "klondike", "rules": json.loads(MANIFEST)["rules"]}
    study = assemble(KeptStudy.model_validate(stored), {})
    assert study.rows[0].label.startswith("klondike:draw=1:passes=1")


def test_an_old_manifest_of_a_faulty_mix_says_that_its_losses_are_in_doubt():
    assert read_manifest((DATA / "results" / "1.5-doubtful.json").read_text()).losses_in_doubt
    assert not read_manifest((DATA / "results" / "1.5-unknown.json").read_text()).losses_in_doubt
