"""Audits of jobs and of single deals, here and on a server."""

from dataclasses import replace
from pathlib import Path

import httpx
import pytest
from command_line import refusal, winnable

from winnable import Position
from winnable import audit as audit_in_python
from winnable.engines.control import Control
from winnable.engines.tasks import run_task
from winnable.jobs.solves import SolveRequest, plan_solve
from winnable.library.saving import open_result
from winnable.outcomes import Solution, encode
from winnable.results.blocks import reader_of
from winnable.results.resultfile import write_result

# Of the first ten deals of agnes, five are won. Deal 1 is lost and deal 5 won.
FILE = "run.winnable"


@pytest.fixture
def saved():
    winnable("run", "agnes", "--deals", 10, "--verify", "--save", FILE, "--processes", 1)


def forge():
    with open_result(FILE) as data:
        outcomes = bytearray(b"".join(data.outcomes(0, 10)))
        outcomes[0], outcomes[4] = encode("won", 9), encode("lost", 9)
        forged = b"".join(write_result(replace(data, outcomes=reader_of(outcomes))))
    Path(FILE).write_bytes(forged)


@pytest.fixture(params=["here", "on a server"])
def job(request, saved, monkeypatch):
    """Gives what names the file's job to a command."""
    if request.param == "here":
        return lambda: FILE
    monkeypatch.setenv("WINNABLE_SERVER", request.getfixturevalue("service").url)
    return lambda: winnable("load", FILE).out.strip()


def test_a_sound_job_is_confirmed_and_keeps_its_audit(job):
    name = job()
    found = winnable("audit", name, "--json").json
    assert [found[each] for each in ("replayed", "confirmed", "open", "refuted")] == [5, 5, 0, []]
    assert "Audit: 5 wins replayed, 5 losses confirmed" in winnable("job", name).out
    assert winnable("manifest", name).json["audit"] == found
    assert winnable("audit", name, "--sample", 4, "--json").json["deals"] == 4


def test_forged_verdicts_are_refuted_with_evidence_and_mark_the_job(job):
    forge()
    name = job()
    said = winnable("audit", name, status=1).out
    assert "Deal 1 is recorded as won, but a whole search" in said
    line = said.partition("Deal 5 is recorded as lost, but these moves win it: ")[2]
    assert Position("agnes", 5).play(line).is_won
    shown = winnable("job", name).out
    assert "An audit refuted 2 of its verdicts" in shown
    assert "replayed every win" not in shown
    assert len(winnable("audit", name, "--sample", 1, "--json", status=1).json["refuted"]) == 2


def test_a_server_takes_no_audit_on_trust_and_answers_in_plain_json(saved, service):
    assert audit_in_python(FILE, processes=1).confirmed == 5
    job = winnable("load", FILE, "--server", service.url, "--json").json
    assert job["audit"] is None
    address = f"{service.url}/api/v1/jobs/{job['id']}/audit"
    assert httpx.post(address, json={}, timeout=120, trust_env=False).json()["replayed"] == 5


def test_a_bad_sample_or_a_missing_file_is_refused(saved):
    assert "--sample" in refusal("audit", FILE, "--sample", 0)
    assert "Cannot read" in refusal("audit", "other.winnable")


def test_a_lost_deal_says_why_and_is_audited_on_request(service):
    plain = winnable("solve", "agnes", "--deal", 1, "--json").json
    assert (plain["verdict"], plain["audit"]) == ("lost", None)
    assert (
        plain["why"].split()[0] in winnable("solve", "agnes", "--deal", 1).out.split("Verdict")[1]
    )
    for where in ((), ("--server", service.url)):
        audited = winnable("solve", "agnes", "--deal", 1, "--audit", "--json", *where).json
        assert (audited["audit"], audited["why"]) == ("confirmed", plain["why"])
    assert "Audit: confirmed" in winnable("solve", "agnes", "--deal", 5, "--audit").out
    assert (
        winnable("solve", "agnes", "--deal", 5, "--audit", "--max-nodes", 1, "--json").json["audit"]
        == "open"
    )
    assert "--audit" in refusal(
        "solve", "agnes", "--deal", 1, "--audit", "--player", "casual", "--json"
    )


def test_a_wrong_loss_of_a_single_deal_becomes_its_win():
    class Faulty:
        def solve(self, board, control):
            return Solution("lost", 1)

    spec = plan_solve(SolveRequest(variant="agnes", deal=5, audit=True))
    (found,) = run_task(spec, Faulty(), Control())
    assert (found["audit"], found["verdict"], "why" in found) == ("refuted", "won", False)
    assert Position("agnes", 5).play(found["moves"]).is_won
