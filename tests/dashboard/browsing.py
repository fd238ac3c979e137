"""What a user does on the dashboard, and reads from it."""

import re
from collections import defaultdict
from pathlib import Path

import httpx
from playwright.sync_api import expect

from winnable.game.cards import SUITS, deck_names

SAMPLES = Path(__file__).parents[1] / "data" / "deal-files"

# No deal can then hold a test up.
BUDGET = 20_000

# Cards in the order in which they are painted, which within a pile is from the bottom up.
CARDS_SHOWN = """() => [...document.querySelectorAll('#table .card')].map(
    (card) => [card.dataset.pile, card.dataset.card, card.classList.contains('down')])"""

# Shows the position after so many moves of the line that is watched.
SEEK = """(step) => {
    const seek = document.getElementById('seek');
    seek.value = step;
    seek.dispatchEvent(new Event('input'));
}"""


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def choose(page, source):
    page.get_by_role("radiogroup").get_by_text(source, exact=True).click()


def open_new_job(page, url, variant="agnes"):
    page.goto(f"{url}/new")
    page.get_by_label("Variant").select_option(variant)


def set_budget(page, nodes=BUDGET):
    page.get_by_text("Search", exact=True).click()
    page.get_by_label("Budget for each deal").fill(str(nodes))


def ask(fleet, path):
    """What the API says, for a page to be held against."""
    return httpx.get(f"{fleet.url}/api/v1{path}", timeout=60, trust_env=False).raise_for_status()


def rerun(page, url, manifest, decks=None):
    """Sends these texts as the files of the form for a rerun."""
    if page.url != f"{url}/new":
        page.goto(f"{url}/new")
        page.get_by_text("Or rerun").click()
    for name, text in [("manifest", manifest), ("deal_file", decks)]:
        files = [{"name": name, "mimeType": "text/plain", "buffer": text.encode()}] if text else []
        page.locator(f"#rerun [name={name}]").set_input_files(files)
    button(page, "Rerun").click()


def start_job(page):
    """Sends the form, and gives the job's id."""
    button(page, "Start the job").click()
    page.wait_for_url(re.compile("/jobs/"))
    return page.url.rpartition("/")[2]


def expect_state(page, state):
    expect(page.locator("#state")).to_have_text(state)


def expect_counts(page, job):
    counts = [f"{count:,}" for count in (job.won, job.lost, job.unknown)]
    expect(page.locator("#verdicts dd")).to_have_text(counts)


def downloaded(page, control):
    with page.expect_download() as started:
        control.click()
    return started.value.path().read_text("utf-8")


def clipboard(page):
    expect(button(page, "Copied")).to_be_visible()
    return page.evaluate("navigator.clipboard.readText()")


def piles_of(cards):
    """From what `CARDS_SHOWN` gives: each pile that has cards. Face-down cards are in < >."""
    piles = defaultdict(list)
    for pile, card, down in cards:
        piles[pile].append(f"<{card}>" if down else card)
    return piles


def piles_shown(page):
    expect(page.locator("#table .card")).to_have_count(52)
    return piles_of(page.evaluate(CARDS_SHOWN))


def piles_on(board):
    """The same, from the referee."""

    def names(pile, hidden=0):
        return [f"<{name}>" if n < hidden else name for n, name in enumerate(deck_names(pile))]

    piles = {"stock": names(board.stock[::-1], 52), "waste": names(board.waste)}
    for number, (column, hidden) in enumerate(zip(board.columns, board.hidden, strict=True), 1):
        piles[f"columns-{number}"] = names(column, hidden)
    for number, reserve in enumerate(board.reserves, 1):
        piles[f"reserves-{number}"] = names(reserve)
    for number, cell in enumerate(board.cells, 1):
        piles[f"cells-{number}"] = names(cell)
    for suit, foundation in zip(SUITS, board.foundations, strict=True):
        piles[f"foundation-{suit}"] = names(foundation)
    return {name: cards for name, cards in piles.items() if cards}
