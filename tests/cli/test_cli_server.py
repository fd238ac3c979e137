"""The commands that talk to a server, against a real one."""

import json
from pathlib import Path

import pytest
from command_line import DEAL_FILES, ENDLESS, Running, refusal, winnable


@pytest.fixture(autouse=True)
def default_server(clean_surroundings, service, monkeypatch):
    monkeypatch.setenv("WINNABLE_SERVER", service.url)


@pytest.fixture
def run(service):
    """Runs a job on the server, and gives it as JSON."""
    return lambda *words: winnable("run", *words, "--server", service.url, "--json").json


def counts(job):
    return job["won"], job["lost"], job["unknown"]


def test_a_server_writes_what_a_local_run_writes(service):
    words = ["run", "whitehead", "--deals", 60, "--rule", "base=ace", "--verify", "--csv", "-"]
    assert winnable(*words, "--server", service.url).out == winnable(*words).out


def test_export_filters_and_solves_as_a_local_run_does(run):
    filters = ["--jsonl", "-", "--verdict", "won", "--min-effort", 2, "--limit", 3, "--solutions"]
    exported = winnable("export", run("agnes", "--deals", 20)["id"], *filters).out
    assert len(exported.splitlines()) == 3
    assert exported == winnable("run", "agnes", "--deals", 20, *filters).out


def test_a_server_solves_a_file_as_this_machine_does(service):
    words = ["solve", "agnes", DEAL_FILES / "board.txt"]
    assert winnable(*words, "--server", service.url).out == winnable(*words).out


def test_a_detached_job_is_listed_watched_and_deleted(service):
    words = ["--deals", 30, "--name", "[red]=1+1", "--server", service.url, "--detach"]
    job = winnable("run", "agnes", *words).out.strip()
    assert winnable("watch", job, "--json").json["done"] == 30
    assert "agnes, deals 1 to 30 ([red]=1+1)" in winnable("job", job).out
    row = winnable("jobs", "--limit", 1).out.splitlines()[1].split()
    assert (row[:4], row[-1]) == ([job, "done", "30", "30"], "[red]=1+1")
    winnable("delete", job)
    assert job not in [each["id"] for each in winnable("jobs", "--json").json]
    assert "no job" in refusal("watch", job, status=1)


def test_ctrl_c_leaves_a_job_running_until_it_is_cancelled(service, tmp_path):
    words = ["--deals", ENDLESS, "--server", service.url, "--json"]
    with Running(tmp_path, "run", "agnes", *words) as run:
        run.await_text("% won")
        result = run.press_ctrl_c()
    job = result.json["id"]
    assert (result.status, result.json["state"]) == (130, "running")
    assert f"winnable watch {job}" in result.err
    assert "once it has ended" in refusal("manifest", job, status=1)
    winnable("cancel", job)
    cancelled = winnable("watch", job, "--json", status=1).json
    assert cancelled["state"] == "cancelled"
    assert cancelled["done"] >= result.json["done"] > 0
    assert winnable("extend", job, "--detach", "--json").json["deals"] == cancelled["deals"]
    assert winnable("cancel", job, "--json").json["state"] in ("cancelling", "cancelled")


def test_an_extended_job_equals_a_fresh_one_and_reruns_here(run):
    job = run("agnes", "--deals", 40)["id"]
    extended = winnable("extend", job, "--deals", 80, "--json").json
    assert counts(extended) == counts(run("agnes", "--deals", 80))
    assert "80 deals already" in refusal("extend", job, "--deals", 50)
    Path("result.json").write_text(winnable("manifest", job).out)
    assert "matches" in winnable("rerun", "result.json").out


def test_a_retry_settles_the_unknown_deals(run):
    job = run("agnes", "--deals", 30, "--max-nodes", 5)
    assert job["unknown"] > 0
    assert f"winnable retry {job['id']}" in winnable("job", job["id"]).err
    retried = winnable("retry", job["id"], "--max-nodes", "25e6", "--json").json
    assert counts(retried) == counts(run("agnes", "--deals", 30))


