"""The deal page with Klondike's stock, and for players who do not see the hidden cards."""

import json
import re

import pytest
from playwright.sync_api import expect

from dashboard.browsing import CARDS_SHOWN, SEEK, button, choose, clipboard, piles_of, piles_shown
from dashboard.playing import (
    WON_DEAL,
    board_after,
    card_names,
    click,
    expect_played,
    open_deal,
    piles_seen,
    press,
    solves_asked,
    spot,
)
from support.waiting import wait_until
from winnable import Position
from winnable.jobs.solves import SolveRequest

EVERY_POSITION = f"""(length) => JSON.stringify(Array.from({{ length }},
    (_, index) => (({SEEK})(index + 1), ({CARDS_SHOWN})())))"""


def solved(service, **request):
    solve = service.ledger.submit_solve(SolveRequest(**request))
    wait_until(lambda: service.ledger.get_solve(solve.id).finished, timeout=300)
    return service.ledger.get_solve(solve.id)


def test_klondike_fans_three_cards_counts_its_passes_and_redeals(service, page):
    page.expects_refusals = True
    game = ("klondike", 1, "greenfelt")
    page.goto(f"{service.url}/deal")
    page.get_by_label("Variant").select_option("klondike")
    page.get_by_text("Change options").click()
    expect(page.locator('[name="rules.draw"]')).to_have_value("3")
    page.locator('[name="rules.passes"]').select_option("2")
    page.get_by_label("Numbering").select_option("Green Felt")
    button(page, "Deal and play").click()
    expect(page.locator("h1")).to_have_text("Green Felt deal 1")
    page.get_by_label("Say if I can still win").uncheck()
    expect(page.locator("#passes")).to_have_text("1 more pass")

    press(page, "d", "d")
    expect_played(page, ["deal"] * 2, *game, passes=2)
    waste = piles_shown(page)["waste"]
    places = [round(spot(page, card)[1] / 5) for card in waste]
    assert max(places[:4]) - min(places[:4]) <= 1
    assert places[3] + 2 < places[4] < places[5] - 2

    press(page, *"dddddd")
    expect_played(page, ["deal"] * 8, *game, passes=2)
    expect(page.locator("#table .redeal")).to_be_visible()
    click(page, "stock")
    expect_played(page, ["deal"] * 8 + ["redeal"], *game, passes=2)
    expect(page.locator("#passes")).to_have_text("Last pass")
    press(page, *"ddddddddd")
    expect(page.locator("#step")).to_contain_text("stock is empty")
    expect(page.locator("#table .redeal")).to_be_hidden()


def test_an_option_at_its_default_is_not_taken_for_the_variants(service, page):
    """JSON leaves out `draw=1`, and `klondike` has 3."""
    open_deal(page, service, "klondike", deal=1, rule=["draw=1", "passes=1"], after="deal")
    expect(page.locator("#about")).to_contain_text("klondike (cards drawn: 1; passes")
    expect(page.locator('[name="rules.draw"]')).to_have_value("1")
    button(page, "Copy link").click()
    assert "rule=draw%3D1&rule=passes%3D1" in clipboard(page)


def test_a_blind_jobs_games_are_replayed_won_or_lost_with_hidden_cards_hidden(service, page):
    job = service.run("klondike", player="casual", peek=True, deals=40)
    examples = service.ledger.summary(job.id).examples
    for deal, says in [(examples.won[0], "wins in"), (examples.lost[0], "That proves nothing")]:
        moves = solved(service, variant="klondike", deal=deal, player="casual", peek=True).moves
        page.goto(f"{service.url}/jobs/{job.id}/deals/{deal}")
        expect(page.locator("#seek")).to_have_attribute("max", str(len(moves)))
        expect(page.locator("#verdict")).to_contain_text(says)
        assert not re.search("proved|No line of play", page.locator("#viewer").inner_text())
        assert card_names(page.locator("#stock")) == []
        assert "face down, then" in page.locator("#table").get_attribute("aria-label")
        expect(page.locator("#file")).to_contain_text("not shown")
        for step, cards in enumerate(json.loads(page.evaluate(EVERY_POSITION, len(moves))), 1):
            assert piles_of(cards) == piles_seen(board_after(moves[:step], "klondike", deal)), step
    button(page, "Copy link").click()
    assert clipboard(page).endswith(f"deal={deal}&player=casual&peek=true")


@pytest.mark.long
def test_a_hint_is_never_from_the_best_of_many_tries_and_peek_shows_two_cards(service, page):
    open_deal(
        page, service, deal=WON_DEAL, player="casual", tries=20, after="deal " * 3, view="watch"
    )
    expect(page.locator("#verdict")).to_contain_text("of 20 tries")
    asked = solves_asked(page)
    button(page, "Play yourself").click()
    expect(page.locator("#verdict")).to_contain_text("The casual player")
    assert [(each["player"], each.get("tries")) for each in asked] == [("casual", None)]
    assert card_names(page.locator("#stock")) == []
    page.get_by_label("Look at the last two cards").check()
    assert card_names(page.locator("#stock")) == ["jack of spades", "jack of clubs"]


def test_a_board_with_unknown_cards_gets_the_experts_hint_and_asks_for_a_turned_card(service, page):
    whole = Position("klondike", WON_DEAL).text()
    board = re.sub("<..>", "??", re.sub("Talon:.*", "Talon:" + " ??" * 24, whole))
    page.goto(f"{service.url}/deal")
    page.get_by_label("Variant").select_option("klondike")
    choose(page, "Paste")
    cards = page.get_by_role("textbox", name="Cards")
    cards.fill(board)
    button(page, "Deal and play").click()
    expect(page.get_by_label("Hints from")).to_have_value("expert")
    expect(page.locator("#verdict h2")).to_have_text("? Open")
    button(page, "Hint").click()
    button(page, "Play it").click()
    hint = solved(service, variant="klondike", text=board, player="expert").moves[0]
    page.wait_for_url(re.compile(f"after={hint.replace('>', '%3E')}$"))

    press(page, "Home")
    expect(page.locator("#step")).to_have_text("Your move.")
    click(page, "7S", "8H")
    button(page, "Edit the board").click()
    expect(cards).to_be_focused()
    cards.fill(cards.input_value().replace(": ?? ?? ??\n", ": ?? ?? TC\n"))
    button(page, "Deal and play").click()
    expect(page.locator('#table [data-card="TC"]')).to_be_visible()
    assert piles_shown(page) == piles_seen(board_after("7S>7", "klondike"))
