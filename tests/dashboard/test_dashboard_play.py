"""Playing on the deal page: making moves, hints, the verdict, the review and the link."""

import re

import pytest
from playwright.sync_api import expect

from dashboard.browsing import button, choose, clipboard, piles_on, piles_shown
from dashboard.playing import (
    SOUND_MOVES,
    WON_DEAL,
    board_after,
    card_names,
    click,
    drag,
    expect_played,
    open_deal,
    piles_seen,
    press,
    solves_asked,
    spot,
)
from winnable import Position, solve

# Presses Hint and then "Play it" until the game is won.
FOLLOW_HINTS = """async () => {
    const [hint, step] = ['hint', 'step'].map((id) => document.getElementById(id));
    const until = (holds) => new Promise(function check(resolve) {
        holds() ? resolve() : setTimeout(check, 2, resolve);
    });
    const isWon = () => step.textContent.startsWith('You won');
    for (let moves = 0; !isWon() && moves < 500; moves++) {
        hint.click();
        await until(() => hint.textContent === 'Play it' || isWon());
        hint.click();
        await until(() => hint.textContent === 'Hint');
    }
}"""


def test_a_losing_move_is_seen_and_undone_and_hints_lead_to_the_win(service, page):
    verdict = page.locator("#verdict")
    open_deal(page, service, deal=WON_DEAL)
    button(page, "Play yourself").click()
    gestures = [
        lambda: drag(page, "8C", "foundation-C"),
        lambda: click(page, "8D", "foundation-S"),
        lambda: page.mouse.dblclick(*spot(page, "9D")),
        lambda: drag(page, "TD", "9D"),
        lambda: (click(page, "8H"), press(page, "f")),
        lambda: click(page, "stock"),
    ]
    for played, gesture in enumerate(gestures, 1):
        gesture()
        expect_played(page, SOUND_MOVES[:played])
    expect(verdict).to_contain_text("✓ Winnable")

    click(page, "stock")
    expect(verdict).to_contain_text("Not winnable")
    button(page, "Hint").click()
    best = solve("agnes", WON_DEAL, after=[*SOUND_MOVES, "deal"], score=True).score
    expect(page.locator("#step")).to_contain_text(f"to bring {best} cards home in all")
    button(page, "Undo").click()
    expect_played(page, SOUND_MOVES)
    expect(verdict).to_contain_text("✓ Winnable")

    promised = int(re.search(r"In (\d+) moves", verdict.inner_text())[1])
    asked = solves_asked(page)
    page.evaluate(FOLLOW_HINTS)
    played = int(re.search(r"won in (\d+) moves", page.locator("#step").inner_text())[1])
    assert played <= len(SOUND_MOVES) + promised
    assert asked == [], "a fresh search could undo the last hint"
    expect(verdict).to_contain_text("You won")
    expect(page.locator("#home")).to_have_text("52 of 52 home")


@pytest.mark.long
def test_keys_play_a_game_that_its_link_and_a_reload_bring_back(service, page):
    open_deal(page, service, deal=WON_DEAL, view="play")
    # The stock comes first, and then the cards from the left: 8D has two places.
    press(page, "ArrowRight", "ArrowRight", "ArrowRight", "ArrowRight")
    expect(page.locator("#table .held")).to_have_count(1)
    card = page.locator("#table .held").get_attribute("data-card")
    moves = [move for move in Position("agnes", WON_DEAL).legal_moves if move.startswith(card)]
    expect(page.locator("#table .target")).to_have_count(len(moves))
    press(page, "Escape")
    click(page, "8D")
    press(page, "ArrowDown", "ArrowDown", "Enter")
    expect_played(page, ["8D>4"])
    press(page, "d", "d", "d", "u", "u")
    expect(page.locator("#moves li").last).to_contain_text("Deal 3 times")
    expect_played(page, ["8D>4", "deal"])
    page.wait_for_url(re.compile(r"after=8D%3E4\+deal$"))
    press(page, "r")
    played = ["8D>4", "deal", "deal"]
    expect_played(page, played)
    page.wait_for_url(re.compile(r"after=8D%3E4\+deal\+deal$"))

    button(page, "Copy link").click()
    assert clipboard(page) == page.url
    page.reload()
    expect_played(page, played)
    page.get_by_label("Show hidden cards").check()
    assert piles_shown(page) == piles_on(board_after(played))


def test_a_finger_taps_and_drags_cards_on_a_phone(service, page):
    page.set_viewport_size({"width": 360, "height": 740})
    screen = page.context.new_cdp_session(page)
    screen.send("Emulation.setTouchEmulationEnabled", {"enabled": True})

    def touch(*path):
        for index, (x, y) in enumerate(path):
            kind = "touchMove" if index else "touchStart"
            screen.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]}
            )
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    open_deal(page, service, deal=WON_DEAL, view="play")
    table = page.locator("#table").bounding_box()
    (x, y), home = spot(page, "8C"), spot(page, "foundation-C")
    touch((x, y), (x, y - 20), (x, y - 50), home)
    expect_played(page, ["8C>F"])
    touch(spot(page, "TD"))
    touch(spot(page, "columns-2"))
    expect_played(page, ["8C>F", "TD>2"])
    expect(page.locator("#outlook")).to_have_text("✓ Winnable")
    assert page.locator("#table").bounding_box() == table, "the table moved under the finger"


