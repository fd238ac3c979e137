"""The deal page: reading a deal, drawing it, and replaying its solution."""

import json
import random

import pytest
from playwright.sync_api import expect

from dashboard.browsing import (
    CARDS_SHOWN,
    SAMPLES,
    SEEK,
    button,
    choose,
    clipboard,
    downloaded,
    piles_of,
    piles_on,
    piles_shown,
)
from dashboard.playing import LOST_DEAL, WON_DEAL
from support.waiting import wait_until
from winnable.game.cards import parse_deck
from winnable.game.dealfiles import FORMATS, MAX_DEAL_BYTES, write_deal
from winnable.game.numbering import numbered_deck
from winnable.game.referee import Board, Move
from winnable.game.rules import Rules
from winnable.game.variants import resolve_rules
from winnable.jobs.solves import SolveRequest

AGNES = Rules()
SAMPLE = parse_deck((SAMPLES / "sequence.txt").read_text().split())

# As one string, which Playwright hands over far faster than thousands of lists.
VISIT = f"""(steps) => JSON.stringify(steps.map((step) => {{
    ({SEEK})(step);
    return ({CARDS_SHOWN})();
}}))"""


def first_win(service, variant, rules):
    """The number and the moves of a deal that is won quickly."""
    job = service.run(variant, rules=rules, deals=20, max_nodes=50_000)
    deal = service.ledger.summary(job.id).examples.won[0]
    solve = service.ledger.submit_solve(SolveRequest(variant=variant, rules=rules, deal=deal))
    wait_until(lambda: service.ledger.get_solve(solve.id).finished)
    return deal, service.ledger.get_solve(solve.id).moves


@pytest.mark.parametrize(
    ("variant", "changes"),
    [
        ("agnes", {"columns": "3,3,3,3,3,3,3,3,3,3"}),
        ("pysolfc-whitehead", {}),
        ("agnes-bernauer-closed", {}),
        ("eight-off", {}),
        *(
            pytest.param(variant, {}, marks=pytest.mark.long)
            for variant in ("klondike", "canfield", "fan", "raglan", "yukon")
        ),
    ],
)
def test_every_position_shown_is_the_referees(service, page, variant, changes):
    deal, moves = first_win(service, variant, changes)
    rules = resolve_rules(variant, changes)
    board = Board(rules, numbered_deck(deal, rules))
    options = "".join(f"&rule={name}={value}" for name, value in changes.items())
    page.goto(f"{service.url}/deal?variant={variant}&deal={deal}{options}")
    expect(page.locator("#seek")).to_have_attribute("max", str(len(moves)))
    assert piles_shown(page) == piles_on(board)
    positions = {}
    for step, move in enumerate(moves, 1):
        board.play(Move.parse(move))
        positions[step] = piles_on(board)
    assert board.is_won
    # In order, and then in jumps both ways.
    steps = [*positions, *random.Random(1).sample(list(positions), 15)]
    for step, cards in zip(steps, json.loads(page.evaluate(VISIT, steps)), strict=True):
        assert piles_of(cards) == positions[step], step


def test_the_keyboard_alone_picks_a_deal_and_plays_it(service, page):
    page.emulate_media(reduced_motion="no-preference")
    page.goto(f"{service.url}/deal")
    expect(button(page, "Solve")).to_be_enabled()
    for key in ("Tab", "Enter", "Tab", "Tab", "Tab", "Tab", str(WON_DEAL), "Enter"):
        page.keyboard.press(key)
    step = page.locator("#step")
    expect(step).to_contain_text("moves to go")
    total = int(page.locator("#seek").get_attribute("max"))
    for key, move in [("ArrowRight", 1), ("End", total), ("ArrowLeft", total - 1)]:
        page.keyboard.press(key)
        expect(step).to_contain_text(f"Move {move} of {total}:")
    page.keyboard.press("Space")
    expect(page.locator("#home")).to_have_text("52 of 52 home")
    page.keyboard.press("Home")
    page.keyboard.press("Space")
    expect(page.locator("#moves li").nth(1).locator("~ li [aria-current]")).to_be_attached()
    page.keyboard.press("Space")
    expect(button(page, "Play")).to_be_visible()

    before = step.inner_text()
    page.get_by_label("Deal number").press("Home")
    assert step.inner_text() == before


