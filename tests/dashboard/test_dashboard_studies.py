"""Studies, from their form to their files."""

import re

from playwright.sync_api import expect

from dashboard.browsing import BUDGET, ask, button, downloaded, expect_state, rerun, set_budget
from winnable.studies.requests import StudyRequest


def started_study(service, page):
    page.wait_for_url(re.compile("/studies/"))
    return service.ledger.studies.get(page.url.rpartition("/")[2])


def test_a_study_runs_rule_sets_on_the_same_deals_and_leads_to_a_comparison(service, page):
    page.expects_refusals = True
    before = service.ledger.list_jobs().total
    page.goto(f"{service.url}/study")
    page.get_by_label("Variant").nth(1).select_option("agnes-top-fill")
    button(page, "Add a rule set").click()
    page.get_by_label("Number of deals").fill("60")
    set_budget(page)
    button(page, "Start the study").click()
    expect(page.locator("#new-study [role=alert]")).to_contain_text("3 is the same as rule set 1")
    page.get_by_label("Variant").nth(2).select_option("whitehead-aces")
    page.get_by_label("Numbering").select_option("pysolfc")
    button(page, "Start the study").click()
    expect(page.locator("#new-study [role=alert]")).to_contain_text("not be the same deals")
    assert service.ledger.list_jobs().total == before

    page.get_by_label("Numbering").select_option("winnable")
    button(page, "Start the study").click()
    jobs = [service.wait_for(job.id) for job in started_study(service, page).jobs]
    assert [job.variant for job in jobs] == ["agnes", "agnes-top-fill", "whitehead-aces"]
    expect(page.locator("td[data-label=Won]")).to_have_text([str(job.won) for job in jobs])
    expect(page.locator("#plot circle")).to_have_count(3)
    truth = ask(service, f"/jobs/{jobs[1].id}/compare/{jobs[0].id}").json()
    difference = f"{100 * truth['difference']['estimate']:+.2f}".replace("-", "−")
    expect(page.locator("#results tbody tr").nth(1)).to_contain_text(difference)

    page.get_by_role("link", name="deal by deal").first.click()
    expect(page.locator("#difference")).to_contain_text(difference)
    expect(page.locator("#difference")).to_contain_text("top-fill is won less often than agnes.")
    cells = [str(truth[name]) for name in ("both_won", "only_first", "only_second", "both_lost")]
    expect(page.locator("#pairs tbody td")).to_have_text(cells)
    flips = downloaded(page, page.get_by_role("button", name="Download all")).splitlines()
    assert flips[1:] == [f"{deal},lost,won" for deal in truth["flips"]["only_second"]]
    page.locator("#flips a").first.click()
    expect(page.locator("#verdict")).to_contain_text("Won")


def test_a_sweep_is_listed_downloaded_rerun_and_outlasts_a_job(service, page):
    page.goto(f"{service.url}/studies")
    page.get_by_role("link", name="New study").click()
    button(page, "Remove").last.click()
    button(page, "Sweep an option").click()
    page.locator("[name=swept]").select_option("max_nodes")
    page.get_by_label("Values").fill("50, 2000, 20000")
    page.get_by_label("Number of deals").fill("12")
    page.get_by_label("Name", exact=True).fill("Budgets")
    button(page, "Start the study").dblclick()
    study = started_study(service, page)
    labels = [f"agnes:max_nodes={nodes}" for nodes in (50, 2000, 20000)]
    expect(page.locator("#results td.name")).to_have_text(labels)
    expect(page.locator("#about")).to_contain_text("thoughtful player")
    for name, file in [
        ("Table as CSV", "table.csv"),
        ("Markdown", "table.md"),
        ("LaTeX", "table.tex"),
        ("Plot as SVG", "plot.svg"),
        ("Every verdict", "verdicts.csv"),
    ]:
        assert (
            downloaded(page, button(page, name)) == ask(service, f"/studies/{study.id}/{file}").text
        )
    manifest = downloaded(page, button(page, "Manifest"))

    service.ledger.delete(study.jobs[0].id)
    page.get_by_role("link", name="Studies").click()
    page.get_by_role("link", name="Budgets").click()
    expect(page.locator("#results tbody tr")).to_contain_text(
        ["Its job was deleted", "The baseline", "deal by deal"]
    )

    rerun(page, service.url, manifest)
    expect(page.locator("#rerun")).to_contain_text("gives the manifest’s checksum for every row")
    again = started_study(service, page)
    page.expects_refusals = True
    button(page, "Delete").click()
    button(page, "The study and its jobs").click()
    page.wait_for_url(f"{service.url}/studies")
    assert again.id not in [each.id for each in service.ledger.studies.page(9).studies]
    assert again.jobs[0].id not in [job.id for job in service.ledger.list_jobs().jobs]


def test_an_address_with_jobs_shows_them_and_they_can_be_kept(service, page):
    jobs = [service.run(variant, deals=9, max_nodes=BUDGET) for variant in ("agnes", "agnes-sorel")]
    page.goto(f"{service.url}/study?jobs={jobs[0].id},{jobs[1].id},{'0' * 12}")
    expect(page.locator("td[data-label=Won]")).to_have_text([str(job.won) for job in jobs])
    expect(page.locator("#notices")).to_contain_text("1 job that the server no longer has")
    page.get_by_label("Name", exact=True).fill("Kept")
    button(page, "Keep as a study").click()
    study = started_study(service, page)
    assert (study.name, [job.id for job in study.jobs]) == ("Kept", [job.id for job in jobs])


def test_a_study_is_cancelled_from_its_page(service, page):
    request = StudyRequest(rule_sets=["agnes", "whitehead"], deals=10**9, max_nodes=BUDGET)
    page.goto(f"{service.url}/studies/{service.ledger.studies.create(request).id}")
    button(page, "Cancel its jobs").click()
    expect_state(page, "Cancelled")
    assert {job.state for job in started_study(service, page).jobs} == {"cancelled"}
