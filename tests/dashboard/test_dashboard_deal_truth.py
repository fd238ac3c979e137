"""The deal page says only what is true: of the cards, the rules, the search and the keys."""

import re

import pytest
from playwright.sync_api import expect

from dashboard.browsing import SAMPLES, button, choose, clipboard, piles_on, piles_shown
from dashboard.conftest import FLAGS, chromium_program
from dashboard.playing import SOLVES, WON_DEAL, board_after, card_names, click, open_deal, press
from support.waiting import wait_until
from winnable.errors import NotFoundError
from winnable.game.cards import parse_deck
from winnable.game.referee import Board
from winnable.game.rules import Rules
from winnable.game.variants import resolve_rules
from winnable.game.wording import describe

SAMPLE_TEXT = " ".join((SAMPLES / "sequence.txt").read_text().split())
SAMPLE = parse_deck(SAMPLE_TEXT.split())

# The plain search of this deal outlasts any test. It is lost, so no lucky order of moves ends it.
ENDLESS = {"variant": "agnes-bernauer", "deal": 18, "pruning": "false", "max_nodes": 50_000_000}

# For each move: whether its caption is cut off, and where the table begins.
MEASURE_CAPTIONS = """() => [...document.querySelectorAll('#moves button')].map((move) => {
    move.click();
    const [step, table] = ['step', 'table'].map((id) => document.getElementById(id));
    const text = new Range();
    text.selectNodeContents(step);
    const over = text.getBoundingClientRect().right - step.getBoundingClientRect().right;
    return [over > 0.5, table.getBoundingClientRect().top + scrollY].join();
})"""


def change_rule(page, name, value):
    page.get_by_text("Change options").click()
    page.locator(f'[name="rules.{name}"]').select_option(value)
    button(page, "Solve").click()
    page.wait_for_url(re.compile(f"rule={name}%3D{value}"))
    expect(page.locator("#about")).to_contain_text(f": {value})")


def test_a_pasted_deal_keeps_its_cards_when_a_rule_changes(service, page):
    page.goto(f"{service.url}/deal")
    choose(page, "Paste")
    page.get_by_role("textbox", name="Cards").fill((SAMPLES / "board.txt").read_text())
    button(page, "Solve").click()
    expect(page.locator("#viewer")).to_be_visible()
    change_rule(page, "spaces", "none")
    assert piles_shown(page) == piles_on(Board(Rules(), SAMPLE))


def test_a_jobs_own_deck_keeps_its_cards_and_its_name_when_a_rule_changes(service, page):
    name = "<b>Ann’s</b> & co"
    job = service.run(deal_file=f"{name},{SAMPLE_TEXT.replace(' ', ',')}\n", max_nodes=1000)
    page.goto(f"{service.url}/jobs/{job.id}/deals/1")
    expect(page.locator("h1")).to_have_text(name)
    change_rule(page, "spaces", "none")
    expect(page.locator("h1")).to_have_text(name)
    assert piles_shown(page) == piles_on(Board(Rules(), SAMPLE))


def test_back_from_the_browsers_cache_shows_the_rules_of_the_deal_on_the_table(service, browser):
    cached = browser.browser_type.launch(
        executable_path=chromium_program(),
        args=FLAGS,
        ignore_default_args=["--disable-back-forward-cache"],
    )
    page = cached.new_page()
    # Playwright loses sight of a page that comes out of the cache, so it is asked directly.
    tab = page.context.new_cdp_session(page)

    def ask(expression):
        answer = tab.send("Runtime.evaluate", {"expression": expression, "returnByValue": True})
        return answer["result"].get("value")

    try:
        open_deal(page, service, deal=WON_DEAL)
        expect(page.locator("#verdict")).to_contain_text("Won")
        ask("addEventListener('pageshow', (event) => (window.cached = event.persisted))")
        change_rule(page, "spaces", "none")
        ask("history.back()")
        wait_until(lambda: ask("window.cached"), what="the page to come out of the cache")
        words = ask("[...document.querySelectorAll('#words li')].map((li) => li.textContent)")
        assert words == describe(Rules())
        assert ask("document.forms.choose.elements['rules.spaces'].value") == "any"
    finally:
        cached.close()


