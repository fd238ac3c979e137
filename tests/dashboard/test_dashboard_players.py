"""Blind players' jobs: whose rate a page shows, and the difficulty of deals."""

import csv
import shlex

from playwright.sync_api import expect

from dashboard.browsing import (
    BUDGET,
    button,
    choose,
    downloaded,
    expect_counts,
    expect_state,
    open_new_job,
    rerun,
    start_job,
)
from winnable.game.cards import deck_names
from winnable.game.numbering import numbered_deck
from winnable.game.variants import resolve_rules


def test_a_game_maker_gets_deals_of_a_difficulty_with_their_cards(service, page):
    page.expects_refusals = True
    open_new_job(page, service.url, "whitehead")
    choose(page, "Find deals")
    page.get_by_label("Winnable deals to find").fill("5")
    page.locator("[name=difficulty]").fill("20-60%")
    expect(page.locator("[name=player]")).to_have_value("casual")
    page.get_by_label("Tries at each deal").fill("10")
    page.get_by_label("Most deals to look through").fill("0")
    button(page, "Start the job").click()
    expect(page.locator("#new-job [role=alert]")).to_contain_text(
        "“Most deals to look through” must"
    )
    page.get_by_label("Most deals to look through").clear()
    job = service.wait_for(start_job(page))
    tries_won = b"".join(service.ledger.tries_won(job))
    wanted = [str(deal) for deal, won in enumerate(tries_won, 1) if 2 <= won <= 6][:5]

    expect_state(page, "Done")
    expect(page.locator("#found a")).to_have_text(wanted)
    expect(page.locator("#replays dt")).to_contain_text(["1 try", "2 tries", "5 tries", "10 tries"])
    expect(page.locator("#replays .amount").first).to_contain_text(
        f"{job.won_within[0].estimate:.2%}"
    )
    bars = [
        f"{deals} deal{'s' * (deals > 1)} won {won} of the 10"
        for won, deals in enumerate(job.tries_histogram)
        if deals
    ]
    expect(page.locator("#difficulty rect title")).to_have_text(bars)

    page.get_by_label("Add the cards").check()
    rows = list(csv.DictReader(downloaded(page, button(page, "Download CSV")).splitlines()))
    assert [row["deal"] for row in rows] == wanted
    assert rows[0]["cards"].split() == deck_names(numbered_deck(int(wanted[0]), job.rules))
    page.locator("[name=difficulty]").fill("0%")
    page.get_by_label("Lost", exact=True).check()
    rows = list(csv.DictReader(downloaded(page, button(page, "Download CSV")).splitlines()))
    assert {(row["verdict"], row["tries_won"]) for row in rows} == {("lost", "0")}


def test_every_page_says_whose_rate_it_shows_and_sets_no_published_figure_by_a_blind_one(
    service, page
):
    thoughtful = service.run(deals=8, max_nodes=BUDGET)
    open_new_job(page, service.url)
    page.get_by_label("Number of deals").fill("8")
    expect(page.get_by_label("Peek")).to_be_hidden()
    page.locator("[name=player]").select_option("expert")
    page.get_by_label("Peek").check()
    page.get_by_text("Search", exact=True).click()
    page.get_by_label("Budget for each deal").fill("2000")
    job = service.wait_for(start_job(page))
    assert (job.player, job.peek, job.max_nodes) == ("expert", True, 2000)
    expect_counts(page, job)
    expect(page.locator("#rate")).to_contain_text("The expert player’s win rate")
    expect(page.locator("#rate")).to_contain_text("may be winnable")
    expect(page.locator("#words li").first).to_be_visible()
    words = page.locator("main").inner_text()
    assert not any(word in words for word in ("Masten", "Published", "proved", "Retry", "Hardest"))
    assert "--player expert --peek --max-nodes 2000" in page.locator("#command").inner_text()

    page.goto(service.url)
    expect(page.locator("#jobs td.name")).to_contain_text(
        ["expert player with peek", "thoughtful player"]
    )
    page.goto(f"{service.url}/compare?first={job.id}&second={thoughtful.id}")
    expect(page.locator("#plot")).to_contain_text("expert player with peek")
    expect(page.locator("#players")).to_contain_text("may be winnable. The thoughtful player")
    page.goto(f"{service.url}/study?jobs={thoughtful.id},{job.id}")
    expect(page.locator("#results td.name")).to_have_text(
        ["agnes:player=thoughtful", "agnes:player=expert:peek=true:max_nodes=2000"]
    )
    expect(page.locator("#plot .diamond")).to_have_count(1)


def test_a_blind_klondike_job_shows_its_numbers_and_is_rerun_under_its_own_rules(service, page):
    # JSON leaves out a draw of 1, which is not the variant's.
    fields = {"rules": {"draw": 1}, "player": "casual", "tries": 3, "numbering": "greenfelt"}
    job = service.run("klondike", deals=10, **fields)
    page.goto(f"{service.url}/jobs/{job.id}")
    expect(page.get_by_role("heading", level=1)).to_have_text("klondike (cards drawn: 1)")
    expect(page.locator("#about")).to_contain_text(
        "casual player, 3 tries · Green Felt deals 1 to 10"
    )
    assert shlex.split(page.locator("#command").inner_text())[2:] == [
        *("klondike", "--rule", "draw=1", "--deals", "10", "--numbering", "greenfelt"),
        *("--player", "casual", "--tries", "3"),
    ]
    rerun(page, service.url, downloaded(page, button(page, "Download manifest")))
    expect(page.locator("#rerun")).to_contain_text("The rerun gives the manifest’s checksum")
    again = service.ledger.list_jobs().jobs[0]
    assert again.id != job.id
    assert (again.rules, again.tries) == (resolve_rules("klondike-draw-1"), 3)


def test_a_job_shows_its_scores_and_grades_and_the_command_for_them(service, page):
    job = service.run("klondike-vegas", find=1, grade="1-5", score=True)
    page.goto(f"{service.url}/jobs/{job.id}")
    expect(page.locator("#facts")).to_contain_text(f"{job.mean_score.estimate:.2f} cards home")
    expect(page.locator("#facts")).to_contain_text(f"{job.vegas_return.estimate:.2f} a deal")
    expect(page.locator("#command")).to_contain_text("--find 1 --grade 1-5 --score --graded")