def test_an_illegal_move_is_put_back_with_the_referees_reason(service, page):
    page.expects_refusals = True
    open_deal(page, service, deal=WON_DEAL, view="play")
    before = spot(page, "8C")
    drag(page, "8C", "KS")
    expect(page.locator("#step")).to_contain_text("same color that is one rank higher")
    assert card_names(page.locator("#step")) == ["8 of clubs", "king of spades"]
    press(page, "Escape")
    assert spot(page, "8C") == before
    drag(page, "6C", "foundation-C")
    expect(page.locator("#step")).to_contain_text("are not a run")
    click(page, "KS")
    expect(page.locator("#step")).to_contain_text("has no move")
    page.goto(f"{service.url}/deal?variant=agnes&deal={WON_DEAL}&after=8C>F+KS>F")
    expect(page.locator("#page-problem")).to_contain_text("Move 2 (KS>F): KS is not next")


def test_the_switch_hides_the_verdict_and_a_review_finds_the_mistake(service, page):
    verdict = page.locator("#verdict")
    open_deal(page, service, deal=WON_DEAL, view="play")
    page.get_by_label("Say if I can still win").uncheck()
    asked = solves_asked(page)
    page.get_by_text("Go on from moves already played").click()
    page.get_by_label("Moves played").fill("\n".join([*SOUND_MOVES, "deal", "deal"]))
    button(page, "Deal and play").click()
    expect_played(page, [*SOUND_MOVES, "deal", "deal"])
    expect(verdict).to_contain_text("is not shown")
    assert asked == []

    button(page, "Review my moves").click()
    expect(page.locator("#review-words")).to_contain_text("Move 7 threw the win away")
    expect(page.locator("#moves .mistake small")).to_have_text("7")
    button(page, "Go there").click()
    button(page, "Play it").click()
    expect(page.locator("#step")).to_contain_text("Move 7:")
    expect(page.locator("#review-words")).to_be_empty()
    expect(verdict).to_contain_text("is not shown")
    page.get_by_label("Say if I can still win").check()
    expect(verdict).to_contain_text("✓ Winnable")
    button(page, "Review my moves").click()
    expect(page.locator("#review-words")).to_contain_text("No mistake in 7 moves")


@pytest.mark.long
def test_a_position_that_the_budget_leaves_open_gets_no_verdict_hint_or_blame(service, page):
    open_deal(page, service, deal=WON_DEAL, after="8C>F", max_nodes=1)
    expect(page.locator("#verdict h2")).to_have_text("? Open")
    button(page, "Hint").click()
    expect(page.locator("#step")).to_contain_text("left this open")
    button(page, "Review my moves").click()
    expect(page.locator("#review-words")).to_contain_text("open")
    expect(button(page, "Go there")).to_be_hidden()
    button(page, "Review with 12M nodes").click()
    expect(page.locator("#review-words")).to_contain_text("No mistake in 1 move")
    expect(page.locator("#verdict h2")).to_have_text("✓ Winnable")
    page.wait_for_url(lambda address: "max_nodes" not in address)


@pytest.mark.long
def test_a_pasted_board_in_mid_game_is_watched_and_taken_over(service, page):
    page.goto(f"{service.url}/deal")
    choose(page, "Paste")
    board = Position("agnes", WON_DEAL, after=SOUND_MOVES).text()
    page.get_by_role("textbox", name="Cards").fill(board)
    button(page, "Solve").click()
    expect(page.locator("#step")).to_contain_text("The board, with")
    assert piles_shown(page) == piles_on(board_after(SOUND_MOVES))
    press(page, "ArrowRight", "ArrowRight")
    button(page, "Take over").click()
    expect(page.locator("#step")).to_contain_text("Move 2:")
    button(page, "Back to the start").click()
    expect(page.locator("#step")).to_have_text("Your move.")
    assert piles_shown(page) == piles_seen(board_after(SOUND_MOVES))


@pytest.mark.long
def test_the_link_of_a_very_long_game_still_opens(service, page):
    there_and_back = ["8D>4", *["8D>F", "8D>4"] * 300]
    game = {"variant": "agnes", "rule": "take_back=true", "deal": WON_DEAL}
    open_deal(page, service, **game)
    page.get_by_text("Go on from moves already played").click()
    page.get_by_label("Moves played").fill(" ".join(there_and_back))
    button(page, "Solve").click()
    expect_played(page, there_and_back, take_back=True)
