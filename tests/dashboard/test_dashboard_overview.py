"""The front page of a busy server, the manual, and pages that are not there."""

import re

import httpx
from playwright.sync_api import expect

from dashboard.browsing import BUDGET, button, expect_state, open_new_job, start_job
from winnable.studies.requests import StudyRequest
from winnable_api.dashboard import manual


def test_a_studys_jobs_stand_together_and_show_their_worker_history_and_end(service, page):
    asked = {"rule_sets": ["agnes", "agnes:spaces=none"], "name": "Long", "max_nodes": BUDGET}
    study = service.ledger.studies.create(StudyRequest(**asked, deals=10**9))
    try:
        page.goto(service.url)
        expect(page.locator("#jobs .group").first).to_contain_text("Study: Long")
        expect(page.locator("#workers a").first).to_have_attribute("href", re.compile("/jobs/"))
        expect(page.locator("#history-speed svg")).to_be_visible()
        page.get_by_text("Week", exact=True).click()
        expect(page.locator("#history-cores svg")).to_have_attribute(
            "aria-label", re.compile("week")
        )
        last = study.jobs[-1].id
        page.locator(f"#jobs button[value='{last}']").click()
        expect(page.locator(f"#events a[href='/jobs/{last}']")).to_contain_text("cancelled")
        page.locator(f"#jobs a[href='/jobs/{last}']").click()
        expect(page.locator("#name")).to_have_text(study.rows[-1].label)
        page.get_by_role("link", name="Long").click()
        page.wait_for_url(f"{service.url}/studies/{study.id}")
    finally:
        service.ledger.studies.cancel(study.id)


def test_the_front_page_leads_to_a_game_and_to_the_manual(service, page):
    page.expects_refusals = True
    page.goto(service.url)
    expect(page.locator("#rates tbody tr").first).to_contain_text(re.compile(r"agnes\s*\d\d\.\d+%"))
    page.get_by_label("Play whitehead", exact=True).click()
    expect(page.locator("#table .card")).to_have_count(52)
    page.get_by_role("link", name="Manual").click()
    page.get_by_role("link", name="Results", exact=True).click()
    expect(page.locator("#cite-and-rerun")).to_be_visible()
    assert page.goto(f"{service.url}/no/such").status == 404
    expect(page.locator("h1")).to_have_text("There is no such page")


def test_the_manual_is_served_and_nothing_beside_it(service):
    with httpx.Client(base_url=f"{service.url}/manual/", trust_env=False) as client:
        assert {client.get(name).status_code for name in manual.files()} == {200}
        assert len(manual.files()) > 20
        for name in ("pyproject.toml", "docs/%2e%2e/pyproject.toml", ".git/config"):
            assert client.get(name).status_code == 404


def test_a_house_game_is_estimated_and_run_from_the_form(service, page):
    open_new_job(page, service.url)
    page.get_by_text("Change options").click()
    text = b'name = "mine"\nbased_on = "agnes-sorel"\nruns = "packed"'
    page.get_by_label("Or a house game").set_input_files(
        {"name": "g.toml", "mimeType": "", "buffer": text}
    )
    expect(page.get_by_label("Variant").first).to_have_value("mine")
    page.get_by_label("Number of deals").fill("30")
    button(page, "Estimate its cost").click()
    expect(page.locator("#estimate")).to_contain_text("a pilot of 30 deals")
    job = service.ledger.get(start_job(page))
    assert (job.variant, job.rules.spaces, job.rules.runs) == ("mine", "none", "packed")
    expect_state(page, "Done")
    page.locator("#examples a").first.click()
    expect(page.locator("#table .card")).to_have_count(52)


def test_a_search_leads_with_its_deals_and_a_comparison_goes_with_its_choice(service, page):
    job, other, third = (service.run(find=find, max_nodes=BUDGET) for find in (3, 4, 5))
    page.goto(f"{service.url}/jobs/{job.id}")
    expect(page.locator("#job > .panel:visible").first).to_contain_text("The deals that it found")
    expect(page.locator("#command")).to_contain_text("--find 3")
    page.goto(f"{service.url}/compare?first={job.id}&second={other.id}")
    expect(page.locator("#comparison")).to_be_visible()
    page.get_by_label("Second job").select_option(third.id)
    expect(page.locator("#comparison")).to_be_hidden()
