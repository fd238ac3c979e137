import doctest
import re
import subprocess
import sys
from pathlib import Path

import pytest

import winnable

ROOT = Path(__file__).parents[2]
REPORTED = ROOT / "tests" / "data" / "reported-files"
WITHOUT_SOLVER = """
import sys, winnable
assert winnable.Position("klondike", 1).play("deal").legal_moves
assert "numba" not in sys.modules
"""


def command(*words, text=None):
    line = [sys.executable, "-m", "winnable_cli", *map(str, words)]
    return subprocess.run(line, input=text, capture_output=True, text=True, check=True).stdout


def test_the_manuals_examples_hold():
    page = (ROOT / "docs" / "positions.md").read_text("utf-8")
    blocks = re.findall(r"```pycon\n(.*?)```", page, re.DOTALL)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, "positions.md", None, 0)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert tried and not failed
    moves, shown = re.search(r'--moves "(.*?)".*\n((?:.*\n)*?)```', page).groups()
    assert shown in command("review", "agnes", "--deal", 5, "--moves", moves)


def test_a_printed_solution_can_be_followed_in_pysolfc_and_pasted_back():
    printed = command("solve", "pysolfc-whitehead", "--deal", "#1", "--marks")
    assert "it is won" in command(
        "review", "pysolfc-whitehead", "--deal", "#1", "--moves", "-", text=printed
    )
    # PySolFC turns a card whenever the waste is empty, so its player skips the marked deals.
    position = winnable.Position("pysolfc-whitehead", "#1")
    for move, note in re.findall(r"\d+\. (\S+)(?: \((.*?)\))?", printed.partition("Verdict")[2]):
        if position.layout.stock and not position.layout.waste:
            position = position.play("deal")
        if "automatic" not in note:
            position = position.play(move)
        assert move != "deal" or note.split()[1].rstrip(",") == position.layout.waste[-1]
    assert position.is_won


def test_a_board_in_mid_game_is_solved_from_there():
    solve = winnable.solve("whitehead-aces", file=REPORTED / "mid-game.txt")
    there = winnable.Position("whitehead-aces", file=REPORTED / "right-deck.txt", after="deal " * 3)
    assert (solve.cards, solve.layout.waste) == ([], there.layout.waste)
    assert there.play(solve.moves).is_won


def test_a_verdict_needs_every_card():
    with pytest.raises(winnable.InputError, match=r"needs every card.*hint"):
        winnable.solve("klondike", file=REPORTED / "unknown-cards.txt")


def test_the_referee_loads_no_solver():
    subprocess.run([sys.executable, "-c", WITHOUT_SOLVER], check=True)
