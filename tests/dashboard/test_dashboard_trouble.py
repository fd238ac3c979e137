"""What the pages say when something is missing, and that they recover by themselves."""

from playwright.sync_api import expect

from dashboard.browsing import button, downloaded, expect_state, open_new_job, start_job

TOKEN = "a-token-for-this-test"


def test_no_jobs_no_workers_no_redis_and_no_server(fleet, page):
    page.expects_refusals = True
    api = fleet.start_api()
    banner = page.locator("#banner")
    page.goto(f"{api.url}/compare")
    expect(page.get_by_role("link", name="Start a study")).to_be_visible()
    page.goto(api.url)
    expect(page.locator("#jobs")).to_contain_text("No jobs yet")
    expect(page.get_by_role("link", name="Start a job")).to_be_visible()
    expect(banner).to_contain_text("No worker is running")
    expect(banner).to_contain_text("winnable worker")

    fleet.submit(deals=10, name="patient")
    fleet.redis_server.stop()
    page.reload()
    expect(banner).to_contain_text("Redis is unavailable")
    expect(banner).to_contain_text("WINNABLE_REDIS_URL")
    assert "No jobs" not in page.locator("main").inner_text()
    fleet.start_redis()
    page.get_by_role("link", name="patient").click()
    expect(page.locator("#progress")).to_contain_text("No worker is running")

    api.kill()
    expect(banner).to_contain_text("The server does not answer")
    expect(banner).to_contain_text("winnable up")


def test_a_token_is_asked_for_and_a_waiting_deal_then_goes_on(fleet, page):
    page.expects_refusals = True
    fleet.start_api(api_token=TOKEN)
    form = page.locator("#token-form")
    page.goto(f"{fleet.url}/deal?variant=agnes&deal=5")
    expect(form).to_contain_text("WINNABLE_API_TOKEN")
    for wrong in ("wrong", "wröng ♠"):
        page.get_by_label("API token").fill(wrong)
        button(page, "Use token").click()
        expect(form).to_contain_text("not one of this server’s tokens")
    page.get_by_label("API token").fill(f" {TOKEN} ")
    button(page, "Use token").click()
    expect(form).to_be_hidden()
    expect(page.locator("#verdict")).to_contain_text("No worker is running")
    fleet.start_worker(wait=False)
    expect(page.locator("#verdict")).to_contain_text("Won")
    expect(page.locator("#banner")).to_be_empty()

    open_new_job(page, fleet.url)
    page.get_by_label("Number of deals").fill("6")
    start_job(page)
    expect_state(page, "Done")
    assert len(downloaded(page, button(page, "Download CSV")).splitlines()) == 7
    page.get_by_label("Add the moves").check()
    assert ">F" in downloaded(page, button(page, "Download CSV"))

    button(page, "Forget the token").click()
    expect(form).to_be_visible()
    expect(page.locator("#job")).to_be_hidden()


def test_the_page_of_a_huge_job_asks_for_no_more_than_that_of_a_small_one(fleet, page):
    fleet.start_worker(module="support.stand_in", wait=False, STAND_IN_SPEED=10**6)
    fleet.start_api()
    small = fleet.run(deals=1000)
    huge = fleet.submit(deals=10**9)
    fleet.wait_for(huge.id, lambda job: job.unbroken > 3_000_000)
    fleet.ledger.cancel(huge.id)

    def load(job):
        """The routes that the page reads, and the bytes of their answers."""
        page.goto(f"{fleet.url}/jobs/{job.id}")
        expect(page.locator("#words li").first).to_be_visible()
        expect(page.locator("#convergence polyline")).to_be_visible()
        answers = page.evaluate("performance.getEntriesByType('resource').map((r) => r.toJSON())")
        return {
            answer["name"].replace(job.id, "ID"): answer["decodedBodySize"]
            for answer in answers
            if "/api/" in answer["name"]
        }

    few, many = load(small), load(huge)
    assert many.keys() == few.keys()
    # The convergence chart gains twenty points with each power of ten.
    assert sum(many.values()) < 2 * sum(few.values())