def test_a_pasted_deal_is_shown_back_shared_and_written_in_each_format(service, page):
    page.goto(f"{service.url}/deal")
    choose(page, "Paste")
    page.get_by_role("textbox", name="Cards").fill((SAMPLES / "board.txt").read_text())
    button(page, "Solve").click()
    assert piles_shown(page) == piles_on(Board(AGNES, SAMPLE))
    button(page, "Copy link").click()
    page.goto(clipboard(page))
    assert piles_shown(page) == piles_on(Board(AGNES, SAMPLE))
    for format in FORMATS:
        page.get_by_role("combobox", name="Format").select_option(format)
        assert downloaded(page, button(page, "Download")) == write_deal(SAMPLE, AGNES, format)


def test_a_file_is_read_in_any_encoding_or_refused_with_its_cause(service, page):
    page.expects_refusals = True
    page.goto(f"{service.url}/deal")
    choose(page, "From a file")

    def upload(data, variant="agnes"):
        page.get_by_label("Variant").select_option(variant)
        file = {"name": "deal.txt", "mimeType": "text/plain", "buffer": data}
        page.get_by_label("Deal file").set_input_files(file)
        button(page, "Solve").click()

    for data, variant, cause in [
        ((SAMPLES / "bad-short.txt").read_bytes(), "agnes", "31 cards"),
        (b"", "agnes", "empty"),
        (bytes(MAX_DEAL_BYTES + 1), "agnes", "too large"),
        ((SAMPLES / "board.txt").read_bytes(), "agnes-bergholt", "does not fit these rules"),
    ]:
        upload(data, variant)
        expect(page.locator("#choose [role=alert]")).to_contain_text(cause)
    upload((SAMPLES / "sequence-symbols.txt").read_text("utf-8").encode("utf-16-be"))
    assert piles_shown(page) == piles_on(Board(AGNES, SAMPLE))


def test_an_unknown_deal_can_be_searched_further(service, page):
    job = service.run(first_deal=WON_DEAL, deals=1, max_nodes=1)
    page.goto(f"{service.url}/jobs/{job.id}/deals/{WON_DEAL}")
    expect(page.locator("#verdict")).to_contain_text("Unknown")
    page.locator("#verdict").get_by_role("button").click()
    expect(page.locator("#verdict")).to_contain_text("each checked by the referee")


def test_an_earlier_solvers_win_is_shown_even_if_the_jobs_search_would_not_find_it(service, page):
    # The plain search leaves this deal unknown at the default budget.
    deal = 8
    job = service.run("agnes-bernauer", first_deal=deal, deals=1)
    key = f"winnable:job:{job.id}"
    spec = json.loads(service.redis.hget(key, "spec")) | {"pruning": False}
    earlier = {"version": "1", "max_nodes": 1, "spec": json.dumps(spec)}
    assert service.redis.hset(key, mapping=earlier) == 0
    page.goto(f"{service.url}/jobs/{job.id}/deals/{deal}")
    expect(page.locator("#verdict")).to_contain_text("nodes searched")
    assert "each checked by the referee" in page.locator("#verdict").inner_text()


def test_a_lost_deal_has_no_player_and_a_bad_link_says_why(service, page):
    page.goto(f"{service.url}/deal?variant=agnes&deal={LOST_DEAL}")
    expect(page.locator("#verdict")).to_contain_text("Lost")
    expect(page.locator("#player")).to_be_hidden()
    page.expects_refusals = True
    for path, cause in [
        ("/deal?variant=agness&deal=1", "Did you mean 'agnes'?"),
        ("/deal?variant=agnes&deal=1&rule=spaces", "Spaces cannot be"),
        ("/jobs/0123/deals/1", "There is no job with that id"),
        ("/jobs/'><b>", "There is no job with that id"),
    ]:
        page.goto(service.url + path)
        expect(page.locator("#page-problem")).to_contain_text(cause)
