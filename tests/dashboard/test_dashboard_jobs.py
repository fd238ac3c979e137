"""Jobs and studies, from their forms to their downloads."""

import csv
import json
import re
import shlex
import subprocess
import sys
from functools import partial

import httpx
from playwright.sync_api import expect

from dashboard.browsing import (
    SAMPLES,
    button,
    choose,
    clipboard,
    downloaded,
    expect_counts,
    expect_state,
    open_new_job,
    piles_on,
    piles_shown,
    start_job,
)
from winnable.game.dealfiles import write_deal
from winnable.game.numbering import numbered_deck
from winnable.game.referee import Board, Move, replay
from winnable.game.rules import Rules
from winnable.game.variants import resolve_rules
from winnable.results.manifest import make_manifest, read_manifest

AGNES = Rules()

# No deal can then hold a test up.
BUDGET = 20_000


def set_budget(page, nodes=BUDGET):
    page.get_by_text("Search", exact=True).click()
    page.get_by_label("Budget for each deal").fill(str(nodes))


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
    for _ in range(page.locator("#moves li").count() - 1):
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
    for label, text, cause in [
        ("Number of deals", "1.000", "write a whole number"),
        ("Number of deals", "0", "at least 1"),
    ]:
        page.get_by_label(label).fill(text)
        button(page, "Start the job").click()
        expect(page.locator("#new-job [role=alert]")).to_contain_text(cause, ignore_case=True)
        expect(page.get_by_label(label)).to_be_focused()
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
    expect(page.locator("#export [role=alert]")).to_contain_text("no deal could match")


def test_a_manifest_is_rerun_and_its_checksum_compared(service, page):
    job = service.run(deal_file=(SAMPLES / "board.txt").read_text(), max_nodes=BUDGET)
    manifest = make_manifest(job, partial(service.ledger.outcomes, job)).model_dump_json()
    other_decks = write_deal(numbered_deck(1, AGNES), AGNES, "sequence")
    open_new_job(page, service.url)
    page.get_by_text("Or rerun").click()

    def rerun(manifest, decks):
        for name, text in [("manifest", manifest), ("deal_file", decks)]:
            file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
            page.locator(f"#rerun [name={name}]").set_input_files(file)
        button(page, "Rerun").click()

    for text, cause in [
        (manifest[:-1], "not JSON"),
        (manifest.replace('"max_nodes"', '"budget"'), 'no "max_nodes"'),
        (manifest, "not the decks"),
    ]:
        rerun(text, other_decks)
        expect(page.locator("#rerun [role=alert]")).to_contain_text(cause)
    assert service.ledger.list_jobs().jobs[0].id == job.id
    rerun(manifest, (SAMPLES / "quagnes.txt").read_text())
    expect(page.locator("#rerun")).to_contain_text("The rerun gives the manifest’s checksum")
    page.goto(page.url[:-8] + "00000000")
    expect(page.locator("#rerun")).to_contain_text("does not give")


def test_a_study_runs_rule_sets_on_the_same_deals_and_leads_to_a_comparison(service, page):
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
    page.wait_for_url(re.compile("jobs="))
    jobs = [service.wait_for(job_id) for job_id in page.url.rpartition("=")[2].split(",")]
    assert [job.variant for job in jobs] == ["agnes", "agnes-top-fill", "whitehead-aces"]
    expect(page.locator("td[data-label=Won]")).to_have_text([str(job.won) for job in jobs])
    expect(page.locator("#plot circle")).to_have_count(3)
    truth = httpx.get(
        f"{service.url}/api/v1/jobs/{jobs[1].id}/compare/{jobs[0].id}", timeout=60, trust_env=False
    ).json()
    difference = f"{100 * truth['difference']['estimate']:+.2f}".replace("-", "−")
    expect(page.locator("#results tbody tr").nth(1)).to_contain_text(difference)

    page.get_by_role("link", name="deal by deal").first.click()
    expect(page.locator("#difference")).to_contain_text(difference)
    expect(page.locator("#difference")).to_contain_text("top-fill is won less often than agnes.")
    cells = [str(truth[name]) for name in ("both_won", "only_first", "only_second", "both_lost")]
    expect(page.locator("#pairs tbody td")).to_have_text(cells)
    flips = downloaded(page, page.get_by_role("link", name="Download all")).splitlines()
    assert flips[1:] == [f"{deal},lost,won" for deal in truth["flips"]["only_second"]]
    page.locator("#flips a").first.click()
    expect(page.locator("#verdict")).to_contain_text("Won")


def test_a_name_stays_text_and_no_page_is_wider_than_a_phone(service, page):
    page.set_viewport_size({"width": 340, "height": 700})
    markup = "<script>alert(1)</script><img/src=x/onerror=alert(1)>" + "W" * 100
    first = service.run(deals=10, max_nodes=BUDGET, name=markup)
    second = service.run("agnes-sorel", deals=10, max_nodes=BUDGET, name="=1+1")
    for path in (
        "/",
        f"/jobs/{first.id}/deals/5",
        f"/study?jobs={first.id},{second.id}",
        f"/compare?first={first.id}&second={second.id}",
        f"/jobs/{first.id}",
    ):
        page.goto(service.url + path)
        expect(page.locator("a, h1").filter(has_text=markup)).to_be_visible()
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
