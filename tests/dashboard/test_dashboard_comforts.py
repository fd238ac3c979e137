"""The deal page as a game: quick clicks, finishing, other deals, cells and a phone's screen."""

import re

import pytest
from playwright.sync_api import expect

from dashboard.browsing import button, piles_shown
from dashboard.playing import (
    SOUND_MOVES,
    WON_DEAL,
    board_after,
    click,
    drag,
    expect_played,
    open_deal,
    piles_seen,
    press,
    spot,
)
from winnable import Position, solve
from winnable.game.cards import deck_names
from winnable.game.numbering import numbered_deck
from winnable.game.rules import Rules

# The top of the first card, the bottom and the width of the last, and the width of the page.
MEASURE = """() => {
    const cards = [...document.querySelectorAll('#table .card')];
    const boxes = cards.map((card) => card.getBoundingClientRect());
    const [tops, bottoms] = ['top', 'bottom'].map((side) => boxes.map((box) => box[side]));
    const page = document.documentElement.scrollWidth;
    return [Math.min(...tops), Math.max(...bottoms), boxes[0].width, page];
}"""


def without_verdicts(page, service, variant, **query):
    page.add_init_script("sessionStorage.setItem('winnable-tell', 'false')")
    open_deal(page, service, variant, view="play", **query)


def test_quick_clicks_on_the_stock_all_count_and_are_listed_as_one_step(service, page):
    page.emulate_media(reduced_motion="no-preference")
    without_verdicts(page, service, "klondike", deal=1)
    x, y = spot(page, "stock")
    for _ in range(12):
        page.mouse.click(x, y + 70, delay=60)
        page.wait_for_timeout(60)
    expect_played(page, ["deal"] * 8 + ["redeal"] + ["deal"] * 3, "klondike", 1)
    expect(page.locator("#moves li")).to_have_count(1)
    expect(page.locator("#moves li")).to_contain_text("Deal 11 times, turning the waste over once")


def test_the_game_finishes_by_itself_but_not_again_after_an_undo(service, page):
    page.emulate_media(reduced_motion="no-preference")
    moves = solve("agnes", WON_DEAL).moves
    assert all(move.endswith(">F") for move in moves[-5:])
    without_verdicts(page, service, "agnes", deal=WON_DEAL, after=" ".join(moves[:-5]))
    click(page, moves[-5][:2])
    press(page, "f")
    expect(page.locator("#step")).to_have_text(f"You won in {len(moves)} moves.")
    press(page, "u", "u")
    expect(page.locator("#home")).to_have_text("50 of 52 home")
    page.wait_for_timeout(400)
    expect(page.locator("#home")).to_have_text("50 of 52 home", timeout=1)


def test_the_next_deal_a_random_one_and_a_winnable_one_keep_the_game(service, page):
    def number():
        expect(page.locator("#about")).to_contain_text("top rank")
        return int(page.locator("h1").inner_text().split()[-1])

    without_verdicts(page, service, "agnes", deal=2**53 - 2, rule="spaces=top-rank", after="deal")
    numbers = []
    for name in ("Next", "Random", "Winnable"):
        with page.expect_navigation(url=re.compile("view=play")):
            button(page, name).click()
        numbers.append(number())
        expect(page.locator("#step")).to_have_text("Your move.")
    assert numbers[0] == 2**53 - 1 > numbers[1]
    assert solve("agnes:spaces=top-rank", numbers[2], line="quick").verdict == "won"


@pytest.mark.long
def test_a_winnable_deal_has_the_chosen_grade(service, page):
    without_verdicts(page, service, "klondike", deal=1)
    page.get_by_label("Grade of a winnable deal").select_option("2")
    with page.expect_navigation():
        button(page, "Winnable").click()
    expect(page.locator("#about")).to_contain_text("klondike")
    assert (
        solve("klondike", int(page.locator("h1").inner_text().split()[-1]), graded=True).grade == 2
    )


def test_moves_are_marked_on_request_and_each_hint_says_what_it_is_for(service, page):
    truth = solve("agnes", WON_DEAL, after=SOUND_MOVES, marks=True)
    open_deal(page, service, deal=WON_DEAL, after=" ".join(SOUND_MOVES))
    page.get_by_label("Mark the moves").check()
    expect(page.locator("#marks button")).to_have_count(len(truth.marks))
    for verdict in ("won", "lost"):
        listed = {
            each.get_attribute("value") for each in page.locator(f"#marks .{verdict} button").all()
        }
        assert listed == {move for move in truth.marks if truth.marks[move] == verdict} != set()
    for played in (1, 2):
        button(page, "Hint").click()
        expect(page.locator("#step")).to_contain_text(truth.purposes[played - 1][:9])
        button(page, "Play it").click()
        expect_played(page, SOUND_MOVES + truth.moves[:played])


def test_an_own_decks_cards_are_not_printed_while_the_table_hides_them(service, page):
    cards = deck_names(numbered_deck(WON_DEAL, Rules()))
    without_verdicts(page, service, "agnes", cards="-".join(cards))
    box = page.get_by_role("textbox", name="Cards")
    expect(box).to_have_value("")
    page.get_by_label("Show hidden cards").check()
    expect(box).to_have_value(" ".join(cards))
    page.get_by_label("Show hidden cards").uncheck()
    expect(box).to_have_value("")
    page.get_by_label("Variant").select_option("whitehead")
    button(page, "Deal and play").click()
    expect(page.locator("#about")).to_contain_text("whitehead")
    assert piles_shown(page) == piles_seen(board_after("", "whitehead"))


def test_a_loss_says_why_and_marks_its_cards_unless_that_would_show_hidden_ones(service, page):
    lost = solve("klondike", 49)
    blamed = page.locator("#table .blamed")
    open_deal(page, service, "klondike", deal=49)
    expect(blamed).to_have_count(len(lost.why_cards))
    assert (
        {card.get_attribute("data-card") for card in blamed.all()} == set(lost.why_cards) != set()
    )
    expect(page.locator("#verdict .why")).to_contain_text(
        max(re.split(r"\b\w[CDHS]\b", lost.why), key=len)
    )
    button(page, "Play yourself").click()
    expect(page.locator("#verdict .why")).to_have_text("Show the hidden cards to see why.")
    expect(blamed).to_have_count(0)
    page.get_by_label("Show hidden cards").check()
    click(page, "stock")
    button(page, "Say why").click()
    expect(blamed).to_have_count(len(solve("klondike", 49, after="deal").why_cards))


def test_cards_go_to_cells_by_dragging_clicking_and_a_key(service, page):
    without_verdicts(page, service, "freecell", deal=1)
    cards = [column[-1] for column in Position("freecell", 1).layout.columns[:3]]
    gestures = [
        lambda card: drag(page, card, "cells-3"),
        lambda card: click(page, card, "cells-2"),
        lambda card: (click(page, card), press(page, "c")),
    ]
    for played, (gesture, card) in enumerate(zip(gestures, cards, strict=True), 1):
        gesture(card)
        expect_played(page, [f"{each}>cell" for each in cards[:played]], "freecell", 1)
    expect(page.get_by_label("Show hidden cards")).to_be_hidden()


@pytest.mark.parametrize("variant", ["klondike", "fan"])
def test_the_cards_are_on_a_phones_first_screen_and_can_be_read(service, page, variant):
    page.set_viewport_size({"width": 360, "height": 660})
    open_deal(page, service, variant, deal=1, max_nodes=100)
    top, bottom, width, page_width = page.evaluate(MEASURE)
    assert (top < 400, bottom < 660, width > 28, page_width) == (True, True, True, 360)