def test_rules_in_the_form_are_never_shown_as_the_tables(service, page):
    open_deal(page, service, deal=WON_DEAL)
    page.get_by_label("Variant").select_option("whitehead")
    expect(page.locator("#other-words li")).to_have_text(describe(resolve_rules("whitehead")))
    expect(page.locator("#other-rules")).to_be_visible()
    expect(page.locator("#words li")).to_have_text(describe(Rules()))


def test_a_link_holds_the_budget_that_gave_its_verdict(service, page):
    verdict = page.locator("#verdict")
    job = service.run(first_deal=WON_DEAL, deals=1, max_nodes=1)
    page.goto(f"{service.url}/jobs/{job.id}/deals/{WON_DEAL}")
    expect(verdict).to_contain_text("Unknown")
    button(page, "Copy link").click()
    page.goto(clipboard(page))
    expect(verdict).to_contain_text("given 1 node,")

    # A real deal that outlasts the default budget would take seconds, so that one answer is bent.
    def as_unknown(route):
        request = route.request.post_data_json
        if "max_nodes" in request:
            route.fallback()
        else:
            route.fulfill(json={"state": "done", "verdict": "unknown", "max_nodes": 12_000_000})

    page.route(SOLVES, as_unknown)
    open_deal(page, service, deal=WON_DEAL)
    button(page, "Search 48M nodes").click()
    expect(verdict).to_contain_text("Won")
    button(page, "Copy link").click()
    page.goto(clipboard(page))
    expect(verdict).to_contain_text("Won")


def test_a_solve_waits_then_searches_and_is_withdrawn_when_nobody_wants_it(service, page):
    def asked(tab, action):
        with tab.expect_response(SOLVES) as answer:
            action()
        return answer.value.json()["id"]

    def is_gone(solve_id):
        try:
            return not service.ledger.get_solve(solve_id)
        except NotFoundError:
            return True

    verdict = page.locator("#verdict")
    with page.context.new_page() as other:
        holder = asked(other, lambda: open_deal(other, service, **ENDLESS))
        expect(other.locator("#verdict")).to_contain_text("A worker is searching")
        first = asked(page, lambda: open_deal(page, service, **ENDLESS | {"max_nodes": 50_000_001}))
        with page.expect_response(re.compile(r"wait=0\.5")):
            expect(verdict).to_contain_text("Waiting")
        assert "searching" not in verdict.inner_text()
        other.goto(f"{service.url}/compare")
        wait_until(lambda: is_gone(holder), what="leaving the page to withdraw its solve")
    expect(verdict).to_contain_text("A worker is searching")

    button(page, "Play yourself").click()
    second = asked(page, lambda: button(page, "Hint").click() or click(page, "stock"))
    wait_until(lambda: is_gone(first), what="a move to withdraw the last position's solve")
    button(page, "Stop").click()
    expect(verdict).to_contain_text("Stopped")
    wait_until(lambda: is_gone(second), what="the button to withdraw the solve")
    wait_until(lambda: not service.ledger.status().busy_cores, what="the worker to be free")


def test_a_page_that_has_been_left_asks_again_only_when_it_is_back(service, page):
    """A browser may run a page's scripts for a while after it is left."""
    open_deal(page, service, **ENDLESS)
    expect(page.locator("#verdict")).to_contain_text("A worker is searching")
    methods = []
    page.on("request", lambda request: "/solves" in request.url and methods.append(request.method))
    page.expects_refusals = True
    page.evaluate("dispatchEvent(new PageTransitionEvent('pagehide'))")
    # Longer than the page waits between two requests.
    page.wait_for_timeout(2500)
    assert [method for method in methods if method != "GET"] == ["DELETE"]
    with page.expect_response(SOLVES):
        page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow'))")
    button(page, "Stop").click()
    wait_until(lambda: not service.ledger.status().busy_cores, what="the worker to be free")