def test_a_precision_gives_the_same_sample_as_here(run):
    words = ["agnes", "--precision", "0.1"]
    assert counts(run(*words)) == counts(winnable("run", *words, "--json").json)


def test_own_decks_run_and_rerun_on_a_server(run, service):
    Path("decks").write_text(winnable("deal", "agnes", "--deals", 9, "--format", "board").out)
    assert counts(run("agnes", "--decks", "decks", "--manifest", "result.json")) == (4, 5, 0)
    assert (
        "matches"
        in winnable("rerun", "result.json", "--decks", "decks", "--server", service.url).out
    )


def test_two_jobs_are_compared_over_the_deals_they_share(run):
    first = run("agnes", "--deals", 40)["id"]
    second = run("agnes-sorel", "--deals", 40, "--first-deal", 11)["id"]
    pair = winnable("compare", first, second, "--json", "--flips", "flips.csv").json
    assert (pair["first_deal"], pair["deals"], pair["only_second"]) == (11, 30, 0)
    flips = [f"{deal},won,lost" for deal in pair["flips"]["only_first"]]
    assert Path("flips.csv").read_text().splitlines()[1:] == flips != []
    report = " ".join(winnable("compare", first, second).out.split())
    assert "Over deals 11 to 40" in report
    assert f"Only the first {pair['only_first']} 11 12" in report


def test_a_study_on_a_server_agrees_with_one_here(service):
    words = ["study", "agnes", "agnes-top-fill", "--deals", 40, "--flips", "-"]
    there = winnable(*words, "--server", service.url)
    assert there.out == winnable(*words).out
    assert winnable("jobs", "--json").json[0]["id"] in there.err


def test_a_study_is_detached_found_again_rerun_and_deleted(service):
    words = [
        "study",
        "agnes",
        "--sweep",
        "runs=suit,packed",
        "--precision",
        "20%",
        "--name",
        "Runs",
    ]
    study = winnable(*words, "--server", service.url, "--detach").out.strip()
    assert winnable("studies").out.splitlines()[1].startswith(study)
    flags = ["--csv", "a", "--markdown", "b", "--latex", "c", "--svg", "d", "--verdicts", "e"]
    shown = winnable("studies", "show", study, "--wait", *flags, "--manifest", "study.json").out
    assert shown.startswith("Deals 1 to 21, enough for ±20% (Runs)")
    there = [Path(name).read_text() for name in "bcde"]
    winnable(*words, *flags)
    assert [Path(name).read_text() for name in "bcde"] == there
    for place in ([], ["--server", service.url]):
        assert "The rerun matches" in winnable("rerun", "study.json", *place).out
    Path("study.json").write_text(Path("study.json").read_text().replace('"packed"', '"suit"'))
    assert "does NOT match" in winnable("rerun", "study.json", status=1).out

    first, second = (job["id"] for job in winnable("studies", "show", study, "--json").json["jobs"])
    other = winnable("studies", "keep", second, first).out.strip()
    winnable("delete", first)
    assert "Its job was deleted" in winnable("studies", "cancel", other).out
    winnable("studies", "delete", study, "--jobs")
    assert "no job" in refusal("job", second, status=1)
    assert "no study" in refusal("studies", "show", study, status=1)


def test_the_workers_are_listed():
    (worker,) = json.loads(winnable("workers", "--json").out)
    listing = winnable("workers").out
    assert worker["id"] in listing
    assert "1 worker with 1 core" in listing


def test_the_servers_refusal_is_passed_on(service):
    message = refusal("run", "agnse", "--deals", 5, "--server", service.url)
    assert "Did you mean 'agnes'?" in message


