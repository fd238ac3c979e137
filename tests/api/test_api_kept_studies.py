"""Studies that a server keeps, and reruns of manifests."""

import csv
import json
from pathlib import Path

from api_calls import accepted, deal_file, id_of, refused

import winnable

STUDY = {"rule_sets": ["agnes", "agnes-sorel", "whitehead"], "deals": 30, "name": "three"}
STORED = Path(__file__).parents[1] / "data" / "studies"


def submit(api, **fields):
    response = api.post("/studies", json=STUDY | fields)
    assert response.headers["Location"] == f"/api/v1/studies/{accepted(response, 202)['id']}"
    return response.headers["Location"].removeprefix("/api/v1")


def test_a_study_is_kept_listed_and_followed(api, clerk):
    first, second = submit(api), submit(api, name="later")
    assert api.read(first)["state"] == "queued"
    refused(api.get(f"{first}/manifest"), 409, "agnes: The job is queued")
    clerk.drain()
    study = api.read(first)
    assert (study["name"], study["state"]) == ("three", "done")
    assert [row["label"] for row in study["rows"]] == STUDY["rule_sets"]
    baseline, *others = (job["id"] for job in study["jobs"])
    assert study["comparisons"] == [api.read(f"/jobs/{job}/compare/{baseline}") for job in others]
    assert api.read(first, compare=False) == study | {"comparisons": []}

    page = api.read("/studies", limit=1)
    older = api.read("/studies", limit=1, cursor=page["next_cursor"])
    assert [each["studies"][0]["id"] for each in (page, older)] == [id_of(second), id_of(first)]
    assert (page["total"], older["next_cursor"]) == (2, None)

    model = winnable.Study.model_validate(study)
    files = {"table.csv": "csv", "table.md": "markdown", "table.tex": "latex"}
    for name, format in files.items():
        assert api.get(f"{first}/{name}").text == model.table(format)
    assert api.get(f"{first}/plot.svg").text == model.plot()
    verdicts = list(csv.DictReader(api.get(f"{first}/verdicts.csv").text.splitlines()))
    assert [row["agnes"] for row in verdicts].count("won") == study["jobs"][0]["won"] > 0


def test_a_study_survives_the_deletion_of_its_jobs(api, clerk):
    path = submit(api)
    clerk.drain()
    baseline, second, third = (job["id"] for job in api.read(path)["jobs"])
    api.delete(f"/jobs/{baseline}")
    study = api.read(path)
    assert (study["rows"][0]["label"], study["rows"][0]["job"]) == ("agnes", None)
    assert [(pair["first"], pair["second"]) for pair in study["comparisons"]] == [(third, second)]
    assert "from agnes-sorel, paired" in api.get(f"{path}/table.md").text
    assert "agnes: Its job was deleted." in api.get(f"{path}/table.tex").text
    assert api.get(f"{path}/verdicts.csv").text.startswith("deal,agnes-sorel,whitehead\n")
    assert len(api.read(f"{path}/manifest")["manifests"]) == 2

    for job in (second, third):
        api.delete(f"/jobs/{job}")
    assert "None of its jobs is left" in api.get(f"{path}/plot.svg").text
    refused(api.get(f"{path}/verdicts.csv"), 409, "None of the study's jobs")


def test_a_row_says_so_when_a_retry_has_changed_its_budget(api, clerk):
    path = submit(api, rule_sets=["agnes", "whitehead"], max_nodes=100)
    clerk.drain()
    api.post(f"/jobs/{api.read(path)['jobs'][1]['id']}/retry", json={"max_nodes": 900})
    labels = [row["label"] for row in api.read(path)["rows"]]
    assert labels == ["agnes:max_nodes=100", "whitehead:max_nodes=900"]


def test_a_study_is_cancelled_and_deleted_with_or_without_its_jobs(api):
    first, second = submit(api), submit(api)
    study = accepted(api.post(f"{first}/cancel"), 200)
    assert {study["state"], *(job["state"] for job in study["jobs"])} == {"cancelled"}
    assert api.delete(first).status_code == 204
    assert api.delete(second, params={"jobs": True}).status_code == 204
    assert {job["id"] for job in api.read("/jobs")["jobs"]} == {job["id"] for job in study["jobs"]}
    assert api.read("/studies")["total"] == 0
    for path in (first, "/studies/jobs", "/studies/,", "/studies/a:b"):
        refused(api.get(path), 404, "no study")