def test_the_keys_work_as_the_hint_says_after_any_control(service, page):
    step = page.locator("#step")
    open_deal(page, service, deal=WON_DEAL)
    button(page, "Next move").click()
    page.get_by_label("Speed").focus()
    page.get_by_label("Speed").select_option("Slow")
    press(page, "ArrowRight")
    expect(step).to_contain_text("Move 2 of")
    expect(page.get_by_label("Speed")).to_have_value("1400")
    for control in ("Next move", "Copy link"):
        button(page, control).click()
        press(page, "Space")
        expect(button(page, "Pause")).to_be_visible()
        press(page, "Space")
        expect(button(page, "Play")).to_be_visible()
    page.get_by_label("Speed").focus()
    press(page, "Home")
    expect(step).to_contain_text("moves to go")
    expect(page.get_by_label("Speed")).to_have_value("1400")


@pytest.mark.parametrize(
    ("variant", "deal"),
    [("agnes", WON_DEAL), pytest.param("agnes-bernauer-closed", 4, marks=pytest.mark.long)],
)
def test_every_caption_is_whole_at_320_pixels_and_the_table_stays_put(service, page, variant, deal):
    page.set_viewport_size({"width": 320, "height": 640})
    open_deal(page, service, variant, deal=deal)
    expect(page.locator("#step")).to_contain_text("moves to go")
    measures = page.evaluate(MEASURE_CAPTIONS)
    assert len(set(measures)) == 1
    assert measures[0].startswith("false")
    assert page.evaluate("document.documentElement.scrollWidth") <= 320


@pytest.mark.long
def test_pysolfcs_numbers_are_offered_and_its_own_deals_are_marked(service, page):
    numbering = page.get_by_label("Numbering")
    page.goto(f"{service.url}/deal")
    page.get_by_label("Variant").select_option("pysolfc-whitehead")
    expect(numbering).to_have_value("pysolfc")
    page.get_by_label("Variant").select_option("whitehead-aces")
    expect(numbering).to_have_value("winnable")
    for typed, number, whose in [("ms32000", 32000, "pysolfc-ms"), (" #123", 123, "pysolfc")]:
        page.get_by_label("Deal number").fill(typed)
        button(page, "Solve").click()
        expect(page.locator("h1")).to_have_text(f"PySolFC deal {typed.strip(' #')}")
        assert piles_shown(page) == piles_on(board_after("", "whitehead-aces", number, whose))
    deals = page.locator("#moves li").filter(has_text="Deal")
    expect(deals.first).to_contain_text("PySolFC does this")

    # With a deal on the table, another numbering would be other cards, so it is only offered.
    open_deal(page, service, deal=WON_DEAL)
    page.get_by_label("Variant").select_option("pysolfc-agnes-sorel")
    expect(numbering).to_have_value("winnable")
    button(page, "Use PySolFC’s numbering").click()
    expect(numbering).to_have_value("pysolfc")


def test_a_deal_names_the_cards_that_it_turns(service, page):
    open_deal(page, service, deal=WON_DEAL, after="deal")
    expect(page.locator("#step")).to_contain_text("Move 1: Deal")
    turned = ["queen of diamonds", "5 of spades", "king of diamonds", "3 of hearts"]
    turned += ["2 of hearts", "4 of diamonds", "queen of clubs"]
    assert card_names(page.locator("#step")) == card_names(page.locator("#moves")) == turned


@pytest.mark.long
def test_errors_on_the_form_point_at_its_fields_by_their_labels(service, page):
    page.expects_refusals = True
    alert = page.locator("#choose [role=alert]")
    page.goto(f"{service.url}/deal")
    page.get_by_text("Go on from moves already played").click()
    page.get_by_label("Numbering").select_option("Green Felt")
    for label, typed, says in [
        ("Moves played", "deal KS>F", "Move 2 (KS>F)"),
        ("Deal number", "five", "Deal number: write a whole number"),
        ("Deal number", "#1x", "“Deal number”"),
        ("Deal number", "ms24", "choose that one"),
    ]:
        page.get_by_label(label).fill(typed)
        button(page, "Solve").click()
        expect(alert).to_contain_text(says)
        expect(page.get_by_label(label)).to_have_attribute("aria-invalid", "true")
