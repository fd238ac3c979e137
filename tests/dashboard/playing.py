"""What a user does at the deal page's table, and what the referee says that it should show."""

import re
from urllib.parse import urlencode

from playwright.sync_api import expect

from dashboard.browsing import piles_on, piles_shown
from winnable.game.notation import parse_moves
from winnable.game.numbering import numbered_deck
from winnable.game.referee import Board, play_moves
from winnable.game.variants import resolve_rules

# Known answers for agnes. After the sound moves of the won deal, one more `deal` loses it.
WON_DEAL, LOST_DEAL = 5, 2
SOUND_MOVES = ["8C>F", "8D>F", "9D>F", "TD>F", "8H>F", "deal"]

# The address to which a solve is sent.
SOLVES = re.compile(r"/solves(\?|$)")


def open_deal(page, service, variant="agnes", **query):
    page.goto(f"{service.url}/deal?{urlencode({'variant': variant, **query}, doseq=True)}")
    expect(page.locator("#table .card")).to_have_count(52)


def board_after(moves, variant="agnes", deal=WON_DEAL, numbering="winnable", **changes):
    rules = resolve_rules(variant, changes)
    return play_moves(Board(rules, numbered_deck(deal, rules, numbering)), parse_moves(moves))


def piles_seen(board):
    """As `piles_on`, for a player who does not see the hidden cards."""
    piles = piles_on(board).items()
    return {pile: [re.sub("<..>", "<??>", card) for card in cards] for pile, cards in piles}


def expect_played(page, moves, *game, **more):
    """The page is at the end of these moves, and shows what a player would see there."""
    expect(page.locator("#step")).to_contain_text(f"Move {len(moves)}:" if moves else "Your move")
    assert piles_shown(page) == piles_seen(board_after(moves, *game, **more))


def spot(page, name):
    """A point on the part of a card that shows, or on a pile such as `stock` or `columns-2`."""
    what = f'.card[data-card="{name}"]' if len(name) == 2 else f'.place[data-pile="{name}"]'
    box = page.locator(f"#table {what}").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 10


def click(page, *names):
    for name in names:
        page.mouse.click(*spot(page, name))


def drag(page, card, to):
    page.mouse.move(*spot(page, card))
    page.mouse.down()
    page.mouse.move(*spot(page, to), steps=3)
    page.mouse.up()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def card_names(locator):
    """The cards that are named in a line of text, as a screen reader says them."""
    return locator.locator(".card-name").evaluate_all("(names) => names.map((n) => n.ariaLabel)")


def solves_asked(page):
    """A list that grows by the body of each solve that the page asks for."""
    asked = []

    def note(request):
        if request.method == "POST" and SOLVES.search(request.url):
            asked.append(request.post_data_json)

    page.on("request", note)
    return asked