@pytest.mark.parametrize(
    "words",
    [
        "whitehead --deals 30 --player casual --tries 10 --peek --difficulty 10-90% --solutions",
        "whitehead --deals 6 --player expert --max-nodes 500 --solutions --cards",
        "whitehead --find 4 --difficulty 10-50% --tries 10 --cards",
        "agnes --find 9",
    ],
)
def test_a_blind_job_or_a_search_equals_a_local_run(words, run):
    command = [*words.split(), "--csv", "deals.csv", "--manifest", "result.json"]

    def result(job):
        fields = ("deals", "won", "nodes", "found", "tries_histogram", "won_within", "pilot")
        checksum = json.loads(Path("result.json").read_text())["checksum"]
        return [job[name] for name in fields], Path("deals.csv").read_text(), checksum

    there = result(run(*command))
    assert there == result(winnable("run", *command, "--json").json)
    assert len(there[1].splitlines()) > 1


def test_own_decks_keep_their_names_on_a_server_and_through_a_file(run):
    decks = winnable("deal", "agnes", "--deals", 2, "--format", "sequence").out.splitlines()
    Path("decks").write_text(f"My two deals\n\nname,cards\n=Åsa,{decks[0]}\nBo,{decks[1]}\n")
    job = run("agnes", "--decks", "decks", "--save", "mine")
    assert "My two deals" in job["skipped"][0]
    assert job["skipped"][0] in winnable("job", "mine").out
    copy = winnable("load", "mine").out.strip()
    rows = winnable("export", job["id"], "--cards").out
    assert rows.splitlines()[1].endswith(f",'=Åsa,{decks[0]}")
    assert winnable("export", "mine", "--cards").out == rows
    assert winnable("export", copy, "--cards").out == rows


def test_a_job_goes_from_here_to_a_server_and_back_growing_on_the_way(service, run):
    words = ["whitehead", "--player", "casual", "--tries", 5]
    winnable("run", *words, "--deals", 10, "--save", "r.winnable")
    job = winnable("load", "r.winnable").out.strip()
    winnable("extend", job, "--deals", 20)
    winnable("save", job, "r.winnable")
    assert winnable("compare", "r.winnable", job, "--json").json["deals"] == 20
    winnable("extend", "r.winnable", "--deals", 30)
    assert "more of this job's deals" in refusal("save", job, "r.winnable")
    grown = run(*words, "--deals", 40, "--save", "r.winnable")
    fresh = winnable("run", *words, "--deals", 40, "--csv", "fresh.csv", "--json").json
    assert (grown["nodes"], grown["won_within"]) == (fresh["nodes"], fresh["won_within"])
    assert winnable("export", "r.winnable").out == Path("fresh.csv").read_text()
    again = run(*words, "--deals", 45, "--save", "r.winnable")
    assert (again["id"], again["done"]) == (grown["id"], 45)


def test_a_saved_search_goes_on_for_more_deals_on_a_server(run):
    winnable("run", "agnes", "--find", 3, "--save", "r.winnable")
    assert run("agnes", "--find", 8, "--save", "r.winnable")["found"] >= 8
    assert (
        winnable("export", "r.winnable").out
        == winnable("run", "agnes", "--find", 8, "--csv", "-").out
    )


def test_jobs_are_listed_by_state_and_name_and_keep_their_priority(run):
    job = run("agnes", "--deals", 1, "--name", "A Needle & more", "--priority", "low")
    found = winnable("jobs", "--name", "needle &", "--state", "failed", "--state", "done", "--json")
    assert [(each["id"], each["priority"]) for each in found.json] == [(job["id"], "low")]
    assert "No job matches" in winnable("jobs", "--name", "needle", "--state", "running").err


def test_ctrl_c_withdraws_a_solve(fleet, tmp_path):
    url = fleet.start_api(api_processes=1).url
    with Running(tmp_path, "solve", "agnes", "--deal", 1, "--server", url) as solve:
        solve.await_text("No worker is running")
        assert fleet.ledger.status().open_solves == 1
        assert solve.press_ctrl_c().status == 130
    assert fleet.ledger.status().open_solves == 0
