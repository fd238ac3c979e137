"""Jobs, from their forms to their downloads."""

import csv
import json
import re
import shlex
import subprocess
import sys

from playwright.sync_api import expect

from dashboard.browsing import (
    BUDGET,
    SAMPLES,
    ask,
    button,
    choose,
    clipboard,
    downloaded,
    expect_counts,
    expect_state,
    open_new_job,
    piles_on,
    piles_shown,
    rerun,
    set_budget,
    start_job,
)
from winnable.game.dealfiles import write_deal
from winnable.game.numbering import numbered_deck
from winnable.game.referee import Board, Move, replay
from winnable.game.rules import Rules
from winnable.game.variants import resolve_rules
from winnable.outcomes import verdict_of
from winnable.results.manifest import read_manifest
from winnable.studies.requests import StudyRequest

AGNES = Rules()


def test_submit_watch_replay_and_cancel(service, page):
    page.goto(service.url)
    page.get_by_role("main").get_by_role("link", name="New job").click()
    page.get_by_label("Number of deals").fill("1e9")
    set_budget(page)
    job_id = start_job(page)

    page.evaluate("window.neverReloaded = true")
    bar = page.get_by_role("progressbar")
    expect(page.locator("#examples dd").first.get_by_role("link").first).to_be_visible()
    expect(bar).not_to_have_attribute("aria-valuenow", bar.get_attribute("aria-valuenow"))
    expect(page.locator("#progress")).to_contain_text(re.compile("deals a second, .* left"))
    expect(page.locator("#convergence")).to_contain_text("Masten 63.6")
    assert page.evaluate("window.neverReloaded")

    service.ledger.cancel(job_id)
    page.locator("#examples dd").first.get_by_role("link").first.click()
    expect(page.locator("#verdict")).to_contain_text("each checked by the referee")
    button(page, "Next move").click()
    for _ in range(int(page.locator("#seek").get_attribute("max")) - 1):
        page.keyboard.press("ArrowRight")
    expect(page.locator("#home")).to_have_text("52 of 52 home")
    assert {name: len(cards) for name, cards in piles_shown(page).items()} == {
        f"foundation-{suit}": 13 for suit in "CDHS"
    }

    other = service.submit("whitehead", deals=10**9, max_nodes=BUDGET, name="The other job")
    page.get_by_role("link", name="Overview").click()
    page.get_by_role("link", name="The other job").click()
    button(page, "Cancel job").click()
    expect_state(page, "Cancelled")
    cancelled = service.ledger.get(other.id)
    assert cancelled.state == "cancelled"
    expect_counts(page, cancelled)
    button(page, "Resume").click()
    service.wait_for(other.id, lambda job: job.done > cancelled.done)
    page.once("dialog", lambda dialog: dialog.accept())
    page.expects_refusals = True
    button(page, "Delete").click()
    page.wait_for_url(f"{service.url}/")
    assert other.id not in [job.id for job in service.ledger.list_jobs().jobs]


def test_changed_rules_are_put_in_words_and_the_command_reproduces_the_job(service, page):
    open_new_job(page, service.url, "whitehead")
    page.get_by_text("Change options").click()
    page.locator("[name='rules.spaces']").select_option("none")
    expect(page.locator("#words")).to_contain_text("An empty column cannot be filled")
    page.get_by_label("Number of deals").fill("40")
    page.get_by_label("First deal", exact=True).fill("99,999,999,999,999,999,001")
    page.get_by_label("Numbering").select_option("pysolfc")
    set_budget(page)
    page.get_by_label("Replay every win").check()
    job = service.wait_for(start_job(page))
    assert job.rules == resolve_rules("whitehead", {"spaces": "none"})
    assert (job.first_deal, job.numbering, job.verify) == (10**20 - 999, "pysolfc", True)

    expect(page.locator("#about")).to_contain_text("to 99,999,999,999,999,999,040")
    button(page, "Copy command").click()
    program, *words = shlex.split(clipboard(page))
    command = [sys.executable, "-m", "winnable_cli", *words, "--json", "--processes", "1"]
    again = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    same = {"rules", "first_deal", "deals", "numbering", "max_nodes", "verify", "won", "lost"}
    assert program == "winnable"
    assert {name: again[name] for name in same} == job.model_dump(mode="json", include=same)

    link = page.locator("#hardest a").first
    deck = numbered_deck(int(link.inner_text()), job.rules, "pysolfc")
    link.click()
    assert piles_shown(page) == piles_on(Board(job.rules, deck))