def test_a_request_that_is_sent_twice_makes_one_study(api):
    key = {"Idempotency-Key": "once"}
    first, second = (accepted(api.post("/studies", json=STUDY, headers=key), 202) for _ in "ab")
    assert first["rows"] == second["rows"]
    refused(api.post("/studies", json=STUDY | {"deals": 31}, headers=key), 409, "another study")
    assert (api.read("/jobs")["total"], api.read("/studies")["total"]) == (3, 1)


def test_a_study_that_is_refused_leaves_no_job(api, desk):
    bad = STUDY | {"rule_sets": ["agnes", "whitehaed"]}
    refused(api.post("/studies", json=bad), 422, "Rule set 2", field="rule_sets")
    unpaired = STUDY | {"numbering": "pysolfc", "rule_sets": ["agnes", "whitehead-aces"]}
    refused(api.post("/studies", json=unpaired | {"same_decks": True}), 422, field="numbering")
    # All but two of the places for open jobs are taken.
    desk.redis.sadd("winnable:open", *range(desk.settings.max_open_jobs - 2))
    refused(api.post("/studies", json=STUDY), 429, "jobs are open")
    assert (api.read("/jobs")["total"], api.read("/studies")["total"]) == (0, 0)


def test_jobs_are_looked_at_together_and_then_kept(api, clerk):
    ids = [id_of(api.submit(deals=9, max_nodes=nodes)) for nodes in (50, 5000, 5000)]
    clerk.drain()
    seen = api.read(f"/studies/{','.join(ids)},{'0' * 12}")
    assert [row["label"] for row in seen["rows"]] == [
        *("agnes:max_nodes=50", "agnes:max_nodes=5000", "agnes:max_nodes=5000, row 3")
    ]
    assert (seen["created_at"], api.read("/studies")["total"]) == (None, 0)
    kept = accepted(api.post("/studies", json={"jobs": ids, "name": "kept"}), 202)
    assert api.read(f"/studies/{kept['id']}")["comparisons"] == seen["comparisons"]
    refused(api.post("/studies", json={"jobs": ids, "deals": 5}), 422, field="deals")
    refused(api.post("/studies", json={"jobs": [ids[0], "f" * 12]}), 404, "no job")


def test_a_manifest_starts_its_job_or_its_study_again(api, clerk):
    decks = deal_file(3, 4)
    path = submit(api, deals=None, deal_file=decks)
    clerk.drain()
    manifest = api.read(f"{path}/manifest")
    request = {"manifest": json.dumps(manifest), "deal_file": decks}
    study = accepted(api.post("/reruns", json=request), 202)["study"]
    one = json.dumps(manifest["manifests"][0])
    rerun = accepted(api.post("/reruns", json=request | {"manifest": one}), 202)
    refused(api.get(f"/jobs/{rerun['job']['id']}/checksum?deals=2"), 409, "yet to finish")
    clerk.drain()
    assert api.read(f"/studies/{study['id']}/manifest")["checksum"] == manifest["checksum"]
    assert api.read(f"/jobs/{rerun['job']['id']}/checksum", deals=2) == rerun["claim"]
    assert study["rows"][0]["claim"] == rerun["claim"]
    wrong = request | {"deal_file": deal_file(4, 3)}
    refused(api.post("/reruns", json=wrong), 422, "not the decks", field="deal_file")
    refused(api.post("/reruns", json={"manifest": "{"}), 422, "not JSON", field="manifest")


def test_a_study_of_format_1_opens_and_a_newer_format_is_named(api, desk):
    record = json.loads((STORED / "kept-study-1.json").read_text())
    key, path = f"winnable:study:{record['id']}", f"/studies/{record['id']}"
    desk.redis.hset(key, "record", json.dumps(record))
    study = api.read(path)
    assert (study["name"], study["rows"][1]["label"]) == ("Spaces", "agnes:spaces=none")
    desk.redis.hset(key, "record", json.dumps(record | {"format_version": 3}))
    refused(api.get(path), 503, "Upgrade winnable")
    manifest = (STORED / "study-manifest-1.json").read_text()
    rerun = accepted(api.post("/reruns", json={"manifest": manifest}), 202)["study"]
    assert [row["label"] for row in rerun["rows"]] == [row["label"] for row in study["rows"]]
