"""A page says only what is true. A clerk does the work, so that a test can stop it anywhere."""

import csv
import re
import signal

import pytest
from playwright.sync_api import expect

from dashboard.browsing import ask, button, downloaded, expect_counts, open_new_job, rerun
from support.clerk import HARDEST, Clerk
from support.fleet import Fleet
from support.waiting import wait_until
from winnable.ledger.assignments import Finished
from winnable.outcomes import encode


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    with Fleet(tmp_path_factory.mktemp("desk"), lease_seconds=600) as fleet:
        fleet.start_api()
        yield fleet


@pytest.fixture
def clerk(desk):
    desk.redis.flushall()
    return Clerk(desk.settings)


def open_job(page, desk, job):
    page.goto(f"{desk.url}/jobs/{job.id}")
    expect_counts(page, desk.ledger.get(job.id))


def test_the_download_form_shows_the_bounds_that_its_rows_keep(desk, clerk, page):
    job = desk.submit(deals=400)
    clerk.drain()
    open_job(page, desk, job)
    page.get_by_label("Least nodes").fill("200")
    page.get_by_label("Most nodes").fill("400")
    expect(page.locator("#bounds")).to_contain_text("at least 182 and at most 511 nodes")
    rows = list(csv.DictReader(downloaded(page, button(page, "Download CSV")).splitlines()))
    assert min(int(row["min_nodes"]) for row in rows) == 182
    assert max(int(row["max_nodes"]) for row in rows) == 511


def test_a_second_click_on_start_makes_no_second_job(desk, clerk, page):
    open_new_job(page, desk.url)
    # "No content" leaves the browser on the form, as a page that is slow to load does.
    page.route(f"{desk.url}/jobs/*", lambda route: route.fulfill(status=204))
    for click in (button(page, "Start the job").dblclick, button(page, "Start the job").click):
        with page.expect_request(f"{desk.url}/jobs/*"):
            click()
    (job,) = desk.ledger.list_jobs().jobs

    page.unroute(f"{desk.url}/jobs/*")
    open_job(page, desk, job)
    button(page, "Cancel job").click()
    # The second half of a double click, once "Resume" has taken the place of "Cancel job".
    button(page, "Resume").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    with page.expect_response(re.compile("/summary")):
        pass
    assert desk.ledger.get(job.id).state == "cancelled"


def test_a_retry_that_was_cancelled_midway_is_shown_as_unfinished(desk, clerk, page):
    job = desk.submit(deals=300, max_nodes=100)
    clerk.drain()
    desk.ledger.retry(job.id, 2000)
    clerk.hand_in(clerk.take(), 10)
    job = desk.ledger.cancel(job.id)
    assert 0 < job.retrying < job.unknown
    open_job(page, desk, job)
    expect(page.locator("#notices")).to_contain_text(
        f"The retry at 2,000 nodes is unfinished. {job.retrying} unknown deals have had only 100"
        f" nodes. {job.unknown - job.retrying} deal"
    )
    expect(page.locator("#notices")).to_contain_text("stayed unknown at 2,000 nodes.")
    expect(page.locator("#command-note")).to_contain_text("No command gives these counts")
    assert "winnable run" not in page.locator("main").inner_text()

    expect(page.get_by_label("Retry unknown deals")).to_have_value("2,000")
    button(page, "Retry").click()
    desk.wait_for(job.id, lambda job: not job.finished)
    clerk.drain()
    expect(page.locator("#command")).to_have_text("winnable run agnes --deals 300 --max-nodes 2000")
    expect(page.locator("#notices")).to_be_empty()


def test_the_unknown_deals_of_a_huge_job_are_retried_after_it_is_cancelled(desk, clerk, page):
    job = desk.submit(deals=10**9, max_nodes=100)
    clerk.hand_in(clerk.take())
    before = desk.ledger.cancel(job.id)
    assert before.unknown
    open_job(page, desk, job)
    page.get_by_label("Retry unknown deals").fill(str(HARDEST))
    button(page, "Retry").click()
    desk.wait_for(job.id, lambda job: job.retrying)
    clerk.drain()
    after = desk.ledger.get(job.id)
    assert (after.state, after.done, after.unknown) == ("cancelled", before.done, 0)
    expect_counts(page, after)