def test_a_mistake_is_named_at_its_field_and_nothing_is_lost(service, page):
    page.expects_refusals = True
    open_new_job(page, service.url)
    before = service.ledger.list_jobs().total
    page.get_by_label("Name", exact=True).fill("kept")
    set_budget(page)
    for label, text, cause in [
        ("Number of deals", "1.000", "write a whole number"),
        ("Number of deals", "0", "“Number of deals” must be at least 1"),
        ("Budget for each deal", "1e9", "“Budget for each deal, in nodes” can be at most"),
    ]:
        page.get_by_label("Number of deals").fill("5")
        page.get_by_label(label).fill(text)
        button(page, "Start the job").click()
        expect(page.locator("#new-job [role=alert]")).to_contain_text(cause, ignore_case=True)
        expect(page.get_by_label(label)).to_be_focused()
    page.get_by_label("Budget for each deal").clear()
    choose(page, "Own decks")
    page.get_by_label("File of deals").set_input_files(SAMPLES / "bad-twice.txt")
    button(page, "Start the job").click()
    expect(page.locator("#new-job [role=alert]")).to_contain_text("Line 1: QS appears twice")
    expect(page.get_by_label("Name", exact=True)).to_have_value("kept")
    assert service.ledger.list_jobs().total == before


def test_a_precision_takes_the_place_of_a_count(service, page):
    open_new_job(page, service.url, "agnes-sorel")
    choose(page, "A precision")
    page.get_by_label("Precision, in ± points").fill("±4,1")
    set_budget(page)
    assert service.wait_for(start_job(page)).precision == 0.041
    expect(page.locator("#facts")).to_contain_text("±4.1 points")


def test_a_job_runs_over_own_decks_saved_by_windows(service, page, tmp_path):
    decks = [numbered_deck(number, AGNES) for number in (7, 5, 3)]
    text = "".join(write_deal(deck, AGNES, "board") for deck in decks)
    (tmp_path / "decks.txt").write_text(text, "utf-16", newline="\r\n")
    open_new_job(page, service.url)
    choose(page, "Own decks")
    page.get_by_label("File of deals").set_input_files(tmp_path / "decks.txt")
    job = service.wait_for(start_job(page))
    assert [service.ledger.deck(job, deal) for deal in (1, 2, 3)] == decks
    page.locator("#hardest").get_by_role("link", name="2").click()
    button(page, "Copy link").click()
    page.goto(clipboard(page))
    assert piles_shown(page) == piles_on(Board(AGNES, decks[1]))


