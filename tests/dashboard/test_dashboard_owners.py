"""The pages of a server that people share, and the cautions that go with a job."""

from pathlib import Path

from playwright.sync_api import expect

import winnable
from dashboard.browsing import button, expect_state
from winnable.jobs.solves import SolveRequest

DOUBTFUL = Path(__file__).parents[1] / "data" / "results" / "1.5-doubtful.winnable"


def enter(page, token):
    page.get_by_label("API token").fill(token)
    button(page, "Use token").click()
    expect(page.locator("#token-form")).to_be_hidden()


def test_a_member_filters_by_owner_and_a_player_only_plays(fleet, page):
    page.expects_refusals = True
    fleet.start_api(api_token="first", api_processes=1, solve_wait_seconds=600)
    with winnable.Client(fleet.url, "first") as admin:
        ada, app = admin.tokens.add("ada"), admin.tokens.add("app", "player")
        other = admin.submit("agnes", 5, name="The admin's")
    with winnable.Client(fleet.url, ada.token) as member:
        member.submit("agnes", 5, name="Mine")

    page.goto(fleet.url)
    expect(page.locator("#token-form")).to_be_visible()
    assert "Mine" not in page.content()
    enter(page, ada.token)
    expect(page.locator("#holder")).to_contain_text("ada")
    expect(page.locator("#jobs tbody tr")).to_have_count(2)
    page.get_by_label("Owner").fill("no such name")
    expect(page.locator("#jobs")).to_contain_text("No job matches")
    page.get_by_label("Owner").fill("ada")
    expect(page.locator("#jobs td.name a")).to_have_text(["Mine"])

    fleet.ledger.submit_solve(SolveRequest(variant="agnes", deal=1), owner="ada")
    button(page, "Stop").click()
    expect(page.locator("#solves-panel")).to_be_hidden()

    page.goto(f"{fleet.url}/jobs/{other.id}")
    button(page, "Cancel job").click()
    expect(page.locator("#actions")).to_contain_text("only their own work")

    button(page, "Forget the token").click()
    enter(page, app.token)
    expect(page.locator("#page-problem")).to_contain_text("a member's token")
    page.goto(f"{fleet.url}/deal?variant=agnes&deal=5")
    expect(page.locator("#table .card")).to_have_count(52)


def test_an_uploaded_job_with_losses_in_doubt_says_both(service, page):
    with winnable.Client(service.url) as client:
        job = client.load(DOUBTFUL)
    page.goto(f"{service.url}/jobs/{job.id}")
    notices = page.locator("#notices")
    expect(notices).to_contain_text("Losses in doubt")
    button(page, "Solve the losses again").click()
    expect(notices).not_to_contain_text("Losses in doubt")
    expect_state(page, "Done")
    expect(notices).to_contain_text("Uploaded")
    page.get_by_label("Deals to draw at random").fill("5")
    button(page, "Audit").click()
    expect(page.locator("#audit-result")).to_contain_text("a sample of 5 deals")