def test_a_reruns_match_stands_when_the_job_is_extended_or_retried(desk, clerk, page):
    cited = desk.submit(deals=40, max_nodes=1000)
    clerk.drain()
    rerun(page, desk.url, ask(desk, f"/jobs/{cited.id}/manifest").text)
    notice = page.locator("#rerun")
    expect(notice).to_contain_text("This is a rerun")
    job = desk.ledger.list_jobs().jobs[0]
    desk.ledger.extend(job.id, 80)
    clerk.drain()
    page.evaluate("localStorage.clear()")
    page.reload()
    expect(notice).to_contain_text("The rerun gives the manifest’s checksum")
    expect(notice).to_contain_text("over its first 40 deals")

    desk.ledger.retry(job.id, HARDEST)
    clerk.drain()
    page.reload()
    expect(notice).to_contain_text("The rerun gives the manifest’s checksum")
    # As in another browser, which never saw the match.
    page.evaluate("localStorage.clear()")
    page.reload()
    expect(notice).to_contain_text("has since been retried")


def test_the_error_of_a_button_clears_once_redis_is_back(desk, clerk, page):
    page.expects_refusals = True
    open_job(page, desk, desk.submit(deals=5))
    desk.redis_server.stop()
    try:
        button(page, "Cancel job").click()
        expect(page.locator("#actions [role=alert]")).to_contain_text("Redis at")
    finally:
        desk.start_redis()
    expect(page.locator("#actions .problem")).to_be_empty()


def test_a_frozen_redis_is_named_as_the_cause(desk, clerk, page):
    page.expects_refusals = True
    page.goto(desk.url)
    expect(page.locator("#jobs")).to_contain_text("No jobs yet")
    desk.redis_server.signal_group(signal.SIGSTOP)
    try:
        expect(page.locator("#fleet")).to_have_text("Offline")
        said = page.locator("#banner").inner_text()
    finally:
        desk.redis_server.signal_group(signal.SIGCONT)
    assert "Redis is unavailable" in said
    assert "frozen" in said
    expect(page.locator("#fleet")).to_have_text("No workers")


def test_a_download_that_breaks_off_names_the_cause(desk, clerk, page):
    page.expects_refusals = True
    # The answer begins with the first row, and that of a lost deal needs no worker.
    outcomes = bytes([encode("lost", 9), encode("won", 9)])
    job = desk.submit(deals=2)
    while chunk := clerk.take():
        clerk.commit(chunk, Finished(outcomes[chunk.start : chunk.stop]), 1, 1)
    clerk.sign_on()
    open_job(page, desk, job)
    page.get_by_label("Add the moves").check()
    with page.expect_response(re.compile("solutions=true")) as answer:
        button(page, "Download CSV").click()
    assert answer.value.ok
    clerk.fail(wait_until(clerk.take).token, "The worker died of it.")
    expect(page.locator("#export [role=alert]")).to_contain_text(
        re.compile("The download broke off.*The worker died of it")
    )


@pytest.mark.long
def test_a_download_whose_only_worker_is_killed_names_the_cause(fleet, page):
    page.expects_refusals = True
    worker = fleet.start_worker(wait=False, lease_seconds=3)
    fleet.start_api()
    open_job(page, fleet, fleet.run("agnes-mixed-runs", deals=3000, max_nodes=20_000))
    page.get_by_label("Add the moves").check()
    with page.expect_response(re.compile("solutions=true")):
        button(page, "Download CSV").click()
    worker.kill()
    expect(page.locator("#export [role=alert]")).to_contain_text(
        re.compile("The download broke off.*No worker is running")
    )