def test_retry_extend_export_and_cite(service, page):
    job = service.run(deals=30, max_nodes=5)
    page.goto(f"{service.url}/jobs/{job.id}")
    expect_counts(page, job)
    page.get_by_label("Retry unknown deals").fill(f"{BUDGET:,}")
    button(page, "Retry").click()
    service.wait_for(job.id, lambda job: job.finished and job.max_nodes == BUDGET)
    page.get_by_label("Extend to").fill("50")
    button(page, "Extend").click()
    job = service.wait_for(job.id, lambda job: job.finished and job.deals == 50)
    expect_counts(page, job)
    expect_state(page, "Done")

    assert len(downloaded(page, button(page, "Download JSON Lines")).splitlines()) == 50
    page.get_by_label("Lost", exact=True).uncheck()
    page.get_by_label("Unknown", exact=True).uncheck()
    page.get_by_label("Most rows").fill("3")
    page.get_by_label("Add the moves").check()
    rows = list(csv.DictReader(downloaded(page, button(page, "Download CSV")).splitlines()))
    assert len(rows) == 3
    for row in rows:
        moves = map(Move.parse, row["moves"].split())
        assert replay(AGNES, numbered_deck(int(row["deal"]), AGNES), moves).is_won
    manifest = read_manifest(downloaded(page, button(page, "Download manifest")))
    assert (manifest.deals, manifest.won, manifest.max_nodes) == (50, job.won, BUDGET)

    page.expects_refusals = True
    page.get_by_label("Least nodes").fill("9")
    page.get_by_label("Most nodes").fill("1")
    button(page, "Download CSV").click()
    expect(page.locator("#export [role=alert]")).to_contain_text(
        "“Least nodes” is above “Most nodes”"
    )


def test_a_manifest_is_rerun_and_its_checksum_compared(service, page):
    job = service.run(deal_file=(SAMPLES / "board.txt").read_text(), max_nodes=BUDGET)
    manifest = ask(service, f"/jobs/{job.id}/manifest").text
    other_decks = write_deal(numbered_deck(1, AGNES), AGNES, "sequence")
    page.expects_refusals = True
    for text, cause in [
        (manifest[:-3], "not JSON"),
        (manifest.replace('"max_nodes"', '"budget"'), "damaged at 'max_nodes'"),
        (manifest, "not the decks"),
    ]:
        rerun(page, service.url, text, other_decks)
        expect(page.locator("#rerun [role=alert]")).to_contain_text(cause)
    assert service.ledger.list_jobs().jobs[0].id == job.id
    rerun(page, service.url, manifest, (SAMPLES / "quagnes.txt").read_text())
    expect(page.locator("#rerun")).to_contain_text("The rerun gives the manifest’s checksum")
    page.goto(page.url[:-8] + "00000000")
    expect(page.locator("#rerun")).to_contain_text("does not give")


def test_a_name_stays_text_and_no_page_is_wider_than_a_phone(service, page):
    page.set_viewport_size({"width": 340, "height": 700})
    markup = "<script>alert(1)</script><img/src=x/onerror=alert(1)>" + "W" * 100
    first = service.run(deals=10, max_nodes=BUDGET, name=markup)
    second = service.run("agnes-sorel", deals=10, max_nodes=BUDGET, name="=1+1")
    study = service.ledger.studies.create(StudyRequest(jobs=[first.id, second.id], name=markup))
    for path in (
        "/",
        "/studies",
        f"/studies/{study.id}",
        f"/jobs/{first.id}/deals/5",
        f"/study?jobs={first.id},{second.id}",
        f"/compare?first={first.id}&second={second.id}",
        f"/jobs/{first.id}",
    ):
        page.goto(service.url + path)
        expect(page.locator("a, h1").filter(has_text=markup).first).to_be_visible()
        assert page.locator("main img, main script").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth - innerWidth") <= 0, path
    assert json.loads(downloaded(page, button(page, "Download manifest")))["name"] == markup
    page.goto(f"{service.url}/jobs/{second.id}")
    expect(page.get_by_role("heading", level=1)).to_have_text("=1+1")
    assert "=" not in downloaded(page, button(page, "Download CSV"))


def test_live_updates_keep_the_focus_and_the_ticks(service, page):
    page.expects_refusals = True
    service.run(deals=2, max_nodes=BUDGET, name="early")
    service.run(deals=2, first_deal=10, max_nodes=BUDGET, name="late")
    page.goto(service.url)
    page.get_by_label("Choose early").check()
    page.get_by_label("Choose late").press("Space")
    service.submit(deals=2, max_nodes=BUDGET, name="newcomer")
    expect(page.get_by_role("link", name="newcomer")).to_be_visible()
    assert page.evaluate("document.activeElement.ariaLabel") == "Choose late to compare"
    button(page, "Compare these 2").press("Enter")
    expect(page.locator("#page-problem")).to_contain_text("The jobs share no deals")


def test_a_jobs_page_lists_its_decks_by_name_and_says_what_was_skipped(service, page):
    rows = [
        f"<i>No. {n}</i>,{write_deal(numbered_deck(n, AGNES), AGNES, 'digits')}"
        for n in range(1, 27)
    ]
    job = service.run(deal_file="My deals\n\nname,cards\n" + "".join(rows), max_nodes=BUDGET)
    page.goto(f"{service.url}/jobs/{job.id}")
    expect(page.locator("#notices")).to_contain_text("My deals")
    expect(page.locator("#deal-list bdi")).to_have_text([f"<i>No. {n}</i>" for n in range(1, 25)])
    button(page, "Later").click()
    verdicts = [verdict_of(outcome).capitalize() for outcome in service.outcomes(job)]
    expect(page.locator("#deal-list .badge")).to_contain_text(verdicts[24:])
    page.get_by_label("List from deal").fill("3")
    page.keyboard.press("Enter")
    expect(page.locator("#deal-place")).to_have_text("3 to 26 of 26")
    expect(page.locator("#deal-list a").first).to_have_attribute("href", f"/jobs/{job.id}/deals/3")


def test_a_pysolfc_variant_offers_its_numbering_and_numbers_are_typed_as_it_shows_them(
    service, page
):
    open_new_job(page, service.url, "pysolfc-whitehead")
    expect(page.get_by_label("Numbering")).to_have_value("pysolfc")
    page.get_by_label("Variant").select_option("agnes")
    expect(page.get_by_label("Numbering")).to_have_value("winnable")
    for typed, numbering, shown in [
        ("#123", "pysolfc", "PySolFC deals 123 to 124"),
        ("ms32000", "pysolfc-ms", "PySolFC deals ms32000 to ms32001"),
    ]:
        open_new_job(page, service.url)
        page.get_by_label("Number of deals").fill("2")
        page.get_by_label("First deal", exact=True).fill(typed)
        assert service.ledger.get(start_job(page)).numbering == numbering
        expect(page.locator("#about")).to_contain_text(shown)


def test_a_job_has_a_priority_is_found_by_filters_and_moves_as_a_file(service, page, tmp_path):
    open_new_job(page, service.url)
    page.get_by_label("Number of deals").fill("12")
    page.get_by_label("Name", exact=True).fill("Urgent & odd")
    page.get_by_label("Priority").select_option("high")
    job = service.wait_for(start_job(page))
    assert job.priority == "high"
    expect(page.locator("#state")).to_have_text("Done High priority")
    with page.expect_download() as started:
        button(page, "Download result file").click()
    started.value.save_as(tmp_path / "result")
    (tmp_path / "cut").write_bytes((tmp_path / "result").read_bytes()[:-9])

    page.expects_refusals = True
    open_new_job(page, service.url)
    page.get_by_text("Or take in").click()
    page.get_by_label("Result file").set_input_files(tmp_path / "cut")
    button(page, "Take it in").click()
    expect(page.locator("#take-in [role=alert]")).to_contain_text("damaged")
    page.get_by_label("Result file").set_input_files(tmp_path / "result")
    button(page, "Take it in").click()
    expect_counts(page, job)
    assert job.id not in page.url

    service.run(deals=1, name="Calm")
    page.goto(service.url)
    page.get_by_label("Name contains").fill("urgent &")
    expect(page.locator("#jobs td.name a")).to_have_text([job.name] * 2)
    page.get_by_role("search").get_by_label("State").select_option("open")
    page.reload()
    expect(page.locator("#jobs")).to_have_text("No job matches.")
